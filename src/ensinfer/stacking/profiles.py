"""What level 2 takes from the expression data themselves."""

from typing import NamedTuple

import numpy as np

from ensinfer import parallel
from ensinfer.inputs.dataset import Dataset
from ensinfer.inputs.loci import locus_order
from ensinfer.methods.base import blocks_of
from ensinfer.numerics import mean_ranks, unit_rows

NEIGHBOURS = 20
# Short series say little about lags. A rich time course has this many points in series of at least that length.
RICH_TIME_COURSE, LONG_SERIES = 100, 8


class Profiles(NamedTuple):
    unit: np.ndarray  # genes x samples, such that products of rows are correlations
    neighbours: np.ndarray  # genes x the most correlated other genes, nearest first
    traits: np.ndarray  # genes' (mean, spread, correlation with their neighbours), as ranks from -1 to 1
    loci: np.ndarray  # each gene's place on the chromosome; empty if the names do not tell
    design: np.ndarray  # (how far this is a rich time course, from 0 to 1; whether it is ordered cells)

    @classmethod
    def of(cls, dataset: Dataset) -> "Profiles":
        unit = unit_rows(dataset.expression).astype(np.float32)
        count = min(NEIGHBOURS, len(unit) - 1)

        def nearest(block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            distances = -unit[block] @ unit.T
            distances[np.arange(len(block)), block] = np.inf
            near = np.argpartition(distances, count - 1)[:, :count]
            near_distances = np.take_along_axis(distances, near, axis=1)
            return np.take_along_axis(near, np.lexsort((near, near_distances)), axis=1), -near_distances.mean(axis=1)

        found = list(parallel.each(nearest, blocks_of(np.arange(len(unit)), 256)))
        neighbours, cohesion = (np.concatenate(parts) for parts in zip(*found, strict=True))
        traits = [
            mean_ranks(trait) for trait in (dataset.expression.mean(axis=1), dataset.expression.std(axis=1), cohesion)
        ]
        lengths = [len(np.unique(series.times)) for series in dataset.series if not dataset.pseudotime]
        timed = sum(length for length in lengths if length >= LONG_SERIES)
        time_course = min(timed / RICH_TIME_COURSE, 1) * min(timed / len(dataset.samples), 1)
        design = np.array([time_course, dataset.pseudotime], np.float32)
        return cls(
            unit,
            neighbours.astype(np.int32),
            (2 * np.array(traits) / (len(unit) + 1) - 1).astype(np.float32),
            locus_order(dataset.genes),
            design,
        )
