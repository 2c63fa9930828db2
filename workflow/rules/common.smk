import shlex
import sys
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

from ensinfer import layout
from ensinfer.cli.preflight import check_inputs, checked_config
from ensinfer.config import NAME_PATTERN
from ensinfer.methods import METHODS
from ensinfer.sources import PACKAGE, PROJECT, source_digest

# Snakemake merges config files, so the demo is read only where no data set was given.
if "datasets" not in config:

    configfile: PROJECT / "config" / "config.yaml"


CONFIG = checked_config(config)

# A conda environment holds a job's libraries, and is shown where our source is.
if DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method:
    STEP = f"PYTHONPATH={shlex.quote(str(PACKAGE.parent))} python -m ensinfer.cli.steps"
else:
    STEP = f"{shlex.quote(sys.executable)} -m ensinfer.cli.steps"


wildcard_constraints:
    dataset=NAME_PATTERN,
    method="|".join(CONFIG.methods),
    model=r"\w+",
    split=r"\d+|all",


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
    spec = CONFIG.datasets[dataset_name(wildcards)]
    return wildcards.get("dataset") or spec.source or spec.expression.name


def spec_for(step):
    """A data set's settings less what the step ignores, so that a new gold standard reruns no method."""

    def spec(wildcards):
        given = CONFIG.datasets[dataset_name(wildcards)]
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


def file_stamps(wildcards, input):
    """Snakemake only notices a newer input. An older file moved into its place must rerun the work too."""
    return [(stat.st_size, stat.st_mtime_ns) for stat in (Path(file).stat() for file in input.files)]


def method_parameters(wildcards):
    return CONFIG.parameters_of(wildcards.method).model_dump_json()


def method_code(wildcards):
    return source_digest(f"methods/{wildcards.method}.py", "methods/base.py", "kernels/*.py")


def method_threads(wildcards):
    return workflow.cores if METHODS[wildcards.method].shardable else 1


def memory(base, per_input_mb):
    """Megabytes, from the size of a job's inputs; half as much again on each retry."""
    return lambda wildcards, input, attempt: int((base + per_input_mb * input.size_mb) * 1.5 ** (attempt - 1))


def score_file(method):
    return work(f"priors/{method}.all.npz" if method in CONFIG.priors else f"scores/{method}.npz")


def scores_with_priors():
    return [work(f"priors/{method}.{split}.npz") for method in CONFIG.priors for split in range(CONFIG.splits)]


def accuracy_files():
    models = [model for model in CONFIG.evaluated_models if model != "average_rank"]  # one of the references
    return [work(f"accuracy/{name}.json") for name in ["references", *models]]


def figure_files(suffix):
    return [result(f"figures/{name}.{suffix}") for name in layout.FIGURES]


def final_outputs():
    return [result(file).replace("{dataset}", name) for name in CONFIG.datasets for file in layout.RESULTS]
