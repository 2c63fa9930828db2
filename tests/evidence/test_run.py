"""Each further source, through the Python API."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

import ensinfer
from ensinfer.simulate.design import Design
from ensinfer.simulate.experiments import simulate

MADE = simulate(Design(genes=120, regulators=12, series=0, steady=20, knockouts=12, controls=4, batches=2))
EXPRESSION = pd.DataFrame(MADE.values, MADE.genes, MADE.samples)
SAMPLES = pd.DataFrame({"sample": MADE.samples, **MADE.sample_table})
EDGES = pd.DataFrame([edge[:2] for edge in MADE.edges], columns=["regulator", "target"])


def run(expression=EXPRESSION, samples=SAMPLES[["sample", "batch"]], batch="batch", **options):
    methods = ["correlation", "bayes_steady"]
    return ensinfer.run(expression, MADE.regulators, samples=samples, batch=batch, methods=methods, **options)


def precision(result, regulators=MADE.regulators):
    network = result.network[result.network["regulator"].isin(regulators)]
    truth = pd.MultiIndex.from_frame(network[["regulator", "target"]]).isin(pd.MultiIndex.from_frame(EDGES))
    return average_precision_score(truth, network["score"])


@pytest.fixture(scope="module")
def plain():
    return precision(run())


def test_batches_and_perturbations_help(plain):
    assert precision(run(batch=None)) < plain - 0.1
    assert precision(run(samples=SAMPLES)) > plain + 0.03


def test_a_perturbed_regulator_needs_no_row():
    hub = EDGES["regulator"].mode()[0]
    result = run(EXPRESSION.drop(hub), SAMPLES)
    assert any(hub in note for note in result.notes)
    assert precision(result, [hub]) > 1.5 * (EDGES["regulator"] == hub).sum() / len(EXPRESSION)


def test_an_outside_network_helps_without_labels_and_is_not_its_own_test(plain):
    assert precision(run(evidence={"literature": EDGES.iloc[::2]})) > plain + 0.08
    with pytest.warns(UserWarning, match="literature repeats"):
        leaky = run(gold=EDGES, evidence={"literature": EDGES}, splits=2)
    pd.testing.assert_frame_equal(leaky.metrics, run(gold=EDGES, splits=2).metrics)


def test_motifs_help_without_labels(plain, write):
    generator = np.random.default_rng(0)
    bases = generator.choice(list("ACGT"), (len(MADE.genes), 1000))
    words = {regulator: generator.integers(4, size=9) for regulator in MADE.regulators}
    for regulator, target, _ in MADE.edges:
        start = 20 * MADE.regulators.index(regulator)
        bases[MADE.genes.index(target), start : start + 9] = np.array(list("ACGT"))[words[regulator]]
    genes = (
        f"1\t.\tgene\t{1000 * n + 401}\t{1000 * n + 1000}\t.\t+\t.\tID={gene}\n" for n, gene in enumerate(MADE.genes)
    )
    motifs = (
        f">{name}\n" + "".join(" ".join(map(str, row)) + "\n" for row in np.eye(4)[:, word])
        for name, word in words.items()
    )
    result = run(
        genome=write("genome.fa", f">chr1\n{''.join(bases.ravel())}\n"),
        annotation=write("genes.gff3", "".join(genes)),
        motifs=write("motifs.jaspar", "".join(motifs)),
    )
    assert precision(result) > plain + 0.1


def test_deletions_of_regulators_that_have_no_row_and_name_their_samples():
    generator = np.random.default_rng(0)
    regulators, genes = [f"Reg{letter}" for letter in "ABCDEFGH"], [f"Gn{number:02}" for number in range(48)]
    ratios = generator.normal(0, 0.1, (48, 8)) - np.repeat(np.eye(8), 6, axis=0)
    samples = pd.DataFrame({"sample": regulators, "perturbed": regulators, "perturbation": "knockout"})
    with pytest.warns(UserWarning, match="without usable expression"):
        network = ensinfer.run(pd.DataFrame(ratios, genes, regulators), regulators, samples=samples).network
    top = network[:48]
    assert len(network) == 8 * 48
    assert set(zip(top.regulator, top.target, strict=True)) == set(zip(np.repeat(regulators, 6), genes, strict=True))
    assert (top.sign == 1).all()
