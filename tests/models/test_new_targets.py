from dataclasses import replace

import numpy as np
import pytest
from bacterium import bacterium
from sklearn.metrics import average_precision_score, roc_auc_score
from support import collect, dataset_of

from ensinfer import parallel
from ensinfer.engines.native import run_native
from ensinfer.evaluation.new_targets import evaluate_new_targets, hide_edges, operons_of
from ensinfer.features.gene_neighbours import GeneNeighbours
from ensinfer.inputs.dataset import GeneTable, Gold
from ensinfer.methods import METHODS
from ensinfer.models.new_targets import predict_new_targets, share_of_single_genes
from ensinfer.models.signs import predict_signs
from ensinfer.pipeline.collect import collect_evidence


def precisions(evidence, neighbours, gold, operons=None, repeats=3):
    found = evaluate_new_targets(
        evidence, neighbours, gold, lambda _: evidence.pretrained.log_odds, operons=operons, repeats=repeats
    )
    return {one.predictor: one.mean("average_precision") for one in found}


def test_known_targets_find_what_the_regulators_own_expression_cannot():
    made = bacterium()
    at_random = precisions(made.evidence, made.neighbours, made.gold)
    assert at_random["new_targets"] > 0.7 > 0.15 > max(at_random["degrees"], at_random["pair_score"])
    by_operon = precisions(made.evidence, made.neighbours, made.gold, made.dataset.gene_table.operons)
    assert by_operon["new_targets"] > 0.4 > 0.15 > max(by_operon["degrees"], by_operon["pair_score"])


def test_without_positions_the_gain_comes_from_expression():
    made = bacterium()
    shuffled = np.random.default_rng(0).permuted(made.dataset.expression, axis=1)
    both = [
        collect(replace(made.dataset, expression=values, gene_table=None), ["correlation"])
        for values in (made.dataset.expression, shuffled)
    ]
    real, null = (precisions(one, GeneNeighbours.of(one.coexpression), made.gold) for one in both)
    assert real["new_targets"] > 0.6 > 0.15 > null["new_targets"]


def test_few_targets_a_regulator_do_not_spoil_the_pair_score(study):
    found = precisions(study.evidence, GeneNeighbours.of(study.evidence.coexpression), study.gold, repeats=8)
    assert found["new_targets"] > 0.95 * found["pair_score"]


def test_known_edges_that_are_random_do_not_score_above_the_rest():
    made = bacterium()
    candidates = made.evidence.candidates
    areas = []
    for seed in range(6):
        edges = candidates & (np.random.default_rng(seed).random(candidates.shape) < 0.15)
        scores = predict_new_targets(made.evidence, made.neighbours, edges, made.pair_scores).scores
        areas.append(roc_auc_score(edges[candidates], scores[candidates]))
    assert np.mean(areas) < 0.56  # by weights that have seen them, they reach 0.61


def test_probabilities_add_up_to_the_hidden_edges():
    made = bacterium()
    left = hide_edges(made.gold, np.random.default_rng(0))
    predicted = predict_new_targets(made.evidence, made.neighbours, left.edges, made.pair_scores)
    unlisted = made.evidence.candidates & ~left.edges
    assert predicted.probabilities[unlisted].sum() == pytest.approx(made.gold.edges[unlisted].sum(), rel=0.3)


def test_gaps_in_the_list_tell_single_genes_from_whole_operons():
    made = bacterium()
    shares = [
        share_of_single_genes(
            hide_edges(made.gold, np.random.default_rng(0), operons).edges,
            made.evidence.candidates,
            made.neighbours.adjacency,
        )
        for operons in (None, made.dataset.gene_table.operons)
    ]
    assert shares[0] > 0.8 > 0.25 > shares[1]


def test_threads_change_nothing():
    made = bacterium()
    with parallel.using(1):
        alone = predict_new_targets(made.evidence, made.neighbours, made.gold.edges, made.pair_scores)
    with parallel.using(2):
        shared = predict_new_targets(made.evidence, made.neighbours, made.gold.edges, made.pair_scores)
    np.testing.assert_array_equal(alone.scores, shared.scores)


@pytest.mark.parametrize("count", [0, 1, 2, 5])
def test_a_handful_of_edges_leaves_the_ranking_to_the_pair_score(count):
    made = bacterium()
    edges = np.zeros_like(made.gold.edges)
    edges[3, np.flatnonzero(made.gold.edges[3])[:count]] = True
    predicted = predict_new_targets(made.evidence, made.neighbours, edges, made.pair_scores)
    assert predicted.regulators.tolist() == [3][:count]
    assert predicted.scores.shape == (min(count, 1), edges.shape[1])
    for scores in predicted.scores:
        assert np.corrcoef(scores[~edges[3]], made.pair_scores[3, ~edges[3]])[0, 1] > 0.8


