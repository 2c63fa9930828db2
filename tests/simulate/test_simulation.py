import numpy as np
import pytest
from support import simulated

from ensinfer import parallel
from ensinfer.kernels.kinetics import integrate
from ensinfer.simulate.design import Design
from ensinfer.simulate.experiments import simulate
from ensinfer.simulate.network import Kinetics, random_kinetics


def test_kinetics_reach_the_closed_form():
    one = np.ones(1)
    model = Kinetics(
        np.array([0, 0, 1]), np.array([0]), np.array([True]), 0.4 * one, np.array([2]), one,
        np.array([[1.0, 0, 0]] * 2), np.array([0.8, 0.1]), np.full(2, 0.02), 0.03 * one,
    )  # fmt: skip
    mrna, protein, generator = np.zeros(2), np.zeros(1), np.random.default_rng(0)
    integrate(model, mrna, protein, np.zeros(3), 50.0, 0.0, generator)
    assert mrna[0] == pytest.approx(0.8 * (1 - np.exp(-1)))
    integrate(model, mrna, protein, np.zeros(3), 5000.0, 0.0, generator)
    assert mrna[1] == pytest.approx(0.1 + 0.9 * 4 / 5)


def test_networks_have_hubs_and_no_self_edges():
    kinetics = random_kinetics(Design(genes=2000, regulators=100), np.random.default_rng(0))
    out_degrees = np.bincount(kinetics.regulator)
    assert out_degrees.max() > 4 * np.median(out_degrees)
    assert out_degrees.sum() == pytest.approx(4000, rel=0.1)
    assert (kinetics.regulator != np.repeat(np.arange(2000), np.diff(kinetics.first_edge))).all()


def test_the_seed_alone_decides_the_data():
    with parallel.using(3):
        threaded = simulate(Design(seed=4)).values
    np.testing.assert_array_equal(simulate(Design(seed=4)).values, threaded)
    assert not np.array_equal(simulate(Design(seed=5)).values, threaded)


def test_edges_correlate_with_their_sign():
    made = simulate(Design(in_degree=1))
    correlations, at = np.corrcoef(made.values), made.genes.index
    assert np.mean([(correlations[at(a), at(b)] > 0) == (sign == "+") for a, b, sign in made.edges]) > 0.85


def test_cells_are_sparse_counts_on_branches_that_share_a_trunk():
    dataset, _ = simulated(cells=600, branches=2, depth=1)
    first, second = (set(series.samples) for series in dataset.series)
    assert dataset.pseudotime
    assert len(first | second) == 600
    assert 120 < len(first & second) < 240
    assert 0.4 < (dataset.expression == 0).mean() < 0.9
