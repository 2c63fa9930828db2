"""The verdict as data: summary.json."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ensinfer import __version__
from ensinfer.evaluation import new_targets
from ensinfer.evaluation.folds import why_not_evaluable
from ensinfer.evaluation.holdout import Accuracy
from ensinfer.evaluation.significance import compare, corrected_test
from ensinfer.models import MODELS
from ensinfer.models.cutoffs import Cutoff
from ensinfer.models.network import SignErrors
from ensinfer.regulons.answers import Answers

ASSAYS_NAMED = 3
BEYOND_CHANCE = 1.5  # a random ranking's AUPRC ratio is above 1 where few edges are hidden


def _number(value: float) -> float | None:
    """JSON has no NaN."""
    return float(value) if np.isfinite(value) else None


def _early_precision(accuracy: Accuracy) -> float:
    prevalences = np.divide(accuracy.metrics["average_precision"], accuracy.metrics["auprc_ratio"])
    return float(np.mean(prevalences * accuracy.metrics["early_precision_ratio"]))


@dataclass(frozen=True)
class Against:
    """The model beside one other predictor, on the same splits."""

    predictor: str
    auprc_ratio: float
    early_precision: float
    relative: float  # the model's over this one's, with all regulators' pairs pooled
    median_relative: float  # the same for the median regulator
    p_value: float | None
    verdict: str

    @classmethod
    def of(cls, model: Accuracy, other: Accuracy) -> Against:
        test = compare(model, other)
        median = model.mean("median_auprc_ratio") / other.mean("median_auprc_ratio")
        return cls(
            other.predictor,
            other.mean(),
            _early_precision(other),
            test.relative,
            median,
            _number(test.p_corrected),
            test.verdict,
        )


@dataclass(frozen=True)
class HeldOutAccuracy:
    average_precision: float
    early_precision: float  # among as many top pairs as there are edges to find
    auprc_ratio: float
    low: float | None  # its 95% interval; None with one split
    high: float | None
    median_auprc_ratio: float
    auprc_ratio_without_neighbours: float | None
    best_method: Against  # the best on the test regulators themselves, which flatters it
    without_expression: Against
    expression_alone: Against | None

    @classmethod
    def of(cls, accuracies: dict[str, Accuracy], name: str, baseline: str, plainer: str | None) -> HeldOutAccuracy:
        model = accuracies[name]
        factor = np.exp(corrected_test(np.log(model.metrics["auprc_ratio"]), model.held_out_share)[1])
        best = max((one for one in accuracies.values() if one.kind == "method"), key=Accuracy.mean)
        return cls(
            model.mean("average_precision"),
            _early_precision(model),
            model.mean(),
            _number(model.mean() / factor),
            _number(model.mean() * factor),
            model.mean("median_auprc_ratio"),
            _number(model.mean("auprc_ratio_without_neighbours")),
            Against.of(model, best),
            Against.of(model, accuracies[baseline]),
            Against.of(model, accuracies[plainer]) if plainer else None,
        )


def _of_hidden_edges(accuracies: list[Accuracy]) -> HeldOutAccuracy | None:
    found = HeldOutAccuracy.of({one.predictor: one for one in accuracies}, new_targets.MODEL, new_targets.DEGREES, None)
    return found if (found.low or found.auprc_ratio) > BEYOND_CHANCE else None


@dataclass(frozen=True)
class NewEdges:
    """Those above the cut that are not known."""

    count: int
    expected_true: float

    @classmethod
    def of(cls, answers: Answers) -> NewEdges | None:
        network = answers.network
        if not (network.cut and network.calibration):
            return None
        scores = network.scores[
            (network.scores >= network.cut.score) & answers.dataset.candidates & ~answers.gold.edges
        ]
        return cls(len(scores), float(network.calibration(scores).sum()))


@dataclass(frozen=True)
class Summary:
    model: str
    from_saved_model: bool
    genes: int
    regulators: int
    samples: int
    known_edges: int
    assayed_regulators: int
    why_not_checked: str
    # These are None, or empty, where accuracy could not be checked.
    expression_helps: bool | None
    other_evidence_that_helps: list[str]
    p_values: dict[str, float]
    beats_chance: bool | None
    new_regulators: HeldOutAccuracy | None  # also None if the ranking does not beat chance
    new_targets: HeldOutAccuracy | None  # of hidden edges; None unless that clearly beats chance
    new_operons: HeldOutAccuracy | None  # the same with whole operons hidden
    sign_errors: SignErrors | None
    cutoff: Cutoff | None
    new_edges: NewEdges | None
    regulons: int
    hubs: int
    assay_next: list[str]

    @classmethod
    def of(cls, answers: Answers, accuracies: dict[str, Accuracy], by_hidden: dict[str, list[Accuracy]]) -> Summary:
        dataset, gold, network = answers.dataset, answers.gold, answers.network
        in_use = network.extended is not None and network.extended.any()
        hidden = {way: _of_hidden_edges(found) for way, found in by_hidden.items() if in_use}
        tests = network.tests
        order = answers.regulators["assay_rank"].argsort()
        promising = order[answers.regulators["new_targets"][order] > 0]
        new_regulators = None
        if tests and tests.beats_chance:
            plainer = MODELS[network.model].from_expression_alone
            new_regulators = HeldOutAccuracy.of(accuracies, network.model, "popularity", plainer)
        return cls(
            model=network.model,
            from_saved_model=network.from_saved_model,
            genes=int(dataset.has_expression.sum()),
            regulators=len(dataset.regulators),
            samples=len(dataset.cells.names if dataset.cells else dataset.samples),
            known_edges=int(gold.edges.sum()),
            assayed_regulators=len(np.union1d(gold.labelled, gold.with_edges)),
            why_not_checked=why_not_evaluable(gold),
            expression_helps=tests.expression_helps if tests else None,
            other_evidence_that_helps=tests.other_evidence if tests else [],
            p_values=tests.p_values if tests else {},
            beats_chance=tests.beats_chance if tests else None,
            new_regulators=new_regulators,
            new_targets=hidden.get("edges"),
            new_operons=hidden.get("operons"),
            sign_errors=network.sign_errors,
            cutoff=network.cut,
            new_edges=NewEdges.of(answers),
            regulons=len(np.unique(answers.regulons.rows)),
            assay_next=[answers.labels[dataset.regulators[row]] for row in promising[:ASSAYS_NAMED]],
            hubs=int(answers.regulators["hub"].sum()),
        )

    def as_data(self, verdict: list[str]) -> dict[str, Any]:
        cut = {"cut": self.cutoff and self.cutoff.top_edges, "cutoff": self.cutoff and self.cutoff._asdict()}
        return {
            "version": __version__,
            "verdict": verdict,
            **asdict(self),
            **cut,
            "sign_errors": self.sign_errors and self.sign_errors._asdict(),
        }
