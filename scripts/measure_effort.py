"""What the cheaper levels of effort cost in accuracy on public data: the table in docs/performance.md.

Usage: python scripts/measure_effort.py FOLDER. FOLDER keeps the level-1 scores between uses.
"""

import sys
from pathlib import Path

import numpy as np
from measure_pretrained import judged_pairs, precision
from scored_studies import public_study
from sections import header, row, run_sections

from ensinfer.evaluation.folds import make_splits
from ensinfer.evaluation.holdout import evaluate
from ensinfer.evaluation.trial import Trial
from ensinfer.inputs.study_spec import StudySpec
from ensinfer.models import MODELS
from ensinfer.models.pretrained import pretrained_log_odds
from ensinfer.pipeline.collect import collect_evidence
from ensinfer.pipeline.further_evidence import sources_of
from ensinfer.pipeline.new_targets import evaluate_hidden_edges

SOURCES = ("bsubtilis", "ecoli", "mesc", "dream5_1")


def accuracies(source: str, effort: str) -> np.ndarray:
    study = public_study(source, Path(sys.argv[1]), effort)
    dataset, gold = study.dataset, study.gold
    further = [layer for one in sources_of(StudySpec(source=source)).values() for layer in one.run(dataset)]
    evidence = collect_evidence(dataset, [*study.layers, *further], gold)
    judged = judged_pairs(source, study)
    found = [
        evaluate(MODELS["context"], "model", Trial(evidence, gold, make_splits(gold, 20, 0))),
        evaluate_hidden_edges(dataset, evidence, gold, 0)["edges"][0],
    ]
    unlabelled = (pretrained_log_odds(evidence), evidence.scores[evidence.layers.index("genie3")])
    return np.array(
        [*(one.mean("average_precision") for one in found), *(precision(one, study, judged) for one in unlabelled)]
    )


def efforts() -> None:
    header("data", "effort", "new regulators", "new targets", "no known edges", "`genie3` alone")
    for source in SOURCES:
        full = accuracies(source, "full")
        row(source, "full, AP", *full)
        for effort in ("settled", "economy"):
            row("", effort, *(f"{share:.1%}" for share in accuracies(source, effort) / full))


if __name__ == "__main__":
    run_sections(efforts)
