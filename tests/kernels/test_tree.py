import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor
from support import call, dataset_of, scores_of

from ensinfer.kernels.jit import kernel
from ensinfer.kernels.tree import Workspace, grow_tree, rank_codes


@kernel
def one_tree(codes, response, weights, n_rows, n_held_out, pool, depth, work):
    return grow_tree(codes, response, weights, n_rows, n_held_out, pool, len(pool), depth, work, np.uint64(1))[0]


@pytest.mark.parametrize(("rows", "predictors", "depth"), [(30, 5, 2), (250, 21, 3), (250, 3, 250), (5000, 37, 4)])
def test_a_tree_on_all_predictors_is_scikit_learns(rows, predictors, depth):
    generator = np.random.default_rng(rows)
    values = generator.integers(256, size=(predictors, rows))
    response = np.sin(values[0] / 40) + values[-1] / 200 + generator.normal(0, 0.3, rows)
    weights = generator.integers(1, 4, rows).astype(np.int32)
    codes, pool = values.astype(np.uint8), np.arange(predictors, dtype=np.uint32)
    work = Workspace.for_codes(codes)
    gain = one_tree(codes, response, weights, rows, 0, pool, depth, work)

    theirs = DecisionTreeRegressor(max_depth=depth, random_state=0).fit(values.T, response, weights)
    np.testing.assert_allclose(work.fit, theirs.predict(values.T), atol=1e-4)
    assert gain == pytest.approx(weights @ (work.fit - np.average(response, weights=weights)) ** 2, rel=1e-4)
    if rows > 100 * depth:  # in small nodes several predictors tie
        np.testing.assert_allclose(work.gains / gain, theirs.feature_importances_, atol=1e-4)


def test_held_out_rows_are_cut_midway():
    codes = np.array([[0, 10, 100, 110, 54, 56]], np.uint8)
    work = Workspace.for_codes(codes)
    work.held_out[:2] = [4, 5]
    one_tree(codes, np.array([-1.0, -1, 1, 1, 9, 9]), np.ones(6, np.int32), 4, 2, np.zeros(1, np.uint32), 3, work)
    np.testing.assert_allclose(work.fit, [-1, -1, 1, 1, -1, 1])


def test_codes_keep_order_and_ties():
    values = np.concatenate([np.zeros(500), np.random.default_rng(0).lognormal(size=1000)])
    codes = rank_codes(values[None])[0]
    assert (np.diff(codes[values.argsort()].astype(int)) >= 0).all()
    assert len(set(codes)) == 256
    assert not codes[:500].any()


def test_forest_agrees_with_scikit_learn_on_sparse_counts():
    generator = np.random.default_rng(0)
    values = generator.poisson(np.linspace(0.05, 3, 26)[:, None], (26, 600)).astype(float)
    values[25] = generator.poisson(values[3] + values[10] * values[20] / 3)
    theirs = RandomForestRegressor(300, max_features="sqrt", random_state=0).fit(values[:25].T, values[25])
    ours = scores_of("genie3", dataset_of(values, range(25)), n_trees=300)[:, 25]
    np.testing.assert_allclose(ours, theirs.feature_importances_, atol=0.008)


def test_boosting_without_early_stopping_runs_every_round(study):
    np.testing.assert_allclose(scores_of("grnboost2", study.dataset, n_trees=40, early_stop_window=0).sum(axis=0), 40)


def test_a_later_process_loads_the_compiled_kernel(tmp_path, study):
    (tmp_path / "probe.py").write_text(
        "import numpy as np\n"
        "from ensinfer.kernels.information import block_starts\n"
        "block_starts(np.arange(3.0), np.ones(3, int))\n"
        "print(len(block_starts.stats.cache_hits))\n"
    )
    call("probe", cwd=tmp_path)
    assert call("probe", cwd=tmp_path).strip() == "1"


def test_a_full_tree_stops_at_rows_that_agree_in_every_predictor():
    generator = np.random.default_rng(0)
    twins = generator.integers(20, size=60)
    codes, response = generator.integers(3, size=(9, 20), dtype=np.uint8).take(twins, axis=1), generator.normal(size=60)
    work = Workspace.for_codes(codes, twins=twins)
    one_tree(codes, response, np.ones(60, np.int32), 60, 0, np.arange(9, dtype=np.uint32), 60, work)
    np.testing.assert_allclose(work.fit, [response[twins == twin].mean() for twin in twins], atol=1e-5)
