import numpy as np
import pytest
from sklearn.metrics import average_precision_score
from support import dataset_of

from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.fusion import bayes_factor_layer, fuse
from ensinfer.evidence.layer import Layer, Origin
from ensinfer.evidence.outside import outside_layer, without_repeats
from ensinfer.inputs.dataset import Gold
from ensinfer.inputs.edges import Edges

SHAPE, PREVALENCE = (40, 400), 0.04
DATASET = dataset_of(np.random.default_rng(0).normal(size=(SHAPE[1], 5)), range(SHAPE[0]))
TRUTH = (np.random.default_rng(1).random(SHAPE) < PREVALENCE) & DATASET.candidates


def exact_log_factors(seed):
    """Of a normal score that is 2 higher for edges."""
    return 2 * (np.random.default_rng(seed).normal(size=SHAPE) + 2 * TRUTH) - 2


START = (exact_log_factors(2) + np.log(PREVALENCE / (1 - PREVALENCE))).astype(np.float32)


def listing(listed, name="outside"):
    return outside_layer(name, Edges(listed.astype(np.float32), listed, None, []), DATASET)


def partly_right(share, seed=3):
    right, wrong = np.random.default_rng(seed).random((2, *SHAPE))
    return np.where(TRUTH, right < share, wrong < PREVALENCE * (1 - share))


def fused(*layers):
    return fuse(START, Evidence.collect(DATASET, layers))


def precision(log_odds):
    return average_precision_score(TRUTH[DATASET.candidates], log_odds[DATASET.candidates])


def test_bayes_factors_are_added_where_measured():
    factors, measured = exact_log_factors(4), DATASET.candidates & (np.arange(SHAPE[0]) < 20)[:, None]
    layer = bayes_factor_layer("ours", factors, measured, -np.ones(SHAPE))
    assert np.allclose(fused(layer).log_odds, START + factors * measured, atol=1e-3)


def test_a_half_right_source_gets_most_of_its_true_weight():
    result = fused(listing(partly_right(0.5)))
    assert 0.5 < result.weights["outside"] / (np.log(0.5 / 0.02) - np.log(0.5 / 0.98)) < 1
    assert precision(result.log_odds) > 1.15 * precision(START)


def test_the_true_network_and_a_graded_source_help():
    assert precision(fused(listing(TRUTH)).log_odds) > 0.95
    graded = Layer("custom", exact_log_factors(5).astype(np.float32), origin=Origin(ours=False, from_expression=False))
    assert precision(fused(graded).log_odds) > 0.9 * precision(START + graded.values)


def test_our_own_methods_are_left_to_the_pretrained_model():
    assert np.array_equal(fused(Layer("native", TRUTH.astype(np.float32))).log_odds, START)


@pytest.mark.parametrize("seed", range(10, 15))
def test_a_random_source_costs_next_to_nothing(seed):
    assert precision(fused(listing(partly_right(0, seed))).log_odds) > 0.98 * precision(START)


def test_a_method_that_reads_the_same_samples_is_not_counted_twice():
    echo = START + np.random.default_rng(6).normal(size=SHAPE).astype(np.float32)
    assert precision(fused(Layer("echo", echo, origin=Origin(ours=False))).log_odds) > 0.98 * precision(START)


def test_a_source_counts_where_the_other_evidence_is_too_vague_to_refute_it():
    vague = np.random.default_rng(7).normal(-3, 0.03, SHAPE).astype(np.float32)
    assert precision(fuse(vague, Evidence.collect(DATASET, [listing(TRUTH)])).log_odds) > 0.9


def test_a_trusted_source_overrules_expression_only_if_that_does_not_bear_it_out():
    layer = bayes_factor_layer("motifs", exact_log_factors(4), DATASET.candidates, None).noting(trust=1.0)
    assert precision(fused(layer).log_odds) > 0.9 * precision(START + exact_log_factors(4))
    noise = np.random.default_rng(8).permuted(START)
    result = fuse(noise, Evidence.collect(DATASET, [layer]))
    assert precision(result.log_odds) > 0.95 * precision(layer.values)


def test_copies_share_a_weight_and_unlisted_regulators_are_left_alone():
    listed = partly_right(0.5) & (np.arange(SHAPE[0]) < 30)[:, None]
    once = fused(listing(listed)).log_odds
    assert np.allclose(fused(listing(listed), listing(listed, "copy")).log_odds, once, atol=1e-4)
    assert np.array_equal(once[30:], START[30:])


@pytest.mark.parametrize(
    "listed",
    [
        TRUTH,
        TRUTH & partly_right(0.3),
        TRUTH | partly_right(0, 7) | partly_right(0, 8),
        np.where(np.arange(SHAPE[0])[:, None] % 3 == 0, TRUTH, partly_right(0)),
    ],
    ids=["copy", "part", "padded", "some regulators"],
)
def test_a_source_that_repeats_the_known_edges_keeps_only_the_other_regulators(listed):
    gold = Gold(TRUTH & (np.arange(SHAPE[0]) < 30)[:, None], np.arange(30))
    layer, (note,) = without_repeats(listing(listed), DATASET, gold)
    assert note.warning
    assert not layer.values[:30].any()
    assert not layer.measured[:30].any()
    assert np.array_equal(layer.values[30:], listing(listed).values[30:])
    assert without_repeats(listing(listed), DATASET, Gold(TRUTH, np.arange(40)))[0].origin.skipped


def test_an_independent_source_is_kept():
    layer = listing(partly_right(0.5))
    assert without_repeats(layer, DATASET, Gold(TRUTH, np.arange(40))) == (layer, [])
    assert without_repeats(layer, DATASET, Gold.empty(*SHAPE)) == (layer, [])
