import shlex
import sys
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

from ensinfer import layout, ownership
from ensinfer.config import AT_FULL_EFFORT, NAME_PATTERN
from ensinfer.evaluation.folds import fold_names, split_names
from ensinfer.inputs.public import DREAM_FOLDERS, DREAM_INTERVALS
from ensinfer.jobs.fingerprints import code_digest, file_stamps
from ensinfer.jobs.preflight import check_inputs, checked_config
from ensinfer.jobs.resources import files_within
from ensinfer.methods import METHODS
from ensinfer.paper.models import PUBLISHED
from ensinfer.pipeline.evaluate import batches_of
from ensinfer.pipeline.further_evidence import sources_of
from ensinfer.sources import PACKAGE, PROJECT, RESOURCES, digest

# Snakemake merges config files, so the demo is read only where no data set was given.
if "datasets" not in config:

    configfile: PROJECT / "config" / "config.yaml"


CONFIG = checked_config(config)
BATCHES = batches_of(CONFIG.evaluated_models)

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


wildcard_constraints:
    dataset=NAME_PATTERN,
    method=r"[\w-]+",
    number=r"\d+",
    source=r"[\w-]+",
    model=r"\w+",
    batch=r"\w+",
    part=r"|\.\d+of\d+|\.prior(-\w+)?",


def job(name, method=None, python=PYTHON):
    """The command of a module of `ensinfer.jobs`. It holds a digest of its code, so that a change reruns the rule."""
    return f"ENSINFER_CODE={code_digest(name, method)} {python} -m ensinfer.jobs.{name}"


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
    spec = spec_of(wildcards)
    return wildcards.get("dataset") or spec.source or spec.expression.name


def spec_of(wildcards):
    return CONFIG.spec_of(dataset_name(wildcards))


def expression_spec(wildcards):
    return spec_of(wildcards).of_expression().model_dump_json(exclude_defaults=True)


def whole_spec(wildcards):
    return spec_of(wildcards).model_dump_json(exclude_defaults=True)


def expression_files(wildcards):
    return files_within(spec_of(wildcards).of_expression().files.values())


def all_files(wildcards):
    return files_within(spec_of(wildcards).all_files)


def as_inputs(files):
    """Snakemake reads braces and angle brackets in a path as patterns. Such files are watched by their stamps alone."""
    return lambda wildcards: [file for file in files(wildcards) if not set("{}<>") & set(str(file))]


def stamps_of(files):
    # Not from the job's `input`: Snakemake does not watch params that are made from it.
    return lambda wildcards: file_stamps(files(wildcards))


def saved_model(wildcards):
    return [CONFIG.saved_model] if CONFIG.saved_model else []


def method_files(wildcards):
    return plan(wildcards).inputs


def plan(wildcards):
    return CONFIG.plan(wildcards.method, dataset_name(wildcards))


def method_environment(wildcards):
    planned = plan(wildcards)
    if planned.custom and planned.custom.conda:
        return str(planned.custom.conda.absolute())
    return environment(planned.method if planned.is_native else "engine")


def method_job(wildcards):
    """Only our native methods run in their environment's Python. A command's environment need have none."""
    planned = plan(wildcards)
    python = PYTHON if planned.is_native else shlex.quote(sys.executable)
    return job("infer", None if planned.custom else planned.method, python)


def score_files(method):
    if method in CONFIG.priors:
        parts = [".prior"]
    elif CONFIG.shards > 1 and CONFIG.plan(method).is_native and METHODS[method].shardable:
        parts = [f".{shard}of{CONFIG.shards}" for shard in range(1, CONFIG.shards + 1)]
    else:
        parts = [""]
    return [work(f"scores/{method}{part}.npz") for part in parts]


def further_layers(wildcards):
    return [work(f"layers/{source}.npz") for source in sources_of(spec_of(wildcards))]


def scores_with_priors(folds):
    return [work(f"scores/{method}.prior-{fold}.npz") for method in CONFIG.priors for fold in folds]


def accuracy_files():
    return [work(f"accuracy/{name}.json") for name in BATCHES]


def figures_for_report(names):
    files = {name: result(f"figures/{name}.png") for name in names}
    return [report(file, caption=f"../report/{name}.rst", category="Figures") for name, file in files.items()]


def figures_as_pdf(names):
    return [result(f"figures/{name}.pdf") for name in names]


def rerun_files():
    return [work(f"reruns/{number}.npz") for number in range(CONFIG.stability)]


def rerun_config(wildcards):
    return CONFIG.model_dump_json(exclude_defaults=True, exclude={"stability", "splits", "models", "final_model"})


def final_outputs():
    """With the first file of the chain, so that a folder that lacks it, as those of 0.1.0 do, is made anew."""
    files = [*map(result, layout.RESULTS), *rules.expression.output]
    return [of_dataset(file, name) for name in CONFIG.datasets for file in files]


def record_results():
    for name in CONFIG.datasets:
        ownership.record_end(CONFIG.folder_of(name))


def output_folder(wildcards, output):
    return Path(output[0]).parent


def of_dataset(file, name):
    return file.replace("{dataset}", name)


def dream_evidence(intervals):
    """In the order of `ensinfer.paper.dream.networks_at`."""
    names = [name for interval in intervals for name in DREAM_FOLDERS if name.endswith(f"_{interval}dt")]
    return [of_dataset(work("evidence.npz"), name) for name in names]


def paper_species():
    """At the published settings, unless the config has them. One named hesc stands in for the small public one."""
    names = ["bsubtilis", "arabidopsis", "mesc", "hesc" if "hesc" in CONFIG.datasets else "hesc_small"]
    return [name if name in CONFIG.datasets else name + AT_FULL_EFFORT for name in names]
