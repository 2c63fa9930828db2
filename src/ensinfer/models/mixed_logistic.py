"""Logistic regression with a Gaussian prior on the weights and a random intercept for each regulator.

The intercepts absorb how many targets each training regulator happens to have. Without them one hub's thousand edges
would count as a thousand observations of whatever marks that hub.
"""

import numpy as np

from ensinfer.features.base import WeightPrior
from ensinfer.numerics import sigmoid

INTERCEPT_SPREAD = 0.3
FLAT = 10.0
ADAPTING = range(2, 10)  # the iterations after which spreads are updated
# A stated spread counts as this many observed weights.
SPREAD_PSEUDOCOUNT, INTERCEPT_PSEUDOCOUNT = 0.2, 5


def fit_mixed_logistic(
    features: np.ndarray, labels: np.ndarray, weights: np.ndarray, groups: np.ndarray, priors: list[WeightPrior]
) -> np.ndarray:
    """The weights, then the intercept, by Newton's method. `groups` must be sorted."""
    from scipy.optimize import lsq_linear

    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    sizes, centre = np.diff(starts, append=len(groups)), features.mean(axis=0, dtype=np.float64).astype(np.float32)
    design = np.vstack([features.T - centre[:, None], np.ones(len(labels), np.float32)])
    base_rate = np.log((weights @ labels + 0.5) / (weights @ ~labels + 0.5))
    means, spreads, lowest, families = map(np.array, zip(*priors, WeightPrior(base_rate, FLAT), strict=True))
    precisions, group_precision = spreads**-2, INTERCEPT_SPREAD**-2

    def evaluate(coefficients: np.ndarray, offsets: np.ndarray) -> tuple[float, np.ndarray]:
        margins = coefficients.astype(np.float32) @ design + np.repeat(offsets, sizes).astype(np.float32)
        misfit = weights @ (np.log1p(np.exp(-np.abs(margins))) + margins.clip(0) - labels * margins)
        return misfit + (precisions @ (coefficients - means) ** 2 + group_precision * offsets @ offsets) / 2, margins

    coefficients, offsets = np.append(np.zeros(len(centre)), base_rate), np.zeros(len(starts))
    loss, margins = evaluate(coefficients, offsets)
    for iteration in range(40):
        chances = sigmoid(margins)
        residuals, curvatures = (weights * (chances - labels)).astype(np.float32), weights * chances * (1 - chances)
        roots = np.sqrt(curvatures).astype(np.float32)
        scaled = design * roots
        # The offsets' block of the Hessian is diagonal, and is eliminated first.
        diagonal = np.add.reduceat(curvatures, starts) + group_precision
        cross = np.add.reduceat(scaled * roots, starts, axis=1).astype(np.float64)
        offset_gradient = np.add.reduceat(residuals, starts) + group_precision * offsets
        hessian = scaled @ scaled.T - (cross / diagonal) @ cross.T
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
            # MacKay's update: a spread follows its weights' size over how well the data determine them.
            determined = 1 - precisions * ((axes / root) ** 2).sum(axis=1)
            for family in set(families) - {""}:
                members = families == family
                squares = ((coefficients - means)[members] ** 2).sum() + SPREAD_PSEUDOCOUNT * spreads[members][0] ** 2
                precisions[members] = (determined[members].sum() + SPREAD_PSEUDOCOUNT) / squares
            squares = offsets @ offsets + INTERCEPT_PSEUDOCOUNT * INTERCEPT_SPREAD**2
            group_precision = ((1 - group_precision / diagonal).sum() + INTERCEPT_PSEUDOCOUNT) / squares
            loss = evaluate(coefficients, offsets)[0]
        elif iteration > max(ADAPTING) and previous - loss < 1e-4 * loss:
            break
    return np.append(coefficients[:-1], coefficients[-1] - centre @ coefficients[:-1])
