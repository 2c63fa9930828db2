"""Read the known edges, and add the regulators that have evidence but no expression."""

from pathlib import Path

from ensinfer.inputs.dataset import Dataset
from ensinfer.inputs.study_spec import StudySpec
from ensinfer.jobs import Out, run_job
from ensinfer.pipeline.read import read_labels


def gold(spec: str, expression: Path, out: Out, dataset_out: Out) -> None:
    dataset, labels = read_labels(StudySpec.model_validate_json(spec), Dataset.load(expression))
    labels.save(out)
    dataset.save(dataset_out)


if __name__ == "__main__":
    run_job(gold)
