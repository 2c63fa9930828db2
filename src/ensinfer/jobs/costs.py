"""What will run on a data set, and what it will cost."""

from typing import NamedTuple

from ensinfer.config import Config
from ensinfer.console import duration
from ensinfer.engines.settings import BEELINE, Plan
from ensinfer.errors import InputError, NotApplicableError
from ensinfer.evaluation.folds import CALIBRATION_FOLDS, MOST_TEST_PAIRS, why_not_evaluable
from ensinfer.evaluation.priors import FOLDS
from ensinfer.inputs.dataset import Dataset, Gold, Note
from ensinfer.inputs.size import Size, method_megabytes
from ensinfer.methods import METHODS
from ensinfer.models import require_library

LEVEL2 = "level 2"
NEED_TIME = "as they need time"
START = 0.8  # seconds for a job to load its libraries
SNAKEMAKE_MEGABYTES = 200  # two processes
SLACK = 1.2  # the formulas fit one job on a fast, idle machine, and a run cannot keep every core busy


class Cost(NamedTuple):
    seconds: float  # on one core
    megabytes: float


class Forecast(NamedTuple):
    parts: dict[str, Cost]  # the methods whose cost is known, and level 2
    foreign: list[str]  # those that run at a cost we cannot know
    left_out: dict[str, list[str]]  # by reason
    seconds: float
    megabytes: float


def is_foreign(plan: Plan) -> bool:
    return bool(plan.custom) or plan.where.image == BEELINE


def _reason_to_skip(plan: Plan, size: Size) -> str:
    if (plan.custom or METHODS[plan.method]).needs_time and not size.steps:
        return NEED_TIME
    try:
        if not is_foreign(plan):
            plan.resolved(size.effort)
    except NotApplicableError:
        return "at this size"
    return ""


def _reason_to_skip_on(plan: Plan, dataset: Dataset) -> str:
    """From the values too."""
    if (reason := _reason_to_skip(plan, Size.of(dataset))) or is_foreign(plan):
        return reason
    unsuited = METHODS[plan.method].why_unsuited(dataset)
    return unsuited and f"as it {unsuited}"


def methods_that_run(config: Config, dataset: Dataset) -> list[str]:
    return [name for name in config.all_methods if not _reason_to_skip_on(config.plan(name), dataset)]


def _guessed_cost(plan: Plan, size: Size) -> Cost:
    """Half an hour, and what the original GENIE3 would take. BEELINE's images take every gene for a regulator."""
    regulators = size.regulators if plan.custom else size.genes
    return Cost(1800 + 5e-4 * size.values * regulators**0.5, 2000 + (200 * size.genes**2 + 50 * size.values) / 1e6)


def level1_cost(plan: Plan, size: Size, shards: int = 1, with_priors: bool = False) -> Cost:
    if _reason_to_skip(plan, size):
        return Cost(0, method_megabytes(size))
    if plan.custom and plan.custom.scores:
        return Cost(1e-5 * size.pairs, method_megabytes(size))
    if is_foreign(plan):
        return _guessed_cost(plan, size)
    method = METHODS[plan.method]
    return Cost(
        method.seconds(size, plan.resolved(size.effort)) * (1 + FOLDS * with_priors) / shards, method.megabytes(size)
    )


def level2_cost(config: Config, size: Size, gold: Gold, methods: int) -> Cost:
    labelled, models = (
        len(gold.labelled) * size.genes,
        len({*config.evaluated_models} - {*config.models_left_out(size.effort)}),
    )
    one_split = 0.01 + 7e-8 * methods * min(labelled, 10**5) + 1.7e-7 * min(labelled, 3 * MOST_TEST_PAIRS)
    splits = 0 if why_not_evaluable(gold) else config.splits
    seconds = splits * (models * one_split + 4e-7 * size.pairs) + START * (models + 10) + 5e-6 * size.pairs
    return Cost(seconds, 300 + (14 * methods + 70) * size.pairs / 1e6 + min(size.pairs / 1000, 500))


def _skipped(left_out: dict[str, list[str]]) -> list[str]:
    return [f"Skipped, {reason}: {', '.join(names)}." for reason, names in left_out.items()]


def forecast(config: Config, dataset: Dataset, gold: Gold, cores: int) -> Forecast:
    require_library(config.network_model)
    size, parts, foreign = Size.of(dataset), {}, []
    left_out: dict[str, list[str]] = {}
    for name in config.all_methods:
        plan, with_priors = config.plan(name), name in config.priors
        if reason := _reason_to_skip_on(plan, dataset):
            left_out.setdefault(reason, []).append(name)
        elif is_foreign(plan):
            foreign.append(name)
        else:
            seconds, megabytes = level1_cost(plan, size, with_priors=with_priors)
            parts[name] = Cost((START + seconds) * (1 + (config.splits + CALIBRATION_FOLDS) * with_priors), megabytes)
    if not parts and not foreign:
        if list(left_out) == [NEED_TIME]:
            raise InputError(f"every chosen method ({', '.join(config.all_methods)}) needs time, and none was given")
        raise InputError(f"none of the chosen methods applies to this data set. {' '.join(_skipped(left_out))}")
    parts[LEVEL2] = level2_cost(config, size, gold, len(parts) + len(foreign))
    largest = max(cost.megabytes for cost in parts.values())
    # Small jobs run side by side; large ones take all the cores.
    megabytes = SNAKEMAKE_MEGABYTES + max(largest, min(cores, len(parts)) * min(largest, 500))
    cells = len(dataset.cells.names) if dataset.cells else 0  # which are read for the check, the pooling and activity
    seconds = 4 + 2e-8 * cells * size.genes + SLACK * sum(cost.seconds for cost in parts.values()) / cores
    return Forecast(parts, foreign, left_out, seconds, megabytes)


def refuse_if_too_large(expected: Forecast) -> None:
    import psutil

    largest = max(expected.parts, key=lambda name: expected.parts[name].megabytes)
    needed, available = expected.parts[largest].megabytes / 1000, psutil.virtual_memory().total / 1e9
    if needed > available:
        remedy = "" if largest == LEVEL2 else f"leave {largest} out of the methods, "
        raise InputError(
            f"{largest} would need about {needed:.0f} GB, and this machine has {available:.0f}. "
            f"To make it fit, {remedy}list fewer TFs (--tfs) or keep fewer genes (--variable-genes)"
        )


def describe(expected: Forecast, dataset: Dataset, gold: Gold, notes: list[Note], cores: int | None) -> str:
    """The check that every run starts with. `cores` is None on a cluster, whose nodes are not this machine."""
    if cores:
        refuse_if_too_large(expected)
    parts = expected.parts
    slowest = max(parts, key=lambda name: parts[name].seconds)
    lines = [f"{'Warning: ' * note.warning}{note.text}" for note in dataset.notes + gold.notes + notes]
    lines += filter(None, [why_not_evaluable(gold)])
    lines.append(f"Methods that will run: {', '.join([*list(parts)[:-1], *expected.foreign])}.")
    lines += _skipped(expected.left_out)
    lines.append(
        f"Expected: about {duration(expected.seconds)} on {cores or 1} core{'s' * ((cores or 1) > 1)} and "
        f"{expected.megabytes / 1000:.1f} GB{', besides ' * bool(expected.foreign)}{', '.join(expected.foreign)}. "
        f"The largest part is {slowest} ({parts[slowest].seconds / sum(cost.seconds for cost in parts.values()):.0%})."
    )
    return "\n".join(lines)
