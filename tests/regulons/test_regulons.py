from dataclasses import replace

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import false_discovery_control, poisson, ttest_ind
from sklearn.linear_model import Ridge
from support import collect, simulated

import ensinfer
from ensinfer.evaluation.trial import Trial
from ensinfer.inputs.dataset import Gold
from ensinfer.inputs.frames import as_matrix
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.pipeline.activity import activity_in
from ensinfer.pipeline.fit import final_network
from ensinfer.pipeline.stability import half_of
from ensinfer.regulons.activity import PENALTY, Activity
from ensinfer.regulons.answers import Answers
from ensinfer.regulons.comparison import by_group
from ensinfer.regulons.support import hub_test
from ensinfer.reporting.activity_files import write_h5ad


def answers_of(dataset, evidence, gold=None):
    gold = gold or Gold.empty(*evidence.candidates.shape)
    return Answers(dataset, gold, final_network(dataset, Trial(evidence, gold), "context")[0])


@pytest.fixture(scope="module")
def half_known(study):
    known = np.arange(24) % 2 == 0
    return answers_of(study.dataset, study.evidence, Gold(study.gold.edges & known[:, None], np.flatnonzero(known)))


def test_regulons_hold_the_known_edges_and_their_predictions_are_often_true(study, half_known):
    regulons = half_known.regulons.listed()
    assert regulons.known.sum() == half_known.gold.edges.sum()
    unassayed = regulons.rows % 2 == 1
    true = study.gold.edges[regulons.rows[unassayed], regulons.genes[unassayed]]
    assert true.mean() > 2 * study.gold.edges.mean()
    table = half_known.regulators
    np.testing.assert_array_equal(table["known_targets"], half_known.gold.edges.sum(axis=1))
    np.testing.assert_array_equal(np.isnan(table["held_out_auprc_ratio"]), table["assayed"] == 0)
    assert list(np.sort(table["assay_rank"])) == list(range(1, 25))
    assert (np.diff(table["expected_new_edges"][np.argsort(table["assay_rank"])]) <= 0).all()


def test_shuffled_data_give_next_to_no_regulons_or_hubs(study):
    tables = []
    for generator in map(np.random.default_rng, range(4)):
        dataset = replace(study.dataset, expression=generator.permuted(study.dataset.expression, axis=1))
        tables.append(pd.DataFrame(answers_of(dataset, collect(dataset, ["correlation", "ppcor"])).regulators))
    table = pd.concat(tables)
    assert table.hub.mean() <= 0.05
    assert (table.regulon == "none: no support").mean() > 0.95


def test_the_hub_test_is_poissons_with_a_false_discovery_rate():
    counts, association = np.array([40, 40, 3, 0, 9, 2]), np.array([1e-9, 0.4, 1e-9, 1e-9, 1e-9, 0.5])
    expected = np.maximum(poisson.sf(counts - 1, counts.mean()), association)
    np.testing.assert_allclose(hub_test(counts, association)[1], false_discovery_control(expected))


def test_activity_is_a_ridge_regression_of_each_sample_on_the_regulons(half_known):
    model, dataset = half_known.activity_model, half_known.dataset
    weights = model.weights.toarray()
    weights -= weights.mean(axis=0)
    scaled = (dataset.expression - model.means[:, None]) / model.spreads[:, None]
    ridge = Ridge(PENALTY).fit(weights / np.linalg.norm(weights, axis=0), scaled)
    np.testing.assert_allclose(model.of_dataset(dataset).values, (1 + PENALTY) * ridge.coef_, atol=1e-4)


@pytest.mark.parametrize("count", [1, 2])
def test_a_samples_activity_does_not_depend_on_the_others(half_known, count):
    dataset, spec = half_known.dataset, DatasetSpec(expression="new")
    few = pd.DataFrame(dataset.expression, dataset.genes, dataset.samples).iloc[:, :count]
    found = activity_in(half_known, spec, as_matrix(few, spec))
    np.testing.assert_allclose(found.values, half_known.activity_model.of_dataset(dataset).values[:count], atol=1e-5)


