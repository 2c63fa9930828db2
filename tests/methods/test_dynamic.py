"""The time-aware methods, where no record of the right behaviour exists."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import ks_2samp, spearmanr
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Lasso, lars_path
from support import dataset_of, scores_of, simulated

from ensinfer.engines.native import run_native
from ensinfer.errors import NotApplicableError
from ensinfer.evaluation.priors import cross_fitted
from ensinfer.inputs.dataset import Gold
from ensinfer.kernels.directed_information import conditional_information, in_lanes
from ensinfer.kernels.lasso import area_rewards, path_ages
from ensinfer.kernels.subsets import explained_shares
from ensinfer.methods import METHODS
from ensinfer.methods.grisli import kernel_velocities
from ensinfer.methods.inferelator import activities, half_life
from ensinfer.methods.outpredict import prior_odds
from ensinfer.methods.scode import courses
from ensinfer.methods.sincerities import kolmogorov_smirnov
from ensinfer.methods.singe import granger_weights, smooth
from ensinfer.methods.trajectories import Transitions, trajectories, window_length
from ensinfer.ranking import Ranking


@pytest.fixture
def generator():
    return np.random.default_rng(0)


def planted(generator, series=8, points=20):
    """Gene 0 drives gene 5 one step later, in series whose levels differ."""
    values = generator.normal(size=(8, series, points))
    values[5, :, 1:] = values[0, :, :-1] + 0.3 * values[5, :, 1:]
    return dataset_of(values.reshape(8, -1), series=[np.arange(points) * 10] * series)


@pytest.mark.parametrize("name", [n for n, m in METHODS.items() if m.directed and (m.needs_time or m.uses_priors)])
def test_a_planted_lag_comes_first_and_points_forward(name, generator):
    if name in ("scode", "sincerities"):
        pytest.skip("sees the course of the population, not single series")
    if name == "scns":
        pytest.skip("sees genes switch on and off, not lags")
    scores = run_native(METHODS[name], planted(generator), METHODS[name].parameters()).strength
    assert scores[0, 5] == scores.max() > scores[5, 0]


def test_transitions_never_cross_series():
    before, after, steps = Transitions.of(
        trajectories(dataset_of(np.arange(9.0)[None], series=[[0, 1, 3, 7], [0, 5, 6]]), 100)
    )
    np.testing.assert_array_equal([before[0], after[0], steps], [[0, 1, 2, 4, 5], [1, 2, 3, 5, 6], [1, 2, 4, 5, 1]])


def test_dyngenie3_is_a_forest_on_transcription_rates(generator):
    dataset = planted(generator)
    before, after, steps = Transitions.of(trajectories(dataset, 100))
    forest = RandomForestRegressor(300, max_features="sqrt", random_state=0)
    expected = forest.fit(before.T, (after[5] - before[5]) / steps + 0.05 * before[5]).feature_importances_ * (
        np.arange(8) != 5
    )
    np.testing.assert_allclose(scores_of("dyngenie3", dataset, decay=0.05)[:, 5], expected / expected.sum(), atol=0.02)


def test_outpredict_chooses_the_ode_for_slow_genes(generator):
    drivers = generator.normal(size=(3, 6, 30))
    slow = 5 * generator.normal(size=(3, 6, 1)) + 0.3 * (np.cumsum(drivers, axis=2) - drivers)
    dataset = dataset_of(np.vstack([drivers, slow]).reshape(6, -1), range(3), [np.arange(30) * 50] * 6)
    assert not np.array_equal(scores_of("outpredict", dataset), scores_of("outpredict", dataset, mode="time_step"))


def test_scode_recovers_a_linear_system_with_regulators_as_rows():
    system, times = np.array([[-1.0, 0], [3, -4]]), np.linspace(0, 1, 50)  # gene 0 activates gene 1
    dataset = dataset_of(100 * np.array([np.exp(-times), np.exp(-times) + np.exp(-4 * times)]), series=[times])
    np.testing.assert_allclose(
        courses(dataset, 100)[0].effects([np.array([-1.0, -4])], np.arange(2)), system.T, atol=1e-3
    )
    np.testing.assert_allclose(scores_of("scode", dataset, dimensions=2, iterations=3000), system.T, atol=0.5)


def test_kolmogorov_smirnov_with_ties(generator):
    first, second = generator.poisson(2, (9, 30)), generator.poisson(3, (9, 17))
    np.testing.assert_allclose(kolmogorov_smirnov(first, second), ks_2samp(first, second, axis=1).statistic)


def test_sincerities_declines_single_samples(generator):
    with pytest.raises(NotApplicableError, match="several samples"):
        scores_of("sincerities", dataset_of(generator.random((5, 8)), series=[range(8)]))


def test_conditional_information_of_gaussians(generator):
    condition, source, unrelated, noise = generator.normal(size=(4, 1500))
    found = conditional_information(
        in_lanes(np.array([source, unrelated])), condition + source + noise, condition[None]
    )
    np.testing.assert_allclose(found[:2], [np.log(2) / 2, 0], atol=0.15)  # counting the boundary biases it
    assert found[0] - found[1] == pytest.approx(np.log(2) / 2, abs=0.06)


@pytest.mark.parametrize("seed", range(20))
def test_lasso_ages_follow_scikit_learns_path(seed):
    generator = np.random.default_rng(seed)
    design = generator.normal(size=(30, 12)) + 2 * generator.normal(size=(30, 1))  # correlated, so that some drop out
    response = design @ generator.normal(size=12) + generator.normal(size=30)
    active = np.abs(lars_path(design, response, method="lasso")[2]) > 1e-12
    active = active[:, : np.argmax(active.sum(axis=0) == 8) + 1]
    ages = path_ages(design.T @ design, (response @ design)[None], 8, np.zeros(1))
    np.testing.assert_array_equal(ages[0], active.sum(axis=1) * active[:, -1])


def test_the_first_selected_earns_most_and_the_unselected_nothing():
    np.testing.assert_array_equal(area_rewards(np.array([[0, 1, 3, 0, 2]], np.int8), 4), [[0, 2, 4, 0, 3]])


def test_kernel_velocities_of_straight_lines_survive_large_distances():
    times = np.arange(20.0)
    velocities = kernel_velocities(times, np.outer([1e4, -2], times))
    np.testing.assert_allclose(velocities, np.outer([1e4, -2], [0.5, *[1] * 18, 0.5]))


def test_singe_fits_scikit_learns_lasso_with_free_own_lags(generator):
    design = generator.normal(size=(6, 2, 80))
    response = design[0, 0] - design[0, 1] + design[3, 1] + design[5, 0] + generator.normal(size=80)
    z = (design - design.mean(axis=2, keepdims=True)) / design.std(axis=2, keepdims=True)
    others, own, y = z[:5].reshape(10, 80).T, z[5].T, (response - response.mean()) / response.std()
    free = np.eye(80) - own @ np.linalg.pinv(own)
    expected = np.abs(Lasso(0.05 * 6 / 5, tol=1e-10).fit(free @ others, free @ y).coef_).reshape(5, 2).sum(axis=1)
    np.testing.assert_allclose(
        granger_weights(design.astype(np.float32), response, np.array([0.05]))[0], expected, atol=1e-3
    )


def test_smoothing_bridges_gaps_and_masks():
    times, values = np.array([0.0, 1, 1000]), np.array([[1.0, 2, 3]])
    assert smooth(times, values, np.array([[True, True, True]]), np.array([0.5, 800]), 0.5) == pytest.approx(
        np.array([[1.5, 3]])
    )
    assert smooth(times, values, np.array([[False, True, False]]), np.array([1000.0]), 0.5) == pytest.approx(2)


def test_best_subset_against_a_visit_to_all(generator):
    from scipy.special import digamma
    from scipy.stats import zscore

    design = zscore(generator.normal(size=(60, 7)), ddof=1)
    design[:, 6] = design[:, 5]  # twins, as equal prior columns give
    y = zscore(design[:, :3] @ [1, -1, 0.7] + generator.normal(size=60), ddof=1)

    def residual(subset):
        return np.sum((y - design[:, subset] @ np.linalg.lstsq(design[:, subset], y)[0]) ** 2)

    subsets = [list(subset) for size in range(1, 7) for subset in combinations(range(6), size)]
    best = min(subsets, key=lambda subset: 60 * np.log(59 + residual(subset)) + len(subset) * np.log(60))
    expected = [1 - residual(best) / residual([k for k in best if k != i]) if i in best else 0 for i in range(7)]
    shares = explained_shares(design.T @ design, (y @ design)[None], np.ones((1, 7), bool), 6, 60, digamma(30))
    np.testing.assert_allclose(np.abs(shares[0]), expected, atol=1e-10)
    assert shares[0, 0] > 0 > shares[0, 1]


def test_a_prior_gives_activity_to_assayed_regulators_only(generator):
    hidden, priors = generator.normal(size=40), np.zeros((2, 6))
    priors[0, 2:5] = [1, -1, 1]
    values = np.outer(priors[0], hidden) + generator.normal(0, 0.1, (6, 40))
    found = activities(replace(dataset_of(values, [0, 1]), priors=priors), values, values)
    assert spearmanr(found[0], hidden).statistic > 0.98
    np.testing.assert_array_equal(found[1], values[1])


def test_a_prior_tilts_outpredicts_draws(generator):
    priors = np.zeros((8, 8))
    priors[1, 6] = priors[2, 7] = 1
    dataset = replace(planted(generator), priors=priors)
    np.testing.assert_allclose(np.log(prior_odds(dataset, 6)) + 1, [0, 1, -1, 0, 0, 0, 1, 0], atol=1e-12)
    scores = scores_of("outpredict", dataset)[:, 6]
    assert scores[1] > 1.2 * scores[3] > 1.5 * scores[2]


@pytest.mark.parametrize("name", [name for name, method in METHODS.items() if method.uses_priors])
def test_cross_fitted_scores_never_saw_their_own_or_a_test_regulators_edges(name, study):
    method, train = METHODS[name], np.arange(12)
    parameters = method.parameters(**{"n_trees": 10} if name == "outpredict" else {"bootstraps": 2})

    def scores(flipped):
        edges = study.gold.edges.copy()
        edges[flipped, :30] ^= True
        gold = Gold(edges, study.gold.labelled)
        return cross_fitted(lambda data: run_native(method, data, parameters), study.dataset, gold, train, 0).values

    plain, own_changed = scores([]), scores([4])
    np.testing.assert_array_equal(scores(range(12, 24)), plain)
    np.testing.assert_array_equal(own_changed[4], plain[4])
    assert not np.array_equal(own_changed, plain)


def test_bayes_lag_gains_from_allowing_for_perturbations(study):
    def precision(**settings):
        scored = study.evidence.candidates
        return Ranking.of(
            np.abs(scores_of("bayes_lag", study.dataset, **settings))[scored], study.gold.edges[scored]
        ).average_precision

    assert precision() > 1.2 * precision(perturbations=False)


def test_bayes_lag_widens_its_window_on_fine_time_steps():
    fine, coarse = (simulated(genes=40, interval=step, time_points=1000 // step + 1)[0] for step in (10, 50))
    assert 3 <= window_length(trajectories(fine, 100)) <= 7
    assert window_length(trajectories(coarse, 100)) == 1


def test_inferelators_tau_is_the_half_life_in_the_datas_own_unit():
    before = np.random.default_rng(0).random((5, 30))
    assert half_life(before, 3 + before * 2 ** (-7 / 20), np.full(30, 7.0)) == pytest.approx(20)


def test_scribe_gains_from_windows_where_times_are_close():
    dataset, gold = simulated(genes=40, regulators=15, series=6, interval=20, time_points=51, seed=1)
    others = dataset.regulators[:, None] != np.arange(len(dataset.genes))
    plain, windowed = (
        Ranking.of(scores_of("scribe", dataset, window=window)[others], gold.edges[others]).average_precision
        for window in (1, None)
    )
    assert windowed > 1.1 * plain
