"""One level-1 job of the workflow."""

import re
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ensinfer import parallel
from ensinfer.cli.console import ProgressLines, say
from ensinfer.engines.containers import Runtime
from ensinfer.engines.dispatch import run_plan
from ensinfer.engines.priors import cross_fitted
from ensinfer.engines.scores import Scores
from ensinfer.engines.settings import Plan
from ensinfer.engines.supervisor import supervise
from ensinfer.errors import InputError, NotApplicableError
from ensinfer.inputs.dataset import Dataset, Gold


def _scores(plan: Plan, dataset: Dataset, gold: Path | None, part: str, runtime: Runtime, scratch: Path) -> Scores:
    if shard := re.fullmatch(r"\.(\d+)of(\d+)", part):
        return run_plan(plan, dataset, runtime, scratch, (int(shard[1]) - 1, int(shard[2])))
    run = partial(run_plan, plan, runtime=runtime, scratch_in=scratch)
    if gold is None:
        return run(dataset)

    from ensinfer.evaluation.splits import make_splits

    labels, split = Gold.load(gold), part.removeprefix(".prior")
    splits = make_splits(labels, int(split) + 1, plan.seed) if split else []
    if split and not splits:
        raise NotApplicableError("has no split to take a prior from")
    return cross_fitted(run, dataset, labels, splits[-1].train if splits else labels.labelled, plan.seed)


def infer(
    plan: str,
    dataset: Path,
    out: Annotated[Path, typer.Option()],
    gold: Annotated[Path | None, typer.Argument(help="For the prior.")] = None,
    part: Annotated[
        str, typer.Option(help="`.2of8`: a shard. `.prior3`, `.prior`: with a split's prior, or all.")
    ] = "",
    threads: int = 1,
    memory_mb: int = 2000,
    minutes: Annotated[float, typer.Option(help="Time limit; 0 for none.")] = 0,
    allow_failure: int = 0,
    log: str = "",
) -> None:
    job = Plan.model_validate_json(plan)
    runtime = Runtime(job.where.engine, threads, memory_mb, job.where.limits)

    def work() -> None:
        try:
            with parallel.using(threads, ProgressLines(job.method + part)):
                scores = _scores(job, Dataset.load(dataset), gold, part, runtime, out.parent)
        except NotApplicableError as reason:
            say(f"Skipped: {job.method} {reason}")
            scores = Scores.skip(job.method, str(reason))
        scores.save(out)

    if cause := supervise(work, minutes or None):
        failure = f"failed: {cause}" + f". Its log is {log}" * bool(log)
        if not allow_failure:
            raise InputError(f"{job.method} {failure}")
        say(f"Warning: {job.method} {failure}")
        Scores.skip(job.method, failure, failed=True).save(out)
