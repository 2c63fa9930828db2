"""The layers of one source that is no inference method."""

from pathlib import Path

from ensinfer import parallel
from ensinfer.evidence.layer import save_layers
from ensinfer.inputs.dataset import Dataset
from ensinfer.inputs.study_spec import StudySpec
from ensinfer.jobs import Out, run_job
from ensinfer.pipeline.further_evidence import sources_of


def further_evidence(source: str, spec: str, dataset: Path, out: Out, threads: int = 1) -> None:
    with parallel.using(threads):
        save_layers(out, sources_of(StudySpec.model_validate_json(spec))[source].run(Dataset.load(dataset)))


if __name__ == "__main__":
    run_job(further_evidence)
