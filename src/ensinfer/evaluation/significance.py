"""Whether a model's gain over a reference is more than the luck of the splits. All tests are two-sided."""

from typing import NamedTuple

import numpy as np

from ensinfer.evaluation.folds import TEST_SHARE
from ensinfer.evaluation.holdout import Accuracy
from ensinfer.models import MODELS

REFERENCES = ("best_single", "average_rank", "popularity")
LEVEL = 0.05
RESAMPLES = 20_000


class Comparison(NamedTuple):
    model: str
    baseline: str
    gain: float  # in AUPRC ratio, averaged over the splits
    ci_low: float
    ci_high: float
    relative: float  # the model's mean over the baseline's
    p_resampling: float
    p_corrected: float
    verdict: str


def resampling_test(gains: np.ndarray) -> float:
    """The paper's paired test. It takes the splits as independent, which they are not, and so is too liberal."""
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (RESAMPLES, len(gains)))
    as_extreme = np.abs(signs @ gains) >= abs(gains.sum()) * (1 - 1e-12)
    return float(as_extreme.sum() + 1) / (RESAMPLES + 1)


def corrected_test(gains: np.ndarray, held_out_share: float = TEST_SHARE) -> tuple[float, float]:
    """The p-value and the 95% interval's half-width, allowing for overlapping splits (Nadeau and Bengio 2003)."""
    from scipy.special import stdtr, stdtrit

    if len(gains) < 2:
        return np.nan, np.nan
    error = gains.std(ddof=1) * np.sqrt(1 / len(gains) + held_out_share / (1 - held_out_share))
    if error == 0:
        return float(gains.mean() == 0), 0.0
    freedom = len(gains) - 1
    return float(2 * stdtr(freedom, -abs(gains.mean()) / error)), float(stdtrit(freedom, 1 - LEVEL / 2) * error)


def paired_gains(model: Accuracy, baseline: Accuracy) -> np.ndarray:
    return np.subtract(model.metrics["auprc_ratio"], baseline.metrics["auprc_ratio"])


def compare(model: Accuracy, baseline: Accuracy) -> Comparison:
    gains = paired_gains(model, baseline)
    gain = float(gains.mean())
    p_value, margin = corrected_test(gains, model.held_out_share)
    verdict = ("better" if gain > 0 else "worse") if p_value < LEVEL else "no clear difference"
    return Comparison(
        model.predictor,
        baseline.predictor,
        gain,
        gain - margin,
        gain + margin,
        model.mean() / baseline.mean(),
        resampling_test(gains),
        p_value,
        verdict,
    )


def compare_all(accuracies: dict[str, Accuracy]) -> list[Comparison]:
    models = [accuracy for accuracy in accuracies.values() if accuracy.kind == "model"]
    pairs = [(model.predictor, name) for model in models for name in REFERENCES if name != model.predictor]
    pairs += [
        (name, alone)
        for name, model in MODELS.items()
        if name in accuracies and (alone := model.from_expression_alone) and alone in accuracies
    ]
    return [compare(accuracies[model], accuracies[baseline]) for model, baseline in pairs]
