from dataclasses import replace

import numpy as np
import pytest
from bacterium import bacterium
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from support import dataset_of

from ensinfer.evidence.coexpression import Coexpression
from ensinfer.features.gene_neighbours import OFFSETS, Adjacency, GeneNeighbours
from ensinfer.features.operon_runs import gaps_in_runs, runs_of_targets
from ensinfer.features.own_targets import OwnTargetFeatures
from ensinfer.features.signs import SignFeatures
from ensinfer.inputs.dataset import GeneTable


def features_of(made, edges, positions):
    return OwnTargetFeatures(edges, made.evidence.regulators, made.pair_scores, made.neighbours).of(np.array(positions))


@pytest.mark.parametrize("density", [0, 0.4])
def test_a_pair_has_the_same_features_whether_or_not_it_is_listed(density):
    made = bacterium()
    generator = np.random.default_rng(0)
    edges = (made.gold.edges | (generator.random(made.gold.edges.shape) < density)) & made.evidence.candidates
    for position in generator.choice(np.flatnonzero(edges), 25):
        without = edges.copy()
        without.flat[position] = False
        listed, unlisted = (features_of(made, labels, [position]) for labels in (edges, without))
        for name, values in listed.items():
            assert values.astype(float) == pytest.approx(unlisted[name].astype(float), abs=2e-3), name


def test_a_pair_has_the_same_sign_features_whatever_its_known_sign():
    made = bacterium()

    def table(signs, row, gene):
        features = SignFeatures(made.evidence, made.neighbours, signs, made.pair_scores)
        general = features.general(np.array([row]))
        both = general | features.own(np.array([row]), general["vote"])
        return {name: np.broadcast_to(values, (1, signs.shape[1]))[0, gene] for name, values in both.items()}

    for row, gene in np.argwhere(made.gold.signs)[::25]:
        for factor in (0, -1):
            changed = made.gold.signs.copy()
            changed[row, gene] *= factor
            assert table(changed, row, gene) == pytest.approx(table(made.gold.signs, row, gene), abs=1e-4)


def test_the_kernel_and_cobinding_are_ridge_regressions_that_leave_the_gene_out():
    made = bacterium()
    edges, profiles = made.gold.edges, made.evidence.coexpression.whitened
    for row, gene in [*np.argwhere(edges)[::60], *np.argwhere(~edges)[::900]]:
        ours = features_of(made, edges, [row * edges.shape[1] + gene])
        others = np.delete(np.arange(len(profiles)), gene)
        nearest = others[np.argsort(-profiles[others] @ profiles[gene])[:20]]
        # Between unit vectors, exp(3 (r - 1)) is a Gaussian kernel.
        kernel = KernelRidge(alpha=0.3, kernel="rbf", gamma=1.5).fit(profiles[nearest], edges[row, nearest] * 1.0)
        assert ours["kernel_share"] == pytest.approx(kernel.predict(profiles[[gene]]), abs=1e-4)
        rest = np.delete(edges, row, axis=0).T * 1.0
        ridge = Ridge(20, fit_intercept=False).fit(rest[others], edges[row, others] * 1.0)
        assert ours["cobinding_share"] == pytest.approx(ridge.predict(rest[[gene]]), abs=1e-4)


def test_features_follow_the_genes_into_another_order():
    made = bacterium()
    order = np.random.default_rng(0).permutation(len(made.dataset.genes))
    coexpression = Coexpression.of(dataset_of(made.dataset.expression[order]))
    neighbours = GeneNeighbours.of(coexpression, made.dataset.gene_table.take(order))
    edges, regulators = made.gold.edges, order.argsort()[made.evidence.regulators]
    moved = OwnTargetFeatures(edges[:, order], regulators, made.pair_scores[:, order], neighbours)
    for name, values in features_of(made, edges, np.arange(edges.size)).items():
        if name != "cohesion":  # a rank, which rounding may swap
            expected = values.reshape(edges.shape)[:, order].ravel().astype(float)
            np.testing.assert_allclose(moved.of(np.arange(edges.size))[name], expected, atol=5e-3, err_msg=name)


def small_chromosomes():
    """Genes 0 to 3 are one transcript, 4 and 5 run the other way, 6 is on a plasmid and 7 has no place."""
    starts = np.array([0, 1000, 2000, 3000, 4500, 5500, 0, -1])
    table = replace(
        GeneTable.unknown(8),
        chromosomes=np.array([*"ccccccp", ""]),
        starts=starts,
        ends=np.where(starts < 0, -1, starts + 990),
        strands=np.array([*"++++---", ""]),
    )
    return Adjacency.of(table, np.ones((8, 1), np.float32))


def test_upstream_follows_the_strand_and_stops_at_the_end_of_a_chromosome():
    adjacency = small_chromosomes()
    upstream = list(OFFSETS).index(-1)
    assert adjacency.genes[:, upstream].tolist() == [0, 0, 1, 2, 5, 5, 6, 7]
    assert adjacency.present.sum(axis=1).tolist() == [5, 5, 5, 5, 5, 5, 0, 0]
    assert np.count_nonzero(adjacency.linkage, axis=1).tolist() == [3, 3, 3, 3, 1, 1, 0, 0]


def test_runs_end_at_a_gap_a_turn_of_strand_and_the_next_regulator():
    edges = np.array([[1, 1, 0, 1, 1, 1, 1, 0], [1, 1, 1, 0, 0, 0, 0, 1]], bool)
    runs = runs_of_targets(edges, small_chromosomes())
    assert np.diff(runs).astype(bool).tolist() == [False, True, True, False, True, True, False, False, True]
    assert gaps_in_runs(edges, np.ones_like(edges), small_chromosomes()).tolist() == [True, False]


def test_locus_tags_stand_in_for_an_annotation():
    dataset = dataset_of(np.random.default_rng(0).normal(size=(5, 9)))
    assert GeneNeighbours.of(Coexpression.of(dataset)).adjacency is None
    tagged = replace(dataset, genes=["b0002", "b0005", "b0001", "b0003", "b0004"])
    assert GeneNeighbours.of(Coexpression.of(tagged)).adjacency.genes[:, 0].tolist() == [2, 4, 2, 0, 3]
