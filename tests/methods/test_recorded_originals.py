"""Each method against its original's recorded output. Where the original has a fault, the test arranges it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import rankdata
from support import D3, D4, OFF_DIAGONAL, agreement, dream, interleaved, largest_error, recorded, scores_of, times_of

from ensinfer.inputs.dataset import Series
from ensinfer.kernels.directed_information import conditional_information, in_lanes
from ensinfer.kernels.lasso import path_ages
from ensinfer.methods.dyngenie3 import decay_rates
from ensinfer.methods.grisli import kernel_velocities
from ensinfer.methods.scode import courses
from ensinfer.methods.trajectories import trajectories


@pytest.fixture(scope="module")
def d4(data):
    return dream(data / D4)


def test_genie3(data, d4):
    scores = scores_of("genie3", d4, n_trees=200)
    assert agreement(scores, recorded(data / D4 / "GENIE3/outFile.txt", d4.genes)) >= 0.92
    np.testing.assert_allclose(scores.sum(axis=0), 1)


def test_grnboost2(data, d4):
    scores = scores_of("grnboost2", d4)
    assert agreement(scores, recorded(data / D4 / "GRNBOOST2/outFile.txt", d4.genes)) >= 0.80
    assert 240 <= np.median(scores.sum(axis=0)) <= 330  # a column sums to its number of rounds


@pytest.mark.parametrize(("case", "settings"), [(D4, {}), (D3, {"shrinkage": 0})])
def test_ppcor(data, case, settings):
    dataset = dream(data / case)
    theirs = recorded(data / case / "PPCOR/outFile.txt", dataset.genes)
    assert largest_error(scores_of("ppcor", dataset, **settings), theirs) < 1e-10


@pytest.mark.parametrize("case", [D4, D3])
def test_leap(data, case):
    dataset = dream(data / case)
    theirs = recorded(data / case / "LEAP/outFile0.txt", dataset.genes)
    assert largest_error(scores_of("leap", interleaved(dataset)), theirs) < 1e-10


def test_pidc(data, d4):
    assert largest_error(scores_of("pidc", d4), recorded(data / D4 / "PIDC/outFile.txt", d4.genes, header=None)) < 1e-9
    d3 = dream(data / D3)
    assert agreement(scores_of("pidc", d3), recorded(data / D3 / "PIDC/outFile.txt", d3.genes, header=None)) > 0.999


@pytest.mark.parametrize(
    ("case", "trees", "bound"), [("dream_100dt/dream4/1", 300, 0.83), ("dream_50dt/dream3/1", 150, 0.82)]
)
def test_outpredict(data, case, trees, bound):
    dataset = dream(data / "dream" / case)
    # The original never trains on the last transition of a series.
    shortened = [Series(name, samples[:-1], times[:-1]) for name, samples, times in dataset.series]
    scores = scores_of(
        "outpredict", replace(dataset, series=shortened, pseudotime=True), n_trees=trees, mode="time_step"
    )
    table = pd.read_csv(data / "dream" / case / "ensemble.csv", index_col="edge_name")
    theirs = table.op[[f"{regulator}_{target}" for regulator in dataset.genes for target in dataset.genes]]
    assert agreement(scores, theirs.to_numpy().reshape(100, 100)) >= bound


def test_dyngenie3_decay_rates(d4):
    np.testing.assert_allclose(decay_rates(trajectories(d4, 100))[:3], [0.04562689, 0.01361249, 0.00878060], atol=1e-8)


def test_inferelator(data, d4):
    theirs = pd.read_csv(data / D4 / "INF/inf_matrix.tsv", sep="\t", index_col=0).loc[d4.genes, d4.genes]
    scores = scores_of("inferelator", d4, seed=42, bootstraps=5, tau=45)
    assert np.count_nonzero(scores) == 621
    assert largest_error(np.abs(scores), theirs.to_numpy().T) < 1e-9


def test_grnvbem(data, d4):
    edges = pd.read_csv(data / D4 / "GRNVBEM/outFile0.txt", sep="\t")
    theirs = edges.pivot(index="Parent", columns="Child", values="Probability").loc[d4.genes, d4.genes].to_numpy()
    scores = scores_of("grnvbem", interleaved(d4), centre=False, max_regulators=100, tolerance=0, max_sweeps=10**5)
    assert largest_error(-np.expm1(-np.abs(scores)), theirs) < 2e-6


@pytest.mark.parametrize("case", [D4, D3])
def test_scode_given_the_recorded_rates(data, case):
    folder, (course,) = data / case / "SCODE/0", courses(dream(data / case), 100)
    rates = [np.loadtxt(path).diagonal() for path in sorted(folder.glob("out_*/B.txt"))]
    assert agreement(course.effects(rates, np.arange(100)), np.loadtxt(folder / "meanA.txt").T) > 0.999


def test_sincerities(data, d4):
    theirs = recorded(data / D4 / "SINCERITIES/rankedEdges.csv", d4.genes)
    theirs = np.where(theirs < 1e-20, 0, theirs)  # glmnet leaves specks where it chooses no coefficient
    scores = scores_of("sincerities", d4, bins=6)
    assert agreement(scores, theirs) > 0.999
    # The original divides by its largest signed value, and we by the largest magnitude.
    assert largest_error(scores * theirs.max(), theirs) < 0.005


def test_scribe(data, d4):
    """BEELINE's two stages, on interleaved series and with the stale delay, around our estimator."""
    values, delays = d4.expression[:, interleaved(d4, stable=True).series[0].samples], np.array([5, 25, 50, 75, 100])
    n, genes = values.shape[1], np.arange(100)

    def information(delay, target, start, *conditions):
        sources = in_lanes(values[:, start - delay : n - delay])
        return conditional_information(sources, values[target, start:], np.array(conditions))[:100]

    # With no condition we count n - 1 neighbours where the plain estimator has n.
    lagged = np.array(
        [[information(delay, j, delay) + 1 / (n - delay - 1) for j in genes] for delay in delays]
    ).swapaxes(1, 2)
    best = lagged.argmax(axis=0)
    best[OFF_DIAGONAL] = pd.Series(best[OFF_DIAGONAL]).where(lambda chosen: chosen > 0).ffill().fillna(0).astype(int)
    strength, delay_of = np.where(OFF_DIAGONAL, lagged.max(axis=0), -np.inf), delays[best]
    scores = np.zeros((100, 100))
    for j in genes:
        first, second = np.argsort(-strength[:, j])[:2]
        other = np.where(genes == first, second, first)
        for c, delay in set(zip(other, delay_of[:, j], strict=True)):
            start, rows = max(delay, delay_of[c, j]), (other == c) & (delay_of[:, j] == delay)
            conditions = values[j, start - 1 : -1], values[c, start - delay_of[c, j] : n - delay_of[c, j]]
            scores[rows, j] = information(delay, j, start, *conditions)[rows]
    assert largest_error(scores, recorded(data / D4 / "SCRIBE/outFile0.csv", d4.genes, sep=" ", header=None)) < 1e-9


@pytest.mark.parametrize("case", [D4, D3])
def test_grisli(data, case):
    """The original's bandwidth, its reward that peaks at middle ranks, and its padding by gene order."""
    dataset, generator = dream(data / case), np.random.default_rng(0)
    values, n = dataset.expression, len(dataset.samples)
    width = np.quantile(cdist(values.T, values.T), 0.1, method="hazen")
    velocities, earned = kernel_velocities(times_of(dataset), values, width), np.zeros((100, 100))
    for _ in range(750):
        for half in np.split(generator.permutation(n), [n // 2]):
            design = values[:, half] * generator.random((100, 1))
            ages = path_ages(design @ design.T, velocities[:, half] @ design.T, 10, np.full(100, 1e-4))
            earned[np.arange(100)[:, None], np.argsort(-ages, kind="stable")[:, :10]] += np.arange(1, 11) * np.arange(
                10, 0, -1
            )
    ranks = rankdata(-earned.T, "ordinal").reshape(100, 100).T
    assert agreement(ranks, np.loadtxt(data / case / "GRISLI/0/outFile.txt", delimiter=",")) > 0.98
