"""A linear ODE of low rank, fitted through a few exponential curves in time."""

from dataclasses import replace

import numpy as np
from pydantic import Field

from ensinfer.inputs.dataset import Dataset
from ensinfer.methods.base import Method
from ensinfer.methods.trajectories import TimeSettings, pooled_series, trajectories

RATES = (-10, 2)
# The original adds noise of +-0.001 to its curves. This ridge, for each sample, has the same mean effect.
RIDGE = 1e-6 / 3


class Parameters(TimeSettings):
    dimensions: int = Field(4, ge=1, description="Exponential curves; at most the number of distinct times.")
    iterations: int = Field(100, ge=1, description="Proposals in the search for their rates.")
    restarts: int = Field(10, ge=1, description="Searches whose matrices are averaged.")


class Course:
    """Mean expression at distinct times scaled to [0, 1], weighted by the samples behind each mean."""

    def __init__(self, times: np.ndarray, means: np.ndarray, counts: np.ndarray) -> None:
        self.times, self.roots = (times - times[0]) / np.ptp(times), np.sqrt(counts)
        self.values = means * self.roots
        self.gram, self.ridge = self.values.T @ self.values, RIDGE * counts.sum()

    def _curves(self, rates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The curves, and the matrix that turns a gene's values into its loadings on them."""
        curves = np.exp(rates[:, None] * self.times) * self.roots
        return curves, np.linalg.solve(curves @ curves.T + self.ridge * np.eye(len(rates)), curves)

    def explained(self, rates: np.ndarray) -> float:
        curves, projection = self._curves(rates)
        return float((projection @ self.gram * curves).sum())

    def search(self, dimensions: int, iterations: int, generator: np.random.Generator) -> np.ndarray:
        rates = generator.uniform(*RATES, dimensions)
        best = self.explained(rates)
        for _ in range(iterations - 1):
            proposal = rates.copy()
            proposal[generator.integers(dimensions)] = generator.uniform(*RATES)
            if (explained := self.explained(proposal)) > best:
                rates, best = proposal, explained
        return rates

    def effects(self, all_rates: list[np.ndarray], regulators: np.ndarray) -> np.ndarray:
        """Regulators x genes of the mean system matrix, which is never formed whole."""
        loadings = [self.values @ self._curves(rates)[1].T for rates in all_rates]
        inverses = np.vstack([np.linalg.pinv(one, rtol=1.49e-8)[:, regulators] for one in loadings])
        return inverses.T @ (np.hstack(loadings) * np.concatenate(all_rates)).T / len(all_rates)


def courses(dataset: Dataset, max_points: int) -> list[Course]:
    pooled = replace(dataset, series=pooled_series(dataset))
    return [Course(one.times, one.values, one.counts) for one in trajectories(pooled, max_points)]


def scode(dataset: Dataset, parameters: Parameters, targets: np.ndarray, seed: int) -> np.ndarray:
    generator = np.random.default_rng(seed)
    varies = np.ptp(dataset.expression, axis=1) > 0
    best = np.zeros((len(dataset.regulators), len(targets)))
    for course in courses(replace(dataset, expression=dataset.expression * varies[:, None]), parameters.max_points):
        dimensions = min(parameters.dimensions, int(varies.sum()), len(course.times))
        rates = [course.search(dimensions, parameters.iterations, generator) for _ in range(parameters.restarts)]
        effects = course.effects(rates, dataset.regulators)[:, targets]
        np.copyto(best, effects, where=np.abs(effects) > np.abs(best))
    return best * varies[dataset.regulators, None]


METHOD = Method(
    name="scode",
    summary="Entry of a low-rank linear ODE fitted to the mean course of expression.",
    citation="Matsumoto et al. (2017), Bioinformatics 33:2314",
    parameters=Parameters,
    run=scode,
    seconds=lambda size, given: 1e-8 * (size.values + size.pairs),
    needs_time=True,
    signed=True,
    shardable=False,
)
