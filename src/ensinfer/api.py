"""EnsInfer from Python: data frames or AnnData in, data frames out. Everything runs in this process."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from ensinfer import parallel
from ensinfer.config import Config
from ensinfer.engines.native import run_native
from ensinfer.errors import InputError, NotApplicableError
from ensinfer.evaluation.significance import Comparison, compare_all
from ensinfer.inputs.dataset import Note
from ensinfer.inputs.frames import as_matrix, as_table
from ensinfer.inputs.loading import with_priors
from ensinfer.inputs.matrix import Matrix
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.study_spec import StudySpec
from ensinfer.inputs.tables import Table
from ensinfer.methods import METHODS, method_named
from ensinfer.models.cutoffs import Cutoff
from ensinfer.models.saved import SavedModel
from ensinfer.pipeline.activity import RunActivity, activity_in, activity_of_run
from ensinfer.pipeline.further_evidence import sources_of
from ensinfer.pipeline.in_process import Level1, Outcome, run_stages
from ensinfer.pipeline.read import read_expression, read_labels
from ensinfer.regulons.answers import Answers
from ensinfer.reporting.accuracy_tables import METRIC_COLUMNS, NEW_TARGET_COLUMNS, metric_rows, new_target_rows
from ensinfer.reporting.activity_files import OBSM_KEY, as_frame
from ensinfer.reporting.edges import NetworkTable, ranked_edges
from ensinfer.reporting.exports import regulon_columns
from ensinfer.reporting.summary import Summary
from ensinfer.reporting.verdict import verdict

File = str | os.PathLike[str]
type Tabular = pd.DataFrame | pd.Series | Iterable[Any] | File
# The others are about files and jobs, which only the workflow has.
RUN_SETTINGS = set(Config.model_fields) - {"datasets", "results", "shards", "method_minutes"}


@dataclass(frozen=True)
class Result:
    """The tables have the columns of the workflow's files of the same names."""

    network: pd.DataFrame
    metrics: pd.DataFrame
    significance: pd.DataFrame
    cutoffs: pd.DataFrame
    verdict: str
    notes: list[str]
    summary: dict[str, Any]
    metrics_new_targets: pd.DataFrame
    regulators: pd.DataFrame
    regulons: pd.DataFrame  # source, target and weight, as decoupler takes them
    activity: pd.DataFrame  # samples x regulators
    activity_by_group: pd.DataFrame
    activity_by_time: pd.DataFrame
    model: SavedModel  # for `saved_model`; `model.save(path)` writes a model.npz
    _answers: Answers = field(repr=False)

    def activity_in(self, expression: Any, **options: Any) -> pd.DataFrame:
        """The regulators' activity in other samples. `options` are a data set's settings, such as `layer`."""
        spec = DatasetSpec.parse(_named(expression, options), "options")
        return as_frame(activity_in(self._answers, spec, as_matrix(expression, spec)))

    def add_activity(self, cells: Any) -> None:
        """Put the activity of the run's cells in an AnnData's `obsm["score_ensinfer"]`, as decoupler would."""
        if not cells.obs_names.isin(self.activity.index).any():
            raise InputError("none of these cells was in the run; use `activity_in` for other cells")
        cells.obsm[OBSM_KEY] = self.activity.reindex(cells.obs_names)


def _named(expression: Any, options: Mapping[str, Any]) -> dict[str, Any]:
    """A data set's settings, in which an object in memory stands under a name."""
    if expression is None:
        return dict(options)
    return {"expression": expression if isinstance(expression, str | os.PathLike) else "expression", **options}


def _public_list(tfs: Tabular | None, options: dict[str, Any]) -> Tabular | None:
    """A name or a file goes into the settings, where `human` and `mouse` are understood."""
    if not isinstance(tfs, str | os.PathLike):
        return tfs
    options["tfs"] = tfs
    return None


def _warn(notes: list[Note]) -> None:
    for note in notes:
        if note.warning:
            warnings.warn(note.text, stacklevel=3)


def _tables(**given: Tabular | None) -> dict[str, Table]:
    return {role: as_table(role, table) for role, table in given.items() if table is not None}


def _matrix(expression: Any, spec: DatasetSpec) -> Matrix | None:
    return None if expression is None else as_matrix(expression, spec)


