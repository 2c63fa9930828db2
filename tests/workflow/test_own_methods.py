"""Users' own methods, failures, shards, priors, reruns, BEELINE configs, and use as a module."""

import os
import shutil
import sys

import numpy as np
import pandas as pd
import pytest
import yaml
from support import call, simulated_files

from ensinfer.evidence.collection import Evidence
from ensinfer.jobs import fingerprints
from ensinfer.sources import PACKAGE, PROJECT

COMMAND = """
import sys, pandas as pd
values = pd.read_csv("expression.tsv", sep="\\t", index_col=0).T.corr().loc[open("tfs.txt").read().split()]
edges = values.rename_axis(index="regulator", columns="target").stack() * float(sys.argv[1])
edges.rename("score").to_csv("edges.tsv", sep="\\t")
"""
FUNCTION = """
import numpy as np
def scores(dataset, parameters, targets, seed):
    return np.corrcoef(dataset.expression)[dataset.regulators][:, targets]
"""


@pytest.fixture
def folder(tmp_path):
    simulated_files(tmp_path / "data", genes=70)
    return tmp_path


def snakemake(folder, *arguments, status=0, env=None, **settings):
    files = {"expression": "ExpressionData.csv", "tfs": "tfs.txt", "time": "samples.tsv", "gold": "refNetwork.csv"}
    config = {"datasets": {"d": {role: f"data/{name}" for role, name in files.items()}}, "methods": ["correlation"]}
    (folder / "my.yaml").write_text(yaml.safe_dump(config | {"models": ["average_rank"], "splits": 2} | settings))
    where = ("--snakefile", PROJECT / "workflow/Snakefile", "--configfile", "my.yaml", "--cores", "2")
    return call("snakemake", *arguments, *where, cwd=folder, status=status, env=env)


def evidence(folder):
    loaded = Evidence.load(folder / "results/d/work/evidence.npz")
    return dict(zip(loaded.layers, loaded.scores, strict=True))


def test_a_command_a_function_and_files_of_scores_become_inputs(folder):
    (folder / "mine.py").write_text(COMMAND)
    (folder / "function.py").write_text(FUNCTION)
    correlations = pd.read_csv(folder / "data/ExpressionData.csv", index_col=0).T.corr()
    correlations.filter(like="TF").to_csv(folder / "d_matrix.csv")
    (folder / "outputs/DEEPSEM").mkdir(parents=True)
    edges = correlations.rename_axis(index="Gene1", columns="Gene2").stack().rename("EdgeWeight")
    edges.to_csv(folder / "outputs/DEEPSEM/rankedEdges.csv", sep="\t")
    custom = {
        "command": {"command": [sys.executable, "mine.py", "{factor}"], "files": ["mine.py"], "signed": True},
        "function": {"python": "function.py:scores", "signed": True},
        "matrix": {"scores": "{dataset}_matrix.csv", "signed": True},
        "beeline": {"scores": "outputs"},
    }
    snakemake(folder, custom=custom, parameters={"command": {"factor": -1}})
    scores = evidence(folder)
    assert set(scores) == {"correlation", "command", "function", "matrix", "beeline_deepsem"}
    for values in scores.values():
        np.testing.assert_allclose(values, scores["correlation"], atol=1e-6)


def test_failures_are_named_lose_nothing_and_can_be_allowed(folder):
    custom = {"crash": {"command": ["sh", "-c", "exit 3"]}, "slow": {"command": ["sleep", "600"]}}
    said = snakemake(folder, "--keep-going", status=1, custom=custom, method_minutes=0.04)
    assert "Error: crash failed: sh ended with status 3. Its log is results/d/logs/infer_crash.log" in said
    assert "Error: slow failed: it exceeded its time limit" in said
    finished = (folder / "results/d/work/scores/correlation.npz").stat().st_mtime_ns

    snakemake(folder, custom=custom, method_minutes=0.04, allow_failed_methods=True)
    assert (folder / "results/d/work/scores/correlation.npz").stat().st_mtime_ns == finished
    assert list(evidence(folder)) == ["correlation"]
    assert "crash failed, and the ensemble was built without it" in (folder / "results/d/report.html").read_text()


def test_shards_give_identical_scores(folder):
    target, settings = "results/d/work/evidence.npz", {"methods": ["grnboost2", "leap", "ppcor"]}
    snakemake(folder, target, **settings)
    whole = evidence(folder)
    snakemake(folder, target, shards=4, **settings)  # of three blocks, so one shard is empty
    assert len(list(folder.glob("results/d/work/scores/*of4.npz"))) == 8
    np.testing.assert_equal(evidence(folder), whole)


