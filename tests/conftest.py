import os
from pathlib import Path

import pytest
from support import small_study

from ensinfer.sources import PROJECT


@pytest.fixture(scope="session")
def data():
    """The folder of public data and recorded outputs."""
    folder = Path(os.environ.get("ENSINFER_DATA") or PROJECT.parent / "shared" / "data").absolute()
    if not (folder / "dream/dream_50dt/dream4/1/PIDC").is_dir():
        pytest.skip("needs the public data and the originals' recorded outputs; point ENSINFER_DATA to them")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ENSINFER_DATA", str(folder))
        yield folder


@pytest.fixture(scope="session")
def study():
    return small_study()


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file
