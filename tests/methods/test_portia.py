import numpy as np
import pytest
from support import dataset_of, scores_of


@pytest.mark.parametrize("samples", [12, 80])
def test_portia_is_the_normalised_inverse_of_the_shrunk_correlation_matrix(samples):
    values = np.random.default_rng(0).normal(size=(30, samples)).cumsum(axis=0)
    precision = np.linalg.inv(0.2 * np.corrcoef(values) + 0.8 * np.eye(30))
    partial = (np.eye(30) - precision / np.sqrt(np.outer(precision.diagonal(), precision.diagonal())))[:8]
    size = np.abs(partial)
    expected = partial / np.sqrt(np.outer(size.mean(axis=1), size.mean(axis=0)))
    np.testing.assert_allclose(scores_of("portia", dataset_of(values, range(8))), expected, atol=1e-9)
