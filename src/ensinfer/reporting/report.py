"""report.html: one file, with nothing to fetch."""

import base64
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from ensinfer import storage
from ensinfer.evaluation.holdout import Accuracy
from ensinfer.evaluation.significance import compare_all
from ensinfer.methods import METHODS
from ensinfer.reporting.edges import NetworkTable
from ensinfer.reporting.verdict import verdict
from ensinfer.stacking.base import at
from ensinfer.stacking.evidence import Evidence
from ensinfer.stacking.models import MODELS

# These bound the page's size, whatever the data's.
TOP_EDGES = 2_000
MOST_EDGES = 30_000
TOP_TARGETS = 50
LIBRARIES = ("ensinfer", "numpy", "numba", "scikit-learn", "snakemake")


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


def write_report(
    path: Path,
    name: str,
    table: NetworkTable,
    evidence: Evidence,
    accuracies: dict[str, Accuracy],
    figures: list[Path],
    seed: int,
) -> None:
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
        figures={figure.stem: base64.b64encode(figure.read_bytes()).decode() for figure in figures},
        edges=_shown_edges(table, evidence),
        records=evidence.records,
        methods=METHODS,
        versions={library: version(library) for library in LIBRARIES},
        seed=seed,
    )
    storage.write_text(path, page)
