"""One method on one data set: whole, one shard of its targets, or with known edges as a prior."""

import re
from pathlib import Path
from typing import Annotated

import typer

from ensinfer import parallel
from ensinfer.console import ProgressLines, say
from ensinfer.engines.containers import Runtime
from ensinfer.engines.settings import Plan
from ensinfer.engines.supervisor import supervise
from ensinfer.errors import InputError
from ensinfer.evaluation.folds import fold_named
from ensinfer.evidence.layer import Layer
from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.jobs import Out, run_job
from ensinfer.pipeline.level1 import infer_layer, infer_with_priors


def _layer(plan: Plan, dataset: Dataset, gold: Path | None, part: str, runtime: Runtime) -> Layer:
    if gold is None:
        shard = re.fullmatch(r"\.(\d+)of(\d+)", part)
        return infer_layer(plan, dataset, runtime, (int(shard[1]) - 1, int(shard[2])) if shard else (0, 1))
    labels = Gold.load(gold)
    name = part.partition("-")[2]
    fold = fold_named(name, labels, plan.seed) if name else None
    if name and not fold:
        return Layer.skip(plan.method, "has no such fold to take a prior from")
    return infer_with_priors(plan, dataset, runtime, labels, fold)


def infer(
    plan: str,
    dataset: Path,
    out: Out,
    gold: Annotated[Path | None, typer.Argument(help="For the prior.")] = None,
    part: Annotated[
        str, typer.Option(help="`.2of8`: a shard. `.prior-split3`, `.prior`: with a fold's prior, or all.")
    ] = "",
    threads: int = 1,
    memory_mb: int = 2000,
    minutes: Annotated[float, typer.Option(help="Time limit; 0 for none.")] = 0,
    allow_failure: int = 0,
    log: str = "",
) -> None:
    job = Plan.model_validate_json(plan)
    runtime = Runtime(job.where.engine, threads, memory_mb, job.where.limits, scratch=out.parent)

    def work() -> None:
        with parallel.using(threads, ProgressLines(job.method + part)):
            layer = _layer(job, Dataset.load(dataset), gold, part, runtime)
        if layer.origin.skipped:
            say(f"Skipped: {job.method} {layer.origin.skipped}")
        layer.save(out)

    out.parent.mkdir(parents=True, exist_ok=True)
    if cause := supervise(work, minutes or None):
        failure = f"failed: {cause}" + f". Its log is {log}" * bool(log)
        if not allow_failure:
            raise InputError(f"{job.method} {failure}")
        say(f"Warning: {job.method} {failure}")
        Layer.skip(job.method, failure, failed=True).save(out)


if __name__ == "__main__":
    run_job(infer)
