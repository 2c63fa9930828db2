"""The labels that a model may learn from."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ensinfer.features.twins import twin_groups
from ensinfer.inputs.dataset import Gold


class Examples(NamedTuple):
    pairs: np.ndarray  # flat positions in regulators x genes
    labels: np.ndarray
    weights: np.ndarray  # how many training pairs each stands for


@dataclass(frozen=True)
class Training:
    known: np.ndarray  # regulators x genes: the pairs that have a label
    edges: np.ndarray  # those of them that are edges

    @classmethod
    def of(cls, gold: Gold, regulators: np.ndarray, candidates: np.ndarray) -> Training:
        """The labels of these regulators, and no trace of any other's."""
        known = np.zeros_like(candidates)
        known[regulators] = candidates[regulators]
        return cls(known, gold.edges & known)

    @property
    def regulators(self) -> np.ndarray:
        return np.flatnonzero(self.known.any(axis=1))

    @cached_property
    def twins(self) -> np.ndarray:
        """Each regulator's group, by these labels alone."""
        return twin_groups(self.edges)

    @property
    def can_teach(self) -> bool:
        """Whether there are both edges and non-edges."""
        return bool(self.edges.any() and (self.known & ~self.edges).any())

    def without_labels(self) -> Training:
        nothing = np.broadcast_to(False, self.known.shape)
        return Training(nothing, nothing)

    def of_some_regulators(self, most_pairs: int, seed: int) -> Training:
        """Itself or, if it has more pairs, the labels of a random part of its regulators."""
        regulators, count = self.regulators, max(1, most_pairs // self.known.shape[1])
        if len(regulators) <= count:
            return self
        kept = np.zeros((len(self.known), 1), bool)
        kept[np.random.default_rng(seed).choice(regulators, count, replace=False)] = True
        kept[np.flatnonzero(self.edges.any(axis=1))[:1]] = True  # so that there is an edge
        return Training(self.known & kept, self.edges & kept)

    def sample(self, most: int, seed: int) -> Examples:
        """Every pair or, if there are too many, a sample that favours the rare edges and is weighted back."""
        edges, others = np.flatnonzero(self.edges), np.flatnonzero(self.known & ~self.edges)
        n_edges = min(len(edges), max(most // 3, most - len(others)))
        n_others = min(len(others), most - n_edges)
        generator = np.random.default_rng(seed)
        pairs = np.concatenate(
            [generator.choice(group, size, replace=False) for group, size in ((edges, n_edges), (others, n_others))]
        )
        pairs.sort()
        labels = self.edges.ravel()[pairs]
        return Examples(pairs, labels, np.where(labels, len(edges) / max(n_edges, 1), len(others) / max(n_others, 1)))
