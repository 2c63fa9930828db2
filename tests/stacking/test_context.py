import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from ensinfer.engines.scores import Scores
from ensinfer.evaluation.baselines import BASELINES
from ensinfer.evaluation.holdout import Trial, evaluate
from ensinfer.evaluation.splits import Split, make_splits
from ensinfer.inputs.dataset import Gold
from ensinfer.stacking import mixed_logistic
from ensinfer.stacking.evidence import Evidence
from ensinfer.stacking.known_edges import KnownEdges
from ensinfer.stacking.mixed_logistic import Belief, fit_mixed_logistic
from ensinfer.stacking.models import MODELS
from ensinfer.stacking.surroundings import Surroundings
from ensinfer.stacking.training import Training
from ensinfer.stacking.vote import fit_vote


def ratio(model, evidence, gold, splits=None):
    return evaluate(
        (MODELS | BASELINES)[model], "model", Trial(evidence, gold, splits or make_splits(gold, 8, 0))
    ).mean()


def with_more(study, layers):
    own = [Scores(name, values) for name, values in zip(study.evidence.methods, study.evidence.scores, strict=True)]
    return Evidence.collect(
        study.dataset,
        own + [Scores(f"more{n}", values.astype(np.float32), ours=False) for n, values in enumerate(layers)],
    )


def test_context_beats_the_best_method(study):
    assert ratio("context", study.evidence, study.gold) > 1.1 * ratio("best_single", study.evidence, study.gold)


def test_noise_and_copies_of_a_weak_method_cost_little(study):
    plain = ratio("context", study.evidence, study.gold)
    noise = np.random.default_rng(0).random((5, *study.gold.edges.shape))
    for layers in (noise, [study.evidence.scores[study.evidence.methods.index("ppcor")]] * 5):
        assert ratio("context", with_more(study, layers), study.gold) > 0.97 * plain


def test_five_labelled_regulators_do_no_harm(study):
    orders = [np.random.default_rng(seed).permutation(study.gold.labelled) for seed in range(8)]
    splits = [Split(np.sort(order[:5]), np.sort(order[5:])) for order in orders]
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
        alone = study.evidence.only([method])
        assert ratio("pretrained", alone, study.gold) > 0.9 * ratio("best_single", alone, study.gold)


def known_edge_features(study, edges):
    training = Training.of(Gold(edges, np.arange(24)), np.arange(24), study.evidence.candidates)
    return KnownEdges(training, Surroundings(study.evidence.scores[0], study.evidence)).features(np.array([3]))


def test_a_regulators_own_edges_never_enter_its_features(study):
    changed = study.gold.edges.copy()
    changed[3, :40] ^= True
    before, after = known_edge_features(study, study.gold.edges), known_edge_features(study, changed)
    for name, values in before.items():
        np.testing.assert_allclose(after[name], values, atol=1e-5, err_msg=name)


def test_an_undirected_gold_standard_is_not_read_in_the_mirror(study):
    mirrored, among = study.gold.edges.copy(), study.gold.edges[:, study.dataset.regulators]
    mirrored[:, study.dataset.regulators] = among | among.T
    assert "shared_regulators" in known_edge_features(study, study.gold.edges)
    assert "shared_regulators" not in known_edge_features(study, mirrored)


def test_mixed_logistic_is_a_ridge_on_regulator_indicators(monkeypatch):
    monkeypatch.setattr(mixed_logistic, "FAITH_IN_INTERCEPTS", 1e9)
    generator = np.random.default_rng(0)
    features, groups = generator.normal(size=(3000, 3)).astype(np.float32), np.repeat(np.arange(10), 300)
    labels = generator.logistic(features @ [1, -1, 0] + generator.normal(size=10)[groups] - 1) > 0
    design = np.hstack([features * 0.5, np.eye(10)[groups] * mixed_logistic.INTERCEPT_SPREAD])
    expected = LogisticRegression(tol=1e-8).fit(design, labels)
    found = fit_mixed_logistic(features, labels, np.ones(3000), groups, [Belief(0, 0.5)] * 3)
    np.testing.assert_allclose(found, [*expected.coef_[0, :3] * 0.5, *expected.intercept_], atol=3e-3)
    assert fit_mixed_logistic(features, labels, np.ones(3000), groups, [Belief(0, 0.5, lowest=0)] * 3)[1] == 0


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
