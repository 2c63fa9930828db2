"""All that level 2 knows before it sees a label."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ensinfer import parallel, storage
from ensinfer.engines.scores import Scores
from ensinfer.errors import InputError
from ensinfer.inputs.dataset import Dataset
from ensinfer.numerics import mean_ranks


def quantiles(values: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Where each value falls among values[reference], strictly between 0 and 1; ties share the middle."""
    result = np.empty(values.shape, np.float32)
    among = values[reference]
    result[reference] = mean_ranks(among) / (len(among) + 1)
    ordered, others = np.sort(among), values[~reference]
    ranks = (np.searchsorted(ordered, others, "left") + np.searchsorted(ordered, others, "right") + 1) / 2
    result[~reference] = ranks / (len(among) + 1)
    return result.clip(max=1 - 2**-24, out=result)  # which float32 could round to 1


@dataclass(frozen=True)
class Evidence:
    methods: list[str]
    scores: np.ndarray  # methods x regulators x genes; higher is more confident
    ranks: np.ndarray  # the same as quantiles
    regulators: np.ndarray  # each regulator's position among the genes
    records: list[dict[str, Any]] = field(default_factory=list)  # of every method, skipped ones too

    @classmethod
    def collect(cls, dataset: Dataset, results: Iterable[Scores]) -> "Evidence":
        results = list(results)
        usable = [result for result in results if not result.skipped]
        if not usable:
            reasons = "; ".join(f"{result.method} {result.skipped}" for result in results)
            raise InputError(f"none of the chosen methods applies to this data set: {reasons}")
        scores = np.stack([result.strength for result in usable])
        candidates = candidate_pairs(dataset.regulators, len(dataset.genes))
        ranks = np.stack(list(parallel.each(lambda values: quantiles(values, candidates), scores)))
        return cls([one.method for one in usable], scores, ranks, dataset.regulators, [one.record for one in results])

    def replacing(self, results: Iterable[Scores]) -> "Evidence":
        """With other scores for some of the methods."""
        usable = [result for result in results if not result.skipped]
        if not usable:
            return self
        scores, ranks = self.scores.copy(), self.ranks.copy()
        for result in usable:
            layer = self.methods.index(result.method)
            scores[layer], ranks[layer] = result.strength, quantiles(result.strength, self.candidates)
        return replace(self, scores=scores, ranks=ranks)

    @cached_property
    def candidates(self) -> np.ndarray:
        return candidate_pairs(self.regulators, self.scores.shape[2])

    def save(self, path: Path) -> None:
        arrays = {"scores": self.scores, "ranks": self.ranks, "regulators": self.regulators}
        storage.save(path, "evidence", {"methods": self.methods, "records": self.records}, arrays)

    @classmethod
    def load(cls, path: Path) -> "Evidence":
        with storage.opened(path, "evidence") as (header, arrays):
            return cls(header["methods"], arrays["scores"], arrays["ranks"], arrays["regulators"], header["records"])


def candidate_pairs(regulators: np.ndarray, genes: int) -> np.ndarray:
    """Every pair but a regulator with itself: the one definition that all models and metrics use."""
    return regulators[:, None] != np.arange(genes)
