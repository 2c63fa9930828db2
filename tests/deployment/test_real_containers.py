"""Needs a Docker daemon and the network."""

import subprocess

import numpy as np
import pytest
from scipy.stats import spearmanr
from support import simulated

from ensinfer.engines.beeline import images
from ensinfer.engines.containers import Runtime
from ensinfer.engines.dispatch import run_plan
from ensinfer.engines.settings import OWN_IMAGE, EngineSettings, Plan
from ensinfer.sources import PROJECT

pytestmark = pytest.mark.deployment


@pytest.mark.parametrize("name", ["own", *images()])
def test_docker(name, tmp_path):
    dataset, _ = simulated(genes=15, regulators=15, cells=300, branches=1, depth=50)
    if name == "own":
        subprocess.run(
            ["docker", "build", "-f", "containers/Dockerfile", "-t", OWN_IMAGE, "."], cwd=PROJECT, check=True
        )
    else:
        subprocess.run(["docker", "pull", images()[name].image], check=True)
    method, image = ("genie3", OWN_IMAGE) if name == "own" else (name, "beeline")
    runtime = Runtime("docker", 2, 6000)
    theirs = run_plan(Plan(method=method, where=EngineSettings(engine="docker", image=image)), dataset, runtime)
    ours = run_plan(Plan(method=method), dataset, runtime)
    assert len(np.unique(theirs.values)) > 5
    if method in ("genie3", "pidc", "ppcor"):  # the others differ by design or by chance
        assert spearmanr(theirs.strength.ravel(), ours.strength.ravel()).statistic > 0.9
    assert not list(tmp_path.iterdir())
