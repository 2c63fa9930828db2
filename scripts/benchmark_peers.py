"""Our methods beside the programs that they replace: one thread, the same targets, trees and settings.

Each peer needs an environment of its own (see docs/performance.md); name its Python to include it.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ensinfer import parallel
from ensinfer.inputs.dataset import Dataset
from ensinfer.inputs.loading import load_dataset, resolve
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.methods import METHODS
from ensinfer.simulate.design import Design
from ensinfer.simulate.experiments import simulate

ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("RAYON", "OMP", "OPENBLAS", "MKL")}


def ours(method: str, dataset: Dataset, targets: np.ndarray, threads: int = 1, **settings: Any) -> float:
    chosen = METHODS[method]
    with parallel.using(threads):
        chosen.run(dataset, chosen.parameters(**settings), targets[:1], 0)  # loads the compiled kernel
        start = time.perf_counter()
        chosen.run(dataset, chosen.parameters(**settings), targets, 0)
        return time.perf_counter() - start


def theirs(python: str, peer: str, **task: Any) -> float:
    with tempfile.TemporaryDirectory() as folder:
        np.savez(Path(folder) / "task.npz", **task)
        command = [python, str(Path(__file__).with_name("peers.py")), peer, str(Path(folder) / "task.npz")]
        done = subprocess.run(command, env=os.environ | ONE_THREAD, capture_output=True, text=True, check=True)
    return float(done.stdout.split()[-1])


def show(data: str, method: str, other: str, our_seconds: float, their_seconds: float) -> None:
    ratio = their_seconds / our_seconds
    print(f"| {data} | {method} | {other} | {our_seconds:.2f} | {their_seconds:.2f} | {ratio:.2f} |", flush=True)


def compare_trees(name: str, dataset: Dataset, pythons: argparse.Namespace, public: bool) -> None:
    def compare(method: str, python: str, peer: str, data: Dataset, count: int, trees: int, **more: int) -> None:
        targets = np.linspace(0, len(data.genes) - 1, count).astype(int)
        task = {
            "expression": data.expression,
            "regulators": data.regulators,
            "targets": targets,
            "trees": trees,
        }
        show(
            name,
            method,
            peer,
            ours(method, data, targets, n_trees=trees, **more),
            theirs(python, peer, **task),
        )

    if public:
        compare("genie3", sys.executable, "scikit_learn", dataset, 5, 1000)
        if pythons.arboreto:
            compare("grnboost2", pythons.arboreto, "arboreto", dataset, 25, 280, early_stop_window=0)
        for method in ("genie3", "grnboost2"):
            targets = np.arange(min(40 if method == "genie3" else 500, len(dataset.genes)))
            show(
                name,
                f"{method}, 2 threads",
                "1 thread",
                ours(method, dataset, targets, 2),
                ours(method, dataset, targets),
            )
    if pythons.rustscenic:  # it takes every gene as a target, so it is given the regulators alone
        count, names = len(dataset.regulators), dataset.regulator_names
        few = replace(
            dataset,
            genes=names,
            expression=dataset.expression[dataset.regulators],
            regulators=np.arange(count),
        )
        compare("grnboost2", pythons.rustscenic, "rustscenic", few, count, 50, early_stop_window=0)


def simulated_cells(cells: int) -> Dataset:
    made = simulate(Design(genes=200, regulators=200, cells=cells, seed=cells))
    return Dataset(made.genes, made.samples, np.log1p(np.ascontiguousarray(made.values.toarray())), np.arange(200))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for peer in ("arboreto", "rustscenic", "inferelator"):
        parser.add_argument(f"--{peer}", metavar="PYTHON")
    pythons = parser.parse_args()
    print("| data | ours | against | our s | their s | ratio |\n| --- | --- | --- | --- | --- | --- |")
    if pythons.inferelator:
        spec = resolve(DatasetSpec(source="dream4_1_50dt"))
        dataset, folder = load_dataset(spec), str(spec.files["expression"].parent.absolute())
        seconds = ours("inferelator", dataset, np.arange(100), bootstraps=5, tau=45)
        peer_seconds = theirs(pythons.inferelator, "inferelator", folder=folder, names=dataset.genes)
        show("dream4_1_50dt", "inferelator", "inferelator", seconds, peer_seconds)
    for source in ("dream4_1_50dt", "bsubtilis", "mesc"):
        compare_trees(source, load_dataset(DatasetSpec(source=source)), pythons, public=True)
    for cells in (200, 2_000, 20_000):
        compare_trees(f"{cells:,} simulated cells", simulated_cells(cells), pythons, public=False)


if __name__ == "__main__":
    main()
