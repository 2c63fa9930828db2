"""What to expect above each cut of the ranking, from pairs that the scoring model had not seen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

Z = 1.96  # of a 95% interval
FEWEST_PAIRS = 10  # fewer give no estimate worth printing
USEFUL_PRECISION = 0.5


class Cutoff(NamedTuple):
    top_edges: int  # of the final network
    score: float
    held_out_pairs: int
    precision: float
    recall: float
    precision_low: float = np.nan
    precision_high: float = np.nan
    chance: float = np.nan  # the precision of as many random targets of the same regulators


class HeldOut(NamedTuple):
    """Regulators x genes, scored without their labels."""

    scores: np.ndarray
    labels: np.ndarray
    scored: np.ndarray
    weight: float = 1.0  # how many of the network's regulators each stands for


def _interval(hits: np.ndarray, called: np.ndarray, pairs: int) -> tuple[float, float]:
    """Wilson's, for as many independent pairs as the differences between the regulators allow."""
    precision = hits.sum() / called.sum()
    callers = np.count_nonzero(called)
    variance = ((hits - precision * called) ** 2).sum() / called.sum() ** 2 * callers / max(callers - 1, 1)
    size = min(pairs, precision * (1 - precision) / variance) if variance > 0 else pairs
    centre = (precision + Z**2 / (2 * size)) / (1 + Z**2 / size)
    margin = Z * np.sqrt(precision * (1 - precision) / size + Z**2 / (2 * size) ** 2) / (1 + Z**2 / size)
    return max(float(centre - margin), 0), min(float(centre + margin), 1)


def _as_in_the_network(tops: np.ndarray, called: np.ndarray) -> np.ndarray:
    """The weight of the held-out pairs between each cut and the one before, which makes them as many as the network's.

    Without it, a network that has more weak pairs above a score than the held-out fits had would seem too precise.
    """
    in_band = np.diff(called, prepend=0)
    filled = in_band > 0
    weights = np.zeros(len(tops))
    weights[filled] = np.diff(tops[filled], prepend=0) / in_band[filled]
    return weights


def cutoffs(final: np.ndarray, held_out: Sequence[HeldOut]) -> list[Cutoff]:
    """How the held-out pairs fared above the score of the network's 10th, 20th, 50th, ... edge."""
    tops = [top for power in range(1, 9) for digit in (1, 2, 5) if (top := digit * 10**power) <= len(final)]
    floors = np.append(np.sort(final)[[-top for top in tops]], -np.inf)

    def counts(scores: np.ndarray) -> np.ndarray:
        return len(scores) - np.searchsorted(np.sort(scores), floors)

    rows = [row for part in held_out for row in zip(part.scores, part.labels, part.scored, strict=True)]
    weights = np.concatenate([np.full(len(part.scores), part.weight) for part in held_out])
    pairs = np.array([counts(scores[scored]) for scores, _, scored in rows]).T
    called = pairs * weights
    hits = np.array([counts(scores[labels & scored]) for scores, labels, scored in rows]).T * weights
    prevalences = hits[-1] / called[-1].clip(1e-9)
    overall = hits[-1].sum() / called[-1].sum()
    recalls = hits.sum(axis=1) / hits[-1].sum()
    shares = _as_in_the_network(np.array(tops), called[:-1].sum(axis=1))[:, None]
    hits, called = ((np.diff(counted[:-1], axis=0, prepend=0) * shares).cumsum(axis=0) for counted in (hits, called))
    return [
        Cutoff(
            top,
            float(floors[cut]),
            int(pairs[cut].sum()),
            float(hits[cut].sum() / called[cut].sum()),
            float(recalls[cut]),
            *_interval(hits[cut], called[cut], pairs[cut].sum()),
            float(max(called[cut] @ prevalences / called[cut].sum(), overall)),
        )
        for cut, top in enumerate(tops)
        if pairs[cut].sum() >= FEWEST_PAIRS and shares[cut, 0]
    ]


def suggested_cut(table: Sequence[Cutoff]) -> Cutoff | None:
    """Of the cuts that beat chance, the longest with a precision of a half or, failing that, 3/4 of the best."""
    useful = [row for row in table if not row.precision_low <= row.chance]  # release 0.1.0 stored neither
    best = max((row.precision for row in useful), default=0)
    aim = USEFUL_PRECISION if best >= USEFUL_PRECISION else 0.75 * best
    return next((row for row in reversed(useful) if row.precision >= aim), None)
