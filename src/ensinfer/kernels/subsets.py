"""Inferelator's loops: binned mutual information, and the best of all subsets of a few predictors."""

import numpy as np

from ensinfer.kernels.jit import inner, kernel
from ensinfer.kernels.linear import cholesky_row, cholesky_solve

SINGULAR = 1e-8
BINS = 10


@kernel
def mutual_information(first: np.ndarray, second: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """In nats, of every row of one matrix of bins with every row of another; columns count `weights` times."""
    total = weights.sum()
    n_log_n = np.arange(total + 1) * np.log(np.maximum(np.arange(total + 1), 1))
    margins = np.zeros(len(first) + len(second))
    for row in range(len(margins)):
        bins = first[row] if row < len(first) else second[row - len(first)]
        margins[row] = n_log_n[np.bincount(bins, weights).astype(np.int64)].sum()
    # All of `second` is counted at once: a sample adds its indicator row to the counts of its bin in `first`.
    indicators = np.zeros((len(weights), BINS * len(second)), np.uint16)
    for row in range(len(second)):
        for sample in range(len(weights)):
            indicators[sample, second[row, sample] * len(second) + row] = weights[sample]
    result = np.zeros((len(first), len(second)))
    counts = np.empty(indicators.shape[1], np.uint16)
    for row in range(len(first)):
        joint = result[row]
        for own_bin in range(BINS):
            counts[:] = 0
            for sample in np.flatnonzero(first[row] == own_bin):
                indicator = indicators[sample]
                for place in range(len(counts)):
                    counts[place] += indicator[place]
            for other_bin in range(BINS):
                cells = counts[other_bin * len(second) :]
                for other in range(len(second)):
                    joint[other] += n_log_n[cells[other]]
        for other in range(len(second)):
            joint[other] = (joint[other] - margins[row] - margins[len(first) + other] + n_log_n[total]) / total
    return result


@inner
def _criterion(explained: float, size: int, n: int, digamma: float) -> float:
    """The expected BIC under Zellner's prior with unit weights, for a response whose squares sum to n - 1."""
    return n * (np.log((2 * (n - 1) - explained) / 4) - digamma) + size * np.log(n)


@kernel
def _shortlist(gram: np.ndarray, products: np.ndarray, most: int, n: int, digamma: float) -> np.ndarray:
    """The predictors that do best alone and in pairs, on average, as singular pairs are left out."""
    means = np.empty(len(products))
    for one in range(len(products)):
        total, count = _criterion(products[one] ** 2 / gram[one, one], 1, n, digamma), 1
        for other in range(len(products)):
            slope = gram[one, other] / gram[one, one]
            pivot = gram[other, other] - slope * gram[one, other]
            if pivot > SINGULAR:
                explained = products[one] ** 2 / gram[one, one] + (products[other] - slope * products[one]) ** 2 / pivot
                total, count = total + _criterion(explained, 2, n, digamma), count + 1
        means[one] = total / count
    return np.sort(np.argsort(means)[:most])


@kernel
def _best_subset(gram: np.ndarray, products: np.ndarray, n: int, digamma: float) -> np.ndarray:
    """Depth first. Each level keeps the later predictors' Gram matrix given those chosen, so a leaf is nearly free."""
    count = len(products)
    grams, rests = np.empty((count + 1, count, count)), np.empty((count + 1, count))
    grams[0], rests[0] = gram, products
    explained, chosen = np.zeros(count + 1), np.zeros(count + 1, np.int64)
    best, best_sets = np.full(count + 1, -np.inf), np.zeros((count + 1, count), np.int64)
    depth = 0
    while depth >= 0:
        added = chosen[depth]
        if added == count:
            depth -= 1
            chosen[max(depth, 0)] += 1
            continue
        pivot = grams[depth, added, added]
        if pivot <= SINGULAR:
            chosen[depth] += 1
            continue
        explained[depth + 1] = explained[depth] + rests[depth, added] ** 2 / pivot
        if explained[depth + 1] > best[depth + 1]:
            best[depth + 1] = explained[depth + 1]
            for place in range(depth + 1):
                best_sets[depth + 1, place] = chosen[place]
        for row in range(added + 1, count):
            slope = grams[depth, added, row] / pivot
            rests[depth + 1, row] = rests[depth, row] - slope * rests[depth, added]
            for column in range(row, count):
                grams[depth + 1, row, column] = grams[depth, row, column] - slope * grams[depth, added, column]
        depth += 1
        chosen[depth] = added + 1
    size, lowest = 0, 0.0
    for candidate in range(1, count + 1):
        if best[candidate] >= 0 and _criterion(best[candidate], candidate, n, digamma) < lowest:
            size, lowest = candidate, _criterion(best[candidate], candidate, n, digamma)
    return best_sets[size, :size]


@kernel
def explained_shares(
    gram: np.ndarray, products: np.ndarray, candidates: np.ndarray, most: int, n: int, digamma: float
) -> np.ndarray:
    """Targets x predictors: the signed share of the residual that each predictor of the best subset removes."""
    shares = np.zeros(products.shape)
    for target in range(len(products)):
        kept = np.flatnonzero(candidates[target])
        if len(kept) > most:
            kept = kept[_shortlist(_among(gram, kept), products[target][kept], most, n, digamma)]
        kept = kept[_best_subset(_among(gram, kept), products[target][kept], n, digamma)]
        lower, coefficients = _among(gram, kept), products[target][kept]
        for row in range(len(kept)):
            cholesky_row(lower, row)
        cholesky_solve(lower, len(kept), coefficients)
        residual = max(n - 1 - (coefficients * products[target][kept]).sum(), 0.0)
        for place in range(len(kept)):
            unit = np.zeros(len(kept))
            unit[place] = 1
            cholesky_solve(lower, len(kept), unit)
            removed = coefficients[place] ** 2 / unit[place]
            shares[target, kept[place]] = np.sign(coefficients[place]) * removed / max(residual + removed, 1e-300)
    return shares


@kernel
def _among(matrix: np.ndarray, kept: np.ndarray) -> np.ndarray:
    result = np.empty((len(kept), len(kept)))
    for row in range(len(kept)):
        for column in range(len(kept)):
            result[row, column] = matrix[kept[row], kept[column]]
    return result
