"""What the registry promises of every method."""

from dataclasses import replace

import numpy as np
import pytest
from support import dataset_of, simulated

from ensinfer import parallel
from ensinfer.engines.native import run_native
from ensinfer.errors import NotApplicableError
from ensinfer.methods import METHODS
from ensinfer.methods.base import TARGET_BLOCK
from ensinfer.ranking import Ranking

GENERAL = [name for name in METHODS if name != "scns"]  # it needs on/off states, which test_scns.py plants
pytestmark = pytest.mark.parametrize("method", [METHODS[name] for name in GENERAL], ids=GENERAL)


def quick(method):
    return method.parameters(**{"n_trees": 30} if "n_trees" in method.parameters.model_fields else {})


def test_finds_a_planted_network(method, study):
    if method.name in ("scode", "sincerities"):
        pytest.skip("near chance on such data, like its original")
    scored = study.dataset.candidates
    ranking = Ranking.of(run_native(method, study.dataset, quick(method)).strength[scored], study.gold.edges[scored])
    assert ranking.average_precision > 1.25 * ranking.prevalence


def test_threads_and_shards_change_nothing(method, study):
    targets = np.arange(len(study.dataset.genes))
    with parallel.using(1):
        whole = method.run(study.dataset, quick(method), targets, 5)
    with parallel.using(3):
        shards = np.split(targets, [TARGET_BLOCK] if method.shardable else [])
        np.testing.assert_array_equal(
            np.hstack([method.run(study.dataset, quick(method), part, 5) for part in shards]), whole
        )


def test_constant_genes_score_nothing_among_more_genes_than_samples(method):
    values = np.random.default_rng(0).lognormal(size=(60, 48))
    values[[1, 50]] = 2.0
    uneven = [0, 1, 2, 4, 7, 12, 20, 21, 30, 45]
    scores = run_native(method, dataset_of(values, range(15), [uneven] * 4), quick(method)).values
    assert scores.shape == (15, 60)
    assert scores.any()
    assert not scores[1].any()
    assert not scores[:, [1, 50]].any()


def test_branching_single_cells(method):
    dataset, _ = simulated(genes=30, regulators=8, cells=400, branches=3, seed=1)
    assert len(np.unique(run_native(method, dataset, quick(method)).values)) > 10


@pytest.mark.parametrize(
    ("regulators", "times"), [([0], [range(30)]), ([0, 1], [[0, 1], [0, 1]]), ([0, 1, 2], [[0, 0, 1, 1]])]
)
def test_tiny_inputs_give_scores_or_a_reason(method, regulators, times):
    values = np.random.default_rng(1).lognormal(size=(3, sum(map(len, times))))
    try:
        outcome = run_native(method, dataset_of(values, regulators, times), quick(method)).values.shape
    except NotApplicableError as reason:
        outcome = str(reason)
    assert outcome == (len(regulators), 3) or outcome.startswith("needs")


def test_time_is_needed_only_where_declared(method, study):
    timeless = replace(study.dataset, series=[])
    if method.needs_time:
        with pytest.raises(NotApplicableError, match="needs time"):
            run_native(method, timeless, quick(method))
    else:
        assert run_native(method, timeless, quick(method)).values.any()
