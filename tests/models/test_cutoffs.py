import numpy as np
import pytest
from scipy.stats import binomtest

from ensinfer.models.cutoffs import Cutoff, HeldOut, cutoffs, suggested_cut
from ensinfer.models.specific import specific_scores


def held_out(scores, labels):
    return HeldOut(np.atleast_2d(scores), np.atleast_2d(labels), np.ones(np.atleast_2d(scores).shape, bool))


def test_cutoffs_count_held_out_pairs_above_the_networks_score():
    first, second = cutoffs(np.arange(30.0), [held_out(np.arange(40.0), np.arange(40) >= 25)])
    assert first[:5] == (10, 20, 20, 0.75, 1)
    assert second[:5] == (20, 10, 30, (10 * 0.75 + 10 * 0) / 20, 1)  # each band counts as in the network
    assert first[5:7] == pytest.approx(binomtest(15, 20).proportion_ci(method="wilson"), abs=1e-4)
    assert first.chance == 15 / 40


def test_the_interval_widens_where_one_regulator_has_all_the_hits():
    scores = np.tile(np.arange(50.0), (8, 1))
    even = np.tile(np.arange(50) % 4 == 0, (8, 1))
    lumped = np.repeat(np.arange(8)[:, None] < 2, 50, axis=1)
    narrow, wide = (cutoffs(scores.ravel(), [held_out(scores, labels)])[-1] for labels in (even, lumped))
    assert wide.precision_high - wide.precision_low > 3 * (narrow.precision_high - narrow.precision_low)


@pytest.mark.parametrize(
    ("precisions", "top"),
    [([0.9, 0.6, 0.45], 20), ([0.4, 0.31, 0.2], 20), ([0.4, 0.2, 0.35], 50), ([0.12, 0.1, 0.11], None), ([], None)],
)
def test_the_suggested_cut(precisions, top):
    table = [Cutoff(n, 0, n, p, 0.1, p - 0.05, p + 0.05, 0.1) for n, p in zip((10, 20, 50), precisions, strict=False)]
    cut = suggested_cut(table)
    assert (cut and cut.top_edges) == top


def test_specific_keeps_only_what_belongs_to_the_pair():
    generator = np.random.default_rng(0)
    edges = generator.random((40, 300)) < 0.02
    scores = generator.normal(0, 5, (40, 1)) + generator.normal(0, 5, 300) + 2 * edges
    candidates = ~np.eye(40, 300, dtype=bool)
    specific = specific_scores(scores.astype(np.float32), candidates)
    np.testing.assert_allclose(specific[candidates], 2 * edges[candidates], atol=0.5)
