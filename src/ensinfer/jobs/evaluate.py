"""Some predictors on all the splits."""

from pathlib import Path
from typing import Annotated

import typer

from ensinfer import parallel
from ensinfer.console import ProgressLines
from ensinfer.evaluation.holdout import save_accuracies
from ensinfer.inputs.size import Size
from ensinfer.jobs import Out, run_job
from ensinfer.jobs.trial import PriorFiles, load_trial
from ensinfer.pipeline.evaluate import evaluate_predictor


def evaluate(
    names: Annotated[str, typer.Argument(help="Separated by commas.")],
    dataset: Path,
    evidence: Path,
    gold: Path,
    out: Out,
    with_priors: PriorFiles = None,
    optional: Annotated[str, typer.Option(help="Those of them to leave out, unless at full effort.")] = "",
    splits: int = 20,
    protocol: str = "held_out",
    seed: int = 0,
    threads: int = 1,
) -> None:
    trial = load_trial(evidence, gold, with_priors, splits, seed, plain=protocol == "paper")
    left_out = [] if Size.of_file(dataset).effort == "full" else optional.split(",")
    accuracies = []
    for name in (name for name in names.split(",") if name not in left_out):
        with parallel.using(threads, ProgressLines(name)):
            accuracies += evaluate_predictor(name, trial, protocol)
    save_accuracies(out, accuracies)


if __name__ == "__main__":
    run_job(evaluate)
