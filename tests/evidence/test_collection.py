import numpy as np
import pytest
from scipy.stats import rankdata

from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.layer import Layer
from ensinfer.pipeline.collect import collect_evidence


def test_pairs_that_were_not_measured_are_neutral_and_rank_no_others(study):
    values = np.random.default_rng(0).normal(size=study.gold.edges.shape).astype(np.float32)
    measured = study.dataset.candidates & (np.arange(24) < 5)[:, None]
    evidence = Evidence.collect(study.dataset, [Layer("knockouts", values, signed=True, measured=measured)])
    assert (evidence.ranks[0, ~measured] == 0.5).all()
    assert evidence.ranks[0, measured] == pytest.approx(rankdata(abs(values[measured])) / (measured.sum() + 1))
    np.testing.assert_array_equal(evidence.signs["knockouts"], np.sign(values))


def test_a_regulator_without_expression_is_ranked_but_is_no_target(study, tmp_path):
    dataset = study.dataset.with_regulators(["AP1"])
    evidence = collect_evidence(dataset, [Layer("correlation", study.evidence.scores[0])])
    assert evidence.candidates[-1, :-1].all()
    assert not evidence.candidates[:, -1].any()
    assert not evidence.measured["correlation"][-1].any()
    np.testing.assert_array_equal(
        evidence.ranks[0, :-1, :-1][study.dataset.candidates], study.evidence.ranks[0, study.dataset.candidates]
    )
    assert np.isfinite(evidence.pretrained.log_odds).all()

    evidence.save(tmp_path / "evidence.npz")
    loaded = Evidence.load(tmp_path / "evidence.npz")
    np.testing.assert_equal(loaded.measured, evidence.measured)
    np.testing.assert_equal(loaded.pretrained, evidence.pretrained)
    np.testing.assert_equal(vars(loaded.coexpression), vars(evidence.coexpression))
