"""Each formula against a simulation, and against the paper's worked figures."""

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import comb, hyp2f1
from support import dataset_of

from ensinfer import crowds
from ensinfer.crowds.diagnosis import diagnose
from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.layer import Layer
from ensinfer.features.training import Training
from ensinfer.reporting.crowd_figures import GAMMA_LAWS, STUMPF_FIGURES


@pytest.fixture
def generator():
    return np.random.default_rng(0)


def test_the_papers_false_edges_when_methods_toss_coins():
    false = crowds.expected_outcome([0.5] * 10, [0.5] * 10).false_positives
    assert false[9] == pytest.approx(470_000, rel=0.01)
    assert false[5] == pytest.approx(1.8e8, rel=0.02)


def test_the_papers_mean_costs():
    found = [crowds.mean_cost_above(0.9, *law) for law in GAMMA_LAWS.values()]
    assert found == pytest.approx([0.005, 0.0015, 6e-4, 9e-5], rel=0.05)


def test_vote_errors_by_simulation(generator):
    s, t = generator.uniform(0.05, 0.5, (2, 7))
    on_non_edges, on_edges = ((generator.random((200_000, 7)) < chance).sum(axis=1)[:, None] for chance in (s, 1 - t))
    expected = [(on_non_edges >= np.arange(1, 8)).mean(axis=0), (on_edges < np.arange(1, 8)).mean(axis=0)]
    np.testing.assert_allclose(crowds.ensemble_errors(s, t), expected, atol=0.004)


def test_the_hypergeometric_form_with_s_throughout():
    k0 = np.arange(1, 11)
    expected = comb(10, k0) * 0.1**k0 * 0.9 ** (10 - k0) * hyp2f1(1, k0 - 10, k0 + 1, 0.1 / (0.1 - 1))
    np.testing.assert_allclose(crowds.ensemble_errors([0.1] * 10, [0.3] * 10)[0], expected)


def test_weights_under_gamma_costs_by_simulation(generator):
    costs = generator.gamma(2, 0.75, 400_000)
    kept = np.exp(-costs) > 0.5
    assert quad(crowds.weight_density, 0.5, 1, (2, 0.75))[0] == pytest.approx(kept.mean(), abs=0.003)
    assert crowds.mean_cost_above(0.5, 2, 0.75) == pytest.approx((costs * kept).mean(), rel=0.01)
    assert crowds.mean_cost_above(0.5, 2, 0.75, among_kept=True) == pytest.approx(costs[kept].mean(), rel=0.01)


def test_three_classes_by_simulation(generator):
    kind = generator.choice(3, 400_000, p=(0.1, 0.3, 0.6))
    costs = np.choose(kind, [0.1, 5, generator.uniform(0, 5, len(kind))])
    has_feature = generator.random(len(kind)) < np.array([0.9, 0.5, 0.2])[kind]
    simulated = crowds.feature_probability(crowds.model_probabilities(costs), has_feature)
    assert crowds.three_class_probability((0.1, 0.3, 0.6), (0.9, 0.5, 0.2), 0.1, 5) == pytest.approx(
        simulated, abs=0.006
    )
    even = crowds.nuisance_share_to_dominate(0.1, 0.1, 5)
    useful, nuisance = (
        crowds.three_class_probability((0.1, 0.9 - even, even), only, 0.1, 5) for only in ((1, 0, 0), (0, 0, 1))
    )
    assert useful == pytest.approx(nuisance)


def test_information_weights_of_equally_complex_models_are_their_likelihood_shares():
    likelihoods = np.array([0.02, 0.06, 0.12])
    np.testing.assert_allclose(crowds.information_weights(5000 - 2 * np.log(likelihoods)), [0.1, 0.3, 0.6])


def test_the_figures_draw_computed_values():
    figures = {name: draw() for name, draw in STUMPF_FIGURES.items()}
    assert [len(figure.axes) for figure in figures.values()] == [3, 2, 3, 2, 6]
    assert figures["figure3"].axes[0].lines[0].get_ydata()[-1] == pytest.approx(750 * 0.9**10)


def diagnosis_of(generator, signals, shared):
    dataset = dataset_of(generator.random((1000, 5)), range(60))
    edges, common = generator.random((60, 1000)) < 0.05, generator.normal(size=(60, 1000))
    layers = [signal * edges + shared * common + generator.normal(size=edges.shape) for signal in signals]
    evidence = Evidence.collect(dataset, [Layer(f"m{n}", values.astype(np.float32)) for n, values in enumerate(layers)])
    return diagnose(evidence, Training(evidence.candidates, edges & evidence.candidates))


def test_independent_methods_vote_as_predicted_and_noise_is_weeded(generator):
    diagnosis = diagnosis_of(generator, [2, 2, 2, 2, 0], shared=0)
    np.testing.assert_allclose(diagnosis.observed.precision[:3], diagnosis.predicted.precision[:3], atol=0.02)
    np.testing.assert_allclose(diagnosis.observed.recall, diagnosis.predicted.recall, atol=0.02)
    assert [member.weed_out for member in diagnosis.members] == [False] * 4 + [True]
    assert diagnosis.members[4].false_negative_rate == pytest.approx(0.95, abs=0.02)
    assert diagnosis.is_wise
    assert diagnosis.independent_voices > 4.8


def test_shared_errors_show(generator):
    diagnosis = diagnosis_of(generator, [3] * 5, shared=2)
    assert diagnosis.observed.precision[2] < 0.6 * diagnosis.predicted.precision[2]
    assert diagnosis.independent_voices < 2
