"""EnsInfer from Python: data frames or AnnData in, data frames out. Everything runs in this process."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa

from ensinfer import parallel
from ensinfer.config import Config
from ensinfer.engines.native import run_native
from ensinfer.engines.scores import Scores
from ensinfer.errors import NotApplicableError
from ensinfer.evaluation.holdout import Trial, evaluate, evaluate_references
from ensinfer.evaluation.significance import Comparison, compare_all
from ensinfer.evaluation.splits import make_splits
from ensinfer.inputs.dataset import Dataset, Gold, Note
from ensinfer.inputs.frames import as_matrix, as_table
from ensinfer.inputs.loading import Inputs, assemble, assemble_gold, with_priors
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.methods import METHODS, method_named
from ensinfer.reporting.accuracy_tables import METRIC_COLUMNS, metric_rows
from ensinfer.reporting.edges import NetworkTable, ranked_edges
from ensinfer.reporting.verdict import verdict
from ensinfer.stacking.calibration import Cutoff
from ensinfer.stacking.evidence import Evidence
from ensinfer.stacking.models import MODELS
from ensinfer.stacking.network import build_network
from ensinfer.stacking.pretrained import prior_of

File = str | os.PathLike[str]
Tabular: TypeAlias = pd.DataFrame | pd.Series | Iterable[Any] | File


@dataclass(frozen=True)
class Result:
    """The tables have the columns of the workflow's files of the same names."""

    network: pd.DataFrame
    metrics: pd.DataFrame
    significance: pd.DataFrame
    cutoffs: pd.DataFrame
    verdict: str
    notes: list[str]


def _spec(expression: Any, options: Mapping[str, Any]) -> DatasetSpec:
    path = Path(expression) if isinstance(expression, str | os.PathLike) else "expression"
    return DatasetSpec.parse({"expression": path, **options}, "options")


def _warn(notes: list[Note]) -> None:
    for note in notes:
        if note.warning:
            warnings.warn(note.text, stacklevel=3)


def _dataset(expression: Any, spec: DatasetSpec, **others: Tabular | None) -> Dataset:
    tables = {role: as_table(role, given) for role, given in others.items() if given is not None}
    return assemble(Inputs(as_matrix(expression, spec), **tables), spec)


def infer(
    method: str,
    expression: Any,
    tfs: Tabular | None = None,
    time: Tabular | None = None,
    *,
    priors: Tabular | None = None,
    parameters: Mapping[str, Any] | None = None,
    threads: int | None = None,
    seed: int = 0,
    **options: Any,
) -> pd.DataFrame:
    """One level-1 method's `regulator, target, score`, best first.

    `expression` is a DataFrame, an AnnData or a file. `options` are a data set's settings, such as `layer`.
    """
    chosen = method_named(method)
    settings = chosen.parameters.parse(parameters or {}, f"parameters of {method}")
    dataset = _dataset(expression, _spec(expression, {**options, "effort": "full"}), tfs=tfs, time=time)
    if priors is not None:
        if not chosen.uses_priors:
            raise NotApplicableError(f"{method} takes no priors")
        dataset = with_priors(dataset, as_table("priors", priors))
    _warn(dataset.notes)
    with parallel.using(threads or parallel.available_cores()):
        scores = run_native(chosen, dataset, settings, seed)
    edges = pa.concat_tables(ranked_edges(dataset, scores.strength, dataset.genes))
    return edges.rename_columns(["regulator", "target", "score"]).to_pandas()


def run(
    expression: Any,
    tfs: Tabular | None = None,
    time: Tabular | None = None,
    gold: Tabular | None = None,
    *,
    methods: Sequence[str] = tuple(METHODS),
    models: Sequence[str] = ("context",),
    parameters: Mapping[str, Mapping[str, Any]] | None = None,
    splits: int = 20,
    threads: int | None = None,
    seed: int = 0,
    **options: Any,
) -> Result:
    """The methods, the ensemble and its held-out accuracy, as the workflow computes them."""
    spec = _spec(expression, options)
    settings = {"methods": methods, "models": models, "parameters": parameters or {}, "splits": splits, "seed": seed}
    config = Config.parse({"datasets": {"data": spec}, **settings}, "arguments")
    known = None if gold is None else as_table("gold", gold)
    dataset = _dataset(expression, spec, tfs=tfs, time=time, gold=known)
    labels = (
        assemble_gold(known, dataset, spec.gold_complete)
        if known
        else Gold.empty(len(dataset.regulators), len(dataset.genes))
    )
    notes = dataset.notes + labels.notes
    _warn(notes)

    def scores_of(name: str) -> Scores:
        try:
            return run_native(METHODS[name], dataset, config.plan(name).resolved(dataset.economy), seed)
        except NotApplicableError as reason:
            notes.append(Note(f"Skipped: {name} {reason}."))
            return Scores.skip(name, str(reason))

    with parallel.using(threads or parallel.available_cores()):
        evidence = Evidence.collect(dataset, map(scores_of, config.all_methods))
        prior_of(evidence)
        trial = Trial(evidence, labels, make_splits(labels, splits, seed), seed)
        evaluated = [evaluate(MODELS[name], "model", trial) for name in config.evaluated_models if trial.splits]
        accuracies = {one.predictor: one for one in evaluate_references(trial) + evaluated}
        table = NetworkTable(dataset, labels, build_network(dataset, evidence, labels, config.network_model, seed)[0])
    return Result(
        table.rows(table.order).to_pandas(),
        pd.DataFrame(metric_rows(accuracies), columns=METRIC_COLUMNS),
        pd.DataFrame(compare_all(accuracies), columns=Comparison._fields),
        pd.DataFrame(table.network.cutoffs, columns=Cutoff._fields),
        " ".join(verdict(table.network, labels, accuracies)),
        [note.text for note in notes],
    )
