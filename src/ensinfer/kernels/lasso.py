"""The lasso two ways: its exact path from a Gram matrix (GRISLI), and coordinate descent on the rows (SINGE)."""

import numpy as np

from ensinfer.kernels.jit import inner, kernel
from ensinfer.kernels.linear import add_scaled, cholesky_row, cholesky_solve, dot

TINY = 1e-12


@inner
def _factor(gram: np.ndarray, active: np.ndarray, start: int, size: int, lower: np.ndarray) -> bool:
    """Rows start..size of the active predictors' Cholesky factor. False if they are collinear."""
    for row in range(start, size):
        for column in range(row + 1):
            lower[row, column] = gram[active[row], active[column]]
        if cholesky_row(lower, row) <= TINY * gram[active[row], active[row]]:
            return False
    return True


@inner
def _next_to_enter(
    correlations: np.ndarray, slopes: np.ndarray, level: float, barred: np.ndarray, steps: np.ndarray
) -> tuple[int, float]:
    for predictor in range(len(steps)):
        correlation, slope = correlations[predictor], slopes[predictor]
        side = 1.0 if correlation > level * slope else -1.0  # the sign of the correlation as the penalty ends
        closing = 1 - side * slope
        step = (level - side * correlation) / closing
        steps[predictor] = step if (closing > TINY) & (not barred[predictor]) else np.inf
    chosen, shortest = -1, np.inf
    for predictor in range(len(steps)):
        if steps[predictor] < shortest:
            chosen, shortest = predictor, steps[predictor]
    return chosen, max(shortest, 0.0)


@kernel
def path_ages(gram: np.ndarray, products: np.ndarray, length: int, floors: np.ndarray) -> np.ndarray:
    """Targets x predictors: at how many segment ends each coefficient was active, if it still is at the last.

    A target's path (LARS with drops) ends once `length` predictors are active or the penalty falls to its floor.
    """
    count = len(gram)
    ages = np.zeros(products.shape, np.int8)
    lower, active = np.empty((length + 1, length + 1)), np.empty(length + 1, np.int64)
    coefficients, direction = np.empty(length + 1), np.empty(length + 1)
    correlations, slopes, steps = np.empty(count), np.empty(count), np.empty(count)
    barred, ends = np.empty(count, np.bool_), np.empty(count, np.int8)
    for target in range(len(products)):
        entering, size, level = 0, 0, 0.0
        for predictor in range(count):
            correlations[predictor], barred[predictor], ends[predictor] = products[target, predictor], False, 0
            if abs(correlations[predictor]) > level:
                entering, level = predictor, abs(correlations[predictor])
        for _ in range(4 * length - 1 if level > floors[target] else 0):
            if entering >= 0:
                active[size], coefficients[size], barred[entering] = entering, 0.0, True
                size += _factor(gram, active, size, size + 1, lower)
            for place in range(size):
                direction[place] = np.sign(correlations[active[place]])
            cholesky_solve(lower, size, direction)
            slopes[:] = 0
            for place in range(size):
                add_scaled(slopes, direction[place], gram[active[place]])

            entering, step = _next_to_enter(correlations, slopes, level, barred, steps)
            leaving = -1
            for place in range(size):
                if 0 < -coefficients[place] / direction[place] < step:
                    entering, leaving, step = -1, place, -coefficients[place] / direction[place]
            finished = step >= level - floors[target]
            step = min(step, level - floors[target])
            level -= step
            add_scaled(correlations, -step, slopes)
            add_scaled(coefficients[:size], step, direction)
            if leaving >= 0 and not finished:
                barred[active[leaving]] = False
                size -= 1
                for place in range(leaving, size):
                    active[place], coefficients[place] = active[place + 1], coefficients[place + 1]
                _factor(gram, active, leaving, size, lower)
            for place in range(size):
                ends[active[place]] += 1
            if finished or size == length:
                break
        for place in range(size):
            ages[target, active[place]] = ends[active[place]]
    return ages


@kernel
def area_rewards(ages: np.ndarray, length: int) -> np.ndarray:
    """`length` for each target's oldest predictor, one less for the next, and so on; nothing at age 0."""
    rewards, chosen = np.zeros(ages.shape, np.int8), np.empty(length, np.int64)
    for target in range(len(ages)):
        size = 0
        for predictor in range(ages.shape[1]):
            if ages[target, predictor]:
                chosen[size] = predictor
                size += 1
        for one in chosen[:size]:
            older = 0
            for other in chosen[:size]:
                older += ages[target, other] > ages[target, one] or (
                    ages[target, other] == ages[target, one] and other < one
                )
            rewards[target, one] = length - older
    return rewards


@kernel
def standardise_rows(design: np.ndarray) -> np.ndarray:
    """`numerics.unit_rows` in place, for single precision, where a constant row keeps some rounding."""
    ones = np.ones(design.shape[1], design.dtype)
    for row in design:
        before = dot(row, row)
        add_scaled(row, -dot(row, ones) / len(row), ones)
        squares = dot(row, row)
        row *= np.float32(squares**-0.5 if squares > 1e-9 * before else 0)
    return design


@inner
def _sweep(design: np.ndarray, columns: np.ndarray, penalties: np.ndarray, scale: float, fit: tuple) -> float:
    """One pass of coordinate descent. Returns the largest change."""
    coefficients, residual = fit
    largest = 0.0
    for column in columns:
        old = coefficients[column]
        free = old + dot(design[column], residual)
        new = np.sign(free) * max(abs(free) - scale * penalties[column], 0.0)
        if new != old:
            add_scaled(residual, old - new, design[column])
            coefficients[column], largest = new, max(largest, abs(new - old))
    return largest


@kernel
def lasso_path(
    design: np.ndarray, response: np.ndarray, penalties: np.ndarray, strengths: np.ndarray, tolerance: float
) -> np.ndarray:
    """For each falling strength, the b that minimises |y - b @ design|^2 / 2 + strength * penalties @ |b|.

    The design's rows have length 1 or 0.
    """
    every = np.arange(len(design))
    fit = (np.zeros(len(design)), response.copy())
    path = np.empty((len(strengths), len(design)))
    _sweep(design, np.flatnonzero(penalties == 0), penalties, 0.0, fit)
    for step, strength in enumerate(strengths):
        for _ in range(100):
            if _sweep(design, every, penalties, strength, fit) < tolerance:
                break
            active = np.flatnonzero(fit[0])
            for _ in range(1000):
                if _sweep(design, active, penalties, strength, fit) < tolerance:
                    break
        path[step] = fit[0]
    return path
