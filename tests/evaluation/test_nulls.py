from dataclasses import replace

import numpy as np
import pytest
from support import collect

from ensinfer.evaluation.folds import make_splits
from ensinfer.evaluation.nulls import LEVEL, pair_signal
from ensinfer.evaluation.trial import Trial
from ensinfer.inputs.dataset import Gold
from ensinfer.pipeline.evaluate import evaluate_predictor
from ensinfer.pipeline.fit import final_network
from ensinfer.regulons.answers import Answers
from ensinfer.reporting.summary import Summary
from ensinfer.reporting.verdict import verdict


def shuffled(dataset, seed):
    return replace(dataset, expression=np.random.default_rng(seed).permuted(dataset.expression, axis=1))


def summary(dataset, evidence, gold):
    trial = Trial(evidence, gold, make_splits(gold, 3, 0))
    names = ("references", "context", "context_no_popularity")
    accuracies = {one.predictor: one for name in names for one in evaluate_predictor(name, trial, "held_out")}
    return Summary.of(Answers(dataset, gold, final_network(dataset, trial, "context")[0]), accuracies, {})


@pytest.fixture(scope="module")
def popular(study):
    """A gold standard in which some genes are bound by most regulators, and the variable genes by the variable ones."""
    generator = np.random.default_rng(0)
    spread = study.evidence.coexpression.spread_rank
    chances = generator.beta(0.3, 2, len(spread)) + 0.3 * (spread[study.dataset.regulators, None] * spread).clip(0)
    return Gold((generator.random(chances.shape) < chances) & study.dataset.candidates, np.arange(24))


def test_real_signal_is_praised_with_an_interval_and_a_cut(study):
    found = summary(study.dataset, study.evidence, study.gold)
    assert found.expression_helps
    assert found.cutoff.precision_low > found.cutoff.chance
    assert found.new_regulators.low < found.new_regulators.auprc_ratio < found.new_regulators.high
    assert "times as well as chance (95% interval" in verdict(found)[0]


def test_shuffled_expression_is_not_praised_for_popularity(study, popular):
    dataset = shuffled(study.dataset, 0)
    found = summary(dataset, collect(dataset, ["correlation", "ppcor"]), popular)
    assert found.new_regulators.auprc_ratio > 2
    assert (found.expression_helps, found.cutoff) == (False, None)
    assert verdict(found)[0].startswith("The expression data add nothing")
    assert "what would help" in verdict(found)[0]


def test_the_null_holds_its_level(study, popular):
    evidences = [collect(shuffled(study.dataset, seed), ["correlation", "ppcor"]) for seed in range(20)]
    for gold in (study.gold, popular):
        assert sum(min(pair_signal(one, gold, one.layers, 0).values()) <= LEVEL for one in evidences) <= 1


def test_random_gold_standards_get_no_cut_and_no_multiple(study):
    networks = []
    for generator in map(np.random.default_rng, range(20)):
        edges = np.zeros_like(study.gold.edges)
        for row in edges[:6]:
            row[generator.choice(60, 3, replace=False)] = True
        networks.append(final_network(study.dataset, Trial(study.evidence, Gold(edges, np.arange(6))), "pretrained")[0])
    assert sum(network.cut is not None or network.tests.beats_chance for network in networks if network.tests) <= 1


def test_six_regulators_with_real_edges_can_be_enough(study):
    rows = np.sort(np.argsort(-study.gold.edges.sum(axis=1))[:6])
    gold = Gold(study.gold.edges & np.isin(np.arange(24), rows)[:, None], rows)
    assert min(pair_signal(study.evidence, gold, study.evidence.layers, 0).values()) <= LEVEL
