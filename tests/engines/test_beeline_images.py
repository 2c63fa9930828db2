"""What is written for BEELINE's images and read back from them, against the recorded raw files."""

import numpy as np
import pandas as pd
import pytest
from support import D4, agreement, dataset_of, dream, largest_error, recorded

from ensinfer.engines.beeline import images, read_output, write_input
from ensinfer.errors import MethodError

RAW = {"leap": "outFile0.txt", "grnvbem": "outFile0.txt", "sincerities": "outFile0.txt", "scribe": "outFile0.csv"}
RAW |= {"scode": "0/meanA.txt", "grisli": "0/outFile.txt"}


@pytest.mark.parametrize("name", images())
def test_raw_outputs_give_what_beelines_wrapper_gave(data, name):
    folder, dataset, form = data / D4 / name.upper(), dream(data / D4), images()[name].output
    scores = read_output(folder / RAW.get(name, "outFile.txt"), form, dataset)
    wrapped = recorded(folder / "rankedEdges.csv", dataset.genes)
    if name == "scode":  # the wrapper transposes, and keeps the larger of two runs
        wrapped = recorded(folder / "outFile0.csv", dataset.genes).T
    if name == "grisli":  # the wrapper transposes
        wrapped = wrapped.T
    if name == "ppcor":  # the wrapper keeps the significant values only, with their signs
        assert largest_error(scores * (wrapped != 0), wrapped) < 1e-12
    else:
        assert agreement(np.abs(scores) if form.signed else scores, wrapped) > 0.9999


@pytest.mark.parametrize(
    ("name", "position", "start"),
    [
        ("genie3", 0, "\tG1\tG2\nS1\t0.0\t4.0\n"),
        ("pidc", 0, "\tS1\tS2\tS3\tS4\nG1\t0.0\t1.0\t2.0\t3.0\n"),
        ("leap", 0, "GENES,S1,S2,S3,S4\nG1,0.0,1.0,2.0,3.0\n"),
        ("scode", 0, "0.0\t1.0\t2.0\t3.0\n"),
        ("scode", 1, "S1\t0.0\nS2\t10.0\n"),
        ("sincerities", 0, "G1,G2,Time\n0.0,4.0,7.5\n1.0,5.0,7.5\n2.0,6.0,22.5\n"),
        ("grisli", 1, "0.0\n10.0\n"),
        ("scribe", 1, ",Time\nS1,0.0\n"),
        ("scribe", 2, ",gene_short_name\nG1,G1\n"),
    ],
)
def test_inputs_follow_the_contract(tmp_path, name, position, start):
    dataset, form = dataset_of(np.arange(8).reshape(2, 4), series=[[0, 10, 20, 30]]), images()[name].inputs[position]
    write_input(tmp_path / form.file, form, dataset, dataset.series[0], {"nBins": "2"})
    assert (tmp_path / form.file).read_text().startswith(start)


def test_a_written_matrix_is_the_recorded_input(data, tmp_path):
    from ensinfer.inputs.dataset import Series

    dataset, form = dream(data / D4), images()["ppcor"].inputs[0]
    write_input(tmp_path / "in.csv", form, dataset, Series("all", np.arange(210), np.zeros(210)), {})
    written, original = (
        pd.read_csv(path, index_col=0) for path in (tmp_path / "in.csv", data / D4 / "ExpressionData.csv")
    )
    pd.testing.assert_frame_equal(written.set_axis(original.columns, axis=1), original)


@pytest.mark.parametrize(
    ("content", "message"), [(None, "wrote no out.txt"), ("", "cannot be read"), ("G1\tX\t1\n", "not in the input")]
)
def test_a_missing_or_malformed_result_is_an_error(tmp_path, content, message):
    if content is not None:
        (tmp_path / "out.txt").write_text(content)
    with pytest.raises(MethodError, match=message):
        read_output(tmp_path / "out.txt", images()["pidc"].output, dataset_of(np.eye(3)))
