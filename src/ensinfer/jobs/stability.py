"""One run on half of the samples."""

from pathlib import Path

from ensinfer import parallel
from ensinfer.config import Config
from ensinfer.jobs import Out, run_job
from ensinfer.models.saved import SavedModel
from ensinfer.pipeline.further_evidence import sources_of
from ensinfer.pipeline.in_process import Level1
from ensinfer.regulons.answers import Answers
from ensinfer.reporting.edges import save_rerun


def stability(
    number: int,
    name: str,
    config: str,
    dataset: Path,
    gold: Path,
    network: Path,
    model: Path,
    out: Out,
    threads: int = 1,
) -> None:
    settings = Config.model_validate_json(config)
    answers = Answers.load(dataset, gold, network)
    level1 = Level1(settings, name, list(sources_of(settings.spec_of(name)).values()), answers.gold, threads)
    with parallel.using(threads):
        save_rerun(out, level1.rerun_on_half(answers, SavedModel.load(model), number))


if __name__ == "__main__":
    run_job(stability)
