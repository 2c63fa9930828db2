"""The commands that the workflow's rules call, one a rule. Each imports only what it needs."""

from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from ensinfer import parallel
from ensinfer.cli.console import ProgressLines, run_guarded, say
from ensinfer.cli.level1_step import infer
from ensinfer.engines.scores import Scores
from ensinfer.errors import InputError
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


step(infer)


@step
def collect(dataset: Path, scores: list[Path], out: Out, threads: int = 1, allow_failures: int = 0) -> None:
    from ensinfer.stacking.evidence import Evidence
    from ensinfer.stacking.pretrained import prior_of

    def loaded(path: Path) -> Scores:
        result = Scores.load(path)
        if result.failed and not allow_failures:
            path.unlink()
            raise InputError(f"{result.method} failed in an earlier run, which allowed that. Run again to retry it")
        return result

    results = (Scores.join(list(shards)) for _, shards in groupby(map(loaded, scores), lambda one: one.method))
    with parallel.using(threads):
        evidence = Evidence.collect(Dataset.load(dataset), results)
        prior_of(evidence)  # once here, rather than in every job that follows
    evidence.save(out)


@step
def evaluate(
    name: str,
    evidence: Path,
    gold: Path,
    out: Out,
    with_priors: Annotated[list[Path] | None, typer.Argument(help="By method, then by split.")] = None,
    splits: int = 20,
    protocol: str = "held_out",
    seed: int = 0,
    threads: int = 1,
) -> None:
    """One model or, under the name `references`, the single methods and baselines."""
    from ensinfer.evaluation import holdout
    from ensinfer.evaluation.splits import make_splits
    from ensinfer.paper.models import PUBLISHED, published_model
    from ensinfer.stacking.evidence import Evidence
    from ensinfer.stacking.models import MODELS

    labels, by_split = Gold.load(gold), [(with_priors or [])[split::splits] for split in range(splits)]
    trial = holdout.Trial(Evidence.load(evidence), labels, make_splits(labels, splits, seed), seed, by_split)
    with parallel.using(threads, ProgressLines(name)):
        if name == "references":
            holdout.save_accuracies(out, holdout.evaluate_references(trial))
        else:
            model = published_model(name) if protocol == "paper" and name in PUBLISHED else MODELS[name]
            holdout.save_accuracies(out, [holdout.evaluate(model, "model", trial)] if trial.splits else [])


@step
def metrics(accuracies: list[Path], out: Out, significance: Out) -> None:
    from ensinfer.evaluation.holdout import load_accuracies
    from ensinfer.reporting.accuracy_tables import write_metrics, write_significance

    loaded = load_accuracies(accuracies)
    write_metrics(out, loaded)
    write_significance(significance, loaded)


@step
def fit(
    model: str,
    dataset: Path,
    evidence: Path,
    gold: Path,
    out: Out,
    model_out: Out,
    saved: Annotated[Path | None, typer.Argument()] = None,
    seed: int = 0,
    threads: int = 1,
) -> None:
    from ensinfer.stacking.evidence import Evidence
    from ensinfer.stacking.network import apply_saved, build_network
    from ensinfer.stacking.saved import SavedModel

    data, scores = Dataset.load(dataset), Evidence.load(evidence)
    with parallel.using(threads, ProgressLines("final model")):
        if saved:
            fitted = SavedModel.load(saved)
            result = apply_saved(fitted, data, scores)
        else:
            result, fitted = build_network(data, scores, Gold.load(gold), model, seed)
    result.save(out)
    fitted.save(model_out)


@step
def network(dataset: Path, gold: Path, network: Path, out: Out) -> None:
    """The table, and beside it cutoffs.tsv and the folder of exports."""
    from ensinfer.layout import EXPORTS
    from ensinfer.reporting.edges import NetworkTable
    from ensinfer.reporting.exports import export
    from ensinfer.reporting.tables import write_table
    from ensinfer.stacking.calibration import Cutoff

    table = NetworkTable.load(dataset, gold, network)
    table.write(out)
    write_table(out.with_name("cutoffs.tsv"), Cutoff._fields, table.network.cutoffs)
    for form, name in EXPORTS.items():
        export(form, out.with_name("exports") / name, table)


@step
def report(
    name: str, dataset: Path, gold: Path, evidence: Path, network: Path, accuracies: list[Path], out: Out, seed: int = 0
) -> None:
    """The page, and beside it the folder of its figures and crowd.tsv."""
    from ensinfer.evaluation.holdout import load_accuracies
    from ensinfer.reporting.edges import NetworkTable
    from ensinfer.reporting.report import write_report
    from ensinfer.reporting.verdict import verdict
    from ensinfer.stacking.evidence import Evidence

    table, loaded = (
        NetworkTable.load(dataset, gold, network),
        load_accuracies(accuracies),
    )
    write_report(out, name, table, Evidence.load(evidence), loaded, seed)
    say("\n".join(verdict(table.network, table.gold, loaded)))


if __name__ == "__main__":
    run_guarded(app)
