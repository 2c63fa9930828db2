"""Over the registries: held-out labels change no feature and no prediction."""

from dataclasses import replace

import numpy as np
import pytest

from ensinfer.evaluation.baselines import BASELINES
from ensinfer.evaluation.folds import calibration_folds, make_splits
from ensinfer.evaluation.trial import Trial
from ensinfer.evidence.layer import Layer
from ensinfer.evidence.score_matrix import ScoreMatrix
from ensinfer.features import BLOCKS
from ensinfer.features.training import Training
from ensinfer.inputs.dataset import Gold
from ensinfer.models import MODELS
from ensinfer.pipeline.collect import collect_evidence
from ensinfer.pipeline.fit import held_out_scores

PREDICTORS = MODELS | BASELINES


def relabelled(gold, regulators, seed=0):
    edges = gold.edges.copy()
    edges[regulators] = np.random.default_rng(seed).random(edges[regulators].shape) < 0.3
    return Gold(edges, gold.labelled)


@pytest.fixture(scope="module")
def evidence(study):
    """With locus tags for names, so that every block applies."""
    dataset = replace(study.dataset, genes=[f"BSU{10 * number:05}" for number in range(len(study.dataset.genes))])
    return collect_evidence(dataset, map(Layer, study.evidence.layers, study.evidence.scores, strict=True))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", BLOCKS)
def test_a_block_reads_only_the_labels_that_it_declares(name, seed, evidence, study):
    (split,) = make_splits(study.gold, 1, seed)
    row = split.train[:1]

    def features(gold):
        training = Training.of(gold, split.train, evidence.candidates)
        values = BLOCKS[name].features(evidence, ScoreMatrix(evidence.scores[0], evidence.candidates), training)(row)
        return np.concatenate([feature.ravel() for feature in values.values()])

    plain = features(study.gold)
    np.testing.assert_array_equal(features(relabelled(study.gold, split.test, seed)), plain)
    np.testing.assert_allclose(features(relabelled(study.gold, row, seed)), plain, atol=1e-5)
    others_matter = not np.array_equal(features(relabelled(study.gold, split.train[1:], seed)), plain)
    assert others_matter == (BLOCKS[name].reads_labels_of == "other regulators")


@pytest.mark.parametrize("name", PREDICTORS)
def test_labels_of_test_regulators_change_no_prediction(name, evidence, study):
    (split,) = make_splits(study.gold, 1, seed=0)

    def predictions(gold):
        return Trial(evidence, gold).predict(PREDICTORS[name], split)

    np.testing.assert_array_equal(predictions(relabelled(study.gold, split.test)), predictions(study.gold))
    if PREDICTORS[name].needs_labels and name not in ("best_single", "vote"):  # the control: training labels do matter
        assert not np.array_equal(predictions(relabelled(study.gold, split.train)), predictions(study.gold))


@pytest.mark.parametrize("name", ["context", "logistic"])
def test_calibration_scores_never_saw_their_own_regulator(name, study):
    before, after = (
        held_out_scores(MODELS[name], Trial(study.evidence, gold))
        for gold in (study.gold, relabelled(study.gold, study.gold.labelled[3]))
    )
    np.testing.assert_array_equal(before[3], after[3])
    assert not np.array_equal(before, after)


def leaky_trial(study, with_priors):
    """Its method `informed` gives back the known edges that it was given as a prior."""
    evidence = study.evidence.with_layers([Layer("informed", study.gold.edges.astype(np.float32))])
    return Trial(evidence, study.gold, with_priors=with_priors)


def test_a_fold_whose_prior_run_failed_does_not_fall_back_on_all_labels(study):
    trial = leaky_trial(study, lambda fold: [Layer.skip("informed", "failed: out of memory", failed=True)])
    evidence = trial.evidence_of(make_splits(study.gold, 1, 0)[0])
    position = evidence.layers.index("informed")
    assert np.ptp(evidence.scores[position]) == np.ptp(evidence.ranks[position]) == 0


def test_calibration_uses_each_folds_own_prior(study):
    asked = []

    def with_priors(fold):
        asked.append(fold.name)
        return [Layer("informed", np.zeros(study.gold.edges.shape, np.float32))]

    scores = held_out_scores(MODELS["logistic"], leaky_trial(study, with_priors))
    assert sorted(asked) == [fold.name for fold in calibration_folds(study.gold, 0)]
    np.testing.assert_allclose(
        scores, held_out_scores(MODELS["logistic"], Trial(study.evidence, study.gold)), atol=0.05
    )
