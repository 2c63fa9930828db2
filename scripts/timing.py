"""What the benchmarks share: simulated files, a command's time and memory, and Markdown tables."""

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

from ensinfer import parallel
from ensinfer.config import Config
from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.jobs.costs import forecast
from ensinfer.simulate.design import Design
from ensinfer.simulate.experiments import simulate
from ensinfer.simulate.files import write_simulation


def files_of(folder: Path, design: dict[str, Any]) -> dict[str, Path]:
    with parallel.using(parallel.available_cores()):
        return write_simulation(simulate(Design(seed=99, **design)), folder / "data", h5ad="cells" in design)


def measure(
    module: str, *arguments: object, cwd: Path | None = None, python: str = sys.executable
) -> tuple[float, float]:
    """Seconds, and the peak of all its processes' resident memory together, in GB."""
    start, peak = time.perf_counter(), 0
    command = [python, "-m", module, *map(str, arguments)]
    process = psutil.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while True:
        try:
            if process.wait(0.3):
                sys.exit(f"failed: {command}")
            return time.perf_counter() - start, peak / 1e9
        except psutil.TimeoutExpired:
            with contextlib.suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def options(files: dict[str, Any]) -> list[object]:
    return [part for role, value in files.items() for part in (f"--{role.replace('_', '-')}", value)]


def whole_run(out: Path, files: dict[str, Any]) -> dict[str, float]:
    """The totals, what `ensinfer check` predicts, and each job's seconds."""
    shutil.rmtree(out, ignore_errors=True)
    seconds, gigabytes = measure("ensinfer", "run", *options(files), "--out", out)
    dataset, gold = Dataset.load(out / "work" / "dataset.npz"), Gold.load(out / "work" / "gold.npz")
    config = Config(datasets={"data": {"expression": files["expression"]}})
    expected = forecast(config, dataset, gold, parallel.available_cores())
    totals = {
        "whole run, s": seconds,
        "predicted, s": expected.seconds,
        "peak, GB": gigabytes,
        "predicted, GB": expected.megabytes / 1000,
        "disk, GB": sum(file.stat().st_size for file in out.rglob("*") if file.is_file()) / 1e9,
        "report, MB": (out / "report.html").stat().st_size / 1e6,
    }
    return totals | {path.stem: pd.read_csv(path, sep="\t").s[0] for path in sorted(out.glob("benchmarks/*.tsv"))}


def show(title: str, columns: dict[str, dict[str, float]]) -> None:
    table = pd.DataFrame(columns).map(
        lambda value: "" if pd.isna(value) else f"{value:.3g}" if value < 1000 else f"{value:.0f}"
    )
    lines = [[title, *table], ["---"] * (1 + len(columns)), *table.itertuples()]
    print("\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines), flush=True)