def infer(
    method: str,
    expression: Any,
    tfs: Tabular | None = None,
    time: Tabular | None = None,
    *,
    samples: Tabular | None = None,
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
    tables = _tables(tfs=_public_list(tfs, options), time=time, samples=samples)
    spec = DatasetSpec.parse(_named(expression, {**options, "effort": "full"}), "options")
    dataset = read_expression(spec, _matrix(expression, spec), **tables).expressed()
    if priors is not None:
        if not chosen.uses_priors:
            raise NotApplicableError(f"{method} takes no priors")
        dataset = with_priors(dataset, as_table("priors", priors))
    _warn(dataset.notes)
    with parallel.using(threads or parallel.available_cores()):
        layer = run_native(chosen, dataset, settings, seed)
    edges = pa.concat_tables(ranked_edges(dataset, layer.strength, dataset.genes))
    return edges.rename_columns(["regulator", "target", "score"]).to_pandas()


def run(
    expression: Any = None,
    tfs: Tabular | None = None,
    time: Tabular | None = None,
    gold: Tabular | None = None,
    *,
    samples: Tabular | None = None,
    evidence: Mapping[str, Tabular] | Sequence[str] = (),
    methods: Sequence[str] | None = None,
    models: Sequence[str] = ("context",),
    saved_model: SavedModel | File | None = None,
    threads: int | None = None,
    **options: Any,
) -> Result:
    """The methods, the ensemble and its held-out accuracy, as the workflow computes them.

    `options` are the workflow's settings, such as `custom` or `priors`, and a data set's, such as `layer`.
    """
    if saved_model and gold is not None:
        raise InputError("give either known edges to learn from or a saved model, not both")
    saved = SavedModel.load(Path(saved_model)) if isinstance(saved_model, str | os.PathLike) else saved_model
    if methods is None:
        methods = [name for name in METHODS if not saved or name in saved.layers]
    settings = {name: options.pop(name) for name in RUN_SETTINGS if name in options}
    tables = _tables(tfs=_public_list(tfs, options), time=time, samples=samples, gold=gold)
    networks = _tables(**evidence) if isinstance(evidence, Mapping) else {}
    options["evidence"] = {name: name for name in networks} or evidence
    spec = StudySpec.parse(_named(expression, options), "options")
    settings = {name: value for name, value in settings.items() if value is not None}
    config = Config.parse({"datasets": {"data": spec}, "methods": methods, "models": models, **settings}, "arguments")
    matrix = _matrix(expression, spec)
    dataset, labels = read_labels(spec, read_expression(spec, matrix, **tables), tables.get("gold"), networks)
    _warn(dataset.notes + labels.notes)

    threads = threads or parallel.available_cores()
    level1 = Level1(config, "data", list(sources_of(spec, networks).values()), labels, threads)
    with parallel.using(threads):
        outcome = run_stages(level1, dataset, saved)
        activity = activity_of_run(outcome.answers, spec, matrix, **tables)
    origins = outcome.evidence.origins.items()
    later = [Note(f"Skipped: {name} {origin.skipped}.", origin.failed) for name, origin in origins if origin.skipped]
    later += outcome.evidence.notes + outcome.answers.network.notes
    _warn(later)
    return _result(outcome, activity, dataset.notes + labels.notes + later)


def _result(outcome: Outcome, activity: RunActivity, notes: list[Note]) -> Result:
    answers = outcome.answers
    table = NetworkTable(answers, outcome.reruns)
    summary = Summary.of(answers, outcome.new_regulators, outcome.new_targets)
    return Result(
        network=table.rows(table.order).to_pandas(),
        metrics=pd.DataFrame(metric_rows(outcome.new_regulators.values()), columns=METRIC_COLUMNS),
        significance=pd.DataFrame(compare_all(outcome.new_regulators), columns=Comparison._fields),
        cutoffs=pd.DataFrame(answers.network.cutoffs, columns=Cutoff._fields),
        verdict=" ".join(verdict(summary)),
        notes=[note.text for note in notes],
        summary=summary.as_data(verdict(summary)),
        metrics_new_targets=pd.DataFrame(new_target_rows(outcome.new_targets), columns=NEW_TARGET_COLUMNS),
        regulators=pd.DataFrame(answers.regulators),
        regulons=pd.DataFrame(regulon_columns(answers)),
        activity=as_frame(activity.of_all),
        activity_by_group=pd.DataFrame(activity.by_group),
        activity_by_time=pd.DataFrame(activity.by_time),
        model=outcome.model,
        _answers=answers,
    )
