"""The one place where series become what time-aware methods need: one profile a time, in order."""

from typing import NamedTuple

import numpy as np
from pydantic import Field

from ensinfer.errors import NotApplicableError
from ensinfer.inputs.dataset import Dataset, Series
from ensinfer.settings import Settings

FEWEST_TRANSITIONS = 5
# A window lasts until the genes have moved by this share of their variance, measurement noise aside.
CHANGE_IN_A_WINDOW = 0.11


class TimeSettings(Settings):
    max_points: int = Field(100, ge=4, description="Single cells are pooled into at most this many bins a branch.")


class WindowSettings(TimeSettings):
    window: int | None = Field(
        None, ge=1, description="Time points averaged into one step. Unset: from the data's pace."
    )


class Trajectory(NamedTuple):
    times: np.ndarray  # strictly increasing
    values: np.ndarray  # genes x times
    counts: np.ndarray  # the samples behind each profile


def trajectories(dataset: Dataset, max_points: int) -> list[Trajectory]:
    """Samples of one time are averaged. Single cells are further pooled into at most `max_points` equal bins."""
    result = []
    for series in dataset.series:
        starts = np.flatnonzero(np.diff(series.times, prepend=-np.inf))
        if dataset.pseudotime and len(starts) > max_points:
            starts = starts[np.unique(starts * max_points // len(series.times), return_index=True)[1]]
        sizes = np.diff(starts, append=len(series.times))
        values = np.add.reduceat(dataset.expression[:, series.samples], starts, axis=1) / sizes
        result.append(Trajectory(np.add.reduceat(series.times, starts) / sizes, values, sizes))
    return result


def window_length(series: list[Trajectory]) -> int:
    """From the variogram's slope, which measurement noise does not touch."""
    long = [one.values for one in series if len(one.times) > 2]
    longest = int(np.median([len(one.times) for one in series])) // 8
    if longest <= 1:
        return 1
    one, two = (np.mean(np.hstack([values[:, lag:] - values[:, :-lag] for values in long]) ** 2) / 2 for lag in (1, 2))
    signal = np.hstack(long).var(axis=1).mean() - (2 * one - two)
    return int(np.clip(round(CHANGE_IN_A_WINDOW * signal / (two - one)), 1, longest)) if two > one else longest


class Transitions(NamedTuple):
    """Pairs of consecutive profiles. None crosses from one series into another."""

    before: np.ndarray  # genes x transitions
    after: np.ndarray
    steps: np.ndarray  # the time between them, always positive

    @classmethod
    def of(cls, series: list[Trajectory]) -> Transitions:
        steps = np.concatenate([np.diff(one.times) for one in series])
        if len(steps) < FEWEST_TRANSITIONS:
            raise NotApplicableError(f"needs {FEWEST_TRANSITIONS} steps in time, and the data set has {len(steps)}")
        before, after = (np.hstack([one.values[:, part] for one in series]) for part in (np.s_[:-1], np.s_[1:]))
        return cls(np.ascontiguousarray(before), np.ascontiguousarray(after), steps)


def steady_profiles(dataset: Dataset) -> np.ndarray:
    """Genes x the samples of no series. Cells on no branch are not known to be at rest, and are left out."""
    steady = np.full(len(dataset.samples), not dataset.pseudotime)
    for series in dataset.series:
        steady[series.samples] = False
    return dataset.expression[:, steady]


def pooled_series(dataset: Dataset) -> list[Series]:
    """For methods that fit one course of events: each branch by itself, but replicate series on one clock."""
    if dataset.pseudotime:
        return dataset.series
    times = np.concatenate([series.times for series in dataset.series])
    order = times.argsort(kind="stable")
    return [Series("all", np.concatenate([series.samples for series in dataset.series])[order], times[order])]
