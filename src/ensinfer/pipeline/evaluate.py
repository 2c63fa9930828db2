"""From the evidence and the known edges to each predictor's accuracy on held-out regulators."""

from ensinfer.console import say
from ensinfer.errors import NotApplicableError
from ensinfer.evaluation.holdout import Accuracy, evaluate, evaluate_references
from ensinfer.evaluation.trial import Trial
from ensinfer.models import MODELS, require_library
from ensinfer.paper.models import PUBLISHED, published_model

REFERENCES = "references"  # the single methods, the baselines and the average rank


def evaluate_predictor(name: str, trial: Trial, protocol: str) -> list[Accuracy]:
    """One model, or the references. Empty if accuracy cannot be measured."""
    if not trial.splits:
        return []
    if name == REFERENCES:
        return evaluate_references(trial)
    try:
        require_library(name)
    except NotApplicableError as reason:
        say(f"Warning: {reason}. It is left out of the comparison.")
        return []
    model = published_model(name) if protocol == "paper" and name in PUBLISHED else MODELS[name]
    return [evaluate(model, "model", trial)]


def predictors_for(models: list[str]) -> list[str]:
    return [REFERENCES, *(name for name in models if name != "average_rank")]


def batches_of(models: list[str]) -> dict[str, list[str]]:
    """The predictors by job. The quick ones share one, and so load the evidence and their libraries once."""
    batches: dict[str, list[str]] = {}
    for name in predictors_for(models):
        batches.setdefault(name if name == REFERENCES else MODELS[name].batch or name, []).append(name)
    return batches
