from dataclasses import replace

import numpy as np
import pytest
from support import collect, dataset_of, load_gold

from ensinfer import storage
from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.layer import Layer
from ensinfer.inputs.loading import load_dataset
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.models.pretrained import log_odds_from_expression, pretrained_log_odds, with_pretrained
from ensinfer.models.pretrained.data_kind import kind_of, typical_correlation
from ensinfer.models.pretrained.fingerprint import fingerprint
from ensinfer.models.pretrained.weights import WEIGHTS_FILE, read_weights, seen_species
from ensinfer.numerics import unit_rows
from ensinfer.ranking import Ranking


def precision(scores, edges, candidates):
    return Ranking.of(scores[candidates], edges[candidates]).average_precision


def bacterium(samples=60):
    """Operons of 4 adjacent genes. Each regulator heads one, and controls it and 3 others. All follow one trend."""
    generator = np.random.default_rng(0)
    regulator_of = np.repeat(np.arange(120) % 30, 4)
    values = generator.normal(size=(30, samples))[regulator_of] + generator.normal(size=(120, samples)).repeat(4, 0)
    values += 2 * generator.normal(size=(480, 1)) * generator.normal(size=samples)
    values += 10 + 0.7 * generator.normal(size=values.shape)
    dataset = replace(dataset_of(values, range(0, 120, 4)), genes=[f"b{gene:04}" for gene in range(480)])
    return dataset, (np.arange(30)[:, None] == regulator_of) & dataset.candidates


def test_the_weights_were_trained_on_these_methods_and_features():
    with storage.opened(WEIGHTS_FILE, "pretrained") as (_, arrays):
        stored = storage.under("fingerprint", arrays)
    now = fingerprint()
    advice = "changed since the weights were trained: run scripts/train_pretrained.py on an empty folder"
    assert {name: one.shape for name, one in now.items()} == {name: one.shape for name, one in stored.items()}, advice
    for name, values in now.items():
        # Of each feature, or of a method's whole matrix. Rounding may turn a few of a forest's splits.
        error, size = (np.linalg.norm(one, axis=(-2, -1)) for one in (values - stored[name], stored[name]))
        assert (error <= 0.03 * size + 1e-4).all(), f"{name} {advice}"


def test_typical_correlation_is_that_of_the_population():
    generator = np.random.default_rng(0)
    for samples, shared in ((20, 0), (2000, 1)):
        values = generator.normal(size=(300, samples)) + shared * generator.normal(size=samples)
        assert typical_correlation(unit_rows(values)) == pytest.approx(shared / 2, abs=0.04)


def test_kinds_of_data_are_told_apart(study):
    dataset, _ = bacterium()
    order = np.random.default_rng(1).permutation(480)
    no_operons = replace(dataset, genes=[dataset.genes[gene] for gene in order])
    cells = replace(dataset, genes=[f"g{gene}" for gene in range(480)], expression=(dataset.expression - 10).clip(0))
    assert kind_of(study.evidence).kinetic == 1
    assert kind_of(collect(dataset, ["correlation"])).bacterial == 1
    assert kind_of(collect(no_operons, ["correlation"])).eukaryotic == 1
    assert kind_of(collect(cells, ["correlation"])).eukaryotic == 1
    assert kind_of(collect(cells.subset(genes=np.arange(80)), ["correlation"])).unfamiliar == 1


@pytest.mark.parametrize("methods", [["correlation"], ["ppcor"], ["correlation", "portia"]])
@pytest.mark.parametrize("samples", [12, 60])
def test_regulons_are_found_under_a_shared_trend(methods, samples):
    dataset, edges = bacterium(samples)
    evidence = collect(dataset, methods)
    # Not the best of them: these regulons are all alike, which suits portia and is unlike any real bacterium.
    typical = np.mean([precision(scores, edges, dataset.candidates) for scores in evidence.scores])
    for scores in (log_odds_from_expression(evidence), pretrained_log_odds(evidence)):
        assert precision(scores, edges, dataset.candidates) > 0.9 * typical


def test_gene_order_raises_only_the_regulators_surroundings():
    dataset, _ = bacterium()
    evidence = collect(dataset, ["correlation"])
    added = pretrained_log_odds(evidence) - log_odds_from_expression(evidence)
    assert (added[np.arange(30), dataset.regulators + 1] > 1).all()
    assert abs(np.median(added[:, 300:])) < 0.01


def test_the_order_in_which_genes_are_stored_changes_nothing():
    dataset, _ = bacterium()
    reverse = replace(
        dataset,
        genes=dataset.genes[::-1],
        expression=dataset.expression[::-1],
        regulators=479 - dataset.regulators[::-1],
    )
    forwards, backwards = (pretrained_log_odds(collect(one, ["portia"])) for one in (dataset, reverse))
    np.testing.assert_allclose(backwards[::-1, ::-1], forwards, atol=0.02)


def test_a_regulator_without_expression_is_given_no_targets():
    dataset, _ = bacterium()
    layers = [Layer("own", np.abs(np.corrcoef(dataset.expression))[dataset.regulators].astype(np.float32))]
    scores = pretrained_log_odds(with_pretrained(Evidence.collect(dataset.with_regulators(["absent"]), layers)))
    assert np.isfinite(scores).all()
    assert scores[-1, :-1].max() < np.quantile(scores[:-1, :-1], 0.95)


def test_a_public_set_is_ranked_by_weights_that_never_saw_its_species(data):
    spec = DatasetSpec(source="bsubtilis")
    dataset = load_dataset(spec)
    gold = load_gold(spec, dataset)
    disguised = replace(dataset, genes=[f"g{gene}" for gene in range(len(dataset.genes))]).subset(np.arange(1000))
    assert seen_species(disguised) == "B. subtilis"
    assert seen_species(bacterium()[0]) is None
    evidence = collect(dataset, ["correlation", "portia"])
    used = evidence.pretrained.weights["real/bacterial"]
    np.testing.assert_array_equal(used, read_weights(without="B. subtilis")["real/bacterial"])
    assert not np.allclose(used, read_weights()["real/bacterial"])
    judged = dataset.candidates & gold.edges.any(axis=1, keepdims=True)
    best = max(precision(scores, gold.edges, judged) for scores in evidence.scores)
    assert precision(pretrained_log_odds(evidence), gold.edges, judged) > 1.3 * best
