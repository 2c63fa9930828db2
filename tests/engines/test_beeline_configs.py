"""BEELINE's configs, read as BEELINE reads them."""

from pathlib import Path

import pytest
import yaml

from ensinfer.cli.beeline import _method_settings
from ensinfer.errors import InputError
from ensinfer.inputs.beeline_config import read_experiment

LATER = [{"dataset_id": "GSD", "runs": {"run_id": "ex1"}}]
FIRST = [{"name": "GSD/ex1"}]


@pytest.fixture
def read(tmp_path, monkeypatch):
    def experiment(datasets, *algorithms, input_dir="inputs"):
        (folder := tmp_path / input_dir / "example/GSD/ex1").mkdir(parents=True)
        (folder / "ExpressionData.csv").write_text(",a\nG1,1\n")
        inputs = {"input_dir": input_dir, "dataset_dir": "example", "datasets": datasets, "algorithms": [*algorithms]}
        config = {"input_settings": inputs, "output_settings": {"output_dir": "outputs"}}
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
        return read_experiment(tmp_path / "config.yaml")

    monkeypatch.chdir(tmp_path)
    return experiment


def chosen(name, **more):
    return {"algorithm_id": name, "should_run": True, **more}


def test_a_single_run_may_be_a_mapping(read):
    assert list(read(LATER).datasets) == [Path("GSD/ex1")]


@pytest.mark.parametrize(
    ("datasets", "algorithm", "runs"), [(LATER, {"algorithm_id": "LEAP"}, False), (FIRST, {"name": "LEAP"}, True)]
)
def test_without_should_run(read, datasets, algorithm, runs):
    assert bool(read(datasets, algorithm).algorithms) == runs


@pytest.mark.parametrize(
    ("datasets", "input_dir", "outputs"),
    [
        (FIRST, "inputs", "outputs/example"),
        (FIRST, "inputs/Curated", "outputs/Curated/example"),
        (FIRST, "data", "outputs/example"),
        (LATER, "inputs/Curated", "outputs/example"),
    ],
)
def test_the_outputs_are_where_beeline_puts_them(read, datasets, input_dir, outputs):
    assert read(datasets, input_dir=input_dir).outputs == Path(outputs)


def test_other_names_of_our_methods_and_the_ensemble_are_understood(read, capsys):
    algorithms = read(LATER, chosen("PEARSON", image="local"), chosen("SCINGE"), chosen("ENSINFER")).algorithms
    assert _method_settings(algorithms, "native")["methods"] == ["correlation", "singe"]
    assert not capsys.readouterr().err


def test_one_method_under_two_names_is_refused(read):
    with pytest.raises(InputError, match="SINGE and SCINGE are the same method"):
        read(LATER, chosen("SINGE"), chosen("SCINGE"))


def test_the_configs_image_is_used(read, capsys):
    given = chosen("LEAP", image="leap:base"), chosen("PIDC"), chosen("PEARSON", image="local"), chosen("SINGE")
    engines = _method_settings(read(LATER, *given).algorithms, "docker")["engines"]
    assert {name: where["beeline_image"] for name, where in engines.items()} == {"leap": "leap:base", "pidc": None}
    assert capsys.readouterr().err == "Warning: no image of SINGE is supported, so our own singe runs in its place\n"
