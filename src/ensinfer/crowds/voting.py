"""The errors of a vote among independent methods. Equation numbers are those of Stumpf (2020)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ensinfer.numerics import divide

HUMAN_GENES, HUMAN_EDGES = 22_000, 750_000


def at_least(chances: ArrayLike) -> np.ndarray:
    """For k0 = 0..k, the chance that at least k0 of k independent events happen."""
    exactly = np.ones(1)
    for chance in np.asarray(chances, float):
        exactly = np.convolve(exactly, [1 - chance, chance])
    return exactly[::-1].cumsum()[::-1]


def ensemble_errors(false_positive: ArrayLike, false_negative: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The vote's false-positive and false-negative rates for k0 = 1..k, from each method's (4.3 to 4.6).

    An edge is missed when fewer than k0 methods find it, that is, when at least k - k0 + 1 miss it.
    """
    return at_least(false_positive)[1:], at_least(false_negative)[:0:-1]


class Outcome(NamedTuple):
    """For k0 = 1..k."""

    true_positives: np.ndarray
    false_positives: np.ndarray
    edges: float

    @property
    def precision(self) -> np.ndarray:
        """NaN where nothing is called."""
        called = self.true_positives + self.false_positives
        return np.where(called > 0, divide(self.true_positives, called), np.nan)

    @property
    def recall(self) -> np.ndarray:
        return self.true_positives / self.edges

    @property
    def f1(self) -> np.ndarray:
        return 2 * self.true_positives / (self.true_positives + self.false_positives + self.edges)


def expected_outcome(
    false_positive: ArrayLike,
    false_negative: ArrayLike,
    edges: int = HUMAN_EDGES,
    pairs: int = HUMAN_GENES * (HUMAN_GENES - 1),
) -> Outcome:
    """By default on a network of the human one's size."""
    found, wrongly_called = at_least(1 - np.asarray(false_negative))[1:], at_least(false_positive)[1:]
    return Outcome(edges * found, (pairs - edges) * wrongly_called, edges)
