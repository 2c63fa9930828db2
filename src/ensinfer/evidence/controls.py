"""How far each gene moves under each perturbation, against matched controls and in units of its noise."""

from dataclasses import dataclass

import numpy as np

from ensinfer.inputs.batches import batches_of
from ensinfer.inputs.dataset import Dataset
from ensinfer.inputs.perturbations import Perturbation
from ensinfer.methods.base import blocks_of
from ensinfer.numerics import divide, standardised

# A control this much further from a sample than the nearest one, in squared distance, has 1/e of its weight.
MATCHING = 0.35
# From this many perturbations on, most leave any one gene alone, and so serve as controls for each other.
MANY = 8
PRIOR_DEGREES, MOST_REPLICATE_DEGREES = 5, 30  # of freedom, behind a gene's variance
MEDIAN_SQUARE = 0.455  # of a standard normal value


@dataclass(frozen=True)
class Contrasts:
    perturbations: list[Perturbation]  # those that could be compared with something
    z: np.ndarray  # perturbations x genes
    precision: np.ndarray  # of each perturbation's mean, relative to the typical one


def _matched_means(values: np.ndarray, profiles: np.ndarray, samples: np.ndarray, controls: np.ndarray) -> np.ndarray:
    """For each sample, the mean of the controls that resemble it: those of its medium, time or cell state."""
    squares = (profiles**2).sum(axis=1)
    control_profiles, control_values = profiles[controls], values[controls]
    means = []
    for block in blocks_of(samples, 512):
        distances = (squares[block, None] + squares[controls] - 2 * profiles[block] @ control_profiles.T).clip(1e-3)
        if len(controls) > 1:
            distances[block[:, None] == controls] = np.inf
        weights = np.exp((1 - distances / distances.min(axis=1, keepdims=True)) / MATCHING)
        means.append(weights / weights.sum(axis=1, keepdims=True) @ control_values)
    return np.vstack(means)


def _differences(dataset: Dataset, groups: np.ndarray, is_control: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Samples x genes, and whether each sample had anything in its batch to be compared with."""
    values = dataset.expression.T.astype(np.float32, order="C")
    # Clipped, so that the few genes that a perturbation moves do not choose its controls.
    profiles = standardised(values.T).T.clip(-2, 2)
    compared = np.zeros(len(values), bool)
    for samples in batches_of(dataset):
        controls, present = samples[is_control[samples]], np.unique(groups[samples])
        if len(controls):
            values[samples] -= _matched_means(values, profiles, samples, controls)
            compared[samples] = ~is_control[samples] | (len(controls) > 1)
        elif len(present) > 2:
            values[samples] -= np.median([values[samples[groups[samples] == one]].mean(axis=0) for one in present], 0)
            compared[samples] = True
    return values, compared


def _variance(scaled_means: np.ndarray, squares: np.ndarray, degrees: int) -> np.ndarray:
    """Of one sample, for each gene: from replicates, from the spread of many perturbations, and from other genes."""
    within = min(degrees, MOST_REPLICATE_DEGREES)
    between = (len(scaled_means) - 2) / 3 if len(scaled_means) >= MANY else 0
    if not within + between:  # a few unreplicated samples: all that is known is how little most genes move
        return np.ones(len(squares))
    total = within * divide(squares, degrees) + between * np.median(scaled_means**2, axis=0) / MEDIAN_SQUARE
    typical = np.median(total[total > 0]) / (within + between) if total.any() else 0
    return (total + PRIOR_DEGREES * typical) / (within + between + PRIOR_DEGREES)


def contrasts(dataset: Dataset, perturbations: list[Perturbation]) -> Contrasts:
    """`perturbations` has one entry a sample."""
    distinct = {one: number for number, one in enumerate(dict.fromkeys(perturbations))}
    groups = np.array([distinct[one] for one in perturbations])
    differences, compared = _differences(dataset, groups, np.array([one.is_control for one in perturbations]))
    treated, means, sizes = [], [], []
    squares, degrees = np.zeros(len(dataset.genes)), 0
    for perturbation, number in distinct.items():
        replicates = differences[compared & (groups == number)]
        if len(replicates):
            squares += replicates.var(axis=0) * len(replicates)
            degrees += len(replicates) - 1
            if not perturbation.is_control:
                treated.append(perturbation)
                means.append(replicates.mean(axis=0))
                sizes.append(len(replicates))
    if not treated:
        return Contrasts([], np.empty((0, len(dataset.genes))), np.empty(0))

    shifts, precision = np.array(means), np.sqrt(np.array(sizes, np.float32))[:, None]
    if len({frozenset(target.gene for target in one.targets) or one for one in treated}) >= MANY:
        shifts -= np.median(shifts, axis=0)  # the controls' own noise, and what any perturbation does
    variance = _variance(shifts * precision, squares, degrees).astype(np.float32)
    z = divide(shifts * precision, np.sqrt(variance))
    # Where most genes move, the controls were ill matched or the sample is noisy.
    varies = np.ptp(dataset.expression, axis=1) > 0
    noise = np.sqrt(np.median(z[:, varies] ** 2, axis=1, keepdims=True) / MEDIAN_SQUARE)
    noise = noise.clip(np.median(noise))
    precision = divide(precision, noise).ravel()
    return Contrasts(treated, divide(z, noise), divide(precision, np.median(precision)))
