"""The paper's tables from our runs. The published values are read only to stand beside ours."""

import re
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ensinfer.engines.native import run_native
from ensinfer.inputs import public
from ensinfer.inputs.loading import load_dataset
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.methods import METHODS
from ensinfer.paper.dream import PAPER_METHODS

PUBLISHED_MODELS = {
    **{"logistic": "LR", "naive_bayes": "NB", "sgd": "SGD", "svm": "SVM", "knn": "KNN"},
    **{"random_forest": "RF", "adaboost": "AB", "xgboost": "XGB", "average_rank": "AVG"},
}
PUBLISHED_INPUTS = {"all": "all", "positive_kurtosis": "gaussian_only"}
TIMED_SET = "dream4_1_50dt"
# The recorded runs' settings, where they differ from our defaults. SCRIBE's five delays, in steps of one series.
RECORDED_SETTINGS: dict[str, dict[str, Any]] = {
    "inferelator": {"bootstraps": 5, "tau": 45},
    "grisli": {"resamples": 1500},
    "grnvbem": {"centre": False, "max_regulators": 100, "tolerance": 0},
    "scode": {"dimensions": 2, "restarts": 5},
    "scribe": {"delays": [1, 2, 5, 8, 10], "standardise": False, "window": 1},
    "sincerities": {"bins": 6},
}


def our_name(published: str) -> str:
    return {"grnboost": "grnboost2"}.get(published.lower(), published.lower())


def table1(results: pd.DataFrame) -> pd.DataFrame:
    """Each network's best method on the training and on the test regulators."""
    rows = []
    for (interval, network), group in results.query("kind == 'method' and inputs == 'all'").groupby(
        ["interval", "network"]
    ):
        published = pd.read_csv(public.fetch(f"dream/dream_{interval}dt/aupr_all.csv"), index_col="set_name")
        theirs, scores = published.loc[network.replace("_", "_100#")], group.set_index("predictor")
        row = {"network": network, "interval": interval, "edges": group.edges.iloc[0]}
        for suffix, metric in (("", "trapezoid"), ("_by_ap", "average_precision")):
            row |= {
                f"best_on_training{suffix}": scores[f"training_{metric}"].idxmax(),
                f"best_on_test{suffix}": scores[metric].idxmax(),
            }
        rows.append(
            row
            | {
                "published_training": our_name(theirs.best_train_algo),
                "published_test": our_name(theirs.best_test_algo),
            }
        )
    return pd.DataFrame(rows)


def table2(results: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Each model's area over that of the best of its inputs on the test set: mean and spread over ten networks."""
    keys = ["inputs", "interval", "network"]
    best = results.query("kind == 'method'").groupby(keys)[metric].max().rename("best")
    models = results.query("kind == 'model'").join(best, on=keys).rename(columns={"predictor": "model"})
    ratios = (models[metric] / models.best).groupby([models.model, models.inputs, models.interval])
    table = ratios.agg(mean="mean", sd="std").reset_index()
    published = {
        ours: pd.read_csv(public.fetch(f"dream/{theirs}_ensemble_stat.csv"), index_col=0)
        for ours, theirs in PUBLISHED_INPUTS.items()
    }
    table["published_mean"] = [
        published[row.inputs].at[f"Ensemble_{PUBLISHED_MODELS[row.model]}", f"{row.interval}dt_mean"]
        for row in table.itertuples()
    ]
    return table


def _recorded_seconds(method: str) -> float:
    """CPU time of the original's first run; NaN if none was recorded."""
    files = public.listed(rf"{public.DREAM_FOLDERS[TIMED_SET]}/{method.upper()}/time0?\.txt")
    text = "".join(public.fetch(file).read_text(encoding="utf-8") for file in files)
    return sum(map(float, re.findall(r"(?:User|System) time \(seconds\): (\S+)", text))) if files else np.nan


def run_times() -> Iterator[dict[str, Any]]:
    dataset = load_dataset(DatasetSpec(source=TIMED_SET))
    for name in (*PAPER_METHODS, "sincerities", "singe"):
        method = METHODS[name]
        parameters = method.parameters(**RECORDED_SETTINGS.get(name, {}))
        run_native(
            method, dataset, method.parameters(**{"n_trees": 1} if hasattr(parameters, "n_trees") else {})
        )  # compiles
        start = time.process_time()
        run_native(method, dataset, parameters)
        seconds = time.process_time() - start
        yield {
            "method": name,
            "in_table2": name in PAPER_METHODS,
            "cpu_seconds": seconds,
            "original_cpu_seconds": _recorded_seconds(name),
        }
