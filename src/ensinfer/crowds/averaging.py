"""Weighting and averaging models. Equation numbers are those of Stumpf (2020)."""

import numpy as np
from numpy.typing import ArrayLike


def model_probabilities(costs: ArrayLike, beta: float = 1.0) -> np.ndarray:
    """Boltzmann weights (3.1)."""
    energies = beta * np.asarray(costs, float)
    weights = np.exp(energies.min() - energies)
    return weights / weights.sum()


def information_weights(criteria: ArrayLike) -> np.ndarray:
    """Akaike weights, from AIC or BIC values (2.8). Both are -2 log-likelihood plus a penalty, hence the half."""
    return model_probabilities(criteria, beta=0.5)


def feature_probability(probabilities: ArrayLike, has_feature: ArrayLike) -> np.ndarray:
    """The weight of the models that have a feature (3.2). `has_feature` is models, or models x features."""
    return np.asarray(probabilities, float) @ np.asarray(has_feature, float)


def weight_density(weight: ArrayLike, shape: float, scale: float) -> np.ndarray:
    """The density of exp(-cost) when costs follow a Gamma law (3.5)."""
    from scipy.stats import gamma

    return gamma.pdf(-np.log(weight), shape, scale=scale) / np.asarray(weight)


def mean_cost_above(weight: ArrayLike, shape: float, scale: float, among_kept: bool = False) -> np.ndarray:
    """The integral of cost x density over the models above a weight, as in the paper's Figure 1c.

    That is their share of the mean cost of all models. With `among_kept`, it is their own mean cost.
    """
    from scipy.special import gammainc

    limit = -np.log(weight) / scale
    return shape * scale * gammainc(shape + 1, limit) / (gammainc(shape, limit) if among_kept else 1)


def _nuisance_weight(useless_cost: ArrayLike) -> np.ndarray:
    """The mean of exp(-cost) for costs uniform between 0 and that of a useless model."""
    return -np.expm1(-np.asarray(useless_cost)) / useless_cost


def three_class_probability(
    shares: tuple[float, float, float], frequencies: tuple[float, float, float], useful_cost: float, useless_cost: float
) -> float:
    """A feature's averaged probability (3.6), from its frequencies among useful, useless and nuisance models."""
    weights = np.multiply(shares, [np.exp(-useful_cost), np.exp(-useless_cost), _nuisance_weight(useless_cost)])
    return float(weights @ frequencies / weights.sum())


def nuisance_share_to_dominate(useful_share: float, useful_cost: float, useless_cost: ArrayLike) -> np.ndarray:
    """The share of nuisance models beyond which their features outweigh the useful models' (3.10)."""
    return useful_share * np.exp(-useful_cost) / _nuisance_weight(useless_cost)
