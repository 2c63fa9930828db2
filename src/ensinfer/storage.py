"""Files that appear whole or not at all, and the versioned binary format of everything we store.

A stored file is a NumPy `.npz` archive of plain arrays (never pickle) with one JSON member, `header`.
"""

import json
import os
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from ensinfer.errors import InputError

FORMAT_VERSION = 2
# What zipfile and NumPy raise, by where in an archive the damage lies.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    TokenError,
    SyntaxError,
    EOFError,
    OSError,
    RuntimeError,
    LookupError,
    TypeError,
    ValueError,
)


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
    with path.open("rb") as file:
        with _as_damage(path, kind):
            archive = np.lib.npyio.NpzFile(file, allow_pickle=False)
            header = json.loads(archive["header"].tobytes())
            found, is_newer = header["kind"], header["version"] > FORMAT_VERSION
        if found != kind:
            raise InputError(f"{path}: is an EnsInfer {found} file, but a {kind} file is needed")
        if is_newer:
            raise InputError(f"{path}: was written by a newer EnsInfer (format {header['version']}); upgrade")
        with _as_damage(path, kind):  # a member's checksum is tested only as the caller reads it
            yield header, archive


@contextmanager
def _as_damage(path: Path, kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(f"{path}: not an EnsInfer {kind} file, or a damaged one") from error


def prefixed(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """A group of arrays, to be stored beside others."""
    return {f"{prefix}/{name}": values for name, values in arrays.items()}


def under(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The inverse of `prefixed`."""
    return {name.partition("/")[2]: arrays[name] for name in arrays if name.startswith(f"{prefix}/")}
