from ensinfer.inputs.size import Size
from ensinfer.jobs import resources as needs
from ensinfer.jobs.costs import SNAKEMAKE_MEGABYTES, level1_cost
from ensinfer.jobs.resources import MOST_THREADS, megabytes

TYPICAL_SIZE = Size(genes=4000, regulators=250, samples=300, steps=150, steady=100, effort="settled")


# Snakemake calls these before a job's inputs exist, as in a dry run, and again once they do.
def memory(base, per_input_mb=0, besides=lambda wildcards: 0):
    return lambda wildcards, input, attempt: needs.job_memory(
        base + per_input_mb * megabytes(input) + besides(wildcards), attempt
    )


def runtime(base=10, per_input_gb=0, besides=lambda wildcards: 0):
    return lambda wildcards, input, attempt: needs.job_minutes(
        base + per_input_gb * megabytes(input) / 1000 + besides(wildcards), attempt
    )


def level2_threads(wildcards, input):
    """Short of genome scale, these jobs do better side by side."""
    return needs.threads_for(megabytes(input) / 150)


def reading_memory(wildcards):
    return needs.reading_megabytes(spec_of(wildcards).of_expression())


def reading_minutes(wildcards):
    return 20 * megabytes(expression_files(wildcards)) / 1000


def networks_memory(wildcards):
    """Tables of edges take far more room in memory than on disk."""
    spec = spec_of(wildcards)
    return 20 * megabytes(filter(None, [spec.files.get("gold"), *spec.outside_networks.values()]))


def gold_memory(wildcards, input, attempt):
    """The user's expression file and genome are among its inputs, but are not read."""
    return needs.job_memory(1000 + 4 * megabytes(input.expression) + networks_memory(wildcards), attempt)


def method_cost(wildcards, input):
    shards = int(wildcards.part.partition("of")[2] or 1)
    file = Path(input.dataset[0])
    size = Size.of_file(file) if file.exists() else TYPICAL_SIZE
    return level1_cost(plan(wildcards), size, shards, "prior" in wildcards.part)


def method_priority(wildcards):
    """Long jobs first, so that none is left to run alone at the end. It is asked before the data's size is known."""
    return int(level1_cost(plan(wildcards), TYPICAL_SIZE).seconds)


def method_threads(wildcards, input):
    return needs.method_threads(plan(wildcards), method_cost(wildcards, input))


def method_memory(wildcards, input, attempt):
    return needs.job_memory(needs.method_megabytes(plan(wildcards), method_cost(wildcards, input)), attempt)


def method_runtime(wildcards, input, threads, attempt):
    minutes = needs.method_minutes(plan(wildcards), method_cost(wildcards, input), threads, CONFIG.method_minutes)
    return needs.job_minutes(minutes, attempt)
