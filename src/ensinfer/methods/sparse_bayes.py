"""Sparse Bayesian regression of every gene on the regulators, with a prior that learns which regulators are hubs."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from pydantic import Field

from ensinfer import parallel
from ensinfer.inputs.dataset import Dataset
from ensinfer.methods.base import blocks_of, seed_for
from ensinfer.numerics import divide
from ensinfer.settings import Settings

SLOTS = 6  # the most regulators in one gene's model, and likewise the most nuisances
NUISANCE_DEGREE = 3.0
# Prior spreads of the coefficients, in units of the noise.
EFFECT, NUISANCE_EFFECT = 0.7, 4.0
# Scores are ln(1 + odds / LEAST_ODDS): log-odds, shifted so that their sign is free to carry the effect's.
LEAST_ODDS = 1e-6
TOLERANCE, MOST_SWEEPS, SETTLED_SWEEPS = 0.3, 10, 4  # of a round that goes on until it has settled


class SamplerSettings(Settings):
    in_degree: float = Field(2.5, gt=0, lt=SLOTS, description="Regulators that a gene is expected to have.")
    evenness: float = Field(
        0.2, gt=0, description="Targets granted to every regulator a priori; less favours hubs more."
    )
    rounds: int = Field(9, ge=1, description="Updates of the hub prior; the first third are discarded.")
    sweeps: int | None = Field(
        15, ge=1, description="Gibbs sweeps for each target in a round. Null: until its ranking has settled."
    )

    @property
    def all_sweeps(self) -> float:
        """To be expected, for one target."""
        return self.rounds * (self.sweeps or SETTLED_SWEEPS)


@dataclass(frozen=True)
class Regression:
    responses: np.ndarray  # genes x rows
    covariates: np.ndarray  # genes x k x rows: always in that gene's model
    regulators: np.ndarray  # curves x regulators x rows: the forms in which a regulator may act
    nuisances: np.ndarray  # columns x rows: other candidates, which are not reported
    independent_rows: float  # what the rows are worth


def stabilised(dataset: Dataset) -> Dataset:
    """Noise grows with abundance, and a square root evens it out. Logged intensities it leaves almost straight."""
    return replace(dataset, expression=np.sqrt(dataset.expression)) if dataset.expression.min() >= 0 else dataset


def response_curves(values: np.ndarray) -> np.ndarray:
    """Straight, with a threshold, saturating, and both. Relative spreads are kept: a quiet regulator does little."""
    low, high = np.quantile(values, [0.01, 0.99], axis=1, keepdims=True)
    level = divide(values - low, high - low).clip(0, 1)
    curves = np.stack([values, *((high - low) * np.array([level**2, level * (2 - level), level**2 * (3 - 2 * level)]))])
    return divide(curves, curves.std(axis=2).mean())


def _centred(values: np.ndarray) -> np.ndarray:
    """What is constant up to rounding becomes exactly 0."""
    varies = np.ptp(values, axis=-1, keepdims=True) > 1e-9 * np.abs(values).max(axis=-1, keepdims=True)
    return (values - values.mean(axis=-1, keepdims=True)) * varies


class Sampler:
    def __init__(self, dataset: Dataset, regression: Regression, settings: SamplerSettings, seed: int) -> None:
        from ensinfer.kernels.gibbs import Columns

        self.dataset, self.regression, self.settings, self.seed = dataset, regression, settings, seed
        self.curves, count, rows = regression.regulators.shape
        self.reported, nuisances = self.curves * count, len(regression.nuisances)
        self.design = _centred(np.vstack([regression.regulators.reshape(-1, rows), regression.nuisances]))
        self.varies = self.design[:count].any(axis=1)
        ranges = [(0, self.reported)] * SLOTS + [(self.reported, len(self.design))] * (SLOTS if nuisances else 0)
        effects = np.repeat([EFFECT, NUISANCE_EFFECT], [self.reported, nuisances])
        self.columns = Columns(
            self.design @ self.design.T, rows / regression.independent_rows / effects**2, np.array(ranges)
        )
        self.nuisance_odds = np.ones(nuisances) * NUISANCE_DEGREE / (SLOTS - NUISANCE_DEGREE) / max(nuisances, 1)
        self.slots = np.full((len(dataset.genes), len(ranges)), -1)  # each gene's chain goes on from round to round

    def _after_covariates(self, block: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each gene: its covariates' orthonormal basis and its residual, both times the columns; its squares."""
        covariates, responses = self.regression.covariates[block], _centred(self.regression.responses[block])
        _, sizes, bases = np.linalg.svd(_centred(covariates), full_matrices=False)
        bases *= (sizes > 1e-8 * sizes[:, :1])[:, :, None]
        responses -= np.einsum("gkr,gk->gr", bases, np.einsum("gkr,gr->gk", bases, responses))
        fixed = (bases.reshape(-1, responses.shape[1]) @ self.design.T).reshape(*bases.shape[:2], len(self.design))
        return fixed, responses @ self.design.T, (responses**2).sum(axis=1)

    def chances(self, number: int, out_degrees: np.ndarray, previous: np.ndarray, block: np.ndarray) -> np.ndarray:
        """One round for some genes: (in, out, in and activating) x regulators x genes."""
        from ensinfer.kernels.gibbs import Target, sample_inclusion

        settings, half_n = self.settings, max(1, round(self.regression.independent_rows / 2))
        length = (settings.sweeps, 0.0) if settings.sweeps else (MOST_SWEEPS, TOLERANCE)
        found = np.zeros((3, len(out_degrees), len(block)), np.float32)
        for place, (gene, fixed, products, squares) in enumerate(
            zip(block, *self._after_covariates(block), strict=True)
        ):
            if squares > 1e-20:
                # A gene's own last result is left out, or it would confirm itself.
                weights = settings.evenness + (out_degrees - previous[:, gene]).clip(0)
                weights *= self.varies & (self.dataset.regulators != gene)
                odds = divide(weights, weights.sum() * self.curves) * settings.in_degree / (SLOTS - settings.in_degree)
                target = Target(fixed, products, squares, np.concatenate([*[odds] * self.curves, self.nuisance_odds]))
                state = seed_for(self.seed, f"{number} {self.dataset.genes[gene]}")
                result = sample_inclusion(self.columns, target, half_n, *length, self.slots[gene], state)
                result = result[:, : self.reported].reshape(3, self.curves, -1).sum(axis=1)
                result[1] -= self.curves - 1  # out, if out in every form
                found[:, :, place] = result
        return found


def inclusion_evidence(dataset: Dataset, regression: Regression, settings: SamplerSettings, seed: int) -> np.ndarray:
    """Regulators x genes. Between rounds, a regulator's prior follows its expected number of other targets."""
    sampler, blocks = Sampler(dataset, regression, settings, seed), blocks_of(np.arange(len(dataset.genes)))
    total = np.zeros((3, len(dataset.regulators), len(dataset.genes)), np.float32)
    included, discarded = np.zeros_like(total[0]), settings.rounds // 3
    for number in range(settings.rounds):
        one_round = partial(sampler.chances, number, included.sum(axis=1, dtype=np.float64), included.copy())
        for block, chances in zip(blocks, parallel.each(one_round, blocks), strict=True):
            included[:, block] = chances[0].clip(max=1)
            total[:, :, block] += chances * (number >= discarded)
    present, absent, activating = total / (settings.rounds - discarded)
    return np.copysign(np.log1p(present / absent.clip(1e-3) / LEAST_ODDS), 2 * activating - present)
