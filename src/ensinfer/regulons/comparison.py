"""Activity between groups of samples, and over time."""

import numpy as np

from ensinfer.inputs.dataset import Dataset
from ensinfer.numerics import divide
from ensinfer.regulons.activity import Activity
from ensinfer.regulons.targets import FEWEST_MEMBERS

PSEUDOTIME_BINS = 10
Columns = dict[str, np.ndarray]


def by_group(activity: Activity, groups: np.ndarray | None, targets: np.ndarray) -> Columns:
    """Each group against all other samples, its most characteristic regulators first. The effect size is Cohen's d.

    A regulator with few `targets` is left out, as its activity is little more than one marker gene's expression.
    """
    rows: list[tuple] = []
    values = activity.values
    total = values.sum(axis=0, dtype=np.float64)
    squares = np.einsum("sr,sr->r", values, values, dtype=np.float64)
    for group in [] if groups is None else np.unique(groups[groups != ""]):
        inside = values[groups == group]
        others = len(values) - len(inside)
        if not others:
            continue
        mean = inside.mean(axis=0, dtype=np.float64)
        rest = (total - len(inside) * mean) / others
        variance = (squares - len(inside) * mean**2 - others * rest**2) / max(len(values) - 2, 1)
        effects = divide(mean - rest, np.sqrt(variance.clip(0)))
        order = np.argsort(-effects, kind="stable")
        for rank, at in enumerate(order[targets[order] >= FEWEST_MEMBERS], 1):
            rows.append((group, activity.regulators[at], rank, round(effects[at], 3), round(mean[at], 3), len(inside)))
    return _columns(("group", "regulator", "rank", "effect_size", "mean_activity", "samples"), rows)


def by_time(activity: Activity, dataset: Dataset) -> Columns:
    """`activity` is that of the data set's own samples. Pseudotime is cut into bins of equally many cells."""
    rows: list[tuple] = []
    for name, samples, times in dataset.series:
        if dataset.pseudotime:
            points = np.array_split(np.arange(len(times)), min(PSEUDOTIME_BINS, len(times)))
        else:
            points = [np.flatnonzero(times == time) for time in np.unique(times)]
        for point in points:
            means = activity.values[samples[point]].mean(axis=0, dtype=np.float64).round(3)
            time = float(np.median(times[point]))
            rows += [(name, time, regulator, mean) for regulator, mean in zip(activity.regulators, means, strict=True)]
    return _columns(("series", "time", "regulator", "mean_activity"), rows)


def _columns(headings: tuple[str, ...], rows: list[tuple]) -> Columns:
    return {heading: np.array([row[at] for row in rows]) for at, heading in enumerate(headings)}
