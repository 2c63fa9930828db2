"""The memory, run time and threads that jobs ask a scheduler for. Inputs that do not exist yet count as empty."""

from collections.abc import Iterable
from pathlib import Path

from ensinfer.engines.settings import Plan
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.streaming import is_streamed
from ensinfer.jobs.costs import SNAKEMAKE_MEGABYTES, Cost, is_foreign

MOST_THREADS = 32  # Snakemake lowers a job's threads to --cores, or on a cluster to --max-threads
TEXT_INFLATION = 5  # of a compressed table
STREAMING_MEGABYTES = 4000  # for blocks of cells, and the sample of cells that metacells are found from
LONGEST_GUESS = 48 * 60  # minutes; many queues refuse more


def files_within(paths: Iterable[Path]) -> list[Path]:
    found = (file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path]))
    return [file for file in found if file.is_file()]


def megabytes(paths: Iterable[Path | str]) -> float:
    files = files_within(map(Path, paths))
    return sum(file.stat().st_size * (TEXT_INFLATION if file.suffix == ".gz" else 1) for file in files) / 1e6


def job_memory(work_megabytes: float, attempt: int) -> int:
    """Half as much again on each retry. On a cluster, two Snakemake processes share the job's allocation."""
    return int(work_megabytes * 1.5 ** (attempt - 1)) + SNAKEMAKE_MEGABYTES


def job_minutes(work_minutes: float, attempt: int) -> int:
    return int(work_minutes * 2 ** (attempt - 1))


def threads_for(shares: float) -> int:
    return max(1, min(MOST_THREADS, int(shares)))


def reading_megabytes(spec: DatasetSpec) -> float:
    """Besides the libraries. At full effort no cells are pooled, so even a streamed matrix ends up in memory."""
    files = spec.files
    matrix = megabytes([files["expression"]]) if "expression" in files else 0
    whole = 12 * matrix
    streaming = STREAMING_MEGABYTES + matrix / 4
    if streaming < whole and spec.effort != "full" and is_streamed(files["expression"], spec.layer):
        whole = streaming
    return whole + 12 * megabytes(path for role, path in files.items() if role != "expression")


def method_megabytes(plan: Plan, cost: Cost) -> float:
    tables = megabytes([plan.custom.scores]) if plan.custom and plan.custom.scores else 0
    return plan.where.memory_mb or 1.5 * cost.megabytes + 20 * tables


def method_threads(plan: Plan, cost: Cost) -> int:
    """Short jobs do better side by side, where their starts overlap."""
    return 1 if plan.custom and plan.custom.scores else threads_for(cost.seconds / 10)


def method_minutes(plan: Plan, cost: Cost, threads: int, limit: float | None) -> float:
    """With room for a slower node, a first compilation and the unpacking of an image."""
    start = 5 if plan.where.engine == "native" else 20
    minutes = 4 * cost.seconds / 60
    # Others' programs may well use one thread, however many they are given.
    return start + (limit or (min(minutes, LONGEST_GUESS - start) if is_foreign(plan) else minutes / threads))
