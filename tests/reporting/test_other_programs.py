"""The exports and the activity, opened in the programs that they are for. Each test skips without its program."""

import anndata
import numpy as np
import pandas as pd
import pytest
from support import call, options, simulated_files

from ensinfer.ranking import Ranking

pytestmark = pytest.mark.deployment


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    files = simulated_files(folder := tmp_path_factory.mktemp("exports"), genes=80)
    call(
        "ensinfer",
        "run",
        *options(files),
        "--methods",
        "bayes_lag",
        "--models",
        "context",
        "--splits",
        "2",
        "--out",
        folder / "out",
    )
    return folder / "out"


@pytest.fixture(scope="module")
def network(out):
    return pd.read_csv(out / "network.tsv", sep="\t")


@pytest.fixture(scope="module")
def expression(out):
    return pd.read_csv(out.parent / "ExpressionData.csv", index_col=0).T


def test_igraph(out, network):
    graph = pytest.importorskip("igraph").Graph.Read_GraphML(str(out / "exports/network.graphml"))
    first = graph.es[0]
    assert (first.source_vertex["name"], first.target_vertex["name"]) == (network.regulator[0], network.target[0])
    assert first["score"] == pytest.approx(network.score[0], rel=1e-5)


def test_networkx(out, network):
    graph = pytest.importorskip("networkx").read_graphml(out / "exports/network.graphml")
    assert set(graph.edges) == set(network[["regulator", "target"]][: len(graph.edges)].itertuples(index=False))


def test_decoupler_finds_much_the_same_activity(out, expression):
    decoupler = pytest.importorskip("decoupler")
    centred = (expression - expression.mean()) / expression.std()
    theirs = decoupler.mt.ulm(centred, pd.read_csv(out / "exports/decoupler.csv"))[0]
    ours = decoupler.pp.get_obsm(anndata.read_h5ad(out / "activity.h5ad"), "score_ensinfer").to_df()
    assert theirs.shape[1] >= 0.8 * ours.shape[1]
    assert theirs.corrwith(ours).median() > 0.8


def test_scanpy_plots_the_activity(out):
    scanpy = pytest.importorskip("scanpy")
    activity = scanpy.read_h5ad(out / "activity.h5ad")
    plot = scanpy.pl.matrixplot(activity, activity.var_names[:3], "series", return_fig=True)
    np.testing.assert_allclose(
        plot.values_df, activity.to_df().groupby(activity.obs.series).mean().iloc[:, :3], atol=1e-5
    )


def test_pyscenic(out, network, expression):
    utils = pytest.importorskip("pyscenic.utils")
    adjacencies = pd.read_csv(out / "exports/adjacencies.tsv", sep="\t")
    modules = utils.modules_from_adjacencies(adjacencies, expression, min_genes=3)
    assert {module.transcription_factor for module in modules} == set(network.regulator)


def test_beelines_evaluator(out, network):
    """With a checkout of BEELINE on PYTHONPATH."""
    evaluator = pytest.importorskip("BLEval.AUPRC")
    known = set(network.query("known == 1")[["regulator", "target"]].itertuples(index=False, name=None))
    area = evaluator._compute_auprc(pd.read_csv(out / "exports/rankedEdges.csv", sep="\t"), known)
    assert area == pytest.approx(
        Ranking.of(network.score.to_numpy(), network.known.to_numpy() == 1).auprc_trapezoid, abs=1e-3
    )
