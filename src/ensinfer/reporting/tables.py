"""Tables as text files. Long ones are streamed."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ensinfer.storage import atomically

ROWS_AT_ONCE = 2**20
CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def legible(name: str) -> str:
    """With control characters spelt out, as XML forbids them and terminals obey them."""
    return CONTROLS.sub(lambda found: ascii(found[0])[1:-1], name)


def inert(name: str) -> str:
    """A name that a spreadsheet will show rather than run as a formula."""
    name = legible(name)
    return f"'{name}" if name.startswith(("=", "+", "-", "@")) else name


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]], delimiter: str = "\t") -> None:
    def cell(value: Any) -> Any:
        if isinstance(value, float):
            return "" if np.isnan(value) else value
        return inert(value) if isinstance(value, str) else value

    with atomically(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
        writer.writerow(header)
        writer.writerows([cell(value) for value in row] for row in rows)


def write_columns(path: Path, columns: Mapping[str, np.ndarray], delimiter: str = "\t") -> None:
    write_table(path, list(columns), zip(*(values.tolist() for values in columns.values()), strict=True), delimiter)


def best_first(scores: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """The candidates' flat positions by falling float32 score; ties stay in the order of their names."""
    bits = (scores.astype(np.float32) + np.float32(0)).ravel().view(np.int32)  # adding 0 turns -0 into 0
    # One key of score and position sorts several times faster than a stable argsort.
    keys = (~(bits ^ ((bits >> 31) & 0x7FFFFFFF))).astype(np.int64)
    keys <<= 32
    keys |= np.arange(len(keys), dtype=np.uint32)
    keys = keys[candidates.ravel()]
    keys.sort()
    return keys.astype(np.uint32)


def in_blocks(pairs: np.ndarray) -> Iterator[np.ndarray]:
    return (pairs[start : start + ROWS_AT_ONCE] for start in range(0, len(pairs), ROWS_AT_ONCE))


def write_blocks(path: Path, blocks: Iterable[Any], names: Iterable[str], delimiter: str) -> None:
    """Write Arrow tables one after another. Text is quoted only if one of the `names` in them needs it."""
    import pyarrow.csv

    # R and others would take a bare # for the start of a comment.
    needs_quotes = any(re.search(f'[#"\r\n{delimiter}]', name) for name in names)
    options = pyarrow.csv.WriteOptions(
        include_header=False,
        delimiter=delimiter,
        quoting_style="needed" if needs_quotes else "none",
        batch_size=2**16,
    )
    with atomically(path) as partial, partial.open("wb") as file:
        for number, block in enumerate(blocks):
            if number == 0:
                header = io.StringIO()
                csv.writer(header, delimiter=delimiter, lineterminator="\n").writerow(block.column_names)
                file.write(header.getvalue().encode())
            pyarrow.csv.write_csv(block, file, options)
