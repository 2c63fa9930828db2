"""The demo, through Snakemake, once for all of these tests."""

import pandas as pd
import pytest
from support import call

from ensinfer.evaluation.holdout import METRICS
from ensinfer.layout import FIGURES
from ensinfer.methods import METHODS
from ensinfer.models import DEFAULT_MODEL, MODELS
from ensinfer.sources import PROJECT

pytestmark = pytest.mark.xdist_group("demo")


def snakemake(folder, *arguments):
    return call("snakemake", "--cores", "2", "--directory", folder, *arguments, cwd=PROJECT)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    snakemake(folder)
    return folder


def read(folder, name):
    return pd.read_csv(folder / "results/demo" / name, sep="\t")


def test_network(folder):
    network, gold = read(folder, "network.tsv"), pd.read_csv(PROJECT / "resources/demo/refNetwork.csv")
    assert list(network) == ["regulator", "target", "score", "probability", "sign", "known", "specific"]
    assert len(network) == 30 * 149
    assert network.score.is_monotonic_decreasing
    assert network.probability.is_monotonic_decreasing
    # Every regulator has known edges, so a probability is that of being among a fifth that the list may lack.
    assert network.query("known == 0").probability.sum() == pytest.approx(len(gold) / 4, rel=0.4)
    known = network.merge(gold, left_on=["regulator", "target"], right_on=["Gene1", "Gene2"])
    assert known.known.sum() == network.known.sum() == len(gold)
    assert ((known.sign > 0) == (known.Type == "+")).mean() > 0.8


def test_metrics_and_significance(folder):
    metrics, significance = read(folder, "metrics.tsv"), read(folder, "significance.tsv")
    assert list(metrics) == ["split", "predictor", "kind", *METRICS]
    predictors = metrics.groupby("kind").predictor.agg(set)
    assert predictors["method"] == set(METHODS) - {"scns"}  # skipped: the demo has too many genes for it
    assert predictors["model"] >= set(MODELS)
    assert predictors["baseline"] == {"best_single", "popularity"}
    assert (metrics.predictor.value_counts() == 20).all()
    means = metrics.groupby("predictor").auprc_ratio.mean()
    assert means[DEFAULT_MODEL] > means["best_single"] > 2
    assert list(significance.gain) == pytest.approx(
        means[significance.model].values - means[significance.baseline].values
    )


def test_figures_logs_and_benchmarks(folder):
    results = folder / "results/demo"
    assert {path.name for path in results.glob("figures/*")} == {
        f"{n}.{end}" for n in FIGURES for end in ("png", "pdf")
    }
    for method in METHODS:
        assert (results / f"logs/infer_{method}.log").exists()
        assert read(folder, f"benchmarks/infer_{method}.tsv").s[0] > 0


def test_a_second_run_does_nothing(folder):
    assert "Nothing to be done" in snakemake(folder)


def test_snakemakes_own_report_has_the_captioned_figures(folder):
    snakemake(folder, "--report", folder / "snakemake.html")
    page = (folder / "snakemake.html").read_text()
    assert "auprc_ratio.png" in page
    assert "Bars are means and dots are splits" in page
