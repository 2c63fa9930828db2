"""The best cut of a tree node, sought on sixteen predictors at a time, one in each lane.

Predictors are byte codes (see `rank_codes`). A row's weighted response and its weight are packed into one
64-bit integer, so one addition updates both sums, and sums are exact in any order.
"""

from typing import Any

import numpy as np

from ensinfer.kernels.jit import inner
from ensinfer.kernels.lanes import (
    LANES,
    any_lane,
    convert,
    first_largest,
    lane,
    load,
    splat,
    store,
    upper_halves,
    where,
)

LEVELS = 256
# Up to this many rows, comparing all pairs of rows is quicker than sweeping 256 levels.
FEW_ROWS = 52
WEIGHT_BITS = 32
FEW_WEIGHT_BITS = 8  # the same packing in 32 bits, for a node that weighs less than 2^8
LANE_NUMBERS = np.arange(LANES, dtype=np.int32)

index = np.uint64  # Numba checks signed indices for negative values


@inner
def pack(weighted_response: int, weight: int) -> int:
    return (weighted_response << WEIGHT_BITS) + weight


@inner
def response_of(packed: int) -> int:
    return packed >> WEIGHT_BITS


@inner
def weight_of(packed: int) -> int:
    return packed & ((1 << WEIGHT_BITS) - 1)


@inner
def _merit(left_response: Any, left_weight: Any, total: int) -> Any:
    """Each lane's gain times the node's weight; 0 where one side is empty."""
    right_response = convert(splat(np.int32(response_of(total))) - left_response, np.float32)
    right = convert(splat(np.int32(weight_of(total))) - left_weight, np.float32)
    left = convert(left_weight, np.float32)
    contrast = convert(left_response, np.float32) * right - right_response * left
    return contrast * contrast / (left * right + splat(np.float32(1e-30)))


@inner
def _winner(merits: Any, levels: Any) -> tuple[float, int, int]:
    best = first_largest(merits)
    return lane(merits, best), best, lane(levels, best)


@inner
def _four(codes: np.ndarray, predictors: np.ndarray, at: int) -> tuple[np.ndarray, ...]:
    return codes[predictors[at]], codes[predictors[at + 1]], codes[predictors[at + 2]], codes[predictors[at + 3]]


@inner
def _count_four(histograms: np.ndarray, at: int, four: tuple[np.ndarray, ...], row: int, value: int) -> None:
    own = histograms[at:]
    own[index(four[0][row] * LANES)] += value
    own[index(four[1][row] * LANES + 1)] += value
    own[index(four[2][row] * LANES + 2)] += value
    own[index(four[3][row] * LANES + 3)] += value


@inner
def cut_many_rows(
    codes: np.ndarray,
    predictors: np.ndarray,
    rows: np.ndarray,
    packed: np.ndarray,
    total: int,
    histograms: np.ndarray,
) -> tuple[float, int, int]:
    """(merit, lane, highest level on the left), from histograms, which are found and left zeroed."""
    # Several predictors a pass: in sparse data most rows share a level, and one histogram would wait for itself.
    done = 0
    while done + 8 <= len(predictors):
        first, second = _four(codes, predictors, done), _four(codes, predictors, done + 4)
        for row in rows:
            value = packed[row]
            _count_four(histograms, done, first, row, value)
            _count_four(histograms, done + 4, second, row, value)
        done += 8
    if done + 4 <= len(predictors):
        first = _four(codes, predictors, done)
        for row in rows:
            _count_four(histograms, done, first, row, packed[row])
        done += 4
    for last in range(done, len(predictors)):
        single = codes[index(predictors[last])]
        for row in rows:
            histograms[index(single[row] * LANES + last)] += packed[row]

    left = nothing = splat(np.int64(0))
    merits, levels = splat(np.float32(0)), splat(np.int32(0))
    unfinished = where(
        splat(np.int32(len(predictors))) > load(LANE_NUMBERS, 0),
        splat(np.int32(weight_of(total) - 1)),
        splat(np.int32(-1)),
    )
    for level in range(LEVELS):
        left = left + load(histograms, level * LANES)
        store(histograms, level * LANES, nothing)
        merit = _merit(upper_halves(left), convert(left, np.int32), total)
        better = merit > merits
        merits, levels = where(better, merit, merits), where(better, splat(np.int32(level)), levels)
        if level % 16 == 15 and not any_lane(convert(left, np.int32) <= unfinished):  # counts use few levels
            break
    return _winner(merits, levels)


@inner
def _repack(rows: np.ndarray, packed: np.ndarray, total: int, narrow: np.ndarray) -> int:
    """Pack a node's rows into 32 bits each, with the responses centred and rescaled to fit. Returns their sum."""
    mean, size = response_of(total) / weight_of(total), 1e-9
    for row in rows:
        size += abs(response_of(packed[row]) - mean * weight_of(packed[row]))
    scale, response_sum = 2.0 ** (30 - FEW_WEIGHT_BITS) / size, 0
    for place in range(len(rows)):
        value = packed[rows[place]]
        response = np.int64((response_of(value) - mean * weight_of(value)) * scale)
        narrow[place] = (response << FEW_WEIGHT_BITS) + weight_of(value)
        response_sum += response
    return pack(response_sum, weight_of(total))


@inner
def _narrow_merit(left: Any, total: int) -> Any:
    response = left >> splat(np.int32(FEW_WEIGHT_BITS))
    return _merit(response, left & splat(np.int32((1 << FEW_WEIGHT_BITS) - 1)), total)


@inner
def cut_few_rows(
    codes: np.ndarray,
    predictors: np.ndarray,
    rows: np.ndarray,
    packed: np.ndarray,
    total: int,
    table: np.ndarray,
    narrow: np.ndarray,
) -> tuple[float, int, int]:
    """The same without histograms or sorting: every row's level is tried as the cut."""
    count, total = len(rows), _repack(rows, packed, total, narrow)
    for place in range(count):
        store(table, place * LANES, splat(np.int32(0)))
        row, own = rows[place], table[place * LANES :]
        for column in range(len(predictors)):
            own[index(column)] = codes[index(predictors[index(column)]), row]

    zero = splat(np.int32(0))
    merits, levels = splat(np.float32(0)), zero
    for first in range(0, count, 2):  # two cuts a pass halve the loads
        one = load(table, first * LANES)
        two = load(table, min(first + 1, count - 1) * LANES)
        left_one = left_two = zero
        for place in range(count):
            level, value = load(table, place * LANES), splat(narrow[index(place)])
            left_one = left_one + where(level <= one, value, zero)
            left_two = left_two + where(level <= two, value, zero)
        merit = _narrow_merit(left_one, total)
        better = merit > merits
        merits, levels = where(better, merit, merits), where(better, one, levels)
        merit = _narrow_merit(left_two, total)
        better = merit > merits
        merits, levels = where(better, merit, merits), where(better, two, levels)
    return _winner(merits, levels)
