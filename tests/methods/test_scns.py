from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from support import collect, dataset_of, load_gold

from ensinfer import parallel
from ensinfer.config import Config
from ensinfer.engines.native import run_native
from ensinfer.errors import InputError, NotApplicableError
from ensinfer.inputs.dataset import Gold, Series
from ensinfer.inputs.loading import load_dataset
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.jobs.costs import describe, forecast
from ensinfer.methods import scns
from ensinfer.models.pretrained import pretrained_log_odds
from ensinfer.ranking import Ranking

GENES = 10


def planted(seed, runs=150, steps=10, flipped=0.0, pseudotime=False):
    """Asynchronous runs of a random Boolean network from random states, and its signed edges."""
    generator = np.random.default_rng(seed)
    signs = np.zeros((GENES, GENES), int)
    for target in range(GENES):
        others = generator.permutation(np.delete(np.arange(GENES), target))
        effects = [[1], [-1], [1, 1], [1, -1], [1, 1, -1]][generator.integers(5)]
        signs[others[: len(effects)], target] = effects
    needs_all = generator.random(GENES) < 0.5

    def wanted(state):
        active, activators = state @ (signs > 0), (signs > 0).sum(axis=0)
        return (active >= np.where(needs_all, activators, activators.clip(max=1))) & (state @ (signs < 0) == 0)

    states = []
    for _ in range(runs):
        state = generator.integers(2, size=GENES)
        for _ in range(steps):
            states.append(state.copy())
            if len(unstable := np.flatnonzero(wanted(state) != state)):
                state[generator.choice(unstable)] ^= 1
    on = np.array(states).T ^ (generator.random((GENES, len(states))) < flipped)
    dataset = dataset_of(3 * on + 0.2 * generator.random(on.shape), series=[range(steps)] * runs)
    if pseudotime:
        times = np.tile(np.arange(steps), runs) + generator.random(runs * steps)
        dataset = replace(dataset, series=[Series("all", times.argsort(), np.sort(times))], pseudotime=True)
    return dataset, signs


def scores_of(dataset, **settings):
    return run_native(scns.METHOD, dataset, scns.Parameters(**settings)).values


def precision(scores, edges, dataset):
    return Ranking.of(np.abs(scores)[dataset.candidates], edges[dataset.candidates]).average_precision


@pytest.mark.parametrize(
    ("design", "least"), [({}, 0.9), ({"flipped": 0.02}, 0.8), ({"pseudotime": True}, 0.55)], ids=str
)
def test_planted_rules_are_recovered_with_their_signs(design, least):
    precisions, agree = [], []
    for seed in (10, 11, 12):
        dataset, signs = planted(seed, **design)
        scores = scores_of(dataset)
        precisions.append(precision(scores, signs != 0, dataset))
        agree += list((np.sign(scores) == signs)[(signs != 0) & (scores != 0)])
    assert np.mean(precisions) > least  # chance is 0.2
    assert np.mean(agree) > 0.9


def test_links_are_the_pairs_of_states_that_differ_in_one_gene():
    graph = scns.state_graph(planted(0, runs=20)[0])
    differ = graph.states[:, None] != graph.states
    for gene, links in enumerate(graph.links):
        expected = np.argwhere(np.triu(differ[:, :, gene] & (differ.sum(axis=2) == 1)))
        assert sorted(map(sorted, links.T.tolist())) == expected.tolist()


def test_formulas_of_three_genes_are_all_that_name_each_once():
    found = scns.formulas(np.array(list(product([False, True], repeat=3))).T, 3, empty=False)
    # Of the 20 monotone functions of three inputs, only "always on" and the majority are missing.
    assert len(np.unique(found.values, axis=0)) == len(found.values) == 18


def test_the_limits_bound_a_rule():
    scores = scores_of(planted(0)[0], max_activators=1, max_repressors=0, candidates=2)
    assert scores.min() == 0
    assert (scores > 0).sum(axis=0).max() in (1, 2)


def test_gene_order_threads_and_constant_genes_change_nothing():
    dataset, _ = planted(1, runs=40)
    order = np.random.default_rng(0).permutation(GENES)
    shuffled = replace(
        dataset,
        genes=[*(dataset.genes[gene] for gene in order), "constant"],
        expression=np.vstack([dataset.expression[order], np.ones(len(dataset.samples))]),
        regulators=np.arange(GENES + 1),
    )
    expected = np.pad(scores_of(dataset)[np.ix_(order, order)], (0, 1))
    with parallel.using(2):
        np.testing.assert_allclose(scores_of(shuffled), expected, atol=1e-6)


def test_it_runs_on_a_boolean_models_cells(data):
    dataset = load_dataset(spec := DatasetSpec(source="boolode_gsd"))
    scores, edges = scores_of(dataset), load_gold(spec, dataset).edges
    assert np.count_nonzero(scores[edges]) > 10


def test_it_is_skipped_where_states_are_far_apart():
    with pytest.raises(NotApplicableError, match="one gene's switch away"):
        scores_of(load_dataset(DatasetSpec(source="demo")))


def test_the_check_knows_where_it_runs(study):
    def check(dataset, *methods):
        config = Config(datasets={"d": {"source": "demo"}}, methods=[*methods])
        gold = Gold.empty(*dataset.candidates.shape)
        return describe(forecast(config, dataset, gold, 1), dataset, gold, [], None)

    assert "Methods that will run: leap, scns." in check(planted(0, runs=20)[0], "scns", "leap")
    assert f"Skipped, as it {scns.NO_GRAPH}: scns." in check(study.dataset, "scns", "leap")
    with pytest.raises(InputError, match="one gene's switch away"):
        check(study.dataset, "scns")


def test_the_pretrained_ranking_does_not_read_it():
    dataset, _ = planted(0, runs=20)
    without, beside = (pretrained_log_odds(collect(dataset, ["correlation", "leap", *more])) for more in ([], ["scns"]))
    np.testing.assert_array_equal(beside, without)
