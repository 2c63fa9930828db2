from itertools import combinations
from math import perm

import numpy as np

from ensinfer.kernels.gibbs import Columns, Target, sample_inclusion


def test_inclusion_matches_a_sum_over_all_models():
    generator = np.random.default_rng(0)
    design = generator.normal(size=(6, 30)) + generator.normal(size=30)
    response, ridge, odds = (
        0.5 * design[0] - 0.4 * design[1] + generator.normal(size=30),
        2.0,
        np.linspace(0.05, 0.3, 6),
    )

    weights = {}
    for model in (list(chosen) for size in range(4) for chosen in combinations(range(6), size)):
        covariance = np.eye(30) + design[model].T @ design[model] / ridge
        evidence = np.linalg.det(covariance) ** -0.5 * (response @ np.linalg.solve(covariance, response)) ** -15
        weights[tuple(model)] = perm(3, len(model)) * odds[model].prod() * evidence
    expected = [
        sum(weight for model, weight in weights.items() if column in model) / sum(weights.values())
        for column in range(6)
    ]

    columns = Columns(design @ design.T, np.full(6, ridge), np.array([(0, 6)] * 3))
    target = Target(np.empty((0, 6)), design @ response, response @ response, odds)
    present, _, positive = sample_inclusion(columns, target, 15, 20_000, 0.0, np.full(3, -1), np.uint64(1))
    np.testing.assert_allclose(present, expected, atol=0.01)
    assert positive[0] > 0.9 * present[0] > positive[1]
