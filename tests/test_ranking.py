import numpy as np
import pytest
from sklearn import metrics

from ensinfer.ranking import Ranking


@pytest.mark.parametrize("seed", range(12))
def test_metrics_are_scikit_learns_with_and_without_ties(seed):
    generator = np.random.default_rng(seed)
    labels = generator.random(300) < 0.1
    scores = (labels + generator.normal(size=300)).round(seed % 3 * 2).clip(max=2 if seed % 2 else None)
    ranking = Ranking.of(scores, labels)
    precision, recall, _ = metrics.precision_recall_curve(labels, scores)
    assert ranking.average_precision == pytest.approx(metrics.average_precision_score(labels, scores))
    assert ranking.auroc == pytest.approx(metrics.roc_auc_score(labels, scores))
    assert ranking.auprc_trapezoid == pytest.approx(metrics.auc(recall, precision))


def test_a_constant_score_is_chance_but_for_the_trapezoid():
    ranking = Ranking.of(np.zeros(100), np.arange(100) < 10)
    assert (ranking.average_precision, ranking.early_precision, ranking.auroc) == pytest.approx((0.1, 0.1, 0.5))
    assert ranking.auprc_trapezoid == pytest.approx(0.55)


def test_early_precision_shares_a_tie_across_the_cut():
    ranking = Ranking.of(np.array([3.0, 2, 2, 2, 1]), np.array([True, True, False, False, False]))
    assert ranking.early_precision == pytest.approx((1 + 1 / 3) / 2)
