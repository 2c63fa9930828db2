"""report.html: one file, with nothing to fetch."""

import base64
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from ensinfer import __version__, storage
from ensinfer.crowds.diagnosis import Diagnosis, Member, diagnose
from ensinfer.evaluation.holdout import Accuracy
from ensinfer.evaluation.significance import compare_all
from ensinfer.evaluation.splits import MOST_TEST_PAIRS, why_not_evaluable
from ensinfer.layout import FIGURES
from ensinfer.methods import METHODS
from ensinfer.reporting.crowd_figures import crowd
from ensinfer.reporting.edges import NetworkTable
from ensinfer.reporting.figures import ACCURACY_FIGURES
from ensinfer.reporting.style import explanation, save_figure, styled
from ensinfer.reporting.tables import write_table
from ensinfer.reporting.verdict import verdict
from ensinfer.stacking.base import at
from ensinfer.stacking.evidence import Evidence
from ensinfer.stacking.models import MODELS
from ensinfer.stacking.training import Training

# These bound the page's size, whatever the data's.
TOP_EDGES = 2_000
MOST_EDGES = 30_000
TOP_TARGETS = 50
LIBRARIES = ("numpy", "numba", "scipy", "scikit-learn")


def _shown_edges(table: NetworkTable, evidence: Evidence) -> dict[str, Any]:
    """The best edges overall and the best targets of each regulator, by column."""
    scores = np.where(evidence.candidates, table.network.scores, -np.inf)
    count = max(1, min(TOP_TARGETS, MOST_EDGES // len(scores), scores.shape[1] - 1))
    shown = np.zeros(scores.shape, bool)
    for row, values in zip(shown, scores, strict=True):
        row[np.argpartition(-values, count - 1)[:count]] = True
    shown.flat[table.order[:TOP_EDGES]] = True
    ranks = np.flatnonzero(shown.ravel()[table.order])
    pairs = table.order[ranks]
    columns = table.rows(pairs).to_pydict()
    columns["score"] = np.round(columns["score"], 3).tolist()
    percentiles = (at(evidence.ranks, pairs) * 1000).astype(int)
    return {
        **columns,
        "rank": (ranks + 1).tolist(),
        "evidence": percentiles.tolist(),
        "methods": evidence.methods,
    }


def _write_figures(
    folder: Path, table: NetworkTable, accuracies: dict[str, Accuracy], diagnosis: Diagnosis | None
) -> dict[str, str]:
    """Returns each PNG as base64."""
    with styled():
        if diagnosis:
            figures = {name: draw(accuracies, table.network.model) for name, draw in ACCURACY_FIGURES.items()}
            figures["crowd"] = crowd(diagnosis)
        else:
            figures = {name: explanation(why_not_evaluable(table.gold)) for name in FIGURES}
        for name, figure in figures.items():
            save_figure(figure, folder / name)
    return {name: base64.b64encode((folder / f"{name}.png").read_bytes()).decode() for name in figures}


def write_report(
    path: Path, name: str, table: NetworkTable, evidence: Evidence, accuracies: dict[str, Accuracy], seed: int
) -> None:
    gold = table.gold
    diagnosis = diagnose(evidence, Training.of(gold, gold.labelled, evidence.candidates)) if accuracies else None
    write_table(path.with_name("crowd.tsv"), Member._fields, diagnosis.members if diagnosis else [])
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("ensinfer.reporting"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    page = environment.get_template("report.html").render(
        name=name,
        dataset=table.dataset,
        gold=table.gold,
        network=table.network,
        model=MODELS[table.network.model],
        verdict=verdict(table.network, table.gold, accuracies),
        accuracies=sorted(accuracies.values(), key=Accuracy.mean, reverse=True),
        comparisons=compare_all(accuracies),
        figures=_write_figures(path.with_name("figures"), table, accuracies, diagnosis),
        crowd=diagnosis,
        edges=_shown_edges(table, evidence),
        records=evidence.records,
        methods=METHODS,
        versions={"ensinfer": __version__} | {library: version(library) for library in LIBRARIES},
        seed=seed,
        most_test_pairs=MOST_TEST_PAIRS,
    )
    storage.write_text(path, page)
