"""The commands behind `snakemake paper` and `snakemake crowds`, one a rule."""

from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import typer

from ensinfer import parallel
from ensinfer.console import run_guarded
from ensinfer.evidence.collection import Evidence
from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.jobs import Out
from ensinfer.paper import dream, tables
from ensinfer.reporting.tables import write_table

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
step = app.command()

Files = Annotated[list[Path] | None, typer.Argument()]


def _write(path: Path, rows: Any, digits: int = 10) -> None:
    frame = pd.DataFrame(rows).round(digits)
    write_table(path, list(frame), frame.itertuples(index=False))


def _read(paths: list[Path]) -> pd.DataFrame:
    return pd.concat([pd.read_csv(path, sep="\t") for path in paths], ignore_index=True)


def _our_table(network: str, evidence: Path) -> Any:
    """Ours in place of the recorded scores; the data set lies beside the evidence."""
    dataset = Dataset.load(evidence.with_name("dataset.npz"))
    return dream.with_our_scores(dream.recorded_table(network), dataset, Evidence.load(evidence))


@step
def experiment(interval: int, inputs: str, out: Out, evidence: Files = None) -> None:
    """On the recorded scores or, given each network's evidence, on ours."""
    networks = dream.networks_at(interval)
    given = map(_our_table, networks, evidence, strict=True) if evidence else map(dream.recorded_table, networks)
    _write(
        out, [{"interval": interval} | row for row in dream.run_experiment(list(given), inputs, recorded=not evidence)]
    )


@step
def dream_tables(experiments: list[Path], out: Out) -> None:
    results = _read(experiments)
    _write(out / "networks.tsv", results, 5)
    _write(out / "table1.tsv", tables.table1(results))
    _write(out / "table2.tsv", tables.table2(results, "trapezoid"), 4)
    _write(out / "table2_average_precision.tsv", tables.table2(results, "average_precision"), 4)


@step
def leak_check(evidence: list[Path], out: Out) -> None:
    from ensinfer.inputs.public import DREAM_INTERVALS
    from ensinfer.paper.leak_check import outpredict_priors

    networks = [network for interval in DREAM_INTERVALS for network in dream.networks_at(interval)]
    pairs = zip(networks, evidence, strict=True)
    _write(
        out, [outpredict_priors(dream.recorded_table(network), _our_table(network, path)) for network, path in pairs], 4
    )


@step
def grid_search(model: str, out: Out) -> None:
    _write(out, dream.grid_search(model))


@step
def grid_table(searches: list[Path], out: Out) -> None:
    results = _read(searches)
    best = results.loc[results.groupby("model").auroc.idxmax(), ["model", "settings", "auroc"]]
    published = results.query("is_published").set_index("model")[["settings", "auroc"]].add_prefix("published_")
    _write(out, best.join(published, on="model"), 4)


@step
def run_times(out: Out) -> None:
    _write(out, tables.run_times(), 2)


@step
def species(name: str, evidence: Path, gold: Path, out: Out, splits: int = 20, seed: int = 0, threads: int = 1) -> None:
    from ensinfer.paper.species import run_species

    with parallel.using(threads):
        _write(
            out,
            [{"dataset": name} | row for row in run_species(Evidence.load(evidence), Gold.load(gold), splits, seed)],
        )


@step
def species_figures(experiments: list[Path], out: Out) -> None:
    from ensinfer.paper import figures
    from ensinfer.reporting.style import save_figure, styled

    results = _read(experiments)
    summary = figures.summary(results)
    _write(out / "figure2.tsv", summary, 4)
    with styled():
        for suffix, metric in (("", "trapezoid"), ("_average_precision", "average_precision")):
            save_figure(figures.figure2(summary, metric), out / f"figure2{suffix}")
            save_figure(figures.figure3(results, metric), out / f"figure3{suffix}")


@step
def crowds(out: Out) -> None:
    from ensinfer.reporting.crowd_figures import STUMPF_FIGURES
    from ensinfer.reporting.style import save_figure, styled

    with styled():
        for name, draw in STUMPF_FIGURES.items():
            save_figure(draw(), out / name)


if __name__ == "__main__":
    run_guarded(app)
