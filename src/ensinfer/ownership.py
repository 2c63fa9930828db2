"""Which files in a folder we provably wrote. No other is ever replaced, and no input at all."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ensinfer import layout, storage
from ensinfer.errors import InputError

RECORD = ".ensinfer-files.json"  # of the files that we last wrote in a folder, and of the inputs that they came from
# How the tables that users are likeliest to name as we do begin, for where there is no record of them.
BEGINNINGS = {
    "network.tsv": b"regulator\ttarget\tscore\tprobability\tsign\tknown",
    "adjacencies.tsv": b"TF\ttarget\timportance\n",
    "rankedEdges.csv": b"Gene1\tGene2\tEdgeWeight\n",
    "decoupler.csv": b"source,target,weight\n",
}
# All that 0.1.0, which kept no record, can have written.
FIRST_RESULTS = re.compile(
    r"(network|cutoffs|metrics|significance|crowd)\.tsv|model\.npz|report\.html"
    r"|figures/(auprc_ratio|paired_gain|precision_recall|crowd)\.(png|pdf)"
    r"|exports/(adjacencies\.tsv|rankedEdges\.csv|decoupler\.csv|network\.(graphml|parquet))"
)
LOGS = (
    *("expression", "gold", "infer_*", "evidence_*", "collect", "evaluate_*", "new_targets", "fit", "stability_*"),
    *("metrics", "network", "activity", "report"),
)
WORKING_FILES = ("config.json", "expression.npz", "dataset.npz", "gold.npz", "evidence.npz", "network.npz")


def _json(path: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        if isinstance(read := json.loads(path.read_bytes()), dict):
            return read
    return {}


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _stamp(path: Path) -> list[int]:
    return [path.stat().st_size, path.stat().st_ctime_ns]


def _entry(path: Path, earlier: Any = None) -> dict[str, Any]:
    """A file's digest, which is taken again only if the file has been touched."""
    return earlier if earlier and earlier["stamp"] == _stamp(path) else {"stamp": _stamp(path), "sha256": _digest(path)}


def _is_recorded(path: Path, entry: Any) -> bool:
    return bool(entry) and path.is_file() and _entry(path, entry)["sha256"] == entry["sha256"]


def _update(folder: Path, **changes: Any) -> None:
    storage.write_text(folder / RECORD, json.dumps(_json(folder / RECORD) | changes, indent=1))


def _not_ours(path: Path) -> InputError:
    return InputError(
        f"{path}: was not made by EnsInfer, or was changed since, and would be replaced. "
        "Move it, or choose another folder"
    )


@contextmanager
def writing_into(folder: Path) -> Iterator[Path]:
    """Yield a place for files, which all move into `folder` unless one would replace a file that we did not write."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial-", dir=folder) as temporary:
        yield Path(temporary)
        written, record = sorted(Path(temporary).iterdir()), _json(folder / RECORD).get("files", {})
        for path in written:
            old = folder / path.name
            if old.exists() and not (_is_recorded(old, record.get(old.name)) or _is_recorded(old, _entry(path))):
                raise _not_ours(old)
        moved = [path.replace(folder / path.name) for path in written]
    _update(folder, files=record | {path.name: _entry(path) for path in moved})


def _results(folder: Path) -> dict[str, Path]:
    pictures = [f"figures/{name}.{kind}" for name in layout.FIGURES for kind in ("png", "pdf")]
    names = [*layout.RESULTS, *pictures, *(f"exports/{name}" for name in layout.EXPORTS.values())]
    return {name: folder / name for name in names if (folder / name).exists()}


def _working_files(folder: Path) -> list[Path]:
    patterns = [*(f"logs/{name}.log" for name in LOGS), *(f"{layout.WORK}/{name}" for name in WORKING_FILES)]
    return [path for pattern in [*patterns, f"{layout.WORK}/scores/*.npz"] for path in folder.glob(pattern)]


def _is_dataset(path: Path) -> bool:
    with suppress(InputError, OSError), storage.opened(path, "dataset"):
        return True
    return False


def _begins_as_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(100).startswith(BEGINNINGS.get(path.name, b""))


def _refuse_inputs(paths: Iterable[Path], inputs: Iterable[Path]) -> None:
    inputs = [path for path in inputs if path.exists()]
    for path in paths:
        if any(path.samefile(given) for given in inputs):
            raise InputError(f"{path}: is one of the inputs, and would be overwritten. Write somewhere else")


def check_nothing_is_overwritten(folder: Path, inputs: Iterable[Path]) -> None:
    """Snakemake removes a job's outputs before it starts, so a user's own network.tsv there would be lost."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: is a file, but the results need a folder")
    results, working = _results(folder), _working_files(folder)
    _refuse_inputs([*results.values(), *working], inputs)
    record = _json(folder / RECORD)
    is_current = "running" in record or _is_dataset(folder / layout.WORK / "expression.npz")
    was_run = is_current or _is_dataset(folder / layout.WORK / "dataset.npz")
    for name, path in results.items():
        if record.get("running", True):  # so some results may be newer than the record
            is_ours = (
                (is_current or (was_run and bool(FIRST_RESULTS.fullmatch(name))))
                and path.is_file()
                and _begins_as_ours(path)
            )
        else:
            is_ours = _is_recorded(path, record["results"].get(name))
        if not is_ours:
            raise _not_ours(path)
    if working and not was_run and _json(folder / layout.WORK / "config.json").get("results") != ".":
        raise _not_ours(working[0])


def record_start(folder: Path, inputs: Iterable[Path]) -> None:
    """Once the folder has been checked, and before the first job."""
    _update(folder, running=True, inputs=[str(path.absolute()) for path in inputs])


def record_end(folder: Path) -> None:
    """After the last job, whether or not all went well."""
    record = _json(folder / RECORD)
    if record.get("running"):
        earlier = record.get("results", {})
        entries = {name: _entry(path, earlier.get(name)) for name, path in _results(folder).items()}
        _update(folder, running=False, results=entries)


def check_export(folder: Path, out: Path) -> None:
    """An export from a results folder may replace an earlier export, but nothing else."""
    if not out.is_file() or out.stat().st_size == 0:
        return
    specs = _json(folder / layout.WORK / "config.json").get("datasets", {}).values()
    named = [value for spec in specs for value in spec.values() if isinstance(value, str)]
    _refuse_inputs([out], map(Path, [*named, *_json(folder / RECORD).get("inputs", [])]))
    _refuse_inputs([out], [*(folder / name for name in layout.RESULTS), *_working_files(folder)])
    if _is_recorded(out, _json(folder / RECORD).get("exports", {}).get(str(out.resolve()))):
        return
    with out.open("rb") as file:
        beginning = file.read(300)
    tables = tuple(BEGINNINGS[name] for name in layout.EXPORTS.values() if name in BEGINNINGS)
    if not (beginning.startswith((*tables, b"PAR1")) or b'<key id="is_regulator"' in beginning):
        raise InputError(f"{out}: is not an earlier export, and would be replaced. Move it, or choose another name")


def record_export(folder: Path, out: Path) -> None:
    """So that it may be written again. It may be one of the folder's own exports, with another cut."""
    if not out.is_file():  # such as /dev/stdout
        return
    record, entry = _json(folder / RECORD), _entry(out)
    results = record.get("results", {})
    results |= {name: entry for name, path in _results(folder).items() if name in results and path.samefile(out)}
    with suppress(OSError):  # the results may be read-only
        _update(folder, results=results, exports=record.get("exports", {}) | {str(out.resolve()): entry})
