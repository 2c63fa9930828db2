"""Features of a pair that come from other pairs' scores and from the expression data. None uses a label."""

import weakref
from functools import cached_property

import numpy as np

from ensinfer.numerics import divide, unit_rows
from ensinfer.stacking.base import tail
from ensinfer.stacking.evidence import Evidence

# Each is regulators x genes, or a column or a row that broadcasts to that.
Features = dict[str, np.ndarray]

NEAREST = 4
BEST_TARGETS = 10


class Surroundings:
    """One score for every pair, seen from the pair's regulator, its target and its neighbours."""

    def __init__(self, scores: np.ndarray, evidence: Evidence) -> None:
        self.evidence = weakref.proxy(evidence)  # which may keep this in turn, and a cycle would keep both in memory
        known = evidence.candidates
        self.centre = np.float32(scores.mean(where=known, dtype=np.float64))
        self.scores = np.where(known, scores - self.centre, np.float32(0))
        # Some of the overall spread is mixed in, so that a row or column of near ties does not blow up.
        floor = 0.1 * self.scores.var() + np.float32(1e-12)
        self.target_mean, self.target_spread = self.scores.mean(axis=0), np.sqrt(self.scores.var(axis=0) + floor)
        self.row_mean = self.scores.mean(axis=1, keepdims=True)
        self.row_spread = np.sqrt(self.scores.var(axis=1, keepdims=True) + floor)
        count = min(BEST_TARGETS, max(1, scores.shape[1] // 4))
        self.best_targets = np.argpartition(-self.scores, count - 1)[:, :count].copy()
        self.hub = np.take_along_axis(self.scores, self.best_targets, axis=1).mean(axis=1, keepdims=True)

    def own(self, rows: np.ndarray) -> Features:
        scores, regulators = self.scores[rows], self.evidence.regulators
        reverse = np.zeros_like(scores)
        reverse[:, regulators] = self.scores[:, regulators[rows]].T
        features = {
            "in_target": (scores - self.target_mean) / self.target_spread,
            "in_regulator": (scores - self.row_mean[rows]) / self.row_spread[rows],
            "reverse": reverse,
            "hub": self.hub[rows] - self.hub.mean(),
        }
        if profiles := self.evidence.profiles:
            features["nearest"] = mean_over(scores, profiles.neighbours[:, :NEAREST])
        return features

    @cached_property
    def _best_two(self) -> np.ndarray:
        padded = np.vstack([self.scores, np.zeros_like(self.scores[:1])])
        return np.partition(padded, len(padded) - 2, axis=0)[-2:].copy()

    def wider(self, rows: np.ndarray) -> Features:
        scores, (second, first) = self.scores[rows], self._best_two
        features = {
            **self.own(rows),
            "row_mean": self.row_mean[rows],
            "target_mean": self.target_mean,
            "rival": np.where(scores >= first, second, first) - first.mean(),
            "hub_and_score": (self.hub[rows] - self.hub.mean()) * scores / np.float32(self.row_spread.mean()),
        }
        if profiles := self.evidence.profiles:
            features["neighbours"] = mean_over(scores, profiles.neighbours)
            # A regulator's activity shows in its best targets, even where its own mRNA hides it.
            targets, own = profiles.unit[self.best_targets[rows]], profiles.unit[self.evidence.regulators[rows]]
            signs = np.sign(np.einsum("rtn,rn->rt", targets, own))
            activity = np.einsum("rt,rtn->rn", signs, targets)
            features["activity"] = fisher(np.abs(unit_rows(activity) @ profiles.unit.T))
            features["coherence"] = divide(np.linalg.norm(activity, axis=1, keepdims=True), targets.shape[1])
        return features


def of_each_method(evidence: Evidence) -> dict[str, Surroundings]:
    """Of the tail ranks."""

    def make() -> dict[str, Surroundings]:
        return {
            name: Surroundings(tail(ranks), evidence)
            for name, ranks in zip(evidence.methods, evidence.ranks, strict=True)
        }

    return evidence.once("surroundings", make)


def mean_over(values: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """For each row and gene, the row's mean over the gene's neighbours."""
    by_gene = np.ascontiguousarray(values.T)  # so that a neighbour's values are fetched together
    total = by_gene.take(neighbours[:, 0], axis=0)
    for neighbour in neighbours.T[1:]:
        total += by_gene.take(neighbour, axis=0)
    return np.ascontiguousarray(total.T) / neighbours.shape[1]


def fisher(correlations: np.ndarray) -> np.ndarray:
    return np.arctanh(np.float32(0.98) * correlations)


def expression_features(evidence: Evidence, rows: np.ndarray) -> Features:
    if not (profiles := evidence.profiles):
        return {}
    genes = evidence.regulators[rows]
    correlation = fisher(profiles.unit[genes] @ profiles.unit.T)
    features = {"together": correlation.clip(0), "opposed": (-correlation).clip(0)}
    features["is_regulator"] = np.isin(np.arange(len(profiles.unit)), evidence.regulators).astype(np.float32)
    # Genes of one transcript are each other's nearest neighbours, however loosely either follows the rest.
    closeness = np.log(
        (profiles.neighbours.shape[1] + 1) / np.arange(1, profiles.neighbours.shape[1] + 1, dtype=np.float32)
    )
    near_regulator, near_target = np.zeros((2, len(rows) + 1, len(profiles.unit)), np.float32)
    np.put_along_axis(near_regulator[:-1], profiles.neighbours[genes], closeness, axis=1)
    row_of = np.full(len(profiles.unit), -1)
    row_of[genes] = np.arange(len(rows))
    near_target[row_of[profiles.neighbours], np.arange(len(profiles.unit))[:, None]] = closeness
    features |= {"near_regulator": near_regulator[:-1], "near_target": near_target[:-1]}
    for name, trait in zip(("mean", "spread", "cohesion"), profiles.traits, strict=True):
        own = trait[genes, None]
        features |= {f"target_{name}_rank": trait, f"regulator_{name}_rank": own, f"{name}_gap": np.abs(trait - own)}
    # The few regulators that swing most are where expression can show regulation at all.
    swing = -np.log((1 - profiles.traits[1]) / 2)
    features |= {"regulator_swing": swing[genes, None], "target_swing": swing}
    features |= {"swing_together": (swing[genes, None] - 1) * features["together"] / 2}
    return features


def as_table(features: Features, shape: tuple[int, int], kept: np.ndarray | None = None) -> np.ndarray:
    """Pairs x features, for all pairs or for those kept."""
    table = np.empty((len(features), shape[0] * shape[1] if kept is None else np.count_nonzero(kept)), np.float32)
    at = None if kept is None else np.nonzero(kept)
    for row, values in zip(table, features.values(), strict=True):
        row[:] = np.broadcast_to(values, shape).ravel() if at is None else np.broadcast_to(values, shape)[at]
    return table.T
