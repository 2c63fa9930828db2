from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import spearmanr
from support import dataset_of

from ensinfer.errors import InputError
from ensinfer.inputs.batches import without_batch_effects


def in_batches(values, labels):
    return replace(dataset_of(values), sample_table={"run": np.array(labels).astype(str)}, batch="run")


@pytest.mark.parametrize("measure", ["log", "linear", "counts"])
def test_batches_make_no_correlation_and_a_real_one_stays(measure):
    generator = np.random.default_rng(0)
    labels = np.arange(400) % 4
    levels = generator.normal(0, 0.6, (30, 400))
    levels[1] = levels[0]
    levels += generator.normal(0, 1, (30, 4))[:, labels]
    values = {"log": levels, "linear": np.exp(levels), "counts": np.log1p(generator.poisson(3 * np.exp(levels)))}
    dataset = in_batches(values[measure], labels)
    unrelated = np.triu(np.ones((30, 30), bool), 2)
    before, after = (spearmanr(one.expression.T)[0] for one in (dataset, without_batch_effects(dataset)))
    assert before[unrelated].std() > 0.2
    assert after[unrelated].std() < 1.25 / 400**0.5
    assert after[0, 1] > 4 / 400**0.5


def test_no_batch_changes_nothing_and_a_batch_for_each_sample_is_refused():
    values = np.random.default_rng(0).normal(size=(5, 8))
    assert np.array_equal(without_batch_effects(dataset_of(values)).expression, values)
    assert without_batch_effects(in_batches(values, [0, 0, 0, 0, 1, 1, 1, 2])).notes[-1].warning
    with pytest.raises(InputError, match="8 samples are in 8 batches"):
        without_batch_effects(in_batches(values, range(8)))
