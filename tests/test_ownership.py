import pytest

from ensinfer import ownership
from ensinfer.errors import InputError
from ensinfer.simulate.design import Design
from ensinfer.simulate.experiments import simulate
from ensinfer.simulate.files import write_simulation

NETWORK = "regulator\ttarget\tscore\tprobability\tsign\tknown\n"


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_a_simulation_replaces_only_an_earlier_one(tmp_path):
    first, second = (simulate(Design(genes=10, regulators=3, series=1, seed=seed)) for seed in (0, 1))
    before = write_simulation(first, tmp_path)["expression"].read_text()
    files = write_simulation(second, tmp_path)
    assert (after := files["expression"].read_text()) != before
    files["tfs"].write_text("mine")
    with pytest.raises(InputError, match=r"tfs.txt: was not made by EnsInfer"):
        write_simulation(first, tmp_path)
    assert (files["tfs"].read_text(), files["expression"].read_text()) == ("mine", after)


@pytest.mark.parametrize("stray", ["logs/dataset.log", "work/lock", "work/dataset.npz", "work/config.json"])
def test_a_stray_file_proves_nothing(tmp_path, stray):
    put(tmp_path, {stray: "{}", "metrics.tsv": "mine"})
    with pytest.raises(InputError, match=r"metrics.tsv: was not made by EnsInfer"):
        ownership.check_nothing_is_overwritten(tmp_path, [])


def test_a_folder_without_a_record_is_known_by_its_data_set(tmp_path, study):
    study.dataset.save(tmp_path / "work/dataset.npz")
    put(tmp_path, {"network.tsv": NETWORK, "logs/gold.log": ""})
    ownership.check_nothing_is_overwritten(tmp_path, [])
    with pytest.raises(InputError, match="is one of the inputs"):
        ownership.check_nothing_is_overwritten(tmp_path, [tmp_path / "network.tsv"])
    for name in ("network.tsv", "summary.json"):
        put(tmp_path, {name: "mine"})
        with pytest.raises(InputError, match=f"{name}: was not made by EnsInfer"):
            ownership.check_nothing_is_overwritten(tmp_path, [])
        (tmp_path / name).unlink()


@pytest.mark.parametrize("name", ["network.tsv", "metrics.tsv"])
def test_a_result_that_was_edited_or_added_after_the_run_is_kept(tmp_path, name):
    ownership.record_start(tmp_path, [])
    put(tmp_path, {"network.tsv": NETWORK})
    ownership.check_nothing_is_overwritten(tmp_path, [])  # as after a killed run
    ownership.record_end(tmp_path)
    (tmp_path / "network.tsv").touch()
    ownership.check_nothing_is_overwritten(tmp_path, [])
    put(tmp_path, {name: NETWORK + "my notes"})
    with pytest.raises(InputError, match=f"{name}: was not made by EnsInfer, or was changed since"):
        ownership.check_nothing_is_overwritten(tmp_path, [])


def test_an_export_replaces_only_an_export_that_is_no_input(tmp_path):
    put(tmp_path, {"old.csv": "source,target,weight\n", "gold.csv": "source,target,weight\n", "notes.csv": "mine"})
    ownership.record_start(tmp_path / "results", [tmp_path / "gold.csv"])
    ownership.check_export(tmp_path / "results", tmp_path / "old.csv")
    for name, message in (("gold.csv", "is one of the inputs"), ("notes.csv", "is not an earlier export")):
        with pytest.raises(InputError, match=message):
            ownership.check_export(tmp_path / "results", tmp_path / name)
    ownership.record_export(tmp_path / "results", tmp_path / "notes.csv")
    ownership.check_export(tmp_path / "results", tmp_path / "notes.csv")
    put(tmp_path, {"notes.csv": "edited"})
    with pytest.raises(InputError, match="is not an earlier export"):
        ownership.check_export(tmp_path / "results", tmp_path / "notes.csv")
