"""The commands that the workflow's rules call, one a rule. Each imports only what it needs."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ensinfer import parallel
from ensinfer.cli.console import ProgressLines, run_guarded, say
from ensinfer.engines.scores import Scores
from ensinfer.inputs.dataset import Dataset, Gold

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
step = app.command()

Out = Annotated[Path, typer.Option()]


@step
def dataset(spec: str, out: Out) -> None:
    from ensinfer.inputs.loading import load_dataset
    from ensinfer.inputs.spec import DatasetSpec

    load_dataset(DatasetSpec.model_validate_json(spec)).save(out)


@step
def gold(spec: str, dataset: Path, out: Out) -> None:
    from ensinfer.inputs.loading import load_gold
    from ensinfer.inputs.spec import DatasetSpec

    load_gold(DatasetSpec.model_validate_json(spec), Dataset.load(dataset)).save(out)


@step
def infer(
    method: str,
    parameters: str,
    dataset: Path,
    out: Out,
    seed: int = 0,
    threads: int = 1,
    gold: Path | None = None,
    split: str = "all",
) -> None:
    """With a gold standard, the edges of one split's training regulators, or of all, are the prior."""
    from ensinfer.engines.native import run_native
    from ensinfer.engines.priors import cross_fitted
    from ensinfer.errors import NotApplicableError
    from ensinfer.methods import METHODS

    chosen, data = METHODS[method], Dataset.load(dataset)
    run = partial(run_native, chosen, parameters=chosen.parameters(**json.loads(parameters)), seed=seed)
    try:
        with parallel.using(threads, ProgressLines(method)):
            if gold is None:
                scores = run(data)
            else:
                from ensinfer.evaluation.splits import make_splits

                labels = Gold.load(gold)
                splits = [] if split == "all" else make_splits(labels, int(split) + 1, seed)
                if split != "all" and not splits:
                    raise NotApplicableError("has no split to take a prior from")
                scores = cross_fitted(run, data, labels, splits[-1].train if splits else labels.labelled, seed)
    except NotApplicableError as reason:
        say(f"Skipped: {method} {reason}")
        scores = Scores.skip(method, str(reason))
    scores.save(out)


@step
def collect(dataset: Path, scores: list[Path], out: Out, threads: int = 1) -> None:
    from ensinfer.stacking.evidence import Evidence

    with parallel.using(threads):
        Evidence.collect(Dataset.load(dataset), map(Scores.load, scores)).save(out)


@step
def evaluate(
    name: str,
    evidence: Path,
    gold: Path,
    out: Out,
    with_priors: Annotated[list[Path] | None, typer.Argument(help="By method, then by split.")] = None,
    splits: int = 20,
    seed: int = 0,
    threads: int = 1,
) -> None:
    """One model or, under the name `references`, the single methods and baselines."""
    from ensinfer.evaluation import holdout
    from ensinfer.evaluation.splits import make_splits
    from ensinfer.stacking.evidence import Evidence
    from ensinfer.stacking.models import MODELS

    labels, by_split = Gold.load(gold), [(with_priors or [])[split::splits] for split in range(splits)]
    trial = holdout.Trial(Evidence.load(evidence), labels, make_splits(labels, splits, seed), seed, by_split)
    with parallel.using(threads, ProgressLines(name)):
        if name == "references":
            holdout.save_accuracies(out, holdout.evaluate_references(trial))
        else:
            holdout.save_accuracies(out, [holdout.evaluate(MODELS[name], "model", trial)] if trial.splits else [])


@step
def metrics(accuracies: list[Path], out: Out, significance: Out) -> None:
    from ensinfer.evaluation.holdout import load_accuracies
    from ensinfer.reporting.accuracy_tables import write_metrics, write_significance

    loaded = load_accuracies(accuracies)
    write_metrics(out, loaded)
    write_significance(significance, loaded)


@step
def fit(model: str, evidence: Path, gold: Path, out: Out, seed: int = 0, threads: int = 1) -> None:
    from ensinfer.stacking.evidence import Evidence
    from ensinfer.stacking.network import build_network

    with parallel.using(threads, ProgressLines("final model")):
        build_network(Evidence.load(evidence), Gold.load(gold), model, seed).save(out)


@step
def network(dataset: Path, gold: Path, network: Path, out: Out, cutoffs: Out) -> None:
    from ensinfer.reporting.edges import NetworkTable
    from ensinfer.reporting.tables import write_table
    from ensinfer.stacking.calibration import Cutoff
    from ensinfer.stacking.network import Network

    table = NetworkTable(Dataset.load(dataset), Gold.load(gold), Network.load(network))
    table.write(out)
    write_table(cutoffs, Cutoff._fields, table.network.cutoffs)


@step
def figures(model: str, gold: Path, accuracies: list[Path], out: Out) -> None:
    from ensinfer.evaluation.holdout import load_accuracies
    from ensinfer.evaluation.splits import why_not_evaluable
    from ensinfer.reporting.figures import FIGURES
    from ensinfer.reporting.style import explanation, save_figure, styled

    loaded, obstacle = load_accuracies(accuracies), why_not_evaluable(Gold.load(gold))
    with styled():
        for name, draw in FIGURES.items():
            save_figure(explanation(obstacle) if obstacle else draw(loaded, model), out / name)


@step
def report(
    name: str,
    dataset: Path,
    gold: Path,
    evidence: Path,
    network: Path,
    accuracies: list[Path],
    figures: Out,
    out: Out,
    seed: int = 0,
) -> None:
    from ensinfer.evaluation.holdout import load_accuracies
    from ensinfer.layout import FIGURES
    from ensinfer.reporting.edges import NetworkTable
    from ensinfer.reporting.report import write_report
    from ensinfer.reporting.verdict import verdict
    from ensinfer.stacking.evidence import Evidence
    from ensinfer.stacking.network import Network

    table, loaded = (
        NetworkTable(Dataset.load(dataset), Gold.load(gold), Network.load(network)),
        load_accuracies(accuracies),
    )
    pictures = [figures / f"{figure}.png" for figure in FIGURES]
    write_report(out, name, table, Evidence.load(evidence), loaded, pictures, seed)
    say("\n".join(verdict(table.network, table.gold, loaded)))


if __name__ == "__main__":
    run_guarded(app)
