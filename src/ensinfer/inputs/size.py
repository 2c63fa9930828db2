"""A data set's dimensions, and the costs that follow from them. Each method's record has its own formula for time."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ensinfer import storage
from ensinfer.inputs.dataset import Dataset, Effort, effort_in

POINTS_ON_A_BRANCH = 100  # the time-aware methods' default
SETTLED_TREES = 60  # a settled forest costs about as much as so many whole trees
SMALL_PAIRS = 100_000  # up to here the published settings take seconds
# Beyond this many pairs, or this long for GENIE3 on one core, the defaults economise.
LARGE_PAIRS, LARGE_SECONDS = 10_000_000, 1200


class Size(NamedTuple):
    genes: int
    regulators: int
    samples: int
    steps: int  # transitions in time
    steady: int  # samples in no series
    effort: Effort = "full"

    @classmethod
    def from_counts(
        cls, genes: int, regulators: int, samples: int, series: list, pseudotime: bool, effort: Effort = "full"
    ) -> Size:
        points = [min(len(set(times)), POINTS_ON_A_BRANCH if pseudotime else samples) for _, _, times in series]
        timed = len({sample for _, members, _ in series for sample in members})
        return cls(genes, regulators, samples, sum(points) - len(points), 0 if pseudotime else samples - timed, effort)

    @classmethod
    def of(cls, dataset: Dataset) -> Size:
        counts = len(dataset.genes), len(dataset.regulators), len(dataset.samples)
        return cls.from_counts(*counts, dataset.series, dataset.pseudotime, dataset.effort)

    @classmethod
    def of_file(cls, path: Path) -> Size:
        """Without reading the expression values."""
        with storage.opened(path, "dataset") as (header, arrays):
            counts = len(header["genes"]), len(arrays["regulators"]), len(header["samples"])
            return cls.from_counts(*counts, header["series"], header["pseudotime"], effort_in(header))

    @property
    def suitable_effort(self) -> Effort:
        if self.pairs > LARGE_PAIRS or forest_seconds(self, self.samples, 1000) > LARGE_SECONDS:
            return "economy"
        return "settled" if self.pairs > SMALL_PAIRS else "full"

    @property
    def pairs(self) -> int:
        return self.genes * self.regulators

    @property
    def values(self) -> int:
        return self.genes * self.samples


def forest_seconds(size: Size, rows: int, trees: int | None) -> float:
    return size.genes * (trees or SETTLED_TREES) * 9e-9 * rows * np.log2(rows + 2) * (1 + size.regulators**0.5 / 14)


def method_megabytes(size: Size) -> float:
    """Enough for any of our methods but those with a formula of their own."""
    return 250 + (60 * size.pairs + 50 * size.values) / 1e6
