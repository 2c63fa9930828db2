import shlex
import sys
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

from ensinfer import layout
from ensinfer.cli.preflight import check_inputs, checked_config
from ensinfer.cli.forecast import level1_cost
from ensinfer.config import NAME_PATTERN
from ensinfer.inputs.size import Size
from ensinfer.inputs.public import DREAM_FOLDERS, DREAM_INTERVALS
from ensinfer.paper.models import PUBLISHED
from ensinfer.methods import METHODS
from ensinfer.sources import PACKAGE, PROJECT, file_digest, imports_digest, source_digest
from ensinfer.stacking.pretrained import MODEL_FILE

# Snakemake merges config files, so the demo is read only where no data set was given.
if "datasets" not in config:

    configfile: PROJECT / "config" / "config.yaml"


CONFIG = checked_config(config)
# Snakemake lowers a job's threads to --cores, or on a cluster to --max-threads.
MOST_THREADS = 32

# A conda environment holds a job's libraries, and is shown where our source is.
if DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method:
    # Through a link, as the package's own folder may be a site-packages full of another Python's libraries.
    SOURCE = Path(".snakemake/source/ensinfer").absolute()
    if SOURCE.resolve() != PACKAGE:
        SOURCE.parent.mkdir(parents=True, exist_ok=True)
        SOURCE.unlink(missing_ok=True)
        SOURCE.symlink_to(PACKAGE)
    PYTHON = f"PYTHONPATH={shlex.quote(str(SOURCE.parent))} python"
else:
    PYTHON = shlex.quote(sys.executable)
STEP, PAPER_STEP = f"{PYTHON} -m ensinfer.cli.steps", f"{PYTHON} -m ensinfer.cli.paper_steps"


wildcard_constraints:
    dataset=NAME_PATTERN,
    method=r"[\w-]+",
    model=r"\w+",
    part=r"|\.\d+of\d+|\.prior\d*",


def result(name):
    return str(Path(CONFIG.results) / name)


def work(name):
    return result(f"{layout.WORK}/{name}")


def environment(name):
    return str(PROJECT / "envs" / f"{name}.yaml")


def dataset_name(wildcards):
    """With one data set, the results folder need not hold its name."""
    return wildcards.get("dataset") or next(iter(CONFIG.datasets))


def title(wildcards):
    spec = CONFIG.spec_of(dataset_name(wildcards))
    return wildcards.get("dataset") or spec.source or spec.expression.name


def spec_for(step):
    """A data set's settings less what the step ignores, so that a new gold standard reruns no method."""

    def spec(wildcards):
        given = CONFIG.spec_of(dataset_name(wildcards))
        if step == "dataset":
            # Without a TF list, the gold standard's names help to orient the matrix.
            return given.model_copy(update={"gold_complete": False, "gold": None if given.tfs else given.gold})
        return given

    return spec


def files_for(step):
    def files(wildcards):
        paths = spec_for(step)(wildcards).files.values()
        return [file for path in paths for file in (sorted(path.iterdir()) if path.is_dir() else [path])]

    return files


def spec_json(step):
    return lambda wildcards: spec_for(step)(wildcards).model_dump_json(exclude_defaults=True)


def stamps_of(files):
    """Snakemake only notices a newer input. An older file moved into its place must rerun the work too."""
    # Not from the job's `input`: Snakemake does not watch params that are made from it.
    return lambda wildcards: [(stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, files(wildcards))]


def saved_model(wildcards):
    return [CONFIG.saved_model] if CONFIG.saved_model else []


def method_files(wildcards):
    return plan(wildcards).inputs


def plan(wildcards):
    return CONFIG.plan(wildcards.method, dataset_name(wildcards))


def method_code(wildcards):
    """A change to a method's source, or to any module that it uses, reruns that method and no other."""
    job = plan(wildcards)
    return imports_digest(f"ensinfer.methods.{job.method}") if job.is_native else source_digest("engines/*.py")


def method_environment(wildcards):
    job = plan(wildcards)
    if job.custom and job.custom.conda:
        return str(job.custom.conda.absolute())
    return environment(job.method if job.is_native else "engine")


def method_step(wildcards):
    """Only our native methods run in their environment's Python. A command's environment need have none."""
    return STEP if plan(wildcards).is_native else f"{shlex.quote(sys.executable)} -m ensinfer.cli.steps"


def method_cost(wildcards, input):
    """Snakemake asks again once the data set has been read."""
    shards, file = int(wildcards.part.partition("of")[2] or 1), Path(input.dataset[0])
    size = Size.of_file(file) if file.exists() else Size(100, 100, 100, 100, 0)
    return level1_cost(plan(wildcards), size, shards, "prior" in wildcards.part)


def method_threads(wildcards, input):
    """Short jobs do better side by side, where their starts overlap."""
    return max(1, min(MOST_THREADS, int(method_cost(wildcards, input).seconds / 10)))


def method_memory(wildcards, input, attempt):
    return int(
        (plan(wildcards).where.memory_mb or 1.5 * method_cost(wildcards, input).megabytes) * 1.5 ** (attempt - 1)
    )


def method_runtime(wildcards, input, threads, attempt):
    """Minutes, with room for a slower node and a first compilation."""
    minutes = CONFIG.method_minutes or 4 * method_cost(wildcards, input).seconds / 60 / threads
    return int((5 + minutes) * 2 ** (attempt - 1))


def level2_threads(wildcards, input):
    return max(1, min(MOST_THREADS, int(input.size_mb / 20)))


def runtime(minutes_per_input_gb):
    return lambda wildcards, input, attempt: int(
        (10 + minutes_per_input_gb * input.size_mb / 1000) * 2 ** (attempt - 1)
    )


def memory(base, per_input_mb):
    """Megabytes, from the size of a job's inputs; half as much again on each retry."""
    return lambda wildcards, input, attempt: int((base + per_input_mb * input.size_mb) * 1.5 ** (attempt - 1))


def score_files(method):
    if method in CONFIG.priors:
        parts = [".prior"]
    elif CONFIG.shards > 1 and CONFIG.plan(method).is_native and METHODS[method].shardable:
        parts = [f".{shard}of{CONFIG.shards}" for shard in range(1, CONFIG.shards + 1)]
    else:
        parts = [""]
    return [work(f"scores/{method}{part}.npz") for part in parts]


def scores_with_priors():
    return [work(f"scores/{method}.prior{split}.npz") for method in CONFIG.priors for split in range(CONFIG.splits)]


def accuracy_files():
    models = [model for model in CONFIG.evaluated_models if model != "average_rank"]  # one of the references
    return [work(f"accuracy/{name}.json") for name in ["references", *models]]


def figure_files(suffix):
    return [result(f"figures/{name}.{suffix}") for name in layout.FIGURES]


def final_outputs():
    return [of_dataset(result(file), name) for name in CONFIG.datasets for file in layout.RESULTS]


def output_folder(wildcards, output):
    return Path(output[0]).parent


def of_dataset(file, name):
    return file.replace("{dataset}", name)


def dream_evidence(intervals):
    """In the order of `ensinfer.paper.dream.networks_at`."""
    names = [name for interval in intervals for name in DREAM_FOLDERS if name.endswith(f"_{interval}dt")]
    return [of_dataset(work("evidence.npz"), name) for name in names]


def paper_species():
    """A data set named hesc stands in for the small public one."""
    return ["bsubtilis", "arabidopsis", "mesc", "hesc" if "hesc" in CONFIG.datasets else "hesc_small"]
