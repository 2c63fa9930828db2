"""Time and memory of every part, through Snakemake, the command line and Python, on simulated data of several shapes.

Usage: python scripts/benchmark.py FOLDER [SECTION ...]. `public` and `genome` run only when named.
"""

import contextlib
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
import psutil
from matplotlib.figure import Figure

import ensinfer
from ensinfer import parallel
from ensinfer.config import Config
from ensinfer.inputs.loading import load_dataset, load_gold, resolve
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.jobs.costs import forecast
from ensinfer.layout import EXPORTS
from ensinfer.regulons.answers import Answers
from ensinfer.reporting.edges import NetworkTable
from ensinfer.reporting.exports import export
from ensinfer.reporting.style import save_figure, styled
from ensinfer.simulate.design import Design
from ensinfer.simulate.experiments import simulate
from ensinfer.simulate.files import write_simulation
from ensinfer.sources import PROJECT

SHAPES: dict[str, dict[str, Any]] = {
    "small": {"genes": 150, "regulators": 30, "series": 8},
    "few_samples": {"genes": 4000, "regulators": 100, "series": 3, "time_points": 8},
    "many_cells": {"genes": 40, "regulators": 12, "cells": 5000},
    "sparse": {"genes": 400, "regulators": 50, "cells": 1500, "depth": 0.15},
}
GENOME = {"genes": 20_000, "regulators": 1500, "cells": 20_000, "depth": 0.3}


def files_of(folder: Path, design: dict[str, Any]) -> dict[str, Path]:
    with parallel.using(parallel.available_cores()):
        return write_simulation(simulate(Design(seed=99, **design)), folder / "data", h5ad="cells" in design)


def measure(module: str, *arguments: object, cwd: Path | None = None) -> tuple[float, float]:
    """Seconds, and the peak of all its processes' resident memory together, in GB."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [sys.executable, "-m", module, *map(str, arguments)],
        cwd=cwd,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    while True:
        try:
            if process.wait(0.3):
                sys.exit(f"failed: {module} {arguments}")
            return time.perf_counter() - start, peak / 1e9
        except psutil.TimeoutExpired:
            members = (
                member.as_dict(["memory_info"]) for member in process.children(recursive=True) if member.is_running()
            )
            with contextlib.suppress(psutil.NoSuchProcess):
                peak = max(
                    peak,
                    process.memory_info().rss + sum(one["memory_info"].rss for one in members if one["memory_info"]),
                )


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def options(files: dict[str, Path]) -> list[object]:
    return [part for role, path in files.items() for part in (f"--{role}", path)]


def whole_run(folder: Path, files: dict[str, Path], effort: str = "auto") -> dict[str, float]:
    """Each job's seconds, the totals, and what `ensinfer check` predicted."""
    shutil.rmtree(out := folder / effort, ignore_errors=True)
    seconds, gigabytes = measure("ensinfer", "run", *options(files), "--effort", effort, "--out", out)
    spec = DatasetSpec(**files, effort=effort)
    dataset = load_dataset(spec)
    expected = forecast(
        Config(datasets={"data": spec.model_dump()}), dataset, load_gold(spec, dataset), parallel.available_cores()
    )
    jobs = {path.stem: pd.read_csv(path, sep="\t").s[0] for path in sorted(out.glob("benchmarks/*.tsv"))}
    accuracy = pd.read_csv(out / "metrics.tsv", sep="\t").query("predictor == 'context'").auprc_ratio.mean()
    totals = {
        "whole run, s": seconds,
        "predicted, s": expected.seconds,
        "peak, GB": gigabytes,
        "predicted, GB": expected.megabytes / 1000,
    }
    return totals | {"context's AUPRC ratio": accuracy, "report, MB": (out / "report.html").stat().st_size / 1e6} | jobs


