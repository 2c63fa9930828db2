"""The paper's level-2 models as published: unscaled scores in, 1 - P(no edge) out."""

import warnings
from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np

from ensinfer.models import classifier, classifiers
from ensinfer.models.base import Model
from ensinfer.numerics import sigmoid

Predictor = Callable[[np.ndarray], np.ndarray]
SEED = 42

PUBLISHED: dict[str, dict[str, Any]] = {
    "logistic": {"C": 100},
    "naive_bayes": {"var_smoothing": classifiers.PAPER_VARIANCE_SMOOTHING},
    "sgd": {"alpha": 0.1},
    "svm": {"C": 50, "kernel": "rbf"},
    "knn": {"n_neighbors": 1, "weights": "uniform", "metric": "manhattan"},
    "random_forest": {"n_estimators": 500, "max_depth": 8},
    "adaboost": {"n_estimators": 100, "learning_rate": 0.1},
    "xgboost": {"n_estimators": 500, "max_depth": 6, "learning_rate": 1},
}
TREES, DEPTHS, RATES = (10, 50, 100, 500), (2, 4, 6, 8), (1e-4, 1e-3, 0.01, 0.1, 1)
GRIDS: dict[str, dict[str, Any]] = {
    "logistic": {"C": (0.01, 0.1, 1, 10, 100)},
    "naive_bayes": {"var_smoothing": np.logspace(-9, 0, 100).tolist()},
    "sgd": {"alpha": np.logspace(-4, 3, 8).tolist()},
    "svm": {"C": (0.01, 0.1, 1, 10, 50), "kernel": ("poly", "rbf", "sigmoid")},
    "knn": {"n_neighbors": range(1, 20, 2), "weights": ("uniform", "distance"), "metric": ("euclidean", "manhattan")},
    "random_forest": {"n_estimators": TREES, "max_depth": DEPTHS},
    "adaboost": {"n_estimators": TREES, "learning_rate": RATES},
    "xgboost": {"n_estimators": TREES, "max_depth": DEPTHS, "learning_rate": RATES},
}


def grid(name: str) -> list[dict[str, Any]]:
    return [dict(zip(GRIDS[name], values, strict=True)) for values in product(*GRIDS[name].values())]


def _boosted_trees(**settings: Any) -> Any:
    return classifiers.load_xgboost().XGBClassifier(**settings)


def _estimator(name: str, settings: dict[str, Any]) -> Any:
    from sklearn import ensemble, linear_model, naive_bayes, neighbors, svm

    kind, fixed = {
        "logistic": (linear_model.LogisticRegression, {"solver": "newton-cg", "random_state": SEED}),
        "naive_bayes": (naive_bayes.GaussianNB, {}),
        "sgd": (linear_model.SGDClassifier, {"loss": "log_loss", "random_state": SEED}),
        "svm": (svm.SVC, {"probability": True, "random_state": SEED}),
        "knn": (neighbors.KNeighborsClassifier, {}),
        "random_forest": (ensemble.RandomForestClassifier, {"bootstrap": False, "random_state": SEED}),
        # These two were XGBoost's defaults in the paper's day.
        "xgboost": (_boosted_trees, {"tree_method": "exact", "base_score": 0.5, "n_jobs": 1, "random_state": SEED}),
    }[name]
    return kind(**{**fixed, **settings})  # type: ignore[dict-item]


def fit_published(
    name: str, features: np.ndarray, labels: np.ndarray, weights: np.ndarray | None = None, **changes: Any
) -> Predictor:
    settings = PUBLISHED[name] | changes
    if name == "adaboost":
        rounds, rate, floor = settings["n_estimators"], settings["learning_rate"], float(np.finfo(float).eps)
        start = np.ones(len(labels)) if weights is None else weights
        state = classifiers.fit_adaboost(features, labels, start, SEED, rounds, rate, floor)
        return lambda rows: sigmoid(classifiers.score_adaboost(state, rows) / rate / rounds)
    weighted = {} if weights is None or name == "knn" else {"sample_weight": weights}
    with warnings.catch_warnings(action="ignore"):  # unscaled scores keep several solvers from converging
        model = _estimator(name, settings).fit(features, labels, **weighted)
    if name == "svm" and not settings.get("probability", True):
        return model.decision_function
    return lambda rows: 1 - model.predict_proba(rows)[:, 0]


def published_model(name: str) -> Model:
    """For any data set. What it learns is not plain arrays, so it can be evaluated but not saved."""

    def fit(features: np.ndarray, labels: np.ndarray, weights: np.ndarray, seed: int) -> Any:
        kept = classifiers.heavy_tailed(features, weights) if name == "naive_bayes" else slice(None)
        predict = fit_published(name, features[:, kept].astype(np.float64), labels, weights)
        return lambda rows: predict(rows[:, kept].astype(np.float64))

    most = {"naive_bayes": 500_000, "logistic": 50_000, "sgd": 100_000}.get(name, 10_000)
    return classifier(name, "As published.", fit, lambda predict, rows: predict(rows), most, raw=True)  # type: ignore[operator]