def test_the_effect_size_is_cohens_d():
    values, groups = np.random.default_rng(0).normal(size=(30, 2)).astype(np.float32), np.repeat(["B", "T"], [10, 20])
    table = pd.DataFrame(by_group(Activity([""] * 30, ["r0", "r1"], values), groups, np.array([5, 9]))).query(
        "group == 'B'"
    )
    expected = ttest_ind(values[:10], values[10:]).statistic * np.sqrt(1 / 10 + 1 / 20)
    assert list(table.effect_size) == pytest.approx(sorted(expected, reverse=True), abs=1e-3)


def test_every_cell_gets_an_activity_and_each_group_its_regulator(tmp_path):
    """1,200 cells are pooled. TF0 drives genes 3 to 17 in the B cells, and TF1 genes 18 to 32 in the T cells."""
    generator = np.random.default_rng(0)
    kinds = np.repeat(["B", "T", "other"], 400)
    rates = np.full((1200, 90), 2.0)
    for regulator, kind in enumerate("BT"):
        rates[np.ix_(kinds == kind, [regulator, *range(3 + 15 * regulator, 18 + 15 * regulator)])] = 8
    obs = pd.DataFrame({"kind": kinds}, [f"cell{number}" for number in generator.permutation(1200)])
    var = pd.DataFrame(index=["TF0", "TF1", "TF2", *(f"g{number}" for number in range(3, 90))])
    cells = anndata.AnnData(sparse.csr_matrix(generator.poisson(rates).astype(np.float32)), obs, var)
    result = ensinfer.run(cells, ["TF0", "TF1", "TF2"], methods=["correlation"], group_by="kind", effort="economy")

    best = result.activity_by_group.query("rank == 1").set_index("group").regulator
    assert (best["B"], best["T"]) == ("TF0", "TF1")
    result.add_activity(cells)
    means = cells.obsm["score_ensinfer"].groupby(kinds).mean()
    assert (means.TF0.idxmax(), means.TF1.idxmax()) == ("B", "T")
    pd.testing.assert_frame_equal(result.activity_in(cells), result.activity)


def test_the_h5ad_has_categories_a_map_and_decouplers_scores(tmp_path):
    activity = Activity(["a", "b", "c"], ["TF/1", "TF2"], np.arange(6, dtype=np.float32).reshape(3, 2))
    write_h5ad(tmp_path / "a.h5ad", activity, {"kind": np.array(["B", "", "T"])}, {"X_umap": np.eye(3, 2)})
    read = anndata.read_h5ad(tmp_path / "a.h5ad")
    assert list(read.obs.kind.cat.categories) == ["B", "T"]
    np.testing.assert_array_equal(read[:, "TF2"].X.ravel(), read.obsm["score_ensinfer"].TF2)
    assert read.obsm["X_umap"].shape == (3, 2)


def test_two_reruns_take_the_two_halves_and_keep_series_whole():
    dataset = simulated(genes=20, regulators=5, series=6, steady=10)[0]
    first, second = (half_of(dataset, number, 0) for number in (0, 1))
    assert sorted(first.samples + second.samples) == dataset.samples
    assert [len(series.times) for series in first.series] == [len(dataset.series[0].times)] * 3


def test_stable_edges_are_true_more_often(study):
    dataset = study.dataset
    frame = pd.DataFrame(dataset.expression, dataset.genes, dataset.samples)
    network = ensinfer.run(frame, dataset.regulator_names, methods=["correlation", "ppcor"], stability=6).network
    assert list(network.stability.notna()) == list(network.index < 240)
    rows, genes = np.nonzero(study.gold.edges)
    true = {(dataset.regulator_names[row], dataset.genes[gene]) for row, gene in zip(rows, genes, strict=True)}
    top = network[:240].assign(true=lambda top: [pair in true for pair in zip(top.regulator, top.target, strict=True)])
    assert top.query("stability > 0.7").true.mean() > top.query("stability <= 0.7").true.mean()
