"""The paper's classifiers. Each sees one row of features a pair, and keeps what it learnt as plain arrays.

All score by log-odds or margin: probabilities round to 1 for the best pairs, which would then tie.
"""

from typing import Any

import numpy as np

from ensinfer.errors import NotApplicableError
from ensinfer.models.base import State
from ensinfer.numerics import divide

PAPER_VARIANCE_SMOOTHING = 2.848035868435805e-09
NEIGHBOURS = 50


def _balanced(labels: np.ndarray) -> np.ndarray:
    """Weights that give both classes the same total."""
    return np.where(labels, 0.5 / labels.mean(), 0.5 / (1 - labels.mean()))


def heavy_tailed(features: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The paper's filter: the columns with positive excess kurtosis, or all if none has it."""
    shares = weights / weights.sum()
    squares = (features - shares @ features) ** 2
    positive = divide(shares @ squares**2, (shares @ squares) ** 2) > 3
    return np.flatnonzero(positive if positive.any() else ~positive)


def fit_naive_bayes(features: np.ndarray, labels: np.ndarray, weights: np.ndarray, seed: int) -> State:
    from sklearn.naive_bayes import GaussianNB

    features = features.astype(np.float64)
    kept = heavy_tailed(features, weights)
    model = GaussianNB(var_smoothing=PAPER_VARIANCE_SMOOTHING).fit(features[:, kept], labels, weights)
    return {
        "kept": kept,
        "means": model.theta_,
        "variances": model.var_.clip(1e-30),
        "priors": model.class_prior_,
    }


def score_naive_bayes(state: State, features: np.ndarray) -> np.ndarray:
    features = features[:, state["kept"]]
    absent, present = (
        np.log(prior) - (np.log(variance).sum() + (features - mean) ** 2 @ (1 / variance)) / 2
        for prior, mean, variance in zip(state["priors"], state["means"], state["variances"], strict=True)
    )
    return present - absent


def fit_logistic(features: np.ndarray, labels: np.ndarray, weights: np.ndarray, seed: int) -> State:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(solver="newton-cholesky").fit(features.astype(np.float64), labels, weights)
    return {"coefficients": model.coef_[0], "intercept": model.intercept_}


def fit_sgd(features: np.ndarray, labels: np.ndarray, weights: np.ndarray, seed: int) -> State:
    from sklearn.linear_model import SGDClassifier

    model = SGDClassifier("log_loss", alpha=0.1, max_iter=10, tol=None, average=True, random_state=seed)
    model.fit(features.astype(np.float64), labels, sample_weight=_balanced(labels))
    return {"coefficients": model.coef_[0], "intercept": model.intercept_}


def score_linear(state: State, features: np.ndarray) -> np.ndarray:
    return features @ state["coefficients"] + state["intercept"]


def fit_svm(features: np.ndarray, labels: np.ndarray, weights: np.ndarray, seed: int) -> State:
    from sklearn.svm import SVC

    # With edges so rare, an unweighted hinge loss is least for a margin that ignores the features.
    gamma = 0.05 / features.shape[1]
    model = SVC(C=0.5, gamma=gamma).fit(features, labels, _balanced(labels))
    return {"vectors": model.support_vectors_, "duals": model.dual_coef_[0], "gamma": np.array(gamma)}


def score_svm(state: State, features: np.ndarray) -> np.ndarray:
    """The margin up to its constant, by matrix products: many times quicker than libsvm."""
    gamma, vectors = float(state["gamma"]), state["vectors"]
    exponent = np.vstack([2 * gamma * vectors.T, -gamma * (vectors**2).sum(axis=1), np.full(len(vectors), -gamma)])
    extended = np.column_stack([features, np.ones(len(features)), (features**2).sum(axis=1)]).astype(np.float32)
    exponent, duals = exponent.astype(np.float32), state["duals"].astype(np.float32)
    blocks = (extended[start : start + 128] @ exponent for start in range(0, len(extended), 128))
    return np.concatenate([np.exp(block, out=block) @ duals for block in blocks])


def fit_knn(features: np.ndarray, labels: np.ndarray, weights: np.ndarray, seed: int) -> State:
    return {"points": features, "labels": labels}


def score_knn(state: State, features: np.ndarray) -> np.ndarray:
    from ensinfer.kernels.neighbours import neighbour_log_odds

    points = np.ascontiguousarray(state["points"].T)
    return neighbour_log_odds(np.ascontiguousarray(features), points, state["labels"], min(NEIGHBOURS, points.shape[1]))


def load_xgboost() -> Any:
    try:
        import xgboost
    except ImportError, OSError, ValueError:  # it raises a ValueError if its compiled part cannot be loaded
        raise NotApplicableError(
            "the XGBoost library cannot be loaded. On macOS it needs OpenMP: brew install libomp"
        ) from None
    return xgboost


def fit_trees(settings: dict[str, Any], rounds: int, *examples: np.ndarray, seed: int) -> State:
    xgboost = load_xgboost()
    features, labels, weights = examples
    settings = {"nthread": 1, "seed": seed, "max_bin": 64, **settings}
    binning = {"nthread": settings["nthread"], "max_bin": settings["max_bin"]}
    # Bins from the weighted sample would lump together the top scores, where the rare edges are.
    data = xgboost.QuantileDMatrix(
        features, labels, weight=weights, ref=xgboost.QuantileDMatrix(features, **binning), **binning
    )
    booster = xgboost.train(settings, data, rounds)
    return {"booster": np.frombuffer(booster.save_raw("ubj"), np.uint8)}


def fit_random_forest(features: np.ndarray, labels: np.ndarray, weights: np.ndarray, seed: int) -> State:
    # One round of parallel trees under squared error is a forest with Gini cuts and leaf frequencies.
    columns = features.shape[1]
    settings: dict[str, float] = {
        "num_parallel_tree": 100,
        "max_depth": 8,
        "eta": 1,
        "lambda": 0,
        "min_child_weight": 20,
    }
    settings |= {"subsample": 0.632, "colsample_bynode": (int(columns**0.5) + 0.01) / max(columns, 1.01)}
    return fit_trees(settings, 1, features, labels, weights, seed=seed)


def fit_xgboost(features: np.ndarray, labels: np.ndarray, weights: np.ndarray, seed: int) -> State:
    settings = {"objective": "binary:logistic", "max_depth": 3, "eta": 0.1, "max_delta_step": 2, "lambda": 10}
    return fit_trees(settings, 80, features, labels, weights, seed=seed)


def score_trees(state: State, features: np.ndarray) -> np.ndarray:
    booster = load_xgboost().Booster({"nthread": 1}, model_file=bytearray(state["booster"]))
    return booster.inplace_predict(features, predict_type="margin")


def fit_adaboost(
    features: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    seed: int,
    rounds: int = 100,
    rate: float = 0.1,
    floor: float = 0.0,
) -> State:
    """Real AdaBoost on Gini stumps: the paper's SAMME.R, which scikit-learn no longer has."""
    order = features.T.argsort(axis=1, kind="stable")
    ordered = np.take_along_axis(features.T, order, axis=1).astype(np.float64)
    can_cut, ordered_labels = np.diff(ordered, axis=1) > 0, labels[order]
    signs, stumps = np.where(labels, 1, -1), []
    for _ in range(rounds):
        weights = weights / weights.sum()
        ordered_weights = weights[order]
        left, left_hits = (
            ordered_weights.cumsum(axis=1)[:, :-1],
            (ordered_weights * ordered_labels).cumsum(axis=1)[:, :-1],
        )
        hits = weights @ labels
        gains = can_cut * (left_hits - left * hits) ** 2 / (left * (1 - left)).clip(1e-300)
        column, place = np.unravel_index(gains.argmax(), gains.shape)
        at_left, hits_at_left = left[column, place], left_hits[column, place]
        shares = divide(np.array([hits_at_left, hits - hits_at_left]), np.array([at_left, 1 - at_left]))
        # A leaf without edges would veto every pair in it for good.
        shares = shares.clip(floor or 0.5 / len(labels), 1 - (floor or 0.5 / len(labels)))
        steps = rate / 2 * np.log(shares / (1 - shares))
        threshold = ordered[column, place : place + 2].mean()
        weights = weights * np.exp(-signs * np.where(features[:, column] <= threshold, *steps))
        stumps.append((column, threshold, *steps))
    return {"stumps": np.array(stumps)}


def score_adaboost(state: State, features: np.ndarray) -> np.ndarray:
    margin = np.zeros(len(features))
    stumps = state["stumps"][state["stumps"][:, 1].argsort()]
    for column in np.unique(stumps[:, 0]):  # the stumps of one feature add up to a staircase
        _, thresholds, left, right = stumps[stumps[:, 0] == column].T
        stairs = left.sum() + np.concatenate([[0], np.cumsum(right - left)])
        margin += stairs[np.searchsorted(thresholds, features[:, int(column)])]
    return 2 * margin
