import numpy as np
import pytest

from ensinfer import storage
from ensinfer.errors import InputError
from ensinfer.inputs.dataset import Dataset, Gold


def test_a_failed_write_leaves_the_old_file_and_no_other(write):
    path = write("result.tsv", "old")

    def fail_midway():
        with storage.atomically(path) as partial:
            partial.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail_midway()
    assert [(file.name, file.read_text()) for file in path.parent.iterdir()] == [("result.tsv", "old")]


def test_a_data_set_comes_back_whole(study, tmp_path):
    study.dataset.save(tmp_path / "d")
    study.gold.save(tmp_path / "g")
    for loaded, saved in ((Dataset.load(tmp_path / "d"), study.dataset), (Gold.load(tmp_path / "g"), study.gold)):
        for field in saved.__dataclass_fields__:
            np.testing.assert_equal(getattr(loaded, field), getattr(saved, field))


def test_foreign_and_newer_files_are_named(write, monkeypatch):
    path = write("x.npz", "text")
    with pytest.raises(InputError, match="not an EnsInfer gold file"):
        Gold.load(path)
    storage.save(path, "scores", {}, {})
    with pytest.raises(InputError, match="a gold file is needed"):
        Gold.load(path)
    storage.save(path, "gold", {"version": 99}, {})
    with pytest.raises(InputError, match="newer EnsInfer"):
        Gold.load(path)


def test_damage_anywhere_in_an_archive_is_named(tmp_path):
    gold, path = Gold(np.eye(3, dtype=bool), np.arange(3)), tmp_path / "g"
    gold.save(path)
    whole, refused = path.read_bytes(), 0
    for place in range(len(whole)):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            np.testing.assert_array_equal(Gold.load(path).edges, gold.edges)
        except InputError:
            refused += 1
    assert refused > len(whole) / 2
