from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import average_precision_score
from support import dataset_of

from ensinfer.evidence.perturbations import perturbation_layer
from ensinfer.inputs.perturbations import perturbations_of, responses, with_perturbed_regulators
from ensinfer.simulate.design import Design
from ensinfer.simulate.studies import simulated_study

GENES = 60


def experiment(*conditions, replicates=4, regulators=4, **columns):
    """Each condition is (label, kind, {gene: shift}), on unit noise. Further columns have a value a condition."""
    values = np.random.default_rng(0).normal(size=(GENES, len(conditions) * replicates))
    for number, (_, _, shifts) in enumerate(conditions):
        for gene, shift in shifts.items():
            values[gene, number * replicates : (number + 1) * replicates] += shift
    columns |= {"perturbed": [one[0] for one in conditions], "perturbation": [one[1] for one in conditions]}
    table = {title: np.repeat(column, replicates) for title, column in columns.items()}
    return replace(dataset_of(values, range(regulators)), sample_table=table, batch="run" if "run" in table else None)


def edges_of(dataset):
    """With their signs, where the Bayes factor is above 20."""
    values = perturbation_layer(dataset)[0].values
    return {(int(r), int(g)): int(np.sign(values[r, g])) for r, g in np.argwhere(np.abs(values) > 3)}


def parsed(label, genes=("STAT1", "NKX2-1", "NKX2", "WT1", "CTRL")):
    dataset = replace(dataset_of(np.zeros((len(genes), 1))), genes=list(genes), aliases={"Signal1": "STAT1"})
    (one,) = perturbations_of(replace(dataset, sample_table={"perturbed": np.array([label])}))
    return [genes[target.gene] for target in one.targets], list(one.unmatched)


CONTROL = ("", "", {})


@pytest.mark.parametrize(
    "label",
    ["", "non-targeting", "NT", "NTg5", "WT", "ctrl", "sgCtrl_2", "Non_Targeting_Human_0042", "empty vector", "NA"],
)
def test_controls(label):
    assert parsed(label) == ([], [])


@pytest.mark.parametrize(
    "label", ["stat1", "STAT1g2", "STAT1_sg1", "STAT1-3", "sgSTAT1_2", "ΔSTAT1", "STAT1 KO", "STAT1+ctrl", "Signal1.1"]
)
def test_guides_and_strains(label):
    assert parsed(label) == (["STAT1"], [])


def test_a_gene_is_not_taken_for_a_guide_or_a_control():
    assert parsed("NKX2-1;WT1;multiplet") == (["NKX2-1", "WT1"], ["multiplet"])


def test_signs_follow_the_kind_and_only_perturbed_regulators_are_measured():
    dataset = experiment(
        CONTROL, ("g000", "knockout", {0: -8, 10: -8, 11: 8}), ("g001", "overexpression", {1: 8, 12: 8, 13: -8})
    )
    expected = {(0, 10): 1, (0, 11): -1, (1, 12): 1, (1, 13): -1}
    assert edges_of(dataset) == expected
    assert perturbation_layer(dataset)[0].measured.any(axis=1).tolist() == [True, True, False, False]
    del dataset.sample_table["perturbation"]
    assert edges_of(dataset) == expected


def test_an_effect_that_a_path_explains_is_discounted():
    first, second = {0: -9, 1: -9, 10: -9, 11: -9}, {1: -9, 10: -9}
    dataset = experiment(CONTROL, CONTROL, ("g000", "knockout", first), ("g001", "knockout", second))
    assert set(edges_of(dataset)) == {(0, 1), (0, 11), (1, 10)}


def test_a_double_knockout_is_split_with_the_help_of_a_single():
    both = ("g000;g001", "knockout;knockout", {0: -8, 1: -8, 10: -8, 11: -8})
    assert set(edges_of(experiment(CONTROL, ("g000", "knockout", {0: -8, 10: -8}), both))) == {(0, 10), (1, 11)}


