"""The regression tree behind every tree method. It is never stored: gains and fits are noted as it grows."""

from typing import NamedTuple

import numpy as np

from ensinfer.kernels.cuts import (
    FEW_ROWS,
    FEW_WEIGHT_BITS,
    LEVELS,
    cut_few_rows,
    cut_many_rows,
    index,
    pack,
    response_of,
    weight_of,
)
from ensinfer.kernels.jit import inner
from ensinfer.kernels.lanes import LANES
from ensinfer.kernels.random import draw_by_odds, draw_to_front

# The weighted responses of a tree add up to at most this, which keeps every sum within 32 bits.
RESPONSE_BUDGET = 2.0**30


def rank_codes(predictors: np.ndarray) -> np.ndarray:
    """Predictors x rows as bytes in the same order. Beyond 256 distinct values, neighbours share a level."""
    codes = np.empty(predictors.shape, np.uint8)
    for row, values in zip(codes, predictors, strict=True):
        distinct, rank = np.unique(values.astype(np.float32), return_inverse=True)
        row[:] = rank * LEVELS // max(len(distinct), LEVELS)
    return codes


class Workspace(NamedTuple):
    """The memory that one thread reuses from tree to tree."""

    rows: np.ndarray  # the rows that the tree learns from, grouped by node
    held_out: np.ndarray  # rows that are only predicted, grouped likewise
    spare: np.ndarray
    packed: np.ndarray
    fit: np.ndarray  # the mean of each row's leaf
    gains: np.ndarray
    histograms: np.ndarray
    table: np.ndarray
    narrow: np.ndarray
    stack: np.ndarray
    odds: np.ndarray  # of drawing each predictor; empty if all are equal
    twins: np.ndarray  # rows with one number here are known to agree in every predictor

    @classmethod
    def for_codes(cls, codes: np.ndarray, odds: np.ndarray | None = None, twins: np.ndarray | None = None) -> Workspace:
        predictors, rows = codes.shape
        padded = np.zeros(LEVELS * LANES + 8, np.int64)
        aligned = -padded.ctypes.data % 64 // 8
        return cls(
            rows=np.arange(rows, dtype=np.uint32),
            held_out=np.empty(rows, np.uint32),
            spare=np.empty(rows, np.uint32),
            packed=np.empty(rows, np.int64),
            fit=np.zeros(rows),
            gains=np.zeros(predictors),
            histograms=padded[aligned : aligned + LEVELS * LANES],
            table=np.zeros(FEW_ROWS * LANES, np.int32),
            narrow=np.empty(FEW_ROWS, np.int32),
            stack=np.empty((rows + 1, 6), np.int64),
            odds=np.empty(0) if odds is None else odds,
            twins=np.arange(rows) if twins is None else twins,
        )


@inner
def _quantise(response: np.ndarray, weights: np.ndarray, rows: np.ndarray, packed: np.ndarray) -> tuple[int, float]:
    """Pack the rows. Returns their sum, and the response that one integer step stands for."""
    size = 0.0
    for row in rows:
        size += weights[row] * abs(response[row])
    steps = RESPONSE_BUDGET / size if size > 0 else 1.0
    total = 0
    for row in rows:
        weight = np.int64(weights[row])
        packed[row] = pack(weight * np.int64(response[row] * steps), weight)
        total += packed[row]
    return total, 1 / steps


@inner
def _is_pure(rows: np.ndarray, packed: np.ndarray, total: int) -> bool:
    for row in rows:
        if response_of(packed[row]) * weight_of(total) != response_of(total) * weight_of(packed[row]):
            return False
    return True


@inner
def _are_twins(rows: np.ndarray, work: Workspace) -> bool:
    for row in rows:  # noqa: SIM110 (Numba has no generators here)
        if work.twins[row] != work.twins[rows[0]]:
            return False
    return True


@inner
def _draw(pool: np.ndarray, start: int, stop: int, work: Workspace, state: np.uint64) -> np.uint64:
    if len(work.odds):
        return draw_by_odds(pool, start, stop, work.odds, state)
    return draw_to_front(pool, start, stop, state)


