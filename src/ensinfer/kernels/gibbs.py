"""Posterior inclusion of predictors in a sparse linear model, by Gibbs sampling on the Gram matrix.

The model has a fixed number of slots, each empty or holding one column. A step redraws one slot given the rest, with
coefficients and noise integrated out, so it swaps between correlated columns as easily as it adds or drops one.
"""

from typing import NamedTuple

import numpy as np

from ensinfer.kernels.jit import inner, kernel, summing
from ensinfer.kernels.linear import add_scaled, dot
from ensinfer.kernels.random import advance, uniform
from ensinfer.kernels.settling import squared_error

NEGLIGIBLE = 1e-100


class Columns(NamedTuple):
    """What all targets share."""

    gram: np.ndarray
    ridges: np.ndarray  # each coefficient's prior precision, relative to the noise's
    slot_ranges: np.ndarray  # slots x (first, last + 1): the columns that each may hold


class Target(NamedTuple):
    """One regression, after the covariates that are always in it."""

    fixed: np.ndarray  # those covariates, orthonormalised, times the columns
    products: np.ndarray  # the residual response times the columns
    squares: float  # its sum of squares
    odds: np.ndarray  # the prior odds of a slot holding each column rather than none


@inner
def _condition(columns: Columns, target: Target, slots: np.ndarray, without: int, work: np.ndarray) -> float:
    """Fills work[0] and work[1] with each column's residual variance and product. Returns the residual squares."""
    variances, products, basis = work[0], work[1], work[4:]
    for column in range(len(variances)):
        variances[column], products[column] = work[2, column], target.products[column]
    squares, size = target.squares, len(target.fixed)
    for slot in range(len(slots)):
        held = slots[slot]
        if held < 0 or slot == without:
            continue
        row, gram = basis[size], columns.gram[held]
        for column in range(len(row)):
            row[column] = gram[column]
        for earlier in range(size):
            add_scaled(row, -basis[earlier, held], basis[earlier])
        scale = variances[held] ** -0.5
        explained = products[held] * scale
        for column in range(len(row)):
            row[column] *= scale
            variances[column] -= row[column] ** 2
            products[column] -= row[column] * explained
        squares -= explained**2
        size += 1
    return max(squares, 1e-9 * target.squares)


@summing
def _weigh(
    variances: np.ndarray,
    products: np.ndarray,
    ridges: np.ndarray,
    odds: np.ndarray,
    squares: float,
    half_n: int,
    into: np.ndarray,
) -> tuple[float, float]:
    """Posterior weights, odds x Bayes factor, on a scale that cannot overflow. Returns the empty slot's and the sum."""
    left = variances  # overwritten with the share of the squares that each column would leave
    for column in range(len(into)):
        variance = max(variances[column], ridges[column])
        into[column] = odds[column] * np.sqrt(ridges[column] / variance)
        left[column] = max(1 - products[column] ** 2 / (variance * squares), 1e-9) if odds[column] > 0 else 1.0
    least = 1.0
    for column in range(len(into)):
        least = min(least, left[column])
    for column in range(len(into)):
        left[column] = least / left[column]
    power = half_n
    while power:  # raising by repeated squaring vectorises, and exp and log do not
        for column in range(len(into)):
            into[column] *= left[column] if power & 1 else 1.0
            left[column] = max(left[column] ** 2, NEGLIGIBLE**0.25)
        power >>= 1
    total = empty = max(least**half_n, NEGLIGIBLE)
    for column in range(len(into)):
        total += into[column]
    return empty, total


@kernel
def sample_inclusion(
    columns: Columns, target: Target, half_n: int, sweeps: int, tolerance: float, slots: np.ndarray, state: np.uint64
) -> np.ndarray:
    """For each column: its mean chance of being in the model, of being out, and of being in with a positive effect.

    The first two are averaged apart, so that either can be tiny. `slots` starts the chain and is left at its end.
    It stops before `sweeps` once the standard error of the chances, as one vector, is below `tolerance`.
    """
    count = len(columns.ridges)
    work = np.empty((4 + len(target.fixed) + len(slots), count))
    work[4 : 4 + len(target.fixed)] = target.fixed
    for column in range(count):
        work[2, column] = columns.gram[column, column] + columns.ridges[column]
        for fixed in range(len(target.fixed)):
            work[2, column] -= target.fixed[fixed, column] ** 2
    result, absent, odds = np.zeros((3, count)), np.empty(count), target.odds.copy()
    for held in slots[slots >= 0]:
        odds[held] = 0
    spare_range, empty, total = -1, 1.0, 1.0  # empty slots of one range share their weights until something changes
    swept, absent_squares = 0, 0.0
    while swept < sweeps:
        absent[:] = 1
        for slot in range(len(slots)):
            first, last = columns.slot_ranges[slot]
            held, weights, products = slots[slot], work[3, first:last], work[1, first:last]
            if held >= 0:
                odds[held] = target.odds[held]
            if held >= 0 or spare_range != first:
                squares = _condition(columns, target, slots, slot, work)
                ridges = columns.ridges[first:last]
                empty, total = _weigh(work[0, first:last], products, ridges, odds[first:last], squares, half_n, weights)
            present, positive, out = result[0, first:last], result[2, first:last], absent[first:last]
            for column in range(len(weights)):
                chance = weights[column] * (1 / total)
                present[column] += chance
                positive[column] += chance * (products[column] > 0)
                out[column] *= 1 - chance

            state = advance(state)
            remaining, chosen = uniform(state) * total - empty, -1
            for column in range(len(weights) if remaining > 0 else 0):
                remaining -= weights[column]
                if remaining <= 0:
                    chosen = first + column
                    odds[chosen] = 0
                    break
            slots[slot], spare_range = chosen, first if chosen < 0 else -1
        add_scaled(result[1], 1.0, absent)
        swept += 1
        if tolerance > 0:
            absent_squares += dot(absent, absent)
            if swept > 1 and squared_error(result[1], absent_squares, swept) < tolerance**2:
                break
    return result / swept
