"""The result in plain words: whether the data say anything, how many edges to take, and how far to trust them."""

from ensinfer.models import MODELS
from ensinfer.models.network import TARGETS_WITHOUT_A_CUT
from ensinfer.reporting.summary import Against, HeldOutAccuracy, Summary

WHAT_WOULD_HELP = (
    "knockouts or overexpression of the regulators (--samples), binding motifs (--genome), a network from another "
    "study (--evidence), or samples from more varied conditions"
)
FEW_REGULATORS = 20
OUTCOMES = {
    "better": "clearly better than",
    "worse": "clearly worse than",
    "no clear difference": "not clearly different from",
}


def _times(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.1f}" if ratio >= 2 else f"{ratio:.2f}"


def _compared(against: Against, what: str) -> str:
    return (
        f"{OUTCOMES[against.verdict]} {what} ({_times(against.relative)} times as accurate over all pairs, and "
        f"{_times(against.median_relative)} times for the median regulator)"
    )


def _multiple(accuracy: HeldOutAccuracy) -> str:
    interval = (
        ""
        if accuracy.low is None or accuracy.high is None
        else f" (95% interval {_times(accuracy.low)} to {_times(accuracy.high)})"
    )
    return f"{_times(accuracy.auprc_ratio)} times as well as chance{interval}"


def _headline(summary: Summary) -> str:
    if summary.expression_helps:
        if not summary.new_regulators:
            return "The expression data hold a trace of the known edges, but too little to rank by."
        return (
            f"For regulators that it had not seen, the network finds known targets {_multiple(summary.new_regulators)}."
        )
    nothing = "The expression data add nothing on which regulator controls which gene"
    if summary.other_evidence_that_helps:
        return f"{nothing}; the network rests on {', '.join(summary.other_evidence_that_helps)}."
    return f"{nothing}; what would help is {WHAT_WOULD_HELP}."


def _new_regulators(summary: Summary) -> list[str]:
    if not (accuracy := summary.new_regulators):
        return ["For regulators that it had not seen, the ranking is no better than a random one."]
    if not summary.expression_helps and not summary.other_evidence_that_helps:
        return [
            "No method matches the regulators to their own known targets better than to each other's. What accuracy "
            "the ranking has comes from elsewhere, above all from genes that are known targets of many regulators and "
            "so rank high for all."
        ]
    sentences = []
    if not summary.expression_helps:
        sentences.append(f"For regulators that it had not seen, it finds known targets {_multiple(accuracy)}.")
    best = _compared(accuracy.best_method, f"the best single method here, {accuracy.best_method.predictor}")
    popular = _compared(
        accuracy.without_expression, "ignoring expression and favouring the genes that most regulators bind"
    )
    return [*sentences, f"For unseen regulators it is {best}. It is {popular}."]


def _new_targets(summary: Summary) -> list[str]:
    if not (accuracy := summary.new_targets):
        return []
    operons = ""
    if summary.new_operons:
        operons = f" With whole operons hidden instead, it was {summary.new_operons.early_precision:.0%}."
    counting = accuracy.without_expression.early_precision
    return [
        "Regulators that have known targets are ranked from those too, and from the regulators that share "
        "them. With a fifth of the known edges hidden, "
        f"{accuracy.early_precision:.0%} of the best new predictions were the hidden edges; merely counting each "
        f"regulator's and each gene's known edges gets {counting:.0%}.{operons}"
    ]


def _where_to_cut(summary: Summary) -> str:
    cut, new = summary.cutoff, summary.new_edges
    if not cut or not new:
        return "No cut is offered: the data were not shown to tell one regulator's targets from another's."
    return (
        f"A useful cut is the top {cut.top_edges:,} edges, which score {cut.score:.3g} or more. In held-out tests, "
        f"{cut.precision:.0%} of such pairs were known edges (95% interval {cut.precision_low:.0%} to "
        f"{cut.precision_high:.0%}; by chance, {cut.chance:.1%}). Of these edges {new.count:,} are new, and about "
        f"{new.expected_true:,.0f} of those should be true."
    )


def _unchecked(summary: Summary) -> list[str]:
    if summary.from_saved_model:
        headline = "The edges are ranked by a saved model, whose accuracy on these data has not been checked."
        how = f"The model ({summary.model}) was fitted in another run, so no probabilities are given."
    else:
        headline = "The edges are ranked, but how good the ranking is has not been checked."
        learnt = "those few regulators" if MODELS[summary.model].needs_labels else "other data, not from yours"
        how = f"{summary.why_not_checked} The model ({summary.model}) learnt from {learnt}, and gives no probabilities."
    advice = (
        f"Take no more than the top {TARGETS_WITHOUT_A_CUT * summary.regulators:,} edges, {TARGETS_WITHOUT_A_CUT} for "
        "each regulator, and take them as hypotheses to test. From expression alone, expect most to be wrong in a "
        "bacterium, and nearly all in a plant or an animal."
    )
    return [headline, how, advice]


def _regulons(summary: Summary) -> list[str]:
    if not summary.assay_next:
        return []
    return [
        f"Of {summary.regulators:,} regulators, {summary.regulons:,} have a regulon. The most promising to assay "
        f"next: {', '.join(summary.assay_next)}."
    ]


def verdict(summary: Summary) -> list[str]:
    """The first sentence is the headline."""
    if summary.expression_helps is None:
        return [*_unchecked(summary), *_new_targets(summary), *_regulons(summary)]
    held_out = [*_new_regulators(summary), *_new_targets(summary)]
    if not summary.expression_helps and summary.assayed_regulators < FEW_REGULATORS:
        held_out.append(f"With only {summary.assayed_regulators} assayed regulators, a weak signal could be missed.")
    return [_headline(summary), _where_to_cut(summary), *held_out, *_regulons(summary)]


def details(summary: Summary) -> dict[str, list[str]]:
    """What qualifies the verdict, for each question."""
    sentences: dict[str, list[str]] = {"new_regulators": [], "new_targets": []}
    for question, said in sentences.items():
        if accuracy := getattr(summary, question):
            said.append(
                f"Over all pairs it ranks them {_multiple(accuracy)}, and for the median regulator "
                f"{_times(accuracy.median_auprc_ratio)} times."
            )
            if accuracy.auprc_ratio_without_neighbours is not None:
                said.append(
                    "Without the genes that lie beside their regulator on the chromosome, and in bacteria often "
                    f"share its operon, that is {_times(accuracy.auprc_ratio_without_neighbours)} times."
                )
            if accuracy.expression_alone:
                said.append(
                    "Without the other regulators' known edges and gene order, the same model does "
                    f"{_times(accuracy.expression_alone.auprc_ratio)} times as well as chance."
                )
    if errors := summary.sign_errors:
        sentences["new_targets"].append(
            f"The predicted sign was wrong for {errors.model:.0%} of the hidden edges, and the sign of their "
            f"correlation for {errors.correlation:.0%}."
        )
    return sentences