@pytest.mark.parametrize(("genes", "samples"), [(4, 3), (12, 60), (60, 4)])
def test_tiny_data_and_constant_genes(genes, samples):
    generator = np.random.default_rng(0)
    expression = generator.normal(size=(genes, samples))
    expression[-1] = 1
    dataset = dataset_of(expression, [0, 1])
    evidence = collect(dataset, ["correlation"])
    neighbours = GeneNeighbours.of(evidence.coexpression, GeneTable.unknown(genes))
    for edges in (evidence.candidates, evidence.candidates & (np.arange(genes) > 1)):
        assert np.isfinite(predict_new_targets(evidence, neighbours, edges, evidence.pretrained.log_odds).scores).all()
        assert np.isfinite(predict_signs(evidence, neighbours, edges.astype(np.int8))).all()


def test_a_regulator_without_expression_is_served_by_its_known_targets():
    made = bacterium()
    dataset = replace(made.dataset, regulators=made.dataset.regulators[:-1])
    layer = run_native(METHODS["correlation"], dataset, METHODS["correlation"].parameters())
    dataset = dataset.with_regulators(["complex"])
    evidence = collect_evidence(dataset, [layer])
    neighbours = GeneNeighbours.of(evidence.coexpression, dataset.gene_table)
    gold = Gold(np.pad(made.gold.edges, ((0, 0), (0, 1))), np.arange(9))
    left = hide_edges(gold, np.random.default_rng(0))
    scores = predict_new_targets(evidence, neighbours, left.edges, evidence.pretrained.log_odds).scores[-1]
    unlisted = (evidence.candidates & ~left.edges)[-1]
    assert average_precision_score(gold.edges[-1, unlisted], scores[unlisted]) > 0.6


def test_hiding_takes_a_fifth_and_whole_operons():
    made = bacterium()
    operons = operons_of(made.dataset.gene_table)
    assert hide_edges(made.gold, np.random.default_rng(0)).edges.sum() == round(0.8 * made.gold.edges.sum())
    left = hide_edges(made.gold, np.random.default_rng(0), operons)
    kept, hidden = (
        {(row, operons[gene]) for row, gene in np.argwhere(edges)}
        for edges in (left.edges, made.gold.edges ^ left.edges)
    )
    assert not kept & hidden
    assert len(hidden) == round(len(kept | hidden) / 5)
    np.testing.assert_array_equal(left.signs != 0, left.edges)
    assert operons_of(GeneTable.unknown(5)) is None


def test_changing_the_hidden_labels_changes_no_prediction(monkeypatch):
    made = bacterium()
    left = hide_edges(made.gold, np.random.default_rng(0))
    other = left.edges | (made.evidence.candidates & (np.random.default_rng(1).random(left.edges.shape) < 0.05))
    predictions = []

    def recorded(*arguments, **options):
        predictions.append(predict_new_targets(*arguments, **options))
        return predictions[-1]

    def pair_scorer(labels):
        return made.pair_scores + labels.edges.sum(axis=0)

    monkeypatch.setattr("ensinfer.evaluation.new_targets.hide_edges", lambda *_: left)
    monkeypatch.setattr("ensinfer.evaluation.new_targets.predict_new_targets", recorded)
    for edges in (made.gold.edges, other):
        found = evaluate_new_targets(made.evidence, made.neighbours, Gold(edges, left.labelled), pair_scorer, repeats=1)
        scored = made.evidence.candidates & ~left.edges
        degrees = np.outer(left.edges.sum(axis=1), left.edges.sum(axis=0) + 0.5)
        for accuracy, scores in ((found[0], predictions[-1].scores), (found[2], degrees)):
            expected = average_precision_score(edges[scored], scores[scored])
            assert accuracy.mean("average_precision") == pytest.approx(expected)
    np.testing.assert_array_equal(predictions[0].scores, predictions[1].scores)


def test_too_few_edges_are_not_evaluated():
    made = bacterium()
    edges = np.zeros_like(made.gold.edges)
    for count in (0, 8):
        edges[0, 100 : 100 + count] = True
        assert precisions(made.evidence, made.neighbours, Gold(edges, np.arange(1))) == {}
