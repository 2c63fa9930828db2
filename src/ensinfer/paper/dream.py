"""The paper's DREAM experiment: one fixed split, self-pairs kept, nothing scaled, and trapezoid areas."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ensinfer.evidence.collection import Evidence
from ensinfer.inputs import public
from ensinfer.inputs.dataset import Dataset
from ensinfer.inputs.wide_tables import WideTable, read_wide_table
from ensinfer.models.classifiers import heavy_tailed
from ensinfer.numerics import mean_ranks
from ensinfer.paper.models import PUBLISHED, fit_published, grid
from ensinfer.ranking import Ranking

# The eleven methods, by their column in the authors' tables. The random forest depends on this order.
COLUMNS = {
    **{"op": "outpredict", "inf": "inferelator", "grnboost": "grnboost2", "genie3": "genie3", "grisli": "grisli"},
    **{name: name for name in ("grnvbem", "leap", "pidc", "ppcor", "scode", "scribe")},
}
PAPER_METHODS = list(COLUMNS.values())
# At every interval, although below 50 minutes the kurtosis of the recorded GRNVBEM is negative too.
DROPPED_BY_THE_AUTHORS = ("grisli", "pidc")
GRID_FOLDS = 5


def networks_at(interval: int) -> list[str]:
    return [name for name in public.DREAM_FOLDERS if name.endswith(f"_{interval}dt")]


def recorded_table(network: str) -> WideTable:
    table = read_wide_table(public.fetch(f"{public.DREAM_FOLDERS[network]}/ensemble.csv"), labelled=True)
    return replace(table, source=network, methods=PAPER_METHODS, scores=table.scores_of(list(COLUMNS)))


def with_our_scores(table: WideTable, dataset: Dataset, evidence: Evidence) -> WideTable:
    """The same rows and labels. Every gene of these sets is a regulator."""
    position = {gene: at for at, gene in enumerate(dataset.genes)}
    rows, columns = np.array([[position[gene] for gene in edge.split("_")] for edge in table.edges]).T
    return replace(table, scores=evidence.only(table.methods).scores[:, rows, columns].T.astype(np.float64))


def training_rows(table: WideTable) -> np.ndarray:
    regulators = np.array([f"G{number}" for number in range(1, 101)])
    np.random.RandomState(4).shuffle(regulators)
    return np.isin([edge.split("_")[0] for edge in table.edges], regulators[:66])


def _areas(scores: np.ndarray, labels: np.ndarray, prefix: str = "") -> dict[str, float]:
    ranking = Ranking.of(scores, labels)
    return {f"{prefix}trapezoid": ranking.auprc_trapezoid, f"{prefix}average_precision": ranking.average_precision}


def inputs_kept(tables: list[WideTable], inputs: str, recorded: bool) -> np.ndarray:
    """For our scores, the kurtosis is that of all the networks' training scores together."""
    if inputs == "all":
        return np.arange(len(PAPER_METHODS))
    if recorded:
        return np.flatnonzero(~np.isin(PAPER_METHODS, DROPPED_BY_THE_AUTHORS))
    pooled = np.concatenate([table.scores[training_rows(table)] for table in tables])
    return heavy_tailed(pooled, np.ones(len(pooled)))


def run_experiment(
    tables: list[WideTable], inputs: str, recorded: bool = True, models: tuple[str, ...] = tuple(PUBLISHED)
) -> Iterator[dict[str, Any]]:
    """One row for each network and predictor."""
    kept = inputs_kept(tables, inputs, recorded)
    for table in tables:
        train = training_rows(table)
        (known, unknown), (labels, truth) = (
            (values[train], values[~train]) for values in (table.scores[:, kept], table.labels)
        )
        about = {"network": table.source.rsplit("_", 1)[0], "inputs": inputs, "edges": int(table.labels.sum())}
        for column, method in enumerate(kept):
            areas = _areas(unknown[:, column], truth) | _areas(known[:, column], labels, "training_")
            yield about | {"predictor": table.methods[method], "kind": "method"} | areas
        predictions = {name: fit_published(name, known, labels)(unknown) for name in models}
        predictions["average_rank"] = sum(mean_ranks(column) for column in unknown.T)  # type: ignore[assignment]
        for name, scores in predictions.items():
            ties = int((scores == scores.max()).sum())
            yield about | {"predictor": name, "kind": "model", "tied_at_top": ties} | _areas(scores, truth)


def grid_search(name: str) -> Iterator[dict[str, Any]]:
    """The mean AUROC of each setting over five stratified folds of `dream_tune`."""
    from sklearn.model_selection import StratifiedKFold

    table = recorded_table("dream_tune")
    folds = list(StratifiedKFold(GRID_FOLDS).split(table.scores, table.labels))
    # AUROC needs no Platt scaling, and on unscaled scores the polynomial kernel need not converge at all.
    shortcuts: dict[str, Any] = {"probability": False, "max_iter": 100_000} if name == "svm" else {}
    for settings in grid(name):
        fitted = (
            fit_published(name, table.scores[train], table.labels[train], **settings, **shortcuts) for train, _ in folds
        )
        areas = [
            Ranking.of(predict(table.scores[test]), table.labels[test]).auroc
            for predict, (_, test) in zip(fitted, folds, strict=True)
        ]
        described = ", ".join(
            f"{key}={value:g}" if isinstance(value, float) else f"{key}={value}" for key, value in settings.items()
        )
        is_published = all(
            value == PUBLISHED[name][key]
            or (isinstance(value, float) and np.isclose(value, PUBLISHED[name][key], atol=0))
            for key, value in settings.items()
        )
        yield {"model": name, "settings": described, "auroc": float(np.mean(areas)), "is_published": is_published}
