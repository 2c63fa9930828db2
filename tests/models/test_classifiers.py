import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import kurtosis
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

from ensinfer.features.training import Training
from ensinfer.models import classifiers
from ensinfer.models.calibration import Calibration
from ensinfer.numerics import quantiles


def examples():
    generator = np.random.default_rng(0)
    labels = generator.random(600) < 0.2
    columns = [generator.exponential(1 + labels * k) for k in (1, 2)] + [generator.random(600)]
    return np.column_stack(columns).astype(np.float32), labels


FEATURES, LABELS = examples()
EXAMPLES = (FEATURES, LABELS, np.ones(600), 0)


def test_naive_bayes_drops_light_tails_and_gives_unsaturated_log_odds():
    state = classifiers.fit_naive_bayes(*EXAMPLES)
    assert list(state["kept"]) == list(np.flatnonzero(kurtosis(FEATURES) > 0)) == [0, 1]
    queries = np.vstack([FEATURES, [[90, 90, 0], [99, 99, 0]]])
    joint = GaussianNB().fit(FEATURES[:, :2].astype(float), LABELS).predict_joint_log_proba(queries[:, :2])
    np.testing.assert_allclose(classifiers.score_naive_bayes(state, queries), joint[:, 1] - joint[:, 0], 1e-6, 1e-6)


def test_svm_margin_is_libsvms():
    state = classifiers.fit_svm(*EXAMPLES)
    theirs = SVC(C=0.5, gamma=float(state["gamma"])).fit(FEATURES, LABELS, compute_sample_weight("balanced", LABELS))
    expected = theirs.decision_function(FEATURES) - theirs.intercept_
    np.testing.assert_allclose(classifiers.score_svm(state, FEATURES), expected, atol=1e-3)


def test_knn_ranks_as_scikit_learns_weighted_neighbours():
    queries = FEATURES[:200] + 0.1
    theirs = KNeighborsClassifier(50, metric="manhattan", weights=lambda distances: 1 / (1 + distances))
    expected = theirs.fit(FEATURES, LABELS).predict_proba(queries)[:, 1]
    found = expit(classifiers.score_knn(classifiers.fit_knn(*EXAMPLES), queries))
    np.testing.assert_allclose(found, expected, atol=0.02)  # ours adds one vote to each side, of 50


def test_adaboost_is_samme_r_on_scikit_learns_stumps():
    weights, margin = np.ones(600), np.zeros(600)
    for _ in range(8):
        stump = DecisionTreeClassifier(max_depth=1).fit(FEATURES, LABELS, weights)
        log_odds = 0.1 * np.diff(stump.predict_log_proba(FEATURES)).ravel()
        margin += log_odds
        weights *= np.exp(np.where(LABELS, -log_odds, log_odds) / 2)
    np.testing.assert_allclose(
        classifiers.score_adaboost(classifiers.fit_adaboost(*EXAMPLES, rounds=8), FEATURES), margin
    )


def test_a_sample_keeps_rare_edges_and_the_prevalence():
    known = np.zeros((20, 500), bool)
    known[:10] = True
    training = Training(known, known & (np.random.default_rng(1).random(known.shape) < 0.01))
    pairs, labels, weights = training.sample(600, seed=1)
    assert len(set(pairs)) == 600
    assert known.ravel()[pairs].all()
    assert labels.sum() == training.edges.sum()
    assert weights.sum() == pytest.approx(known.sum())


def test_quantiles_are_taken_among_the_reference():
    values, reference = np.array([1.0, 2, 2, 5, 9, 2]), np.arange(6) < 4
    np.testing.assert_allclose(quantiles(values, reference), np.array([1, 2.5, 2.5, 4, 4.5, 2.5]) / 5)


def test_calibration_recovers_the_true_probability():
    generator = np.random.default_rng(2)
    scores = generator.normal(-4, 2, 200_000)
    calibration = Calibration.fit(scores, generator.random(len(scores)) < 1 / (1 + np.exp(-scores)))
    np.testing.assert_allclose(calibration(np.arange(-6, 3)), 1 / (1 + np.exp(-np.arange(-6, 3))), atol=0.05)


def test_calibration_on_a_hundred_edges_does_not_flatten_the_top():
    gaps = []
    for draws in map(np.random.default_rng, range(30)):
        scores = draws.normal(-5.5, 1, 6000) + (draws.random(6000) < 0.04) * draws.exponential(6, 6000)
        truth = 1 / (1 + np.exp(-scores))
        found = Calibration.fit(scores, draws.random(6000) < truth)(scores)
        gaps.extend((truth - found)[(found > 0.6) & (found < 0.9)])
    assert abs(np.mean(gaps)) < 0.04


@pytest.mark.parametrize("levels", [1, 2])
def test_calibration_of_tied_scores_is_their_share_of_edges(levels):
    scores, labels = np.arange(2000) % levels, np.arange(2000) % 10 == 1
    shares = [labels[scores == level].mean() for level in range(levels)]
    np.testing.assert_allclose(Calibration.fit(scores, labels)(np.arange(levels)), shares, atol=0.01)
