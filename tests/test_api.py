import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from support import call, options, simulated_files

import ensinfer


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return simulated_files(tmp_path_factory.mktemp("files"))


def test_the_network_ignores_order_storage_and_threads(files):
    counts = (2 ** pd.read_csv(files["expression"], index_col=0) // 100).astype(int)
    tfs, time, gold = files["tfs"].read_text().split(), pd.read_csv(files["time"], sep="\t"), pd.read_csv(files["gold"])
    settings = {"splits": 2, "parameters": {name: {"n_trees": 20} for name in ("genie3", "dyngenie3", "outpredict")}}
    plain = ensinfer.run(counts, tfs, time, gold, threads=1, **settings)

    shuffled = counts.sample(frac=1, random_state=0).T.sample(frac=1, random_state=1)
    cells = anndata.AnnData(
        sparse.csr_matrix(shuffled.to_numpy(np.float32)), *(pd.DataFrame(index=axis) for axis in shuffled.axes)
    )
    other = ensinfer.run(cells, tfs[::-1], time[::-1], gold[::-1], threads=3, **settings)
    pd.testing.assert_frame_equal(other.network, plain.network, check_exact=True)
    pd.testing.assert_frame_equal(other.metrics, plain.metrics, check_exact=True)


def test_python_and_the_workflow_agree(files, tmp_path):
    call(
        "ensinfer",
        "run",
        *options(files),
        "--methods",
        "leap,bayes_lag",
        "--models",
        "context",
        "--splits",
        "3",
        "--out",
        tmp_path,
    )
    result = ensinfer.run(**files, methods=["bayes_lag", "leap"], splits=3)
    for name in ("network", "metrics", "metrics_new_targets", "significance", "cutoffs"):
        pd.testing.assert_frame_equal(
            getattr(result, name), pd.read_csv(tmp_path / f"{name}.tsv", sep="\t"), check_dtype=False
        )


def test_infer_takes_a_series_of_pseudotimes(files):
    frame = pd.read_csv(files["expression"], index_col=0)
    edges = ensinfer.infer(
        "leap", frame.T, ["TF01"], pd.Series(range(105), frame.columns), parameters={"max_lag": 0, "max_points": 200}
    )
    assert edges.score[0] == pytest.approx(frame.T.corr().TF01.abs().nlargest(2).iloc[1])


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        (np.eye(5), "expected a DataFrame"),
        (pd.DataFrame({"s": ["1", "2", "3", "4", "high"]}), "'s' are not numeric"),
        (pd.DataFrame(np.full((5, 5), np.nan)).rename_axis("gene"), "25 of 25 values are missing"),
    ],
)
def test_faults_are_input_errors(expression, message):
    with pytest.raises(ensinfer.InputError, match=message):
        ensinfer.infer("correlation", expression)


def test_own_methods_priors_and_saved_models_work_as_in_the_workflow(files, tmp_path):
    def covariance(dataset, parameters, targets, seed):
        return np.cov(dataset.expression)[dataset.regulators][:, targets]

    def broken(dataset, parameters, targets, seed):
        return np.zeros(3)

    inputs = {role: files[role] for role in ("expression", "tfs", "time")}
    custom = {"covariance": {"python": covariance, "signed": True}}
    settings = {"methods": ["inferelator"], "parameters": {"inferelator": {"bootstraps": 1}}, "splits": 2}
    with pytest.warns(UserWarning, match="broken failed"):
        plain = ensinfer.run(
            **files, custom=custom | {"broken": {"python": broken}}, allow_failed_methods=True, **settings
        )
    informed = ensinfer.run(**files, custom=custom, priors=["inferelator"], **settings)
    before, after = (result.metrics.groupby("predictor").auprc_ratio.mean() for result in (plain, informed))
    assert before["covariance"] == after["covariance"] > 1.2
    assert before["inferelator"] != after["inferelator"]

    plain.model.save(tmp_path / "model.npz")
    again = ensinfer.run(**inputs, custom=custom, saved_model=tmp_path / "model.npz", **settings)
    pd.testing.assert_frame_equal(again.network.iloc[:, :3], plain.network.iloc[:, :3])
