"""Which genes to keep: the most variable for their mean, or those that respond to a factor."""

import numpy as np

from ensinfer.errors import InputError
from ensinfer.inputs.cleaning import Expression
from ensinfer.inputs.dataset import Note
from ensinfer.inputs.factors import is_design
from ensinfer.inputs.samples import Description
from ensinfer.inputs.sheets import column_named
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.values import Values

TREND_GENES, TREND_POINTS = 50, 40  # genes behind each point of the trend, at least; points, at most
FALSE_DISCOVERIES = 0.05
PRIOR_SAMPLES = 4  # the weight of the typical gene's noise in each gene's own
MOST_TIMES = 30


def select_genes(
    expression: Expression, spec: DatasetSpec, always: list[str], described: Description, notes: list[Note]
) -> Expression:
    if spec.responsive:
        title = column_named(spec.responsive, described.sheet.columns, "responsive")
        chosen = _responsive(expression, title, described)[: spec.variable_genes]
        kind = f"genes that respond to {title!r} (false discovery rate {FALSE_DISCOVERIES:.0%})"
    elif spec.variable_genes:
        chosen = np.argsort(-excess_variance(expression.values), kind="stable")[: spec.variable_genes]
        kind = "most variable genes for their mean"
    else:
        return expression
    kept = np.union1d(chosen, np.flatnonzero(np.isin(expression.genes, always)))
    notes.append(Note(f"Kept the {len(chosen)} {kind} and the TFs: {len(kept)} of {len(expression.genes)}."))
    expression = expression.of_genes(kept)
    is_empty = np.zeros(len(expression.samples), bool)
    for positions, block in expression.values.blocks():
        is_empty[positions] = abs(block).sum(axis=1) == 0
    if is_empty.any():
        notes.append(Note(f"Dropped {is_empty.sum()} samples in which none of these genes is detected.", True))
    return expression.of_samples(np.flatnonzero(~is_empty)).checked(" after genes are selected")


def excess_variance(values: Values) -> np.ndarray:
    """Beyond what genes of the same mean reach by chance. On a log scale, that is most for low counts."""
    means, variances = values.moments()
    points = int(np.clip(len(means) // TREND_GENES, 1, TREND_POINTS))
    bins = np.array_split(np.argsort(means, kind="stable"), points)
    trend = np.interp(means, [np.median(means[at]) for at in bins], [np.median(variances[at]) for at in bins])
    return variances - trend * (1 + 3 * np.sqrt(2 / len(values.samples)))


def _levels(*columns: np.ndarray) -> np.ndarray:
    """A number for each combination of values."""
    numbers = np.column_stack([np.unique(column, return_inverse=True)[1] for column in columns])
    return np.unique(numbers, axis=0, return_inverse=True)[1].ravel()


def _times(samples: list[str], described: Description) -> np.ndarray:
    """Each sample's rank in time; 0 if it has none."""
    series = described.timing.series.values() if described.timing else ()
    known = {sample: time for one in series for sample, time in one.items()}
    ranks = np.unique([known.get(sample, -np.inf) for sample in samples], return_inverse=True)[1]
    distinct = int(ranks.max()) + 1
    return ranks * min(MOST_TIMES, distinct) // distinct


def _responsive(expression: Expression, title: str, described: Description) -> np.ndarray:
    """The genes, surest first, whose mean differs between the levels at some time, other factors being equal."""
    from scipy import stats

    table = described.sheet.for_samples(expression.samples)
    factor, times = table[title], _times(expression.samples, described)
    others = np.zeros(len(factor), int)
    crossed = [column for name, column in table.items() if is_design(name) or name == described.batch]
    if _levels(factor, times).max() == _levels(times).max():  # the factor is the time itself
        times = others
    for column in crossed:  # one that is nested in the factor, as a subject is, would hide its effect
        if _levels(others, column, times, factor).max() > _levels(others, column, times).max():
            others = _levels(others, column)
    groups = _levels(others, times, factor)
    sizes, first = np.bincount(groups), np.unique(groups, return_index=True)[1]

    def indicators(levels: np.ndarray) -> np.ndarray:
        return np.eye(levels.max() + 1)[levels[first]]

    without = indicators(_levels(others, times))
    if len(factor) - len(sizes) >= 3:
        with_factor = np.eye(len(sizes))
    else:  # no replicates, so the difference between levels is taken to be smooth in time
        powers = range(min(3, max(1, times.max() - 1)))
        with_factor = np.hstack([without, *(indicators(_levels(factor)) * times[first, None] ** n for n in powers)])
    means, variances = expression.values.moments()
    weighted = (expression.values.sums(groups) - np.outer(means, sizes)) / np.sqrt(sizes)
    (reduced, few), (full, many) = (
        _explained(weighted, design * np.sqrt(sizes)[:, None]) for design in (without, with_factor)
    )
    free = len(factor) - many
    if many == few or free < 1:
        raise InputError(
            f"--responsive {title}: needs two or more of its values among the samples, and replicates or times"
        )
    residuals = np.maximum(variances * len(factor) - full, 1e-12)
    noise = (residuals + PRIOR_SAMPLES * np.median(residuals) / free) / (free + PRIOR_SAMPLES)
    ratios = (full - reduced) / (many - few) / noise
    rates = stats.false_discovery_control(stats.f.sf(ratios, many - few, free + PRIOR_SAMPLES))
    if not (count := (rates <= FALSE_DISCOVERIES).sum()):
        raise InputError(f"--responsive {title}: no gene responds to it. Choose genes with --variable-genes instead")
    return np.argsort(-ratios, kind="stable")[:count]


def _explained(weighted: np.ndarray, design: np.ndarray) -> tuple[np.ndarray, int]:
    """Each gene's sum of squares that a linear model explains, and the model's degrees of freedom."""
    from scipy.linalg import orth

    basis = orth(design)
    return ((weighted @ basis) ** 2).sum(axis=1), basis.shape[1]
