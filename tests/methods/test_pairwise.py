"""The correlation and information methods against direct computations."""

from itertools import permutations

import numpy as np
import pytest
from scipy import stats
from support import dataset_of, scores_of

from ensinfer.methods.pidc import fit_gammas, unique_contributions
from ensinfer.methods.trajectories import trajectories

generator = np.random.default_rng(0)


def test_correlation():
    values = generator.poisson(3, (6, 40))
    np.testing.assert_allclose(scores_of("correlation", dataset_of(values, [1, 4])), np.corrcoef(values)[[1, 4]])
    np.testing.assert_allclose(
        scores_of("correlation", dataset_of(values), kind="spearman"), stats.spearmanr(values.T)[0]
    )


@pytest.mark.parametrize("samples", [12, 40])
def test_shrunken_partial_correlation(samples):
    values = generator.normal(size=(30, samples)) + generator.normal(size=samples)
    z = stats.zscore(stats.rankdata(values, axis=1), axis=1, ddof=1)
    off = ~np.eye(30, dtype=bool)
    variances = (z[:, None] * z[None]).var(axis=2) * samples**2 / (samples - 1) ** 3
    shrinkage = variances[off].sum() / (np.corrcoef(z)[off] ** 2).sum()
    precision = np.linalg.inv((1 - shrinkage) * np.corrcoef(z) + shrinkage * np.eye(30))
    expected = -precision / np.sqrt(np.outer(precision.diagonal(), precision.diagonal()))
    np.testing.assert_allclose(scores_of("ppcor", dataset_of(values))[off], expected[off], atol=1e-10)


def test_leap_lags_stay_within_series_and_point_forward():
    values = generator.normal(size=(3, 4, 10))
    values[1, :, 1:] = -values[0, :, :-1]
    scores = scores_of("leap", dataset_of(values.reshape(3, 40), series=[range(10)] * 4))
    assert scores[0, 1] == pytest.approx(-1)
    assert abs(scores[1, 0]) < 0.6


def test_unique_contributions_match_a_visit_to_all_triples():
    bins = np.array([generator.permutation(60) % levels for levels in (2, 3, 4, 3, 5)])

    def specific(source, target):
        joint = stats.contingency.crosstab(bins[source], bins[target]).count / 60
        return stats.entropy(joint, joint.sum(axis=1, keepdims=True)) * joint.sum(axis=0)

    expected = np.zeros((5, 5))
    for x, y, z in permutations(range(5), 3):
        expected[x, z] += (specific(x, z) - specific(y, z)).clip(0).sum() / specific(x, z).sum()
    np.testing.assert_allclose(unique_contributions(bins), expected + expected.T, atol=1e-10)


def test_gamma_fit_matches_scipy_and_ignores_zeros():
    values = generator.gamma(2.5, 3, (1, 200))
    shape, _, scale = stats.gamma.fit(values[0], floc=0)
    np.testing.assert_allclose(np.ravel(fit_gammas(np.hstack([values, [[0, 1e-12]]]))), [shape, scale], rtol=1e-8)


def test_replicates_are_averaged_and_cells_binned():
    values = np.arange(8.0)[None]
    (bulk,) = trajectories(dataset_of(values, series=[[0, 0, 1, 1, 1, 2, 3, 4]]), max_points=2)
    np.testing.assert_array_equal(bulk.values, [[0.5, 3, 5, 6, 7]])
    (cells,) = trajectories(dataset_of(values, series=[range(8)], pseudotime=True), max_points=2)
    np.testing.assert_array_equal([cells.times, cells.values[0]], [[1.5, 5.5]] * 2)
