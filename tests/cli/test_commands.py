import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score
from support import call, options, simulated_files

from ensinfer.inputs.wide_tables import WideTable
from ensinfer.models import MODELS
from ensinfer.pipeline.stack import stack_tables


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return simulated_files(tmp_path_factory.mktemp("files"))


def test_infer_writes_beelines_ranked_edges(files, tmp_path):
    call(
        "ensinfer",
        "infer",
        "correlation",
        "--expression",
        files["expression"],
        "--tfs",
        files["tfs"],
        "--out",
        tmp_path / "x.tsv",
    )
    edges = pd.read_csv(tmp_path / "x.tsv", sep="\t")
    expected = pd.read_csv(files["expression"], index_col=0).T.corr().abs()
    assert list(edges) == ["Gene1", "Gene2", "EdgeWeight"]
    assert len(edges) == 10 * 39
    assert edges.EdgeWeight.is_monotonic_decreasing
    np.testing.assert_allclose(edges.EdgeWeight, [expected.at[a, b] for a, b, _ in edges.values], atol=1e-6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["genie"], "Did you mean 'genie3'"),
        (["genie3", "--set", "trees=3"], "Did you mean 'n_trees'"),
        (["genie3", "--set", "n_trees"], "expected name=value"),
        (["leap"], "leap needs time"),
        (["pidc", "--tfs", "nowhere.txt"], "nowhere.txt: no such file"),
    ],
)
def test_infer_names_the_fault(files, tmp_path, arguments, message):
    assert message in call(
        "ensinfer", "infer", *arguments, "--expression", files["expression"], "--out", tmp_path / "x", status=2
    )
    assert not list(tmp_path.iterdir())


def test_an_input_is_never_overwritten(files):
    said = call(
        "ensinfer", "infer", "pidc", "--expression", files["expression"], "--out", files["expression"], status=2
    )
    assert "would be overwritten" in said


@pytest.mark.parametrize(
    ("role", "content", "message"),
    [
        ("expression", None, "no such file"),
        ("expression", "", "the file is empty"),
        ("tfs", "Sox2\nNanog\n", "none of its names"),
        ("time", "sample,series,time\na,1,0\nb,1,5\n", "its samples do not match"),
        ("gold", "Sox2,Nanog\n", "none of its 1 edges can be used"),
    ],
)
def test_run_stops_before_any_inference(files, tmp_path, role, content, message):
    bad = tmp_path / "bad.csv"
    if content is not None:
        bad.write_text(content)
    said = call("ensinfer", "run", *options(files | {role: bad}), "--out", tmp_path / "out", status=2)
    assert f"Error: {bad}: {message}" in said
    assert not list(tmp_path.rglob("infer_*"))


def test_stack_takes_the_authors_flags_and_demo(data, tmp_path):
    demo = data / "authors_demo"
    said = call(
        "ensinfer", "stack", "-r", demo / "train.csv", "-v", demo / "val.csv", "-t", demo / "val.csv", cwd=tmp_path
    )
    scores, truth = pd.read_csv(tmp_path / "ensemble_scores.csv"), pd.read_csv(demo / "val.csv")
    assert list(scores) == ["edge_name", "ensemble_score"]
    assert scores.edge_name.equals(truth.edge_name)
    precision = average_precision_score(truth.edge_exist, scores.ensemble_score)
    assert precision > 3 * truth.edge_exist.mean()
    assert f"{precision:.4f}  ensemble" in said


@pytest.mark.parametrize("model", ["naive_bayes", "logistic"])
def test_stack_fits_nothing_on_the_test_table(tmp_path, model):
    generator = np.random.default_rng(0)
    labels = generator.random(400) < 0.2
    columns = {name: generator.exponential(1 + labels) for name in "ab"}
    table = pd.DataFrame({"edge_name": [f"tf_{n}_x" for n in range(400)], **columns, "edge_exist": labels * 1})
    table[:300].to_csv(tmp_path / "train.csv", index=False)
    results = []
    for test in (table[300:], table.loc[300:309, ["b", "edge_name", "a"]]):
        test.to_csv(tmp_path / "test.csv")
        call(
            "ensinfer",
            "stack",
            "--train",
            "train.csv",
            "--test",
            "test.csv",
            "--model",
            model,
            "--out",
            "o.csv",
            cwd=tmp_path,
        )
        results.append(pd.read_csv(tmp_path / "o.csv")[:10])
    pd.testing.assert_frame_equal(*results)


def test_stack_with_context_learns_from_the_training_labels_alone(study):
    """It reads the other tables' scores, by design, but never their labels."""
    rows, columns = np.nonzero(study.evidence.candidates)
    names = np.array(
        [f"{study.dataset.regulator_names[r]}_{study.dataset.genes[c]}" for r, c in zip(rows, columns, strict=True)]
    )

    def scores(labels):
        train, test = (
            WideTable(
                "table",
                list(names[part]),
                study.evidence.layers,
                study.evidence.scores[:, rows, columns].T[part],
                labels[part],
            )
            for part in (rows < 16, rows >= 16)
        )
        return stack_tables(MODELS["context"], train, [test], 0)[0]

    labels = study.gold.edges[rows, columns]
    np.testing.assert_array_equal(scores(labels ^ (rows >= 16)), scores(labels))
    assert not np.array_equal(scores(labels ^ (rows == 3)), scores(labels))


def test_infer_uses_priors_only_where_a_method_takes_them(files, tmp_path):
    inputs = options({role: files[role] for role in ("expression", "tfs", "time")})
    gold, totals = pd.read_csv(files["gold"]), []
    for priors in ((), ("--priors", files["gold"])):
        call("ensinfer", "infer", "outpredict", *inputs, *priors, "--set", "n_trees=20", "--out", tmp_path / "x.tsv")
        totals.append(pd.read_csv(tmp_path / "x.tsv", sep="\t").merge(gold).EdgeWeight.sum())
    assert totals[1] > 1.3 * totals[0]
    assert "takes no --priors" in call(
        "ensinfer", "infer", "pidc", *inputs, *priors, "--out", tmp_path / "x.tsv", status=2
    )
