import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score

from ensinfer.evaluation.folds import make_splits, why_not_evaluable
from ensinfer.evaluation.holdout import evaluate, evaluate_references
from ensinfer.evaluation.significance import corrected_test, resampling_test
from ensinfer.evaluation.trial import Trial
from ensinfer.inputs.dataset import Gold
from ensinfer.models import MODELS


@pytest.mark.parametrize("name", MODELS)
def test_every_model_beats_chance(name, study):
    assert (
        evaluate(MODELS[name], "model", Trial(study.evidence, study.gold, make_splits(study.gold, 3, 0))).mean() > 1.7
    )


def test_references_against_a_direct_computation(study):
    (split,) = make_splits(study.gold, 1, 0)
    evidence, edges = study.evidence, study.gold.edges

    def precision(scores, rows):
        scored = evidence.candidates[rows]
        return average_precision_score(edges[rows][scored], scores[rows][scored])

    best = max(evidence.scores, key=lambda scores: precision(scores, split.train))
    popularity = np.broadcast_to(edges[split.train].mean(axis=0), edges.shape)
    measured = {
        one.predictor: one.mean("average_precision")
        for one in evaluate_references(Trial(evidence, study.gold, [split]))
    }
    assert measured["best_single"] == pytest.approx(precision(best, split.test))
    assert measured["popularity"] == pytest.approx(precision(popularity, split.test))
    assert measured["leap"] == pytest.approx(precision(evidence.scores[evidence.layers.index("leap")], split.test))


def test_splits_are_two_to_one_of_the_labelled_with_edges_on_both_sides():
    edges = np.eye(100, 6, dtype=bool)
    splits = make_splits(Gold(edges, np.arange(90)), 50, 0)
    assert len({tuple(split.test) for split in splits}) == 50
    for train, test, _ in splits:
        assert (len(train), sorted([*train, *test])) == (60, list(range(90)))
        assert max(train[0], test[0]) < 6


def test_two_regulators_cannot_be_evaluated():
    gold = Gold(np.eye(2, 5, 1, dtype=bool), np.arange(2))
    assert make_splits(gold, 20, 0) == []
    assert why_not_evaluable(gold).startswith("Only 2 regulators")


def test_significance_against_scipy():
    gains = np.random.default_rng(0).normal(0.6, 1, 12)
    exact = stats.permutation_test([gains], np.mean, permutation_type="samples").pvalue
    assert resampling_test(gains) == pytest.approx(exact, abs=0.005)
    statistic = stats.ttest_1samp(gains, 0).statistic / np.sqrt(1 + 12 / 2)
    p_value, margin = corrected_test(gains)
    assert p_value == pytest.approx(2 * stats.t.sf(statistic, 11))
    assert margin == pytest.approx(stats.t.ppf(0.975, 11) * gains.mean() / statistic)
    assert corrected_test(np.zeros(5)) == (1, 0)
