"""What works before any job has run: dry runs, graphs, the catalog's lint, and what jobs ask a scheduler for."""

import os
import re
import subprocess
import sys

import anndata
import numpy as np
import pytest
from scipy import sparse
from support import call

from ensinfer.engines.settings import CustomMethod, EngineSettings, Plan
from ensinfer.inputs.size import Size
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.jobs import resources
from ensinfer.jobs.costs import level1_cost
from ensinfer.sources import PROJECT


def snakemake(folder, *arguments):
    return call("snakemake", *arguments, "--cores", "2", "--directory", folder, cwd=PROJECT)


def test_a_dry_run_gives_every_job_memory_and_time_and_writes_no_result(tmp_path):
    (tmp_path / "my.yaml").write_text("{stability: 1, engines: {leap: {engine: docker, memory_mb: 900}}}")
    said = snakemake(tmp_path, "default", "crowds", "paper_recorded", "-np", "--configfile", tmp_path / "my.yaml")
    jobs = [job for job in said.split("\nrule ")[1:] if "    output:" in job]
    assert len(jobs) > 40
    assert [job for job in jobs if not (re.search(r"mem_mb=\d", job) and re.search(r"runtime=\d", job))] == []
    # The allocation holds Snakemake's own processes too; the container's limit does not.
    assert "--memory-mb $((1100 - 200))" in next(job for job in jobs if "method=leap" in job)
    assert not (tmp_path / "results").exists()


def test_the_graph_of_jobs(tmp_path):
    said = snakemake(tmp_path, "--dag")
    assert "digraph" in said
    assert "method: genie3" in said


def test_the_commands_dry_run(tmp_path):
    assert "This was a dry-run" in call("ensinfer", "run", "--source", "demo", "--out", tmp_path, "--", "--dry-run")
    assert not list(tmp_path.rglob("*.npz"))


@pytest.mark.parametrize(("option", "status", "message"), [("--lint", 0, "good condition"), ("-n", 1, "pip install")])
def test_without_our_package(tmp_path, option, status, message):
    hidden = "import sys; sys.modules['ensinfer'] = None; from snakemake.cli import main; main()"
    command = [sys.executable, "-c", hidden, option, "--directory", tmp_path]
    done = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, check=False)
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (status, True, False), done.stderr


@pytest.mark.parametrize(
    "plan",
    [
        Plan(method="mine", custom=CustomMethod(command=["tool"])),
        Plan(method="pidc", where=EngineSettings(engine="docker", image="beeline")),
    ],
    ids=["own", "original"],
)
def test_the_time_for_others_programs_grows_with_the_data(plan):
    costs = [level1_cost(plan, Size(genes, genes // 10, 300, 100, 0)) for genes in (100, 2000, 4000, 200_000)]
    minutes = [resources.method_minutes(plan, cost, 8, None) for cost in costs]
    assert 60 < minutes[0] < minutes[1] < minutes[2] < minutes[3] == pytest.approx(48 * 60)
    assert minutes[1] == resources.method_minutes(plan, costs[1], 1, None)
    assert 10 < resources.method_minutes(plan, costs[3], 8, 10) <= 30


@pytest.mark.parametrize(
    ("storage", "effort", "streamed"),
    [(sparse.csr_matrix, "auto", True), (sparse.csc_matrix, "auto", False), (sparse.csr_matrix, "full", False)],
)
def test_a_streamed_file_asks_for_less_memory_than_its_size(tmp_path, storage, effort, streamed):
    anndata.AnnData(storage(np.eye(3))).write_h5ad(path := tmp_path / "cells.h5ad")
    os.truncate(path, 10**10)  # a hole, which takes no room
    needed = resources.reading_megabytes(DatasetSpec(expression=path, effort=effort))
    path.unlink()
    assert 2000 < needed < 8000 if streamed else needed > 10_000
