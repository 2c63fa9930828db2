"""The regulators' activity: its tables, its .h5ad and the figures of the regulons."""

from pathlib import Path

from ensinfer.inputs.embeddings import read_embeddings
from ensinfer.inputs.loading import resolve
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.jobs import Out, run_job
from ensinfer.pipeline.activity import activity_of_run
from ensinfer.regulons.answers import Answers
from ensinfer.reporting.activity_files import fits_a_table, write_activity, write_h5ad
from ensinfer.reporting.regulon_figures import activity_map, top_regulators
from ensinfer.reporting.style import save_figure, styled
from ensinfer.reporting.tables import write_columns


def activity(spec: str, dataset: Path, gold: Path, network: Path, out: Out) -> None:
    files = resolve(DatasetSpec.model_validate_json(spec))
    answers = Answers.load(dataset, gold, network)
    found = activity_of_run(answers, files)
    write_activity(out, found.of_all if fits_a_table(found.of_all) else found.of_samples)
    embeddings = read_embeddings(files.files["expression"], found.of_all.samples)
    write_h5ad(out.with_suffix(".h5ad"), found.of_all, found.table, embeddings)
    write_columns(out.with_name("activity_by_group.tsv"), found.by_group)
    write_columns(out.with_name("activity_by_time.tsv"), found.by_time)
    with styled():
        save_figure(top_regulators(answers), out.with_name("figures") / "network")
        save_figure(
            activity_map(answers, found.of_samples, found.by_group, found.by_time),
            out.with_name("figures") / "activity",
        )


if __name__ == "__main__":
    run_job(activity)
