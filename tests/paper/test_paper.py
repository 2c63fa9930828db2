from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import call

from ensinfer.evaluation.folds import make_splits
from ensinfer.evaluation.holdout import evaluate
from ensinfer.evaluation.trial import Trial
from ensinfer.evidence.layer import Layer
from ensinfer.features.training import Training
from ensinfer.paper import dream, figures, tables
from ensinfer.paper.models import PUBLISHED, published_model
from ensinfer.paper.species import ScaledTrial, run_species, without_the_worst
from ensinfer.sources import PROJECT


@pytest.fixture(scope="module")
def recorded(data):
    return [dream.recorded_table(network) for network in dream.networks_at(25)]


def test_table_2_from_the_recorded_scores(recorded):
    rows = [
        row
        for inputs in tables.PUBLISHED_INPUTS
        for row in dream.run_experiment(recorded, inputs, models=("naive_bayes", "adaboost"))
    ]
    results = pd.DataFrame(rows).assign(interval=25)
    table = tables.table2(results, "trapezoid")
    assert list(table) == ["model", "inputs", "interval", "mean", "sd", "published_mean"]
    assert list(table["mean"]) == pytest.approx(list(table.published_mean), abs=0.005)
    assert set(dream.PAPER_METHODS) - set(results.query("inputs == 'positive_kurtosis'").predictor) == {
        "grisli",
        "pidc",
    }
    first = tables.table1(results)
    assert first.best_on_test.equals(first.published_test)


def test_the_random_forest_of_one_network(data, recorded):
    *_, forest, _ = dream.run_experiment(recorded[:1], "all", models=("random_forest",))
    assert forest["trapezoid"] == pytest.approx(
        pd.read_csv(data / "dream/dream_25dt/aupr_all.csv").Ensemble_RF[0], abs=1e-3
    )


@pytest.mark.parametrize("name", [name for name in PUBLISHED if name != "random_forest"])
def test_published_models_find_a_planted_layer(name, study):
    """A constant predictor has a ratio of 1."""
    planted = study.gold.edges + np.random.default_rng(0).normal(0, 0.3, study.gold.edges.shape)
    evidence = study.evidence.with_layers([Layer("planted", planted.astype(np.float32))])
    trial = Trial(evidence, study.gold, make_splits(study.gold, 1, 0))
    assert evaluate(published_model(name), "model", trial).mean() > 3


def test_the_three_worst_on_training_are_dropped(study):
    training = Training.of(study.gold, study.gold.labelled, study.evidence.candidates)
    kept, _ = without_the_worst(published_model("naive_bayes")).fit(study.evidence, training, 0)
    assert len(kept.layers) == 1
    assert "ppcor" not in kept.layers


def test_training_and_test_scores_are_scaled_apart(study):
    from sklearn.preprocessing import minmax_scale

    split = make_splits(study.gold, 1, 0)[0]
    scaled = ScaledTrial(study.evidence, study.gold).evidence_of(split).scores
    for rows in (split.train, split.test):
        among = study.evidence.candidates[rows]
        expected = minmax_scale(study.evidence.scores[:, rows][:, among], axis=1)
        assert scaled[:, rows][:, among] == pytest.approx(expected, abs=1e-5)


def test_unassayed_regulators_are_split_too_and_count_as_having_no_targets(study):
    assayed = study.gold.with_edges[::2]
    edges = study.gold.edges & np.isin(np.arange(len(study.gold.edges)), assayed)[:, None]
    gold = replace(study.gold, edges=edges, labelled=assayed)
    # A perfect ranking reaches 1 / prevalence, which shows the pairs that were counted.
    perfect = study.evidence.with_layers([Layer("genie3", edges.astype(np.float32))])
    row = next(row for row in run_species(perfect, gold, 1, 0) if row["predictor"] == "genie3")
    test = make_splits(replace(gold, labelled=np.arange(len(edges))), 1, 0, plain=True)[0].test
    assert np.setdiff1d(test, assayed).size
    assert row["average_precision"] == pytest.approx(perfect.candidates[test].sum() / edges[test].sum())


@pytest.mark.usefixtures("data")
def test_published_ratios_take_our_names():
    assert {"naive_bayes A", "random_forest B", "grnboost2"} <= set(figures.published_ratios("bsubtilis").index)


def test_the_targets_resolve(tmp_path):
    said = call(
        "snakemake", "paper", "paper_grid_search", "--dry-run", "--quiet", "rules", "--directory", tmp_path, cwd=PROJECT
    )
    assert "paper_figures" in said
    call("snakemake", "crowds", "--cores", "1", "--directory", tmp_path, cwd=PROJECT)
    assert len(list(tmp_path.glob("results/crowds/figure?.p*"))) == 10
