"""What will run on a data set, and what it will cost."""

from typing import NamedTuple

from ensinfer.cli.console import duration
from ensinfer.config import Config
from ensinfer.costs import Size, method_megabytes
from ensinfer.engines.priors import FOLDS
from ensinfer.engines.settings import BEELINE, Plan
from ensinfer.errors import InputError, NotApplicableError
from ensinfer.evaluation.splits import why_not_evaluable
from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.methods import METHODS

START = 0.8  # seconds for a job to load its libraries


class Cost(NamedTuple):
    seconds: float  # on one core
    megabytes: float


def level1_cost(plan: Plan, size: Size, shards: int = 1, with_priors: bool = False) -> Cost:
    if plan.custom or plan.where.image == BEELINE:  # unknown; the originals hold several genes x genes matrices
        return Cost(1 if plan.custom and plan.custom.scores else 3600, 4000 + 200 * size.genes**2 / 1e6)
    method = METHODS[plan.method]
    try:
        seconds = method.seconds(size, plan.resolved(size.economy)) * (size.steps > 0 or not method.needs_time)
    except NotApplicableError:
        return Cost(0, method_megabytes(size._replace(regulators=0)))
    return Cost(seconds * (1 + FOLDS * with_priors) / shards, method.megabytes(size))


def level2_cost(config: Config, size: Size, gold: Gold, methods: int) -> Cost:
    splits = 0 if why_not_evaluable(gold) else config.splits
    labelled = len(gold.labelled) * size.genes
    evaluation = (
        splits
        * len(config.evaluated_models)
        * (0.03 + 4e-8 * methods * min(labelled, 10**5) + 3e-7 * min(labelled, 6e6))
    )
    seconds = evaluation + START * (len(config.evaluated_models) + 10) + 4e-6 * size.pairs
    return Cost(seconds, max(method_megabytes(size), 400 + (14 * methods + 100) * size.pairs / 1e6))


def describe(config: Config, dataset: Dataset, gold: Gold, cores: int | None) -> str:
    """Refuses work that cannot fit this machine. `cores` is None on a cluster."""
    import psutil

    size = Size.of(dataset)
    lines = [f"{'Warning: ' * note.warning}{note.text}" for note in dataset.notes + gold.notes]
    lines += filter(None, [why_not_evaluable(gold)])
    costs, unknown, skipped, too_costly = {}, [], [], []
    for name in config.all_methods:
        plan = config.plan(name)
        if (plan.custom or METHODS[name]).needs_time and not dataset.series:
            skipped.append(name)
        elif plan.custom or plan.where.image == BEELINE:
            unknown.append(name)
        elif level1_cost(plan, size).seconds == 0:
            too_costly.append(name)
        else:
            seconds, megabytes = level1_cost(plan, size, with_priors=name in config.priors)
            costs[name] = Cost((START + seconds) * (1 + config.splits * (name in config.priors)), megabytes)
    if not costs and not unknown:
        raise InputError(f"every chosen method ({', '.join(skipped)}) needs time, and none was given")
    lines.append("Methods that will run: " + ", ".join([*costs, *unknown]) + ".")
    lines += [f"Skipped, as they need time: {', '.join(skipped)}."] * bool(skipped)
    lines += [f"Left out at this size: {', '.join(too_costly)}."] * bool(too_costly)

    costs["level 2"] = level2_cost(config, size, gold, len(costs) + len(unknown))
    largest = max(costs, key=lambda name: costs[name].megabytes)
    needed, available = costs[largest].megabytes / 1000, psutil.virtual_memory().total / 1e9
    if cores and needed > available:
        remedy = "" if largest == "level 2" else f"leave {largest} out of the methods, "
        raise InputError(
            f"{largest} would need about {needed:.0f} GB, and this machine has {available:.0f}. "
            f"To make it fit, {remedy}list fewer TFs (--tfs) or keep fewer genes (--variable-genes)"
        )
    slowest, total = max(costs, key=lambda name: costs[name].seconds), sum(cost.seconds for cost in costs.values())
    lines.append(
        f"Expected: about {duration(total / (cores or 1))} on {cores or 1} core{'s' * (cores not in (None, 1))} and "
        f"{needed:.1f} GB{', besides ' * bool(unknown)}{', '.join(unknown)}. The largest part is {slowest} "
        f"({costs[slowest].seconds / total:.0%})."
    )
    return "\n".join(lines)
