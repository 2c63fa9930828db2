"""The final model and its network."""

from pathlib import Path

from ensinfer import parallel
from ensinfer.console import ProgressLines, warn_about
from ensinfer.inputs.dataset import Dataset
from ensinfer.jobs import Out, run_job
from ensinfer.jobs.trial import PriorFiles, load_trial
from ensinfer.models.saved import SavedModel
from ensinfer.pipeline.fit import final_network


def fit(
    model: str,
    dataset: Path,
    evidence: Path,
    gold: Path,
    out: Out,
    model_out: Out,
    with_priors: PriorFiles = None,
    saved: str = "",
    seed: int = 0,
    threads: int = 1,
) -> None:
    trial = load_trial(evidence, gold, with_priors, 0, seed)
    with parallel.using(threads, ProgressLines("final model")):
        network, fitted = final_network(Dataset.load(dataset), trial, SavedModel.load(Path(saved)) if saved else model)
    warn_about(network.notes)
    network.save(out)
    fitted.save(model_out)


if __name__ == "__main__":
    run_job(fit)