def test_controls_are_matched_within_batch_and_by_resemblance():
    other = {gene: 6 * (-1) ** gene for gene in range(20, GENES)}
    conditions = CONTROL, ("", "", other), ("g000", "knockout", other | {0: -8, 10: -8})
    assert set(edges_of(experiment(*conditions))) == {(0, 10)}
    assert set(edges_of(experiment(*conditions, run=["a", "b", "b"]))) == {(0, 10)}
    assert perturbation_layer(experiment(*conditions, run=["a", "a", "b"]))[0].origin.skipped


def test_a_failed_guide_is_named_and_hardly_counts():
    working = ("g000_g1", "knockdown", {0: -8, 10: -8})
    layer, notes = perturbation_layer(experiment(("NT", "", {}), working, ("g000_g2", "knockdown", {})))
    alone = perturbation_layer(experiment(("NT", "", {}), working))[0]
    assert "'g000_g2'" in notes[-1].text
    assert layer.values[0, 10] > 0.9 * alone.values[0, 10]


def test_regulators_without_a_row_and_without_controls():
    dataset = experiment(*((f"tf{n}", "knockout", {10 + n: -12}) for n in range(10)), replicates=1)
    values = perturbation_layer(with_perturbed_regulators(dataset))[0].values
    assert values[4:].argmax(axis=1).tolist() == list(range(10, 20))
    listed = with_perturbed_regulators(replace(dataset, regulators_listed=True, absent_regulators=["TF3", "TF77"]))
    assert listed.genes[GENES:] == ["TF3"]
    assert any(note.warning and "'tf0'" in note.text for note in listed.notes)


@pytest.mark.parametrize(
    ("labels", "is_skipped"),
    [
        (["", "g000"], False),
        (["g000", "g001", "g002"], False),
        (["g000"] * 2, True),
        (["", "x"], True),
        (["", "g030"], True),
    ],
)
def test_the_smallest_designs(labels, is_skipped):
    layer, _ = perturbation_layer(experiment(*((label, "", {}) for label in labels), replicates=1))
    assert bool(layer.origin.skipped) == is_skipped
    assert np.isfinite(layer.values).all()


def test_labels_on_the_wrong_samples_are_reported():
    assert perturbation_layer(experiment(CONTROL, ("g000", "knockout", {1: -8})))[1][-1].warning
    assert not perturbation_layer(experiment(CONTROL, ("g001", "knockout", {1: -8})))[1][-1].warning


def test_responses_put_back_only_what_was_set():
    dataset = experiment(CONTROL, ("g000", "knockout", {0: -8, 10: -8}))
    expected = dataset.expression.copy()
    expected[0, 4:] = expected[0, :4].mean()
    assert np.allclose(responses(dataset), expected)


def test_gene_order_does_not_matter():
    dataset = experiment(CONTROL, ("g000", "knockout", {0: -9, 1: -5, 9: 4}), ("g001", "", {1: 9}), regulators=GENES)
    turned = replace(dataset, genes=dataset.genes[::-1], expression=dataset.expression[::-1])
    assert np.allclose(
        perturbation_layer(turned)[0].values[::-1, ::-1], perturbation_layer(dataset)[0].values, atol=1e-3
    )


@pytest.mark.parametrize(
    "options",
    [
        {"series": 0, "knockouts": 10, "overexpressions": 10, "doubles": 0.2, "controls": 3, "replicates": 2},
        {"cells": 900, "knockdowns": 10, "batches": 2},
    ],
)
def test_simulated_experiments_reveal_the_network_and_shuffled_labels_do_not(options):
    dataset, gold = simulated_study(Design(genes=60, regulators=10, **options), complete=True)
    order = np.random.default_rng(0).permutation(len(dataset.samples))
    shuffled = replace(
        dataset, sample_table=dataset.sample_table | {"perturbed": dataset.sample_table["perturbed"][order]}
    )
    truth = gold.edges[dataset.candidates]
    real, null = (
        average_precision_score(truth, perturbation_layer(one)[0].strength[dataset.candidates])
        for one in (dataset, shuffled)
    )
    assert real > 2 * truth.mean() > null
