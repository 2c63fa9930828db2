"""What the readers produce: the data that methods see, and the labels that they must not."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ensinfer import storage


class Note(NamedTuple):
    """Something that was read, changed or dropped, in words for the user."""

    text: str
    warning: bool = False


class Series(NamedTuple):
    """One time course or pseudotime branch, in time order. Times may tie; series may share samples."""

    name: str
    samples: np.ndarray
    times: np.ndarray


@dataclass(frozen=True)
class Dataset:
    genes: list[str]
    samples: list[str]
    expression: np.ndarray  # genes x samples
    regulators: np.ndarray  # ascending positions in `genes`
    series: list[Series] = field(default_factory=list)  # samples in none of them are at steady state
    pseudotime: bool = False  # the series order single cells, rather than follow one culture
    notes: list[Note] = field(default_factory=list)
    economy: bool = False  # too large for every method at its published settings
    priors: np.ndarray | None = None  # regulators x genes, 0 where no edge is known; lent for one run, never stored

    @cached_property
    def regulator_names(self) -> list[str]:
        return [self.genes[gene] for gene in self.regulators]

    @cached_property
    def assayed(self) -> np.ndarray:
        """Whether each regulator has a prior edge."""
        return np.zeros(len(self.regulators), bool) if self.priors is None else np.any(self.priors, axis=1)

    @cached_property
    def has_binary_priors(self) -> bool:
        return self.priors is not None and bool(np.isin(self.priors, (-1, 0, 1)).all())

    def save(self, path: Path) -> None:
        header = {
            "genes": self.genes,
            "samples": self.samples,
            "series": [(one.name, one.samples.tolist(), one.times.tolist()) for one in self.series],
            "pseudotime": self.pseudotime,
            "notes": self.notes,
            "economy": self.economy,
        }
        storage.save(path, "dataset", header, {"expression": self.expression, "regulators": self.regulators})

    @classmethod
    def load(cls, path: Path) -> "Dataset":
        with storage.opened(path, "dataset") as (header, arrays):
            return cls(
                header["genes"],
                header["samples"],
                arrays["expression"],
                arrays["regulators"],
                [Series(name, np.array(samples), np.array(times)) for name, samples, times in header["series"]],
                header["pseudotime"],
                [Note(*note) for note in header["notes"]],
                header["economy"],
            )


@dataclass(frozen=True)
class Gold:
    """The known edges. An unlabelled regulator was not assayed: its pairs are neither edges nor non-edges."""

    edges: np.ndarray  # regulators x genes, boolean
    labelled: np.ndarray  # ascending positions among the regulators
    notes: list[Note] = field(default_factory=list)

    @classmethod
    def empty(cls, regulators: int, genes: int) -> "Gold":
        return cls(np.zeros((regulators, genes), bool), np.empty(0, np.int64))

    @property
    def with_edges(self) -> np.ndarray:
        return np.flatnonzero(self.edges.any(axis=1))

    def save(self, path: Path) -> None:
        header = {"shape": self.edges.shape, "notes": self.notes}
        storage.save(path, "gold", header, {"edges": np.flatnonzero(self.edges), "labelled": self.labelled})

    @classmethod
    def load(cls, path: Path) -> "Gold":
        with storage.opened(path, "gold") as (header, arrays):
            edges = np.zeros(header["shape"], bool)
            edges.flat[arrays["edges"]] = True
            return cls(edges, arrays["labelled"], [Note(*note) for note in header["notes"]])
