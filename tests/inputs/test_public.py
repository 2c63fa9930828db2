import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from support import load_gold

from ensinfer.errors import InputError
from ensinfer.inputs import assembly, public
from ensinfer.inputs.loading import load_dataset
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.simulate.design import Design
from ensinfer.simulate.experiments import simulate
from ensinfer.simulate.files import write_simulation


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("bsubtilis", (4218, 266, 239, 3144 - 74)),
        ("arabidopsis", (2286, 131, 263, 53446 - 38)),
        ("mesc", (1120, 421, 627, 7762)),
        ("hesc_small", (100, 758, 100, 375 - 9)),
        ("boolode_gsd", (19, 2000, 19, 79 - 3)),
        ("dream3_4_50dt", (100, 210, 100, 389)),
        ("ecoli", (3923, 278, 197, 7081)),
        ("dream5_1", (1643, 805, 195, 4012)),
        ("pbmc", (765, 700, 765, 0)),
    ],
)
@pytest.mark.usefixtures("data")
def test_published_counts_less_self_edges(source, expected):
    dataset = load_dataset(spec := DatasetSpec(source=source))
    assert (*dataset.expression.shape, len(dataset.regulators), load_gold(spec, dataset).edges.sum()) == expected


def test_downloads_are_checked_and_never_replace_a_file(tmp_path, monkeypatch):
    (tmp_path / "served").write_text("values")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        entry = {
            "url": f"http://127.0.0.1:{server.server_port}/served",
            "sha256": hashlib.sha256(b"values").hexdigest(),
        }
        monkeypatch.setattr(public, "_manifest", lambda: {"set/good": entry, "set/bad": entry | {"sha256": "0" * 64}})
        monkeypatch.setenv("ENSINFER_DATA", str(tmp_path / "data"))
        assert public.fetch("set/good").read_text() == "values"
        with pytest.raises(InputError, match="could not be downloaded"):
            public.fetch("set/bad")
        server.shutdown()
    (tmp_path / "data/set/good").write_text("edited")
    with pytest.raises(InputError, match="differs from the published file"):
        public.fetch("set/good")
    assert [path.read_text() for path in (tmp_path / "data/set").iterdir()] == ["edited"]


def test_economy_pools_cells_along_their_branches_whatever_the_storage(tmp_path):
    made = simulate(Design(genes=30, regulators=8, cells=1500))
    full, dense, sparse = (
        load_dataset(DatasetSpec(**write_simulation(made, tmp_path, h5ad), effort=effort))
        for h5ad, effort in ((False, "auto"), (False, "economy"), (True, "economy"))
    )
    assert (len(full.samples), full.effort, sparse.effort) == (1500, "full", "economy")
    assert len(sparse.samples) == pytest.approx(500, abs=2)
    np.testing.assert_array_equal(sparse.expression, dense.expression)
    np.testing.assert_allclose(sparse.expression.mean(axis=1), full.expression.mean(axis=1), atol=0.01)
    for pooled, branch in zip(sparse.series, full.series, strict=True):
        assert (np.diff(pooled.times) >= 0).all()
        assert len(pooled.samples) == pytest.approx(len(branch.samples) / 3, rel=0.1)


def test_too_many_pairs_are_refused(monkeypatch):
    monkeypatch.setattr(assembly, "MAX_PAIRS", 1000)
    with pytest.raises(InputError, match=r"30 regulators x 150 genes exceed.*--variable-genes"):
        load_dataset(DatasetSpec(source="demo"))
