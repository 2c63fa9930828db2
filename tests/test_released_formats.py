"""What each release stored still works. An archive holds its inputs, its config and its whole results folder."""

import tarfile
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import average_precision_score
from support import call

import ensinfer
from ensinfer.config import Config
from ensinfer.sources import PROJECT


@pytest.fixture(params=sorted(Path(__file__).with_name("released").glob("*.tar.xz")), ids=lambda path: path.name)
def folder(request, tmp_path):
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


def network(folder):
    return pd.read_csv(folder / "results/network.tsv", sep="\t")


def test_export_reads_the_folder(folder):
    call("ensinfer", "export", "results", "--format", "parquet", "--out", "network.parquet", cwd=folder)
    stored = network(folder)
    pd.testing.assert_frame_equal(pd.read_parquet(folder / "network.parquet")[list(stored)], stored, check_dtype=False)


def test_the_config_runs_again_into_the_folder(folder):
    before = network(folder)
    call("snakemake", "-s", PROJECT / "workflow/Snakefile", "--configfile", "config.yaml", "--cores", "2", cwd=folder)
    after = network(folder)
    assert (folder / "results/work/expression.npz").exists()
    assert (len(after), after.known.sum()) == (len(before), before.known.sum())


@pytest.mark.parametrize("name", ["portia", "perturbations", "motifs"])
def test_an_own_method_may_have_a_name_that_we_took_later(name):
    config = Config.parse({"datasets": {"d": {"source": "demo"}}, "custom": {name: {"scores": "mine.tsv"}}}, "config")
    assert config.all_methods.count(name) == 1
    assert config.plan(name).custom.scores == Path("mine.tsv")


def test_the_model_ranks_as_it_did(folder):
    data = folder / "data"
    result = ensinfer.run(
        data / "ExpressionData.csv",
        data / "tfs.txt",
        data / "samples.tsv",
        saved_model=folder / "results/model.npz",
        parameters={"leap": {"max_lag": 0.2}},
    )
    both = network(folder).merge(result.network, on=["regulator", "target"], suffixes=("", "_now"))
    assert both.score.corr(both.score_now) > 0.999
    assert average_precision_score(both.known, both.score_now) > 0.99 * average_precision_score(both.known, both.score)
