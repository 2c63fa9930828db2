"""A random stream small enough to live in a register: a 64-bit linear congruential generator.

Only the upper 32 bits of the state are used. They suffice for drawing rows and predictors.
"""

import numpy as np

from ensinfer.kernels.jit import inner

MULTIPLIER = np.uint64(6364136223846793005)
INCREMENT = np.uint64(1442695040888963407)
HALF = np.uint64(32)


@inner
def advance(state: np.uint64) -> np.uint64:
    return state * MULTIPLIER + INCREMENT


@inner
def below(state: np.uint64, bound: int) -> np.uint64:
    """The state as a uniform integer in [0, bound)."""
    return ((state >> HALF) * np.uint64(bound)) >> HALF


@inner
def uniform(state: np.uint64) -> float:
    """The state as a number in (0, 1)."""
    return (float(state >> HALF) + 0.5) / 2.0**32


@inner
def draw_to_front(items: np.ndarray, start: int, stop: int, state: np.uint64) -> np.uint64:
    """Fill items[start:stop] by drawing without replacement from items[start:]."""
    for place in range(start, stop):
        state = advance(state)
        here = np.uint64(place)
        there = here + below(state, len(items) - place)
        items[here], items[there] = items[there], items[here]
    return state


@inner
def draw_by_odds(items: np.ndarray, start: int, stop: int, odds: np.ndarray, state: np.uint64) -> np.uint64:
    """The same, with each item drawn in proportion to odds[item], a number in (0, 1]."""
    while start < stop:
        state = advance(draw_to_front(items, start, start + 1, state))
        start += uniform(state) < odds[items[start]]
    return state
