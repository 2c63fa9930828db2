"""When an ensemble is wise and when it is mad: the theory of Stumpf (2020), and its test on real methods."""

from ensinfer.crowds.averaging import (
    feature_probability,
    information_weights,
    mean_cost_above,
    model_probabilities,
    nuisance_share_to_dominate,
    three_class_probability,
    weight_density,
)
from ensinfer.crowds.voting import Outcome, at_least, ensemble_errors, expected_outcome

__all__ = [
    "Outcome",
    "at_least",
    "ensemble_errors",
    "expected_outcome",
    "feature_probability",
    "information_weights",
    "mean_cost_above",
    "model_probabilities",
    "nuisance_share_to_dominate",
    "three_class_probability",
    "weight_density",
]
