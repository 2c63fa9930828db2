"""The result in plain words: how good, against what, and where to cut."""

from ensinfer.evaluation.holdout import Accuracy
from ensinfer.evaluation.significance import Comparison, compare
from ensinfer.evaluation.splits import why_not_evaluable
from ensinfer.inputs.dataset import Gold
from ensinfer.stacking.calibration import Cutoff
from ensinfer.stacking.models import MODELS, NO_POPULARITY
from ensinfer.stacking.network import Network

OUTCOMES = {
    "better": "clearly better",
    "worse": "clearly worse",
    "no clear difference": "not clearly different",
}


def _against(comparison: Comparison, what: str) -> str:
    p_value = f", p = {comparison.p_corrected:.2g}" if comparison.p_corrected >= 0 else ""  # NaN with one split
    return f"It scores {comparison.relative:.2f} times {what}: {OUTCOMES[comparison.verdict]}{p_value}."


def suggested_cut(network: Network) -> Cutoff | None:
    """The longest list whose held-out precision is a half or, if none is, three quarters of the best."""
    best = max((row.precision for row in network.cutoffs), default=0)
    aim = 0.5 if best >= 0.5 else 0.75 * best
    return next((row for row in reversed(network.cutoffs) if row.precision >= aim), None)


def _where_to_cut(network: Network) -> str:
    if not (row := suggested_cut(network)):
        return "There are too few pairs to say where to cut the list."
    return (
        f"A useful cut is the top {row.top_edges:,} edges (score {row.score:.3g} or more). Above that score, "
        f"{row.precision:.0%} of the calls for held-out regulators were known edges, and they covered "
        f"{row.recall:.0%} of the known edges."
    )


def verdict(network: Network, gold: Gold, accuracies: dict[str, Accuracy]) -> list[str]:
    """The first sentence is the headline."""
    if network.from_saved_model:
        return [
            "The edges are ranked by a saved model, whose accuracy on these data has not been checked.",
            f"The model ({network.model}) was fitted in another run, so no probabilities are given.",
        ]
    if reason := why_not_evaluable(gold):
        how = "learnt from those few regulators" if MODELS[network.model].needs_labels else "an unsupervised consensus"
        return [
            "The edges are ranked, but how good the ranking is has not been checked.",
            reason,
            f"The ranking is {how} (model {network.model}). No probabilities are given, as none could be checked.",
        ]
    model = accuracies[network.model]
    sentences = [
        f"On regulators it had not seen, the network ranks known edges {model.mean():.1f} times as well as chance.",
        _against(compare(model, accuracies["best_single"]), "the best single method"),
        _against(
            compare(model, accuracies["popularity"]),
            "a guess that ignores expression and favours the targets that other regulators often bind",
        ),
    ]
    if network.model == "context":
        alone = accuracies[NO_POPULARITY]
        sentences.append(
            f"From expression alone, without other regulators' edges or gene order, it reaches {alone.mean():.1f}. "
            + _against(compare(model, alone), "that").replace("It scores", "The full model scores")
        )
    if model.mean() < 1.2:
        return [
            *sentences,
            "That is about chance: these data say little about the known edges, wherever you cut.",
        ]
    return [*sentences, _where_to_cut(network)]
