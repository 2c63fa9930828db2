"""Logistic regression with a Gaussian prior on the weights and a random intercept for each regulator.

The intercepts absorb how many targets each training regulator happens to have. Without them one hub's thousand edges
would count as a thousand observations of whatever marks that hub.
"""

from itertools import pairwise

import numpy as np

from ensinfer.features.base import WeightPrior
from ensinfer.numerics import sigmoid

INTERCEPT_SPREAD = 0.3
FLAT = 10.0
ADAPTING = range(2, 10)  # the iterations after which spreads are updated
# A stated spread counts as this many observed weights.
SPREAD_PSEUDOCOUNT, INTERCEPT_PSEUDOCOUNT = 0.2, 5
STALE_CURVATURE = 0.15  # the Hessian is most of the work, and serves until its weights have changed by this share


def _weighted_products(design: np.ndarray, curvatures: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Features x features, and features x groups. One group at a time stays in the processor's cache."""
    roots = np.sqrt(curvatures).astype(np.float32)
    gram = np.zeros((len(design), len(design)), np.float32)
    cross = np.empty((len(design), len(starts)))
    for group, (start, stop) in enumerate(pairwise([*starts, len(roots)])):
        scaled = design[:, start:stop] * roots[start:stop]
        gram += scaled @ scaled.T
        cross[:, group] = scaled @ roots[start:stop]
    return gram, cross


def fit_mixed_logistic(
    features: np.ndarray, labels: np.ndarray, weights: np.ndarray, groups: np.ndarray, priors: list[WeightPrior]
) -> np.ndarray:
    """The weights, then the intercept, by Newton's method. `groups` must be sorted."""
    from scipy.optimize import lsq_linear

    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    sizes, centre = np.diff(starts, append=len(groups)), features.mean(axis=0, dtype=np.float64).astype(np.float32)
    design = np.ones((len(centre) + 1, len(labels)), np.result_type(features, np.float32))
    np.subtract(features.T, centre[:, None], out=design[:-1])
    base_rate = np.log((weights @ labels + 0.5) / (weights @ ~labels + 0.5))
    means, spreads, lowest, families = map(np.array, zip(*priors, WeightPrior(base_rate, FLAT), strict=True))
    precisions, group_precision = spreads**-2, INTERCEPT_SPREAD**-2

    def penalty(coefficients: np.ndarray, offsets: np.ndarray) -> float:
        return (precisions @ (coefficients - means) ** 2 + group_precision * offsets @ offsets) / 2

    def evaluate(coefficients: np.ndarray, offsets: np.ndarray) -> tuple[float, np.ndarray]:
        margins = coefficients.astype(np.float32) @ design + np.repeat(offsets, sizes).astype(np.float32)
        misfit = weights @ (np.log1p(np.exp(-np.abs(margins))) + margins.clip(0) - labels * margins)
        return misfit + penalty(coefficients, offsets), margins

    coefficients, offsets = np.append(np.zeros(len(centre)), base_rate), np.zeros(len(starts))
    loss, margins = evaluate(coefficients, offsets)
    curvatures = np.zeros(len(labels))
    for iteration in range(40):
        chances = sigmoid(margins)
        residuals = (weights * (chances - labels)).astype(np.float32)
        latest = weights * chances * (1 - chances)
        if np.abs(latest - curvatures).sum() >= STALE_CURVATURE * latest.sum():
            curvatures = latest
            gram, cross = _weighted_products(design, curvatures, starts)
        # The offsets' block of the Hessian is diagonal, and is eliminated first.
        diagonal = np.add.reduceat(curvatures, starts) + group_precision
        offset_gradient = np.add.reduceat(residuals, starts) + group_precision * offsets
        hessian = gram - (cross / diagonal) @ cross.T
        hessian += np.diag(
            precisions + 1e-5 * np.abs(hessian.diagonal()) + 1e-6 * np.abs(cross).sum(axis=1)
        )  # rounding
        gradient = design @ residuals + precisions * (coefficients - means) - cross @ (offset_gradient / diagonal)
        sizes_squared, axes = np.linalg.eigh(hessian)
        root = np.sqrt(sizes_squared.clip(precisions.min()))
        step = lsq_linear((axes * root).T, -(gradient @ axes) / root, (lowest - coefficients, np.inf), "bvls").x
        offset_step = -(offset_gradient + step @ cross) / diagonal

        previous = loss
        for share in 0.5 ** np.arange(12):
            loss, margins = evaluate(coefficients + share * step, offsets + share * offset_step)
            if loss <= previous:
                break
        coefficients, offsets = coefficients + share * step, offsets + share * offset_step
        if iteration in ADAPTING:
            loss -= penalty(coefficients, offsets)
            # MacKay's update: a spread follows its weights' size over how well the data determine them.
            determined = 1 - precisions * ((axes / root) ** 2).sum(axis=1)
            for family in set(families) - {""}:
                members = families == family
                squares = ((coefficients - means)[members] ** 2).sum() + SPREAD_PSEUDOCOUNT * spreads[members][0] ** 2
                precisions[members] = (determined[members].sum() + SPREAD_PSEUDOCOUNT) / squares
            squares = offsets @ offsets + INTERCEPT_PSEUDOCOUNT * INTERCEPT_SPREAD**2
            group_precision = ((1 - group_precision / diagonal).sum() + INTERCEPT_PSEUDOCOUNT) / squares
            loss += penalty(coefficients, offsets)
        elif iteration > max(ADAPTING) and previous - loss < 1e-4 * loss:
            break
    return np.append(coefficients[:-1], coefficients[-1] - centre @ coefficients[:-1])
