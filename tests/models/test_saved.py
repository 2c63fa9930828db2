from dataclasses import replace

import numpy as np
import pytest

from ensinfer.errors import InputError
from ensinfer.evaluation.trial import Trial
from ensinfer.inputs.dataset import Gold
from ensinfer.models.pretrained import with_pretrained
from ensinfer.models.saved import SavedModel
from ensinfer.pipeline.fit import final_network
from ensinfer.ranking import Ranking


@pytest.fixture(scope="module")
def fitted(study, tmp_path_factory):
    network, model = final_network(study.dataset, Trial(study.evidence, study.gold), "context")
    model.save(path := tmp_path_factory.mktemp("model") / "model.npz")
    return network, SavedModel.load(path)


def apply(saved, dataset, evidence):
    return final_network(dataset, Trial(evidence, Gold.empty(*evidence.candidates.shape)), saved)[0]


def test_a_saved_model_brings_its_own_pretrained_weights(study, fitted):
    network, saved = fitted
    later = {name: -values if values.dtype.kind == "f" else values for name, values in saved.pretrained.items()}
    applied = apply(saved, study.dataset, with_pretrained(study.evidence, later))
    np.testing.assert_array_equal(applied.scores, network.scores)
    assert applied.notes == []


def test_features_that_other_data_lack_are_named_and_the_rest_still_rank(study, fitted):
    renamed = replace(study.dataset, genes=[f"other_{gene}" for gene in study.dataset.genes])
    applied = apply(fitted[1], renamed, study.evidence)
    (note,) = applied.notes
    assert note.warning
    assert "'popularity'" in note.text
    scored = study.evidence.candidates
    ours, unsupervised = (
        Ranking.of(scores[scored], study.gold.edges[scored]).average_precision
        for scores in (applied.scores, study.evidence.pretrained.log_odds)
    )
    assert ours > 0.95 * unsupervised


def test_a_missing_method_is_refused(study, fitted):
    with pytest.raises(InputError, match=r"'leap' run only on data with time"):
        apply(fitted[1], study.dataset, study.evidence.only(["correlation", "grnboost2", "ppcor"]))
