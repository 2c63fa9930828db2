"""Files that appear whole or not at all, and the versioned binary format of everything we store.

A stored file is a NumPy `.npz` archive of plain arrays (never pickle) with one JSON member, `header`.
"""

import json
import os
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ensinfer.errors import InputError

FORMAT_VERSION = 1


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Yield a name to write to, which replaces `path` only if the block ends well."""
    if path.is_dir():
        raise InputError(f"{path}: is a folder, but the output must be a file")
    if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be replaced
        yield path
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial-{os.getpid()}-{path.name}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomically(path) as partial:
        partial.write_text(text, encoding="utf-8")


def save(path: Path, kind: str, header: Mapping[str, Any], arrays: Mapping[str, Any]) -> None:
    described = json.dumps({"kind": kind, "version": FORMAT_VERSION, **header}).encode()
    with atomically(path) as partial, partial.open("wb") as file:
        np.savez(file, allow_pickle=False, header=np.frombuffer(described, np.uint8), **arrays)


@contextmanager
def opened(path: Path, kind: str) -> Iterator[tuple[dict[str, Any], Mapping[str, np.ndarray]]]:
    """The header, and the arrays, which are read when asked for."""
    try:
        archive = np.lib.npyio.NpzFile(path.open("rb"), own_fid=True, allow_pickle=False)
        header = json.loads(archive["header"].tobytes())
    except (zipfile.BadZipFile, KeyError, ValueError):
        raise InputError(f"{path}: not an EnsInfer {kind} file, or a damaged one") from None
    with archive:
        if header["kind"] != kind:
            raise InputError(f"{path}: is an EnsInfer {header['kind']} file, but a {kind} file is needed")
        if header["version"] > FORMAT_VERSION:
            raise InputError(f"{path}: was written by a newer EnsInfer (format {header['version']}); upgrade")
        yield header, archive
