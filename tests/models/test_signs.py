import numpy as np
from bacterium import bacterium

from ensinfer.evaluation.new_targets import hide_edges
from ensinfer.evaluation.signs import evaluate_signs
from ensinfer.evidence.layer import Layer
from ensinfer.features.gene_neighbours import GeneNeighbours
from ensinfer.inputs.dataset import Gold
from ensinfer.models.pretrained import with_pretrained
from ensinfer.models.signs import predict_signs


def wrong(probabilities, signs):
    return np.mean((probabilities < 0.5)[signs != 0] != (signs[signs != 0] < 0))


def test_known_signs_beat_a_correlation_that_says_nothing():
    made = bacterium()
    for operons in (None, made.dataset.gene_table.operons):
        errors = evaluate_signs(made.evidence, made.neighbours, made.gold, operons=operons)
        assert errors.model < 0.1 < 0.3 < errors.correlation


def test_the_errors_are_those_of_the_hidden_edges():
    made = bacterium()
    errors = evaluate_signs(made.evidence, made.neighbours, made.gold, repeats=1)
    left = hide_edges(made.gold, np.random.default_rng([0, 0]))
    hidden = made.gold.signs - left.signs
    assert errors.edges == np.count_nonzero(hidden)
    assert errors.model == wrong(predict_signs(made.evidence, made.neighbours, left.signs), hidden)
    assert errors.correlation == wrong(np.corrcoef(made.dataset.expression)[made.dataset.regulators] + 0.5, hidden)
    assert errors.majority == np.mean(hidden[hidden != 0] != np.sign(left.signs.sum()))
    assert evaluate_signs(made.evidence, made.neighbours, Gold(made.gold.edges, made.gold.labelled)) is None


def test_without_known_signs_the_layers_vote(study):
    neighbours = GeneNeighbours.of(study.evidence.coexpression)
    probabilities = predict_signs(study.evidence, neighbours, None)
    correlations = np.corrcoef(study.dataset.expression)[study.dataset.regulators]
    assert wrong(probabilities, study.gold.signs) <= wrong(correlations + 0.5, study.gold.signs) + 0.02
    np.testing.assert_array_equal(probabilities, predict_signs(study.evidence, neighbours, 0 * study.gold.signs))


def test_a_few_activators_do_not_make_every_regulator_one(study):
    neighbours = GeneNeighbours.of(study.evidence.coexpression)
    few = np.zeros_like(study.gold.signs)
    few.flat[np.flatnonzero(study.gold.signs > 0)[:5]] = 1
    without, given = (predict_signs(study.evidence, neighbours, signs) for signs in (None, few))
    assert np.abs(given - without)[~few.any(axis=1)].mean() < 0.08


def test_a_signed_layer_teaches_the_signs_of_regulators_without_known_ones():
    made = bacterium()
    values = 4 * made.gold.signs + np.random.default_rng(0).normal(size=made.gold.signs.shape)
    evidence = with_pretrained(made.evidence.with_layers([Layer("knockouts", values.astype(np.float32), signed=True)]))
    known = made.gold.signs * (np.arange(10) < 6)[:, None]
    assert wrong(predict_signs(evidence, made.neighbours, known), made.gold.signs - known) < 0.15
