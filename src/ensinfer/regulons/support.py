"""Which regulators the data say anything about, and which of them are hubs."""

import numpy as np

from ensinfer.inputs.dataset import Dataset
from ensinfer.methods.base import seed_for
from ensinfer.numerics import divide, unit_rows

SHUFFLES = 40
MOST_SAMPLES = 500
LEVEL = 0.01
FALSE_HUBS = 0.05  # the expected share of them among those called


def association(dataset: Dataset) -> np.ndarray:
    """For each regulator, the p-value of "its expression goes with the other genes' no more than if shuffled"."""
    from scipy.special import stdtr

    unit = unit_rows(dataset.expression[:, :: 1 + (len(dataset.samples) - 1) // MOST_SAMPLES]).astype(np.float32)
    by_sample = unit.T @ unit  # gives a profile's summed squared correlation with all genes, without visiting them
    z_scores = np.zeros(len(dataset.regulators))
    for row, (gene, name) in enumerate(zip(dataset.regulators, dataset.regulator_names, strict=True)):
        profiles = np.random.default_rng(seed_for(0, name)).permuted(np.tile(unit[gene], (SHUFFLES + 1, 1)), axis=1)
        profiles[0] = unit[gene]
        observed, *shuffled = ((profiles @ by_sample) * profiles).sum(axis=1) - (profiles @ unit[gene]) ** 2
        z_scores[row] = divide(observed - np.mean(shuffled), np.std(shuffled, ddof=1))
    return stdtr(SHUFFLES - 1, -z_scores)


def hub_test(strong_targets: np.ndarray, association_p: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A z-score, and a false discovery rate: a hub has more than its share of the strongest pairs, and for a reason.

    Shuffled data have regulators with many strong pairs too, but none whose expression goes with other genes'.
    """
    from scipy.special import ndtri, pdtrc

    excess_p = np.where(strong_targets > 0, pdtrc(strong_targets.clip(1) - 1, strong_targets.mean()), 1)
    p_values = np.maximum(excess_p, association_p)
    # Benjamini and Hochberg's. SciPy's would cost three jobs half a second each to import.
    order = np.argsort(-p_values, kind="stable")
    rates = np.empty(len(order))
    rates[order] = np.minimum.accumulate(p_values[order] * len(order) / np.arange(len(order), 0, -1))
    scored = np.where(association_p <= LEVEL, excess_p, p_values)
    return -ndtri(scored.clip(1e-300, 0.5)), rates.clip(max=1)
