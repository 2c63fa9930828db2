"""From a plan to scores, through whichever engine it names."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

from ensinfer.engines.containers import MOUNT, Runtime
from ensinfer.engines.native import require_time, run_native
from ensinfer.engines.scores import Scores
from ensinfer.engines.settings import BEELINE, CustomMethod, Plan
from ensinfer.errors import NotApplicableError
from ensinfer.inputs.dataset import Dataset
from ensinfer.methods import METHODS


def run_plan(
    plan: Plan, dataset: Dataset, runtime: Runtime, scratch_in: Path, shard: tuple[int, int] = (0, 1)
) -> Scores:
    if plan.is_native:
        return run_native(METHODS[plan.method], dataset, plan.resolved(dataset.economy), plan.seed, shard)
    start = time.perf_counter()
    scratch_in.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{plan.method}-", dir=scratch_in) as folder:
        if plan.custom:
            scores = _custom(plan, plan.custom, dataset, runtime, Path(folder))
        else:
            scores = (_original if plan.where.image == BEELINE else _in_our_image)(plan, dataset, runtime, Path(folder))
    return replace(scores, seconds=time.perf_counter() - start)


def _in_our_image(plan: Plan, dataset: Dataset, runtime: Runtime, folder: Path) -> Scores:
    dataset.save(folder / "dataset.npz")
    inside = plan.model_dump_json(exclude={"where"})
    command = [
        "python",
        "-m",
        "ensinfer.cli.steps",
        "infer",
        inside,
        f"{MOUNT}/dataset.npz",
        "--out",
        f"{MOUNT}/scores.npz",
    ]
    runtime.run(plan.where.image, [*command, "--threads", str(runtime.cpus)], folder)
    scores = Scores.load(folder / "scores.npz")
    if scores.skipped:
        raise NotApplicableError(scores.skipped)
    return replace(scores, engine=f"{runtime.engine}, {plan.where.image}")


def _original(plan: Plan, dataset: Dataset, runtime: Runtime, folder: Path) -> Scores:
    from ensinfer.engines.beeline import image_of, run_image

    image = image_of(plan.method)
    require_time(image.per_trajectory, dataset)
    parameters = image.resolved(plan.where.parameters)
    values = run_image(image, dataset, parameters, runtime, folder)
    scores = Scores.checked(plan.method, values, dataset, image.output.signed, parameters)
    return replace(scores, engine=f"{runtime.engine}, {image.image}", ours=False)


def _custom(plan: Plan, method: CustomMethod, dataset: Dataset, runtime: Runtime, folder: Path) -> Scores:
    from ensinfer.engines.custom import run_command, run_function
    from ensinfer.inputs.loading import load_scores

    require_time(method.needs_time, dataset)
    if method.scores:
        values, engine = load_scores(method.scores, dataset, method.signed), f"read from {method.scores.name}"
    elif method.python:
        values, engine = run_function(method.python, dataset, plan.parameters, plan.seed), "your Python function"
    else:
        fields = {"threads": runtime.cpus, "seed": plan.seed, **plan.parameters}
        values, engine = run_command(method, dataset, fields, runtime, folder), "your command"
    return replace(
        Scores.checked(plan.method, values, dataset, method.signed, plan.parameters), engine=engine, ours=False
    )
