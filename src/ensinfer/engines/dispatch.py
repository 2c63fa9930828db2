"""From a plan to a layer, through whichever engine it names."""

import tempfile
import time
from pathlib import Path

from ensinfer.engines.containers import MOUNT, Runtime
from ensinfer.engines.native import require_time, run_native
from ensinfer.engines.settings import BEELINE, CustomMethod, Plan
from ensinfer.errors import NotApplicableError
from ensinfer.evidence.layer import Layer
from ensinfer.inputs.dataset import Dataset
from ensinfer.methods import METHODS


def run_plan(plan: Plan, dataset: Dataset, runtime: Runtime, shard: tuple[int, int] = (0, 1)) -> Layer:
    if not len(dataset.regulators):
        raise NotApplicableError("needs a regulator with expression, and the data set has none")
    if plan.is_native:
        return run_native(METHODS[plan.method], dataset, plan.resolved(dataset.effort), plan.seed, shard)
    start = time.perf_counter()
    with tempfile.TemporaryDirectory(prefix=f".{plan.method}-", dir=runtime.scratch) as folder:
        if plan.custom:
            layer = _custom(plan, plan.custom, dataset, runtime, Path(folder))
        else:
            layer = (_original if plan.where.image == BEELINE else _in_our_image)(plan, dataset, runtime, Path(folder))
    return layer.noting(seconds=time.perf_counter() - start)


def _in_our_image(plan: Plan, dataset: Dataset, runtime: Runtime, folder: Path) -> Layer:
    dataset.save(folder / "dataset.npz")
    inside = plan.model_dump_json(exclude={"where"})
    command = ["python", "-m", "ensinfer.jobs.infer", inside, f"{MOUNT}/dataset.npz", "--out", f"{MOUNT}/scores.npz"]
    runtime.run(plan.where.image, [*command, "--threads", str(runtime.cpus)], folder)
    layer = Layer.load(folder / "scores.npz")
    if layer.origin.skipped:
        raise NotApplicableError(layer.origin.skipped)
    return layer.noting(engine=f"{runtime.engine}, {plan.where.image}")


def _original(plan: Plan, dataset: Dataset, runtime: Runtime, folder: Path) -> Layer:
    from ensinfer.engines.beeline import image_of, run_image

    image = image_of(plan.method, plan.where.beeline_image)
    require_time(image.per_trajectory, dataset)
    parameters = image.resolved(plan.where.parameters)
    values = run_image(image, dataset, parameters, runtime, folder)
    layer = Layer.checked(plan.method, values, dataset, image.output.signed)
    return layer.noting(parameters=parameters, engine=f"{runtime.engine}, {image.image}", ours=False)


def _custom(plan: Plan, method: CustomMethod, dataset: Dataset, runtime: Runtime, folder: Path) -> Layer:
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
    layer = Layer.checked(plan.method, values, dataset, method.signed)
    return layer.noting(parameters=plan.parameters, engine=engine, ours=False, from_expression=not method.scores)
