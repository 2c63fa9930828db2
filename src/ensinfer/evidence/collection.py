"""All that level 2 knows before it sees a label."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ensinfer import parallel, storage
from ensinfer.errors import InputError
from ensinfer.evidence.coexpression import Coexpression
from ensinfer.evidence.layer import Layer, Origin
from ensinfer.evidence.score_matrix import ScoreMatrix
from ensinfer.inputs.dataset import Dataset, Note
from ensinfer.numerics import quantiles, tail

NEIGHBOURING_GENES = 5  # on each side
BACKING = 0.8  # the quantile from which a layer speaks for a pair


class Pretrained(NamedTuple):
    """The ranking that needs no labels, and the weights that made it."""

    log_odds: np.ndarray  # regulators x genes
    weights: dict[str, np.ndarray]
    trust: dict[str, float]  # in each further source: the log odds ratio between its best pairs and its worst
    from_gene_order: np.ndarray | None = None  # the part of the log-odds that the genes' places add


@dataclass(frozen=True)
class Evidence:
    layers: list[str]
    scores: np.ndarray  # layers x regulators x genes; higher is more confident
    ranks: np.ndarray  # the same as quantiles. A pair that was not measured has the median score and rank
    regulators: np.ndarray  # each regulator's position among the genes
    candidates: np.ndarray  # regulators x genes: the pairs that are ranked
    origins: dict[str, Origin] = field(default_factory=dict)  # of every source that was tried, skipped ones too
    measured: dict[str, np.ndarray] = field(default_factory=dict)  # of the layers that leave some pairs out
    signs: dict[str, np.ndarray] = field(default_factory=dict)  # of the signed layers: 1, -1 or 0
    coexpression: Coexpression | None = None  # None for scores that came without expression data
    pretrained: Pretrained | None = None  # added by `models.pretrained.with_pretrained`

    @classmethod
    def collect(cls, dataset: Dataset, layers: Iterable[Layer]) -> Evidence:
        none = np.empty((0, *dataset.candidates.shape), np.float32)
        evidence = cls([], none, none, dataset.regulators, dataset.candidates).with_layers(layers)
        if not evidence.layers:
            reasons = "; ".join(f"{name} {origin.skipped}" for name, origin in evidence.origins.items())
            raise InputError(f"none of the chosen methods applies to this data set: {reasons}")
        return replace(evidence, coexpression=Coexpression.of(dataset))

    def with_layers(self, layers: Iterable[Layer]) -> Evidence:
        """Each is added, or takes the place of the layer of its name."""
        strengths = dict(zip(self.layers, self.scores, strict=True))
        ranked = dict(zip(self.layers, self.ranks, strict=True))
        origins = dict(self.origins)
        measured = dict(self.measured)
        signs = dict(self.signs)
        for given in layers:  # one at a time, as they may be read from files as they come
            origins[given.name] = given.origin
            for table in (strengths, ranked, measured, signs):
                table.pop(given.name, None)
            if given.origin.skipped:
                continue
            layer = given.padded(self.candidates.shape)
            strengths[layer.name] = layer.strength
            if layer.signed:
                signs[layer.name] = np.sign(layer.values).astype(np.int8)
            if layer.measured is not None:
                measured[layer.name] = layer.measured & self.candidates
        names = [name for name in dict.fromkeys([*self.layers, *origins]) if name in strengths]
        scores, ranks = np.empty((2, len(names), *self.candidates.shape), np.float32)

        def fill(position: int) -> None:
            name = names[position]
            scores[position] = strengths.pop(name)
            among = measured.get(name, self.candidates)
            ranks[position] = ranked[name] if name in ranked else quantiles(scores[position], among)
            if name in measured:
                scores[position, ~among] = np.median(scores[position, among]) if among.any() else 0
                ranks[position, ~among] = 0.5

        list(parallel.each(fill, range(len(names))))
        return Evidence(
            names, scores, ranks, self.regulators, self.candidates, origins, measured, signs, self.coexpression
        )

    def only(self, layers: list[str]) -> Evidence:
        if layers == self.layers:
            return self
        positions = [self.layers.index(name) for name in layers]
        return replace(
            self,
            layers=layers,
            scores=self.scores[positions],
            ranks=self.ranks[positions],
            measured={name: mask for name, mask in self.measured.items() if name in layers},
            signs={name: signs for name, signs in self.signs.items() if name in layers},
            pretrained=None,
        )

    @property
    def native(self) -> list[str]:
        """The layers that are known to come from our own implementations."""
        return [name for name in self.layers if name in self.origins and self.origins[name].ours]

    @property
    def notes(self) -> list[Note]:
        return [note for origin in self.origins.values() for note in origin.notes]

    @property
    def backed(self) -> np.ndarray:
        """The pairs that a perturbation, a motif or an outside network speaks for."""
        backed = np.zeros_like(self.candidates)
        for name, scores, ranks in zip(self.layers, self.scores, self.ranks, strict=True):
            origin = self.origins.get(name, Origin())
            if origin.bayes_factors or not origin.from_expression:
                backed |= (ranks >= BACKING) & (scores > 0)
        return backed

    @property
    def responses(self) -> np.ndarray | None:
        """How strongly, and in which direction, each gene follows a regulator that was perturbed. None if none was."""
        for name, signs in self.signs.items():
            if name in self.origins and self.origins[name].bayes_factors:
                return (self.scores[self.layers.index(name)] * signs).astype(np.float16)
        return None

    @cached_property
    def neighbours(self) -> np.ndarray | None:
        """The pairs whose genes lie close on the chromosome, and so often share an operon. None without gene order."""
        if not self.coexpression or not len(loci := self.coexpression.loci):
            return None
        return np.array([np.abs(loci - place) <= NEIGHBOURING_GENES for place in loci[self.regulators]])

    @cached_property
    def tail_ranks(self) -> dict[str, ScoreMatrix]:
        """Shared by all the folds."""
        pairs = zip(self.layers, self.ranks, strict=True)
        return {name: ScoreMatrix(tail(ranks), self.candidates) for name, ranks in pairs}

    def save(self, path: Path) -> None:
        arrays = {"scores": self.scores, "ranks": self.ranks, "regulators": self.regulators}
        arrays |= {"candidates": self.candidates}
        arrays |= storage.prefixed("measured", self.measured) | storage.prefixed("signs", self.signs)
        if self.coexpression:
            arrays |= storage.prefixed("coexpression", vars(self.coexpression))
        if self.pretrained:
            arrays |= {"log_odds": self.pretrained.log_odds, **storage.prefixed("pretrained", self.pretrained.weights)}
            if self.pretrained.from_gene_order is not None:
                arrays["from_gene_order"] = self.pretrained.from_gene_order
        origins = {name: asdict(origin) for name, origin in self.origins.items()}
        header = {"layers": self.layers, "origins": origins, "trust": self.pretrained.trust if self.pretrained else {}}
        storage.save(path, "evidence", header, arrays)

    @classmethod
    def load(cls, path: Path) -> Evidence:
        with storage.opened(path, "evidence") as (header, arrays):
            coexpression = storage.under("coexpression", arrays)
            weights = storage.under("pretrained", arrays)
            return cls(
                header["layers"],
                arrays["scores"],
                arrays["ranks"],
                arrays["regulators"],
                arrays["candidates"],
                {name: Origin.from_header(origin) for name, origin in header["origins"].items()},
                storage.under("measured", arrays),
                storage.under("signs", arrays),
                Coexpression(**coexpression) if coexpression else None,
                Pretrained(arrays["log_odds"], weights, header.get("trust", {}), arrays.get("from_gene_order"))
                if weights
                else None,
            )
