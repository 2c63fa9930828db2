"""All that level 2 knows before it sees a label."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import RLock
from typing import Any

import numpy as np

from ensinfer import parallel, storage
from ensinfer.engines.scores import Scores
from ensinfer.errors import InputError
from ensinfer.inputs.dataset import Dataset
from ensinfer.numerics import mean_ranks
from ensinfer.stacking.profiles import Profiles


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
    candidates: np.ndarray  # regulators x genes: the pairs that have scores
    records: list[dict[str, Any]] = field(default_factory=list)  # of every method that was run, skipped ones too
    profiles: Profiles | None = None  # None for scores that came without expression data
    derived: dict[str, Any] = field(default_factory=dict, init=False)  # from the above, such as the pretrained scores
    _deriving: Any = field(default_factory=RLock, init=False)

    @classmethod
    def collect(cls, dataset: Dataset, results: Iterable[Scores]) -> "Evidence":
        records, layers = [], []
        for result in results:  # one at a time, as they may be read from files as they come
            records.append(result.record)
            layers += [] if result.skipped else [result.strength]
        if not layers:
            reasons = "; ".join(f"{record['method']} {record['skipped']}" for record in records)
            raise InputError(f"none of the chosen methods applies to this data set: {reasons}")
        scores, candidates = np.stack(layers), candidate_pairs(dataset.regulators, len(dataset.genes))
        layers.clear()
        ranks = np.empty_like(scores)
        for layer, ranked in enumerate(parallel.each(lambda values: quantiles(values, candidates), scores)):
            ranks[layer] = ranked
        names = [record["method"] for record in records if not record["skipped"]]
        return cls(names, scores, ranks, dataset.regulators, candidates, records, Profiles.of(dataset))

    @property
    def native(self) -> list[str]:
        """The methods that are known to be our own implementations."""
        return [one["method"] for one in self.records if one["ours"] and one["method"] in self.methods]

    def once(self, name: str, derive: Callable[[], Any]) -> Any:
        """Computed on first use, by one thread."""
        with self._deriving:
            if name not in self.derived:
                self.derived[name] = derive()
            return self.derived[name]

    def only(self, methods: list[str]) -> "Evidence":
        if methods == self.methods:
            return self
        layers = [self.methods.index(method) for method in methods]
        return replace(self, methods=methods, scores=self.scores[layers], ranks=self.ranks[layers])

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

    def save(self, path: Path) -> None:
        arrays = {
            "scores": self.scores,
            "ranks": self.ranks,
            "regulators": self.regulators,
            "prior": self.derived["prior"],
        }
        header = {"methods": self.methods, "records": self.records}
        storage.save(path, "evidence", header, arrays | (self.profiles._asdict() if self.profiles else {}))

    @classmethod
    def load(cls, path: Path) -> "Evidence":
        with storage.opened(path, "evidence") as (header, arrays):
            scores, ranks, regulators, prior = (arrays[name] for name in ("scores", "ranks", "regulators", "prior"))
            candidates, profiles = (
                candidate_pairs(regulators, scores.shape[2]),
                Profiles(*map(arrays.__getitem__, Profiles._fields)),
            )
        evidence = cls(header["methods"], scores, ranks, regulators, candidates, header["records"], profiles)
        evidence.derived["prior"] = prior
        return evidence


def candidate_pairs(regulators: np.ndarray, genes: int) -> np.ndarray:
    """Every pair but a regulator with itself: the one definition that all models and metrics use."""
    return regulators[:, None] != np.arange(genes)
