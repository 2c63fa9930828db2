"""The cheaper defaults of all but small data: when they apply, and what they keep."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import call, options, simulated_files

from ensinfer import parallel
from ensinfer.config import Config
from ensinfer.engines.native import run_native
from ensinfer.engines.settings import Plan
from ensinfer.errors import NotApplicableError
from ensinfer.evidence.layer import Layer
from ensinfer.inputs.dataset import Dataset
from ensinfer.inputs.size import Size
from ensinfer.kernels.settling import squared_error
from ensinfer.methods import METHODS, forests
from ensinfer.models import MODELS, OPTIONAL_MODELS
from ensinfer.ranking import Ranking
from ensinfer.simulate.design import Design
from ensinfer.simulate.studies import simulated_study


@pytest.fixture(scope="module")
def study():
    return simulated_study(Design(genes=70, regulators=20, series=6, seed=8), complete=True)


def scores(name, dataset, effort, **given):
    return run_native(METHODS[name], dataset, METHODS[name].settings(effort, **given)).strength


def test_the_error_is_that_of_a_mean():
    draws = np.random.default_rng(0).normal(3, 2, (25, 7))
    expected = (draws.var(axis=0, ddof=1) / 25).sum()
    assert squared_error.py_func(draws.sum(axis=0), (draws**2).sum(), 25) == pytest.approx(expected)


def test_a_forest_stops_at_the_error_that_it_aims_for(study):
    dataset, _ = study
    errors = np.linalg.norm(
        scores("genie3", dataset, "settled") - scores("genie3", dataset, "full", n_trees=2000), axis=0
    )
    assert 0.7 * forests.TOLERANCE < np.median(errors) < 1.15 * forests.TOLERANCE


@pytest.mark.parametrize("name", ["genie3", "dyngenie3", "outpredict", "bayes_lag", "bayes_steady"])
def test_settled_scores_keep_most_of_the_accuracy_and_do_not_depend_on_threads_or_shards(study, name):
    dataset, gold = study
    full, settled = (scores(name, dataset, effort) for effort in ("full", "settled"))
    precisions = [
        Ranking.of(one[dataset.candidates], gold.edges[dataset.candidates]).average_precision for one in (full, settled)
    ]
    assert not np.array_equal(full, settled)
    assert precisions[1] > 0.85 * precisions[0]
    with parallel.using(3):
        shards = [run_native(METHODS[name], dataset, METHODS[name].settings("settled"), shard=(n, 2)) for n in (0, 1)]
    assert np.array_equal(Layer.join(shards).strength, settled)


def test_what_the_user_sets_wins_at_every_effort():
    for effort in ("full", "settled", "economy"):
        assert Plan(method="genie3", parameters={"n_trees": 1000}).resolved(effort).n_trees == 1000
        assert Plan(method="dyngenie3", parameters={"n_trees": 7}).resolved(effort).n_trees == 7
    assert [Plan(method="genie3").resolved(effort).n_trees for effort in ("full", "settled")] == [1000, None]
    assert Plan(method="pidc").resolved("settled")
    with pytest.raises(NotApplicableError, match="left out at this size"):
        Plan(method="pidc").resolved("economy")


@pytest.mark.parametrize(
    ("genes", "regulators", "samples", "effort"),
    [(100, 100, 4000, "full"), (4200, 240, 270, "settled"), (20_000, 1500, 30, "economy"), (2000, 50, 9000, "economy")],
)
def test_the_effort_follows_the_size(genes, regulators, samples, effort):
    assert Size(genes, regulators, samples, 0, samples).suitable_effort == effort


def test_optional_models_are_left_out_unless_named_or_at_full_effort():
    def left_out(effort, **settings):
        return Config(datasets={"data": {"source": "demo"}}, **settings).models_left_out(effort)

    assert not left_out("full")
    assert "svm" in left_out("settled")
    assert "svm" not in left_out("economy", models=["context", "svm"]) + left_out("settled", final_model="svm")


def test_a_settled_run_says_so_and_compares_the_papers_model(tmp_path):
    files = simulated_files(tmp_path / "data", genes=40, regulators=12, series=4, hubs=0.3)
    out = tmp_path / "out"
    chosen = ("--effort", "settled", "--methods", "genie3", "--splits", "2", "--cores", "1", "--out", out)
    assert "rankings have settled" in call("ensinfer", "run", *options(files), *chosen)
    assert Layer.load(out / "work/scores/genie3.npz").origin.parameters == {"n_trees": None}
    assert "fewer trees, sweeps and resamples than published" in (out / "report.html").read_text()
    predictors = set(pd.read_csv(out / "metrics.tsv", sep="\t").predictor)
    assert set(MODELS) - predictors == set(OPTIONAL_MODELS)


def test_the_effort_is_stored(study, tmp_path):
    replace(study[0], effort="settled").save(tmp_path / "dataset.npz")
    assert Dataset.load(tmp_path / "dataset.npz").effort == Size.of_file(tmp_path / "dataset.npz").effort == "settled"
