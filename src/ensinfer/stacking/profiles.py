"""What level 2 takes from the expression data themselves."""

from typing import NamedTuple

import numpy as np

from ensinfer import parallel
from ensinfer.costs import Size
from ensinfer.inputs.dataset import Dataset
from ensinfer.methods.base import blocks_of
from ensinfer.numerics import mean_ranks, unit_rows

NEIGHBOURS = 20
RICH_TIME_COURSE = 100  # steps


class Profiles(NamedTuple):
    unit: np.ndarray  # genes x samples, such that products of rows are correlations
    neighbours: np.ndarray  # genes x the most correlated other genes, nearest first
    traits: np.ndarray  # genes' (mean, spread, correlation with their neighbours), as ranks from -1 to 1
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
        size = Size.of(dataset)
        time_course = min(size.steps / RICH_TIME_COURSE, 1) * size.steps / size.samples * (not dataset.pseudotime)
        design = np.array([time_course, dataset.pseudotime], np.float32)
        return cls(unit, neighbours.astype(np.int32), (2 * np.array(traits) / (len(unit) + 1) - 1).astype(np.float32), design)
