"""`ensinfer run` as users meet it: odd paths, little information, changes of mind and sudden ends."""

import json
import os
import signal
import subprocess
import sys
import time
from xml.etree import ElementTree

import pandas as pd
import pytest
from support import call, options, simulated_files

QUICK = ("--methods", "correlation,grnboost2,leap", "--models", "context", "--splits", "3")


@pytest.fixture
def files(tmp_path):
    return simulated_files(tmp_path / "my data; $(x) 'é' {day} <a>")


def run(files, out, *arguments, status=0):
    return call("ensinfer", "run", *options(files), *QUICK, "--out", out, *arguments, status=status)


def network(out):
    return pd.read_csv(out / "network.tsv", sep="\t")


def test_expression_alone_gives_an_unchecked_ranking(files, tmp_path):
    run({"expression": files["expression"]}, out := tmp_path / "my results")
    edges, page = network(out), (out / "report.html").read_text()
    assert len(edges) == 40 * 39
    assert edges.probability.isna().all()
    assert "The model (pretrained) learnt from other data" in page
    assert "needs time series or pseudotime" in page


def test_the_terminal_shows_the_check_the_verdict_and_little_else(files, tmp_path):
    said = run(files, tmp_path / "out")
    assert said.startswith("Read 40 genes x 105 samples")
    assert "\n".join(json.loads((tmp_path / "out/summary.json").read_text())["verdict"]) in said
    assert len(said.splitlines()) < 30
    assert "Nothing to be done" in run(files, tmp_path / "out", "--verbose")

    (tmp_path / "out/work/scores/leap.npz").write_text("damaged")
    said = run(files, tmp_path / "out", status=1)
    assert "Error: work/scores/leap.npz: not an EnsInfer scores file" in said
    assert str(tmp_path / "out/logs/collect.log") in said


def test_two_labelled_regulators_are_used_but_not_judged(files, tmp_path):
    pd.read_csv(files["gold"]).query("Gene1 in ['TF01', 'TF02']").to_csv(files["gold"], index=False)
    assert "Only 2 regulators have known edges" in run(files, tmp_path / "out")
    assert network(tmp_path / "out").probability.isna().all()
    assert pd.read_csv(tmp_path / "out/metrics.tsv", sep="\t").empty


def test_killed_at_every_stage_a_run_ends_with_the_same_result(files, tmp_path):
    run(files, tmp_path / "whole")
    (out := tmp_path / "out").mkdir()
    (out / "notes.txt").write_text("mine")
    command = [sys.executable, "-m", "ensinfer", "run", *options(files), *QUICK, "--out", out]
    for stage in ("expression", "infer_grnboost2", "collect", "evaluate_context", "report"):
        job = subprocess.Popen(command, start_new_session=True, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        while job.poll() is None and not (out / f"logs/{stage}.log").exists():
            time.sleep(0.02)
        time.sleep(0.1)
        os.killpg(job.pid, signal.SIGKILL)
        assert job.wait() == -signal.SIGKILL
        time.sleep(0.2)
    run(files, out)
    for name in ("network.tsv", "metrics.tsv"):
        assert (out / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
    assert (out / "notes.txt").read_text() == "mine"


def test_a_changed_input_is_noticed_even_if_it_looks_older(files, tmp_path):
    run(files, out := tmp_path / "out")
    scores = (out / "work/scores/leap.npz").stat().st_mtime_ns
    gold = pd.read_csv(files["gold"])[5:]
    gold.to_csv(files["gold"], index=False)
    os.utime(files["gold"], (1, 1))
    run(files, out)
    assert network(out).known.sum() == len(gold)
    assert (out / "work/scores/leap.npz").stat().st_mtime_ns == scores  # no method has seen the gold standard

    before = files["expression"].stat()
    files["expression"].write_text(files["expression"].read_text().replace("\nG01,", "\nX01,"))
    os.utime(files["expression"], ns=(before.st_atime_ns, before.st_mtime_ns))  # the same size and time
    run(files, out)
    assert "X01" in set(network(out).target)


def test_a_users_file_with_a_results_name_is_never_replaced(files, tmp_path):
    (tmp_path / "network.tsv").write_text("mine")
    assert "was not made by EnsInfer" in run(files, tmp_path, status=2)
    assert (tmp_path / "network.tsv").read_text() == "mine"


def test_exports_and_the_saved_model(files, tmp_path):
    run(files, out := tmp_path / "out")
    edges = network(out)
    for name, separator, columns in (
        ("adjacencies.tsv", "\t", ["TF", "target", "importance"]),
        ("rankedEdges.csv", "\t", ["Gene1", "Gene2", "EdgeWeight"]),
    ):
        table = pd.read_csv(out / "exports" / name, sep=separator)
        assert list(table) == columns
        assert table.iloc[:, :2].values.tolist() == edges.iloc[: len(table), :2].values.tolist()
        assert (table.iloc[:, 2] > 0).all()
    regulons = pd.read_csv(out / "exports/decoupler.csv").merge(
        edges, left_on=["source", "target"], right_on=["regulator", "target"]
    )
    assert regulons.known.sum() == edges.known.sum()
    assert (regulons.weight * regulons.sign > 0).all()
    lines = [line.split("\t") for line in (out / "regulons.gmt").read_text().splitlines()]
    assert {line[0]: set(line[2:]) for line in lines} == regulons.groupby("source").target.agg(set).to_dict()
    call("ensinfer", "activity", out, "--expression", files["expression"], "--out", tmp_path / "activity.tsv")
    scored, stored = (pd.read_csv(folder / "activity.tsv", sep="\t") for folder in (tmp_path, out))
    pd.testing.assert_frame_equal(scored, stored, atol=0.002)
    pd.testing.assert_frame_equal(pd.read_parquet(out / "exports/network.parquet"), edges, check_dtype=False)
    call("ensinfer", "export", out, "--format", "graphml", "--top", "7", "--out", tmp_path / "top.graphml")
    graph = ElementTree.parse(tmp_path / "top.graphml").findall(".//{*}edge")
    assert [[edge.get("source"), edge.get("target")] for edge in graph] == edges.iloc[:7, :2].values.tolist()

    del files["gold"]
    run(files, tmp_path / "again", "--saved-model", out / "model.npz")
    pd.testing.assert_frame_equal(network(tmp_path / "again").iloc[:, :3], edges.iloc[:, :3])


def test_check_says_what_was_read_and_what_will_run(files):
    counts = (2 ** pd.read_csv(files["expression"], index_col=0)).astype(int)
    counts.iloc[:, 3] = (counts.index == "G01") * 1
    counts.to_csv(files["expression"])
    said = call("ensinfer", "check", "--expression", files["expression"], "--gold", files["gold"])
    for phrase in (
        "Read 40 genes x 105 samples",
        "Warning: Dropped 1 failed libraries",
        "Raw counts",
        "Skipped, as they need time: bayes_lag",
    ):
        assert phrase in said
    assert "Expected: about" in said
