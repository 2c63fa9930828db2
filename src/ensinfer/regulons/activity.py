"""How active each regulator is in each sample, as its targets' expression tells."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ensinfer.errors import InputError, some
from ensinfer.inputs.dataset import Dataset
from ensinfer.inputs.full_matrix import FullMatrix
from ensinfer.inputs.values import Values
from ensinfer.numerics import divide
from ensinfer.regulons.targets import Regulons

PENALTY = 2.0  # of the ridge regression of a sample's genes on all regulons at once
SPREAD_FLOOR = 0.5  # of the median gene's, added to each so that a barely varying gene's noise is not blown up
FOLLOWERS = 100
FEWEST_GENES_FOUND = 0.2


@dataclass(frozen=True)
class Activity:
    samples: list[str]
    regulators: list[str]
    values: np.ndarray  # samples x regulators; 0 is the average of the run's samples, and higher is more active
    genes_missing: int = 0  # of the run's, in the data that were scored

    def of(self, samples: list[str]) -> Activity:
        if samples == self.samples:
            return self
        places = {name: place for place, name in enumerate(self.samples)}
        return replace(self, samples=samples, values=self.values[[places[name] for name in samples]])


def _unit_columns(weights: Any) -> Any:
    return weights * divide(np.ones(weights.shape[1]), np.sqrt((weights * weights).sum(axis=0)))


@dataclass(frozen=True)
class ActivityModel:
    """Linear in the expression values, so a sample's activity does not depend on the samples beside it."""

    regulators: list[str]  # those that have a regulon
    genes: list[str]
    means: np.ndarray
    spreads: np.ndarray
    weights: Any  # genes x regulators, sparse

    @classmethod
    def of(cls, dataset: Dataset, regulons: Regulons, responses: np.ndarray | None) -> ActivityModel:
        """The genes that followed a regulator's perturbation mark its activity too, though not all are its targets."""
        from scipy.sparse import csr_array

        expressed = dataset.expressed()
        rows, columns = np.unique(regulons.rows, return_inverse=True)
        weights = csr_array((regulons.weights, (regulons.genes, columns)), (len(expressed.genes), len(rows)))
        if responses is not None:
            followers = responses[rows, : len(expressed.genes)].astype(np.float64)
            np.put_along_axis(followers, np.argsort(-np.abs(followers), kind="stable")[:, FOLLOWERS:], 0, axis=1)
            weights = _unit_columns(weights) + _unit_columns(csr_array(followers.T))
        spreads = expressed.expression.std(axis=1)
        names = [dataset.regulator_names[row] for row in rows]
        return cls(
            names,
            expressed.genes,
            expressed.expression.mean(axis=1),
            spreads + SPREAD_FLOOR * np.median(spreads),
            weights,
        )

    def _linear_map(self, found: np.ndarray) -> tuple[Any, np.ndarray, np.ndarray]:
        """Activity is `values @ summing @ mixing - offset`. The last sum is a sample's overall level."""
        from scipy.sparse import csr_array, diags_array, hstack

        weights = diags_array(found.astype(float)) @ self.weights
        centres = weights.sum(axis=0) / found.sum()
        overlaps = (weights.T @ weights).toarray() - found.sum() * np.outer(centres, centres)
        scales = divide(np.ones(len(centres)), np.sqrt(overlaps.diagonal().clip(0)))
        # Regulons that share targets share the credit for them.
        ridge = overlaps * scales * scales[:, None] + PENALTY * np.eye(len(scales))
        sharing = (1 + PENALTY) * np.linalg.solve(ridge, np.diag(scales)).T
        summing = csr_array(diags_array(1 / self.spreads) @ hstack([weights, found[:, None].astype(float)]))
        mixing = np.vstack([sharing, -centres @ sharing])
        return summing, mixing, self.means @ summing @ mixing

    def of_matrix(self, matrix: FullMatrix) -> Activity:
        found = matrix.found
        if found.mean() < FEWEST_GENES_FOUND:
            raise InputError(
                f"only {found.sum()} of the run's {len(found)} genes ({some(self.genes, 3)}) are in the expression "
                "data. Do both use the same kind of identifier?"
            )
        summing, mixing, offset = self._linear_map(found)
        values = matrix.values.times(summing[found], mixing)
        values -= offset.astype(np.float32)
        return Activity(matrix.samples, self.regulators, values, int((~found).sum()))

    def of_dataset(self, dataset: Dataset) -> Activity:
        """Of the one that it was made from."""
        values = Values.of(dataset.expression[: len(self.genes)].T)
        return self.of_matrix(FullMatrix(dataset.samples, np.ones(len(self.genes), bool), values))