def test_each_split_gets_scores_with_its_own_prior(folder):
    settings = {"methods": ["inferelator"], "parameters": {"inferelator": {"bootstraps": 3}}}
    snakemake(folder, "results/d/metrics.tsv", **settings)
    without = pd.read_csv(folder / "results/d/metrics.tsv", sep="\t").set_index("predictor").average_precision
    snakemake(folder, "results/d/metrics.tsv", priors=["inferelator"], **settings)
    with_priors = pd.read_csv(folder / "results/d/metrics.tsv", sep="\t").set_index("predictor").average_precision
    assert {path.name for path in folder.glob("results/d/work/scores/*prior*")} == {
        f"inferelator.prior{fold}.npz" for fold in ("", "-split0", "-split1")
    }
    assert (with_priors["inferelator"] != without["inferelator"]).all()
    assert with_priors["popularity"].equals(without["popularity"])


def test_a_changed_method_reruns_itself_and_no_other(folder):
    shutil.copytree(PROJECT / "src", folder / "copy/src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("resources", "envs", "containers"):
        (folder / "copy" / name).symlink_to(PROJECT / name)
    env, target = os.environ | {"PYTHONPATH": str(folder / "copy/src")}, "results/d/work/evidence.npz"

    def would_run(**settings):
        said = snakemake(folder, target, "--dry-run", env=env, methods=["correlation", "leap"], **settings)
        return [
            step for step in ("rule expression", "method=correlation", "method=leap", "rule collect") if step in said
        ]

    snakemake(folder, target, env=env, methods=["correlation", "leap"])
    assert would_run() == []
    assert would_run(parameters={"correlation": {"kind": "spearman"}}) == ["method=correlation", "rule collect"]
    with (folder / "copy/src/ensinfer/methods/leap.py").open("a") as file:
        file.write("# changed\n")
    assert would_run() == ["method=leap", "rule collect"]


@pytest.mark.parametrize(
    ("job", "method", "file"),
    [
        ("infer", "inferelator", "evaluation/priors.py"),
        ("infer", "genie3", "kernels/lanes.py"),
        ("evaluate", None, "kernels/neighbours.py"),
        ("fit", None, "features/chromosome.py"),
        ("report", None, "reporting/templates/report.css"),
    ],
)
def test_a_jobs_digest_covers_the_code_behind_it(job, method, file, monkeypatch):
    monkeypatch.setattr(fingerprints, "digest", list)
    files = fingerprints.code_digest.__wrapped__(job, method)
    assert PACKAGE / file in files
    assert PACKAGE / "methods/singe.py" not in files


def test_the_workflow_is_a_module_of_another(folder):
    (folder / "Snakefile").write_text(
        f"module grn:\n    snakefile: {str(PROJECT / 'workflow/Snakefile')!r}\n"
        "    config: {'datasets': {'d': {'source': 'demo'}}, 'methods': ['leap'], 'models': ['average_rank']}\n"
        "use rule * from grn as grn_*\n"
        "rule top:\n    input: 'results/d/network.tsv'\n"
        "    output: 'top.tsv'\n    shell: 'head -3 {input} > {output}'\n"
    )
    call("snakemake", "top", "--cores", "2", cwd=folder)
    assert pd.read_csv(folder / "top.tsv", sep="\t").shape == (2, 7)


FIRST_LAYOUT = """
input_settings:
  input_dir: inputs
  dataset_dir: example
  datasets: [{name: GSD/ex1, exprData: ExpressionData.csv, cellData: PseudoTime.csv, trueEdges: refNetwork.csv}]
  algorithms:
    - {name: LEAP, params: {should_run: [True], maxLag: [0.33]}}
    - {name: PIDC, params: {should_run: [False]}}
    - {name: JUMP3, params: {should_run: [True]}}
output_settings: {output_dir: outputs, output_prefix: GSD}
"""
LATER_LAYOUT = """
input_settings:
  input_dir: inputs
  dataset_dir: example
  datasets: [{dataset_id: GSD, should_run: [True], runs: [{run_id: ex1}]}]
  algorithms: [{algorithm_id: LEAP, should_run: [True], params: {maxLag: [0.33]}}]
output_settings: {output_dir: outputs}
"""


@pytest.mark.parametrize("config", [FIRST_LAYOUT, LATER_LAYOUT], ids=["first", "later"])
def test_beeline_configs_give_ranked_edges_where_its_evaluator_looks(tmp_path, config):
    files = simulated_files(tmp_path / "inputs/example/GSD/ex1", genes=12, regulators=4, cells=150)
    (tmp_path / "config.yaml").write_text(config)
    call("ensinfer", "beeline", "--config", "config.yaml", cwd=tmp_path)
    outputs = tmp_path / "outputs/example/GSD/ex1"
    assert {path.parent.name for path in outputs.glob("*/rankedEdges.csv")} == {"LEAP", "ENSINFER"}
    inputs = ("--expression", files["expression"], "--time", files["time"])
    call("ensinfer", "infer", "leap", *inputs, "--set", "max_lag=0.33", "--out", tmp_path / "leap.tsv")
    assert (outputs / "LEAP/rankedEdges.csv").read_text() == (tmp_path / "leap.tsv").read_text()

    (outputs / "LEAP/made-by-ensinfer").unlink()
    assert "BEELINE's own result" in call("ensinfer", "beeline", "--config", "config.yaml", cwd=tmp_path, status=2)
