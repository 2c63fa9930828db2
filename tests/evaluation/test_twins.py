import numpy as np
import pytest

from ensinfer.evaluation.folds import calibration_folds, make_splits, why_not_evaluable
from ensinfer.evidence.score_matrix import ScoreMatrix
from ensinfer.features import BLOCKS
from ensinfer.features.training import Training
from ensinfer.features.twins import twin_groups
from ensinfer.inputs.dataset import Gold


def with_twins(shared, regulators=24, genes=400):
    """Regulator 1 is the twin of 0, and 3 of 2."""
    generator = np.random.default_rng(0)
    edges = generator.random((regulators, genes)) < 0.05
    for first in (0, 2):
        edges[first + 1] = np.where(np.arange(genes) < shared * genes, edges[first], edges[first + 1])
    return Gold(edges, np.arange(regulators))


@pytest.mark.parametrize("shared", [0.75, 1])
def test_twins_stay_on_one_side(shared):
    gold = with_twins(shared)
    assert list(twin_groups(gold.edges)) == [0, 0, 2, 2, *range(4, 24)]
    for fold in [*make_splits(gold, 20, 0), *calibration_folds(gold, 0)]:
        assert sorted([*fold.train, *fold.test]) == list(range(24))
        assert (0 in fold.test, 2 in fold.test) == (1 in fold.test, 3 in fold.test)
    assert any((0 in split.test) != (1 in split.test) for split in make_splits(gold, 20, 0, plain=True))


def test_regulators_that_share_only_the_popular_targets_are_no_twins():
    generator = np.random.default_rng(0)
    edges = generator.random((30, 2000)) < generator.beta(0.5, 0.7, 2000)
    assert (edges[0] & edges[1]).sum() > 0.6 * edges[0].sum()
    assert len(set(twin_groups(edges))) == 30


def test_twins_count_once_towards_the_fewest_to_judge():
    assert "or 4, as some share" in why_not_evaluable(with_twins(1, regulators=6))


def test_a_twins_edges_are_no_feature(study):
    def features(rows):
        edges = study.gold.edges.copy()
        edges[1] = edges[0]
        training = Training.of(Gold(edges, np.arange(24)), rows, study.evidence.candidates)
        blend = ScoreMatrix(study.evidence.scores[0], study.evidence.candidates)
        return BLOCKS["other_regulators"].features(study.evidence, blend, training)(np.array([0]))

    np.testing.assert_allclose(
        np.array(list(features(np.arange(24)).values())), list(features(np.arange(2, 24)).values()), atol=1e-4
    )
