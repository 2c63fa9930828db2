"""The demo under conda and through Slurm. Each needs its program on PATH, and skips without it."""

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from support import call

from ensinfer.evidence.layer import Layer
from ensinfer.sources import PROJECT

pytestmark = pytest.mark.deployment

SLURM_CONF = Path("/etc/slurm/slurm.conf")  # the executor plugin drops SLURM_CONF inside jobs
CONDA = ("--conda-prefix", PROJECT / ".snakemake/conda", "--sdm", "conda")


def network(folder, *arguments):
    call("snakemake", "--directory", folder, *arguments, cwd=PROJECT)
    return pd.read_csv(folder / "results/demo/network.tsv", sep="\t", index_col=[0, 1])


def needs(program):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return network(tmp_path_factory.mktemp("plain"), "--cores", "2")


def test_conda(plain, tmp_path):
    needs("conda")
    pd.testing.assert_frame_equal(network(tmp_path, "--cores", "2", *CONDA).loc[plain.index], plain, atol=2e-3)


def test_the_r_example_agrees_with_our_ppcor(tmp_path):
    needs("conda")
    shutil.copytree(PROJECT / "docs/examples", tmp_path / "docs/examples")
    config = PROJECT / "docs/examples/r_ppcor/config.yaml"
    call("snakemake", "--directory", tmp_path, "--cores", "2", "--configfile", config, *CONDA, cwd=PROJECT)
    ours, theirs = (
        Layer.load(tmp_path / f"results/with_r/work/scores/{name}.npz").values for name in ("ppcor", "r_ppcor")
    )
    np.testing.assert_allclose(theirs, ours, atol=1e-6)
    assert "r_ppcor" in set(pd.read_csv(tmp_path / "results/with_r/metrics.tsv", sep="\t").predictor)


@pytest.fixture
def cluster(tmp_path_factory):
    """One node on loopback."""
    needs("slurmctld")
    if SLURM_CONF.exists() or os.geteuid():
        pytest.skip("needs root on a machine that has no Slurm configuration of its own")
    folder, host = tmp_path_factory.mktemp("slurm"), socket.gethostname().split(".")[0]
    for name in ("state", "spool"):
        (folder / name).mkdir()
    settings = f"""
        ClusterName=test SlurmctldHost={host}(127.0.0.1) SlurmUser=root AuthInfo=socket={folder}/munge.sock
        CommunicationParameters=NoCtldInAddrAny,NoInAddrAny MinJobAge=43200 SchedulerParameters=batch_sched_delay=0
        StateSaveLocation={folder}/state SlurmdSpoolDir={folder}/spool
        SlurmctldPidFile={folder}/ctld.pid SlurmdPidFile={folder}/d.pid ProctrackType=proctrack/linuxproc
        TaskPlugin=task/none SelectType=select/cons_tres SelectTypeParameters=CR_CPU_Memory
    """.split()
    nodes = [
        f"NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000",
        "PartitionName=test Nodes=ALL Default=YES State=UP",
    ]
    (folder / "slurm.conf").write_text("\n".join([*settings, *nodes, ""]))
    subprocess.run(["mungekey", "-c", "-k", folder / "munge.key"], check=True)
    munge = [
        f"--{kind}={folder}/munge.{end}"
        for kind, end in (("key-file", "key"), ("socket", "sock"), ("pid-file", "pid"), ("seed-file", "seed"))
    ]
    SLURM_CONF.parent.mkdir(exist_ok=True)
    SLURM_CONF.symlink_to(folder / "slurm.conf")
    daemons = []
    try:
        for command in (["munged", "--foreground", "--force", *munge], ["slurmctld", "-D"], ["slurmd", "-D"]):
            daemons.append(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
            time.sleep(2)
        yield
    finally:
        for daemon in reversed(daemons):
            daemon.terminate()
            daemon.wait(30)
        SLURM_CONF.unlink()


@pytest.mark.usefixtures("cluster")
def test_slurm_with_shards(plain, tmp_path):
    profile = yaml.safe_load((PROJECT / "workflow/profiles/slurm/config.yaml").read_text())
    profile |= {"max-threads": 2, "cores": 2, "retries": 0, "slurm-status-command": "squeue", "slurm-no-account": True}
    profile |= {"slurm-init-seconds-before-status-checks": 2, "seconds-between-status-checks": 2}
    profile["default-resources"]["slurm_partition"] = "test"
    (tmp_path / "profile").mkdir()
    (tmp_path / "profile/config.yaml").write_text(yaml.safe_dump(profile))
    pd.testing.assert_frame_equal(
        network(tmp_path, "--profile", tmp_path / "profile", "--config", "shards=2"), plain, check_exact=True
    )
    assert (tmp_path / "results/demo/work/scores/genie3.2of2.npz").exists()
    assert (
        "infer"
        in subprocess.run(["squeue", "--states=CD", "--format=%k"], capture_output=True, text=True, check=True).stdout
    )
