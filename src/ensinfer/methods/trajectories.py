"""The one place where series become what time-aware methods need: one profile a time, in order."""

from typing import NamedTuple

import numpy as np

from ensinfer.inputs.dataset import Dataset


class Trajectory(NamedTuple):
    times: np.ndarray  # strictly increasing
    values: np.ndarray  # genes x times


def trajectories(dataset: Dataset, max_points: int) -> list[Trajectory]:
    """Samples of one time are averaged. Single cells are further pooled into at most `max_points` equal bins."""
    result = []
    for series in dataset.series:
        starts = np.flatnonzero(np.diff(series.times, prepend=-np.inf))
        if dataset.pseudotime and len(starts) > max_points:
            starts = starts[np.unique(starts * max_points // len(series.times), return_index=True)[1]]
        sizes = np.diff(starts, append=len(series.times))
        values = np.add.reduceat(dataset.expression[:, series.samples], starts, axis=1) / sizes
        result.append(Trajectory(np.add.reduceat(series.times, starts) / sizes, values))
    return result