def show(title: str, columns: dict[str, dict[str, float]]) -> None:
    table = pd.DataFrame(columns).map(
        lambda value: "" if pd.isna(value) else f"{value:.3g}" if value < 1000 else f"{value:.0f}"
    )
    lines = [[title, *table], ["---"] * (1 + len(columns)), *table.itertuples()]
    print("\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines), flush=True)


def shapes(folder: Path) -> None:
    columns = {}
    for name, design in SHAPES.items():
        files = files_of(folder / name, design)
        column = whole_run(folder / name, files)
        column["ensinfer check"] = measure("ensinfer", "check", *options(files))[0]
        inputs = {role: path for role, path in files.items() if role != "gold"}
        column["grnboost2, command line"] = measure(
            "ensinfer", "infer", "grnboost2", *options(inputs), "--out", folder / "x.tsv"
        )[0]
        column["grnboost2, Python"] = timed(lambda inputs=inputs: ensinfer.infer("grnboost2", **inputs))
        table = NetworkTable(Answers.of_folder(folder / name / "auto"))
        for form, file in EXPORTS.items():
            column[f"export {form}"] = timed(
                lambda form=form, file=file, table=table: export(form, folder / file, table)
            )
        columns[name] = column
    show("seconds", columns)


def interfaces(folder: Path) -> None:
    files = files_of(folder / "small", SHAPES["small"])
    shutil.rmtree(demo := folder / "demo", ignore_errors=True)
    snakemake = ("snakemake", "--cores", parallel.available_cores(), "--directory", demo)
    seconds = {
        "the demo": measure(*snakemake, cwd=PROJECT)[0],
        "a no-op snakemake": measure(*snakemake, cwd=PROJECT)[0],
    }
    seconds["ensinfer --help"] = measure("ensinfer", "--help")[0]
    seconds["ensinfer.run on `small`, context only"] = timed(lambda: ensinfer.run(**files))
    show("interface", {"seconds": seconds})


def readers(folder: Path) -> None:
    from scipy.io import mmwrite

    made = simulate(Design(genes=2000, regulators=50, cells=500, depth=0.5))
    frame, tenx = pd.DataFrame(made.values.toarray(), made.genes, made.samples), folder / "10x"
    paths = [write_simulation(made, folder, h5ad)["expression"] for h5ad in (False, True)]
    frame.to_csv(folder / "expression.csv.gz")
    frame.to_excel(folder / "expression.xlsx")
    tenx.mkdir(exist_ok=True)
    mmwrite(tenx / "matrix.mtx", made.values)
    (tenx / "genes.tsv").write_text("".join(f"{gene}\t{gene}\n" for gene in made.genes))
    (tenx / "barcodes.tsv").write_text("\n".join(made.samples))
    paths += [folder / "expression.csv.gz", folder / "expression.xlsx", tenx]
    show(
        "a million values",
        {"seconds": {path.name: timed(lambda path=path: load_dataset(DatasetSpec(expression=path))) for path in paths}},
    )


def draw_curves(runs: dict[tuple[int, int], dict[str, float]]) -> Figure:
    table, figure = pd.DataFrame(runs).T.rename_axis(["genes", "cells"]), Figure((7, 2.6))
    genes, cells = table.index[0]
    curves = {"genes": table.xs(cells, level="cells"), "cells": table.xs(genes, level="genes")}
    for axes, column in zip(figure.subplots(1, 2), ("whole run, s", "peak, GB"), strict=True):
        for grown, curve in curves.items():
            axes.plot(curve.index / curve.index[0], curve[column], "o-", label=f"more {grown}")
        axes.set(
            xlabel=f"Multiple of {genes} genes x {cells:,} cells", ylabel=column, ylim=(0, 1.1 * table[column].max())
        )
    figure.axes[0].legend()
    return figure


def scaling(folder: Path) -> None:
    """Tenfold genes, then tenfold cells, under the economy settings that large data get."""
    runs = {}
    for genes, cells in ((300, 2000), (1000, 2000), (3000, 2000), (300, 6000), (300, 20_000)):
        files = files_of(folder / "scaling", {"genes": genes, "regulators": 50, "cells": cells, "depth": 1})
        runs[genes, cells] = dict(list(whole_run(folder / "scaling", files, "economy").items())[:4])
    show("50 TFs", {f"{genes} genes, {cells} cells": run for (genes, cells), run in runs.items()})
    with styled():
        save_figure(draw_curves(runs), folder / "scaling")


def economy(folder: Path) -> None:
    """What the economy settings cost in accuracy, on data small enough for the full ones."""
    designs = {
        "cells": {"genes": 150, "regulators": 40, "cells": 3000, "depth": 1},
        "bulk": {"genes": 400, "regulators": 50, "steady": 50},
    }
    columns: dict[str, dict[str, float]] = {}
    for name, design in designs.items():
        files = files_of(folder / name, design)
        runs = {effort: ensinfer.run(**files, effort=effort).metrics for effort in ("full", "economy")}
        columns[name] = {
            effort: metrics.query("predictor == 'context'").auprc_ratio.mean() for effort, metrics in runs.items()
        }
    show("context's AUPRC ratio", columns)


def public(folder: Path) -> None:
    files = {source: resolve(DatasetSpec(source=source)).files for source in ("bsubtilis", "mesc")}
    show("seconds", {source: whole_run(folder / source, own) for source, own in files.items()})


def genome(folder: Path) -> None:
    show("seconds", {"genome": whole_run(folder / "genome", files_of(folder / "genome", GENOME))})


if __name__ == "__main__":
    quick = (interfaces, shapes, readers, scaling, economy)
    sections = {section.__name__: section for section in (*quick, public, genome)}
    for chosen in sys.argv[2:] or list(sections)[: len(quick)]:
        sections[chosen](Path(sys.argv[1]).absolute())
