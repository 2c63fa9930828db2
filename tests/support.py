"""Builders that several test files share."""

import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from ensinfer.engines.native import run_native
from ensinfer.inputs.dataset import Dataset, Gold, Series
from ensinfer.inputs.edges import read_gold
from ensinfer.inputs.loading import gold_table, resolve
from ensinfer.methods import METHODS
from ensinfer.pipeline.collect import collect_evidence
from ensinfer.simulate.design import Design
from ensinfer.simulate.experiments import simulate
from ensinfer.simulate.files import write_simulation
from ensinfer.simulate.studies import simulated_study

D4, D3 = "dream/dream_50dt/dream4/1", "dream/dream_100dt/dream3/1"
OFF_DIAGONAL = ~np.eye(100, dtype=bool)


def load_gold(spec, dataset):
    """The known edges among the regulators that the data set has already."""
    spec = resolve(spec)
    table = gold_table(spec)
    return read_gold(table, dataset, spec) if table else Gold.empty(len(dataset.regulators), len(dataset.genes))


def dataset_of(expression, regulators=None, series=(), pseudotime=False):
    """`series` holds each series' times; its samples are the next columns."""
    genes, samples = expression.shape
    ends = np.cumsum([len(times) for times in series], dtype=int)
    return Dataset(
        [f"g{gene:03}" for gene in range(genes)],
        [f"s{sample:04}" for sample in range(samples)],
        np.ascontiguousarray(expression, float),
        np.arange(genes) if regulators is None else np.array(regulators),
        [
            Series(str(end), np.arange(end - len(t), end), np.array(t, float))
            for end, t in zip(ends, series, strict=True)
        ],
        pseudotime,
    )


def scores_of(method, dataset, seed=0, **settings):
    """At full precision, with the diagonal as the method leaves it."""
    chosen = METHODS[method]
    return chosen.run(dataset, chosen.parameters(**settings), np.arange(len(dataset.genes)), seed)


def dream(folder):
    """A recorded run's input, with genes and samples in the file's order."""
    frame = pd.read_csv(folder / "ExpressionData.csv", index_col=0)
    times = pd.read_csv(folder / "PseudoTime.csv", index_col=0).iloc[:, 0].to_numpy()
    return replace(dataset_of(frame.to_numpy(), series=np.split(times, 10)), genes=list(frame.index))


def times_of(dataset):
    return np.concatenate([series.times for series in dataset.series])


def interleaved(dataset, stable=False):
    """BEELINE's view: one series of all samples sorted by time, with ties in the order of a scalar quicksort."""
    order = np.argsort(times_of(dataset).astype(np.longdouble), kind="stable" if stable else "quicksort")
    if not stable and order[1] not in (84, 88):
        import pytest

        pytest.skip("this platform's quicksort orders ties unlike the recorded runs")
    return replace(dataset, series=[Series("all", order, np.arange(len(order), dtype=float))])


def recorded(path, genes, sep="\t", **options):
    """An edge list as a genes x genes matrix."""
    edges = pd.read_csv(path, sep=sep, **options)
    matrix = edges.pivot_table(edges.columns[2], edges.columns[0], edges.columns[1], aggfunc="max")
    return matrix.reindex(index=genes, columns=genes).fillna(0).to_numpy()


def agreement(ours, theirs):
    return spearmanr(ours[OFF_DIAGONAL], theirs[OFF_DIAGONAL]).statistic


def largest_error(ours, theirs):
    return np.abs(ours - theirs)[OFF_DIAGONAL].max()


def simulated(**design):
    return simulated_study(Design(**design))


def collect(dataset, methods):
    return collect_evidence(
        dataset, (run_native(METHODS[name], dataset, METHODS[name].parameters()) for name in methods)
    )


def small_study():
    dataset, gold = simulated(genes=90, regulators=24, hubs=0.5, steady=10, seed=3)
    return SimpleNamespace(
        dataset=dataset, gold=gold, evidence=collect(dataset, ["correlation", "grnboost2", "leap", "ppcor"])
    )


def simulated_files(folder, **design):
    return write_simulation(
        simulate(Design(**{"genes": 40, "regulators": 10, "series": 5, "hubs": 0.3, **design})), folder
    )


def options(files):
    return [part for role, path in files.items() for part in (f"--{role}", path)]


def call(module, *arguments, status=0, **keywords):
    """Run `python -m module`; returns all that it printed."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False, **keywords)
    assert done.returncode == status, done.stdout
    assert "Traceback" not in done.stdout, done.stdout
    return done.stdout
