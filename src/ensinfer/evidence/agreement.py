"""What a source is worth, judged without labels by how it agrees with the other evidence.

If two sources err independently, the pairs that one lists have a raised mean probability in the other, and the rise is
proportional to the share of them that are edges.
"""

import numpy as np

from ensinfer.numerics import divide, sigmoid, tail

SMALLEST_BIN = 40  # pairs
CHANCE = 2.8  # a z-score that chance may reach
CAUTION = 0.55  # probabilities that are too modest overstate a source, and too much weight costs more than too little
MOST_PRECISE, LEAST_ODDS_RATIO = 0.9, 0.15  # no source is taken to be certain of an edge, or of its absence
# Log odds ratios. Where expression says little, agreement understates a source, so one that agrees gets at least the
# first. One that the other evidence can neither confirm nor refute gets up to the second.
LEAST_WEIGHT, UNPROVEN_WEIGHT = 2.0, 0.4
PLAUSIBLE_PRECISIONS = np.geomspace(0.15, 0.8, 8)  # beyond chance, as agreement would show them
# The partial correlation with our methods over which a source turns into one more reading of the same samples.
ECHO, ECHO_WEIGHT = (0.2, 0.4), 0.1
MOST_PAIRS_FOR_ECHO = 200_000


def beyond_chance(z: float) -> float:
    """The share of an estimate with this z-score that is not put down to chance."""
    return 1 - (CHANCE / max(z, CHANCE)) ** 2


def interaction(values: np.ndarray, measured: np.ndarray) -> np.ndarray:
    """At the measured pairs, without the means of rows and columns: sharing hubs is no agreement on edges."""
    values = values * measured
    for axis in (1, 0):
        counts = measured.sum(axis=axis, keepdims=True)
        if counts.max() >= 5:  # a mean of fewer would take most of the pair's own value with it
            values -= divide(values.sum(axis=axis, keepdims=True), counts) * measured
    return values[measured].astype(np.float64)


def independence(ranks: np.ndarray, log_odds: np.ndarray, methods: list[np.ndarray], measured: np.ndarray) -> float:
    """The share of its weight that a source keeps. One made from the same samples agrees with their errors too."""
    pairs = np.flatnonzero(measured)
    if len(pairs) > MOST_PAIRS_FOR_ECHO:  # evenly by log-odds, which does not depend on the genes' order
        pairs = pairs[np.argsort(log_odds.flat[pairs])[:: 1 + len(pairs) // MOST_PAIRS_FOR_ECHO]]
    heights, odds = tail(ranks.flat[pairs]).astype(np.float64), log_odds.flat[pairs]
    columns = np.column_stack([np.ones(len(pairs)), sigmoid(odds), odds, *(tail(one.flat[pairs]) for one in methods)])

    def unexplained(table: np.ndarray) -> float:
        residuals = heights - table @ np.linalg.lstsq(table, heights, rcond=None)[0]
        return residuals @ residuals / max(len(table) - table.shape[1], 1) + 1e-12

    correlation = np.sqrt(max(1 - unexplained(columns) / unexplained(columns[:, :2]), 0))
    return float(np.interp(correlation, ECHO, (1, ECHO_WEIGHT)))


def weigh(ranks: np.ndarray, log_odds: np.ndarray, measured: np.ndarray) -> np.ndarray:
    """Log Bayes factors at the measured pairs, from the source's precision at each rank."""
    from scipy.optimize import isotonic_regression
    from scipy.special import logsumexp

    chances = sigmoid(log_odds)
    prevalence = float(chances.mean(where=measured, dtype=np.float64).clip(1e-6, 0.5))
    residuals = interaction(chances, measured)
    top = tail(ranks).clip(1, max(np.log(len(residuals) / SMALLEST_BIN), 2))
    contrast, heights = interaction(top, measured), np.minimum(tail(ranks[measured]), top[measured])
    if np.ptp(heights) == 0:
        return np.zeros_like(heights)
    agreement = float(divide(contrast @ residuals, np.sqrt(contrast @ contrast) * residuals.std()))

    bins = heights.astype(np.int64)
    sizes = np.bincount(bins)
    filled = sizes > 0
    rise, height = (np.bincount(bins, values)[filled] / sizes[filled] for values in (residuals, heights))
    rise = isotonic_regression(rise, weights=sizes[filled]).x * beyond_chance(agreement) * CAUTION
    precision = prevalence + divide(rise * prevalence * (1 - prevalence), residuals.var())
    precision = precision.clip(LEAST_ODDS_RATIO * prevalence, MOST_PRECISE)
    factors = np.interp(heights, height, np.log(precision / (1 - precision) * (1 - prevalence) / prevalence))

    # No agreement refutes a source only if the other evidence is sharp enough to have shown some.
    shape = (heights - heights.mean()) / np.ptp(heights)
    expected = PLAUSIBLE_PRECISIONS * np.linalg.norm(shape) * residuals.std() / (prevalence * (1 - prevalence))
    is_real = sigmoid(logsumexp(expected * (agreement - expected / 2), b=1 / len(expected)))
    factors += shape * max(max(LEAST_WEIGHT * beyond_chance(agreement), UNPROVEN_WEIGHT * is_real) - np.ptp(factors), 0)
    return factors.astype(np.float32)
