"""report.html: one file, with nothing to fetch."""

import base64
from dataclasses import dataclass
from pathlib import Path

import jinja2

from ensinfer import layout, storage
from ensinfer.crowds.diagnosis import Diagnosis, Member, diagnose
from ensinfer.evaluation.folds import MOST_TEST_PAIRS, why_not_evaluable
from ensinfer.evaluation.holdout import Accuracy
from ensinfer.evaluation.significance import compare_all
from ensinfer.evidence.collection import Evidence
from ensinfer.features.training import Training
from ensinfer.methods import METHODS
from ensinfer.reporting.crowd_figures import crowd
from ensinfer.reporting.edges import NetworkTable
from ensinfer.reporting.figures import ACCURACY_FIGURES
from ensinfer.reporting.methods_text import methods_paragraph
from ensinfer.reporting.page_data import page_data
from ensinfer.reporting.style import explanation, save_figure, styled
from ensinfer.reporting.summary import Summary
from ensinfer.reporting.tables import write_table
from ensinfer.reporting.verdict import details, verdict


@dataclass(frozen=True)
class Report:
    title: str
    table: NetworkTable
    evidence: Evidence
    summary: Summary
    new_regulators: dict[str, Accuracy]
    new_targets: dict[str, list[Accuracy]]
    plain_splits: bool
    seed: int


def _write_accuracy_figures(folder: Path, report: Report, diagnosis: Diagnosis | None) -> None:
    answers = report.table.answers
    with styled():
        if diagnosis:
            figures = {
                name: draw(report.new_regulators, answers.network.model) for name, draw in ACCURACY_FIGURES.items()
            }
            figures["crowd"] = crowd(diagnosis)
        else:
            figures = {name: explanation(why_not_evaluable(answers.gold)) for name in layout.ACCURACY_FIGURES}
        for name, figure in figures.items():
            save_figure(figure, folder / name)


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("ensinfer.reporting"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters["count"] = "{:,}".format
    environment.filters["figure"] = lambda value, form="{:.3g}": form.format(value) if value == value else ""
    return environment.get_template("report.html")


def write_report(path: Path, report: Report) -> None:
    """With crowd.tsv and the figures of accuracy beside it. Those of the regulons must be there already."""
    answers, evidence, accuracies = report.table.answers, report.evidence, report.new_regulators
    gold, figures = answers.gold, path.with_name("figures")
    diagnosis = diagnose(evidence, Training.of(gold, gold.labelled, evidence.candidates)) if accuracies else None
    write_table(path.with_name("crowd.tsv"), Member._fields, diagnosis.members if diagnosis else [])
    _write_accuracy_figures(figures, report, diagnosis)
    splits = max((len(one.metrics["auroc"]) for one in accuracies.values()), default=0)
    page = _template().render(
        title=report.title,
        summary=report.summary,
        verdict=verdict(report.summary),
        details=details(report.summary),
        notes=answers.dataset.notes + gold.notes + evidence.notes + answers.network.notes,
        network=answers.network,
        origins=evidence.origins,
        trust=evidence.pretrained.trust if evidence.pretrained else {},
        methods=METHODS,
        paragraph=methods_paragraph(answers, evidence, report.summary, splits, report.plain_splits, report.seed),
        splits=splits,
        most_test_regulators=MOST_TEST_PAIRS // len(answers.dataset.genes),
        accuracies=sorted(accuracies.values(), key=Accuracy.mean, reverse=True),
        new_targets=report.new_targets,
        comparisons=compare_all(accuracies),
        crowd=diagnosis,
        figures={name: base64.b64encode((figures / f"{name}.png").read_bytes()).decode() for name in layout.FIGURES},
        data=page_data(report.table, evidence),
    )
    storage.write_text(path, page)
