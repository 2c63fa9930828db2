import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from ensinfer.evaluation.baselines import BASELINES
from ensinfer.evaluation.folds import Fold, make_splits
from ensinfer.evaluation.holdout import evaluate
from ensinfer.evaluation.trial import Trial
from ensinfer.evidence.layer import Layer
from ensinfer.features.base import WeightPrior
from ensinfer.features.training import Training
from ensinfer.inputs.dataset import Gold
from ensinfer.models import MODELS, mixed_logistic
from ensinfer.models.mixed_logistic import fit_mixed_logistic
from ensinfer.models.pretrained import with_pretrained
from ensinfer.models.vote import fit_vote


def ratio(model, evidence, gold, splits=None):
    return evaluate(
        (MODELS | BASELINES)[model], "model", Trial(evidence, gold, splits or make_splits(gold, 8, 0))
    ).mean()


def with_more(study, layers):
    more = [Layer(f"more{n}", values.astype(np.float32)).noting(ours=False) for n, values in enumerate(layers)]
    return with_pretrained(study.evidence.with_layers(more))


def test_context_beats_the_best_method(study):
    assert ratio("context", study.evidence, study.gold) > 1.1 * ratio("best_single", study.evidence, study.gold)


def test_noise_and_copies_of_a_weak_method_cost_little(study):
    plain = ratio("context", study.evidence, study.gold)
    noise = np.random.default_rng(0).random((5, *study.gold.edges.shape))
    for layers in (noise, [study.evidence.scores[study.evidence.layers.index("ppcor")]] * 5):
        assert ratio("context", with_more(study, layers), study.gold) > 0.97 * plain


def test_five_labelled_regulators_do_no_harm(study):
    orders = [np.random.default_rng(seed).permutation(study.gold.labelled) for seed in range(8)]
    splits = [Fold(np.sort(order[:5]), np.sort(order[5:])) for order in orders]
    assert ratio("context", study.evidence, study.gold, splits) > 0.95 * ratio(
        "pretrained", study.evidence, study.gold, splits
    )


def test_random_edges_cannot_be_learnt(study):
    golds = [
        Gold(
            (np.random.default_rng(seed).random(study.gold.edges.shape) < 0.1) & study.evidence.candidates,
            np.arange(24),
        )
        for seed in range(4)
    ]
    assert np.mean([ratio("context", study.evidence, gold) for gold in golds]) == pytest.approx(1.08, abs=0.12)


def test_pretrained_copes_with_any_one_method(study):
    for method in ("correlation", "grnboost2", "leap"):
        alone = with_pretrained(study.evidence.only([method]))
        assert ratio("pretrained", alone, study.gold) > 0.9 * ratio("best_single", alone, study.gold)


def test_an_undirected_gold_standard_is_not_read_in_the_mirror(study):
    """Regulators are linked at random, both ways. Only the mirror could say which a held-out one's partners are."""
    generator, regulators = np.random.default_rng(0), study.dataset.regulators
    ratios = []
    for _ in range(4):
        links = np.triu(generator.random((24, 24)) < 0.2, 1)
        edges = np.zeros_like(study.gold.edges)
        edges[:, regulators] = links | links.T
        gold = Gold(edges, np.arange(24))
        ratios.append(ratio("context", study.evidence, gold) / ratio("context_no_popularity", study.evidence, gold))
    assert np.mean(ratios) < 1.15


def test_mixed_logistic_is_a_ridge_on_regulator_indicators(monkeypatch):
    monkeypatch.setattr(mixed_logistic, "INTERCEPT_PSEUDOCOUNT", 1e9)
    generator = np.random.default_rng(0)
    features, groups = generator.normal(size=(3000, 3)).astype(np.float32), np.repeat(np.arange(10), 300)
    labels = generator.logistic(features @ [1, -1, 0] + generator.normal(size=10)[groups] - 1) > 0
    design = np.hstack([features * 0.5, np.eye(10)[groups] * mixed_logistic.INTERCEPT_SPREAD])
    expected = LogisticRegression(tol=1e-8).fit(design, labels)
    found = fit_mixed_logistic(features, labels, np.ones(3000), groups, [WeightPrior(0, 0.5)] * 3)
    np.testing.assert_allclose(found, [*expected.coef_[0, :3] * 0.5, *expected.intercept_], atol=3e-3)
    assert fit_mixed_logistic(features, labels, np.ones(3000), groups, [WeightPrior(0, 0.5, lowest=0)] * 3)[1] == 0


def test_vote_chooses_the_threshold_with_the_best_f1(study):
    evidence, training = study.evidence, Training.of(study.gold, study.gold.labelled, study.evidence.candidates)
    state, labels = fit_vote(evidence, training, 0), training.edges[training.known]
    votes = (evidence.ranks > 1 - labels.mean()).sum(axis=0)
    f1 = [
        2 * (labels & (votes[training.known] >= k)).sum() / (labels.sum() + (votes[training.known] >= k).sum())
        for k in range(1, 5)
    ]
    assert state["k0"] == 1 + np.argmax(f1)
    np.testing.assert_array_equal(
        MODELS["vote"].predict(state, evidence, training, np.arange(24)) > 0, votes >= state["k0"]
    )
