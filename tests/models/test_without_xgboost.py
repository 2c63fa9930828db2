"""XGBoost installed but unable to load, as on macOS without libomp."""

import sys

import pytest

from ensinfer.config import Config
from ensinfer.errors import InputError
from ensinfer.evaluation.folds import make_splits
from ensinfer.evaluation.trial import Trial
from ensinfer.jobs.costs import forecast
from ensinfer.models import MODELS
from ensinfer.pipeline.evaluate import evaluate_predictor
from ensinfer.pipeline.fit import final_network


@pytest.fixture
def trial(study, tmp_path, monkeypatch):
    (tmp_path / "xgboost.py").write_text("raise ValueError('libxgboost.dylib could not be loaded')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "xgboost", raising=False)
    return Trial(study.evidence, study.gold, make_splits(study.gold, 1, 0))


def test_its_models_are_left_out_with_a_warning_and_the_others_run(trial, capsys):
    assert [name for name in MODELS if not evaluate_predictor(name, trial, "held_out")] == ["random_forest", "xgboost"]
    warnings = capsys.readouterr().err.splitlines()
    assert len(warnings) == 2
    assert all(line.startswith("Warning: the model") and "brew install libomp" in line for line in warnings)


def test_the_papers_other_models_do_not_need_it(trial):
    assert evaluate_predictor("naive_bayes", trial, "paper")


def test_as_the_final_model_it_is_refused_before_the_run(trial, study):
    def check(**settings):
        return forecast(Config(datasets={"d": {"source": "demo"}}, **settings), study.dataset, study.gold, 1)

    assert check().seconds > 0
    with pytest.raises(InputError, match=r"the model xgboost cannot be used.*libomp"):
        check(final_model="xgboost")
    with pytest.raises(InputError, match="libomp"):
        final_network(study.dataset, trial, "random_forest")