@inner
def _choose_cut(
    codes: np.ndarray,
    pool: np.ndarray,
    draws: int,
    rows: np.ndarray,
    total: int,
    work: Workspace,
    state: np.uint64,
) -> tuple[int, int, np.uint64]:
    """(predictor, highest level on the left) among `draws` predictors of the pool; -1 if none can cut."""
    if len(rows) == 2 and len(pool):  # a third of all nodes; any predictor that tells them apart will do
        state = _draw(pool, 0, 1, work, state)
        predictor = pool[0]
        first, second = codes[predictor, rows[0]], codes[predictor, rows[1]]
        if first != second:
            return np.int64(predictor), np.int64(min(first, second)), state
    best, chosen, chosen_level = np.float32(0), -1, 0
    start = 0
    # If no draw can cut, draw on until one can.
    while start < len(pool) and (start < draws or (chosen < 0 and not _are_twins(rows, work))):
        stop = min(start + LANES, draws) if start < draws else start + 1
        state = _draw(pool, start, stop, work, state)
        drawn = pool[start:stop]
        if len(rows) <= FEW_ROWS and weight_of(total) < 1 << FEW_WEIGHT_BITS:
            merit, place, level = cut_few_rows(codes, drawn, rows, work.packed, total, work.table, work.narrow)
        else:
            merit, place, level = cut_many_rows(codes, drawn, rows, work.packed, total, work.histograms)
        if merit > best:
            best, chosen, chosen_level = merit, np.int64(drawn[index(place)]), level
        start = stop
    return chosen, chosen_level, state


@inner
def _partition(rows: np.ndarray, predictor: np.ndarray, level: int, work: Workspace) -> tuple[int, int, int]:
    """Move rows up to the level to the front. Returns their count and sum, and the lowest level of the rest."""
    left = right = index(0)
    left_total, lowest_right = 0, LEVELS
    for place in range(len(rows)):
        row = rows[place]
        code = np.int64(predictor[row])
        goes_left = np.int64(code <= level)  # arithmetic, as a branch here would be mispredicted half the time
        rows[left] = work.spare[right] = row
        left += index(goes_left)
        right += index(1 - goes_left)
        left_total += work.packed[row] & -goes_left
        lowest_right = min(lowest_right, code + goes_left * LEVELS)
    for place in range(right):
        rows[left + index(place)] = work.spare[place]
    return np.int64(left), left_total, lowest_right


@inner
def grow_tree(
    codes: np.ndarray,
    response: np.ndarray,
    weights: np.ndarray,
    n_rows: int,
    n_held_out: int,
    pool: np.ndarray,
    draws: int,
    max_depth: int,
    work: Workspace,
    state: np.uint64,
) -> tuple[float, np.uint64]:
    """Fit work.rows[:n_rows], whose response should be about centred, drawing predictors from the pool.

    Adds each cut's gain to work.gains, and sets work.fit for those rows and for work.held_out[:n_held_out].
    Returns the tree's whole gain and the random state.
    """
    total, step = _quantise(response, weights, work.rows[:n_rows], work.packed)
    stack, waiting = work.stack, 0
    start, stop, held_start, held_stop, depth = 0, n_rows, 0, n_held_out, 0
    tree_gain = 0.0
    while True:
        rows, held_out = work.rows[start:stop], work.held_out[held_start:held_stop]
        predictor, level = -1, 0
        if depth < max_depth and len(rows) > 1 and not _is_pure(rows, work.packed, total):
            predictor, level, state = _choose_cut(codes, pool, draws, rows, total, work, state)

        if predictor >= 0:
            n_left, left, lowest_right = _partition(rows, codes[index(predictor)], level, work)
            held_left = 0
            if len(held_out):
                held_left = _partition(held_out, codes[index(predictor)], (level + lowest_right) // 2, work)[0]
            right = total - left
            contrast = step * (response_of(left) * weight_of(right) - response_of(right) * weight_of(left))
            gain = contrast**2 / (float(weight_of(left)) * weight_of(right) * weight_of(total))
            work.gains[index(predictor)] += gain
            tree_gain += gain

            depth += 1
            node = stack[index(waiting)]
            node[0], node[1], node[2] = start + n_left, stop, right
            node[3], node[4], node[5] = held_start + held_left, held_stop, depth
            waiting += 1
            stop, held_stop, total = start + n_left, held_start + held_left, left
            continue

        mean = step * response_of(total) / weight_of(total)
        for row in rows:
            work.fit[row] = mean
        for row in held_out:
            work.fit[row] = mean
        if waiting == 0:
            return tree_gain, state
        waiting -= 1
        node = stack[index(waiting)]
        start, stop, total, held_start, held_stop, depth = (
            node[0],
            node[1],
            node[2],
            node[3],
            node[4],
            node[5],
        )
