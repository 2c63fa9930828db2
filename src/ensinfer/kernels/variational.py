"""GRNVBEM's variational sweeps for one target."""

import math

import numpy as np

from ensinfer.kernels.jit import inner, kernel, summing
from ensinfer.kernels.linear import dot

PANEL = 4


@summing
def _subtract_panel(row: np.ndarray, factors: np.ndarray, panel: np.ndarray) -> None:
    a, b, c, d = factors[0], factors[1], factors[2], factors[3]
    for column in range(len(row)):
        row[column] -= a * panel[0, column] + b * panel[1, column] + c * panel[2, column] + d * panel[3, column]


@inner
def invert(matrix: np.ndarray, panel: np.ndarray, factors: np.ndarray) -> float:
    """Invert a positive definite matrix in place, and return its log-determinant. Its size is a multiple of 4.

    Gauss-Jordan elimination with four pivots a pass, which quarters the traffic to memory.
    """
    size, log_determinant = len(matrix), 0.0
    for first in range(0, size, PANEL):
        for pivot in range(PANEL):
            for column in range(size):
                panel[pivot, column] = matrix[first + pivot, column]
        for pivot in range(PANEL):
            value = panel[pivot, first + pivot]
            log_determinant += np.log(value)
            panel[pivot, first + pivot] = 1
            for column in range(size):
                panel[pivot, column] *= 1 / value
            for other in range(PANEL):
                if other != pivot:
                    factor = panel[other, first + pivot]
                    panel[other, first + pivot] = 0
                    for column in range(size):
                        panel[other, column] -= factor * panel[pivot, column]
        for row in range(size):
            if first <= row < first + PANEL:
                for column in range(size):
                    matrix[row, column] = panel[row - first, column]
            else:
                for pivot in range(PANEL):
                    factors[pivot], matrix[row, first + pivot] = matrix[row, first + pivot], 0
                _subtract_panel(matrix[row], factors, panel)
    return log_determinant


@inner
def _weighted(into: np.ndarray, gram: np.ndarray, means: np.ndarray, moments: np.ndarray, scales: tuple) -> None:
    """into = ridge I + gram * (on_means means means' + on_moments moments), entry by entry."""
    ridge, on_means, on_moments = scales
    for row in range(len(means)):
        mean = on_means * means[row]
        for column in range(len(means)):
            into[row, column] = gram[row, column] * (mean * means[column] + on_moments * moments[row, column])
        into[row, row] += ridge


@inner
def _shrinkage(edges: np.ndarray, weights: np.ndarray) -> float:
    total = 1.0
    for place in range(len(edges)):
        total += (edges[place] * weights[place]) ** 2
    return 1 / total


@kernel
def edge_log_odds(
    gram: np.ndarray, products: np.ndarray, squares: float, n: int, tolerance: float, max_sweeps: int
) -> tuple[np.ndarray, np.ndarray, bool]:
    """Each predictor's log-odds of being an edge, its weight, and whether the sweeps converged.

    They end when no probability moves by `tolerance`, or the objective by 1e-10 of itself.
    """
    count = len(products)
    size = -(-count // PANEL) * PANEL  # padding predictors are 0, and stay at their prior
    padded, r = np.zeros((size, size)), np.zeros(size)
    padded[:count, :count], r[:count] = gram, products
    edges, weights, rho, alpha = np.full(size, 0.5), np.zeros(size), 0.25, 2 + n / 2
    edge_covariance, inverse, inverse_scale = np.empty((size, size)), np.eye(size), 1.0
    panel, factors, pull = np.empty((PANEL, size)), np.empty(PANEL), np.empty(size)
    log_odds, probabilities, objective, converged = np.zeros(size), np.full(size, np.inf), 2.0, False
    for _ in range(max_sweeps):
        g = _shrinkage(edges, weights)
        _weighted(edge_covariance, padded, weights, inverse, (4.0, g * rho, g * inverse_scale))
        log_determinants = -invert(edge_covariance, panel, factors)
        for place in range(size):
            pull[place] = g * rho * r[place] * weights[place] + 2
        for place in range(size):
            edges[place] = dot(edge_covariance[place], pull)

        g = _shrinkage(edges, weights)
        _weighted(inverse, padded, edges, edge_covariance, (1.0, 1.0, 1.0))
        log_determinants -= invert(inverse, panel, factors) + count * np.log(g)
        inverse_scale = 1 / g
        for place in range(size):
            pull[place] = r[place] * edges[place]
        for place in range(size):
            weights[place] = dot(inverse[place], pull)
        unexplained = 1 + squares - dot(weights, pull)
        beta = g / 2 * unexplained
        rho = alpha / beta

        g, moved, from_prior = _shrinkage(edges, weights), 0.0, 0.0
        for place in range(count):
            log_odds[place] = (edges[place] - 0.5) / edge_covariance[place, place]
            probability = 1 / (1 + np.exp(-log_odds[place]))
            moved, probabilities[place] = max(moved, abs(probability - probabilities[place])), probability
            from_prior += 4 * ((edges[place] - 0.5) ** 2 + edge_covariance[place, place])
        previous = objective
        objective = log_determinants + 2 * count + size * np.log(4) + (n - count) * np.log(g) - n * np.log(2 * np.pi)
        objective -= from_prior + g * count * inverse_scale + g * rho * unexplained
        objective += 2 * alpha - alpha * np.log(beta) - 2 * np.log(g / 2) - math.lgamma(alpha)
        converged = moved < tolerance or abs(objective - previous) <= 1e-10 * abs(previous)
        if converged:
            break
    return log_odds[:count], weights[:count], converged
