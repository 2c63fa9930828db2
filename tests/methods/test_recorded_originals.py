"""Each method against its original's recorded output. Where the original has a fault, the test arranges it."""

import numpy as np
import pytest
from support import D3, D4, agreement, dream, interleaved, largest_error, recorded, scores_of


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
