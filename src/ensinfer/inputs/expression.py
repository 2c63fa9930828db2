"""Expression matrices as they are in their files, before any check."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from ensinfer.errors import InputError, some
from ensinfer.inputs.numbers import NumberReader, is_missing, is_number
from ensinfer.inputs.tables import Row, Table, heading, read_rows


@dataclass(frozen=True)
class Matrix:
    source: str
    rows: list[str]
    columns: list[str]
    values: Any  # an array, or a SciPy sparse matrix
    genes_in_rows: bool | None = None  # None where the format does not say
    corner: str = ""  # the heading above the row names
    time: Table | None = None  # times that came in the same file
    other_names: dict[str, list[str]] = field(default_factory=dict)  # what `gene_column` could select

    def transposed(self) -> "Matrix":
        return replace(self, rows=self.columns, columns=self.rows, values=self.values.T)


def read_matrix(path: Path) -> Matrix:
    """A table with names in its first row and first column."""
    rows = read_rows(path)
    header, first = next(rows), list(islice(rows, 20))
    if not first:
        raise InputError(f"{path}: has a header but no data")
    width = max(len(row.cells) for row in first)
    if width < 2:
        raise InputError(f"{path}: has one column only; expected names and values separated by commas or tabs")
    if all(map(is_number, header.cells[1:])) and any("." in cell for cell in header.cells[1:]) and _is_data(header):
        raise InputError(f"{path}: the first line holds values; it must name the samples (or the genes)")
    corner, columns = ("", header.cells) if len(header.cells) == width - 1 else (header.cells[0], header.cells[1:])
    if "" in columns:
        raise InputError(f"{path}, line {header.line}: column {columns.index('') + 2} has no name")

    names, values = _read_values(str(path), chain(first, rows), columns, header)
    if heading(corner) == "time" and all(map(is_number, names)):
        return _gene_net_weaver(Matrix(str(path), names, columns, values))
    if sum("." in name and is_number(name) for name in set(names)) > len(names) / 2:
        raise InputError(f"{path}: the first column holds values ({some(names, 3)}); it must hold names")
    return Matrix(str(path), names, columns, values, corner=corner)


def _is_data(header: Row) -> bool:
    """Numbers after a heading such as `gene`, or after none, are the samples' names: their times, say."""
    return heading(header.cells[0]) not in ("", "gene", "genes", "geneid", "genename", "id", "name", "symbol", "time")


def _read_values(source: str, rows: Iterable[Row], columns: list[str], header: Row) -> tuple[list[str], np.ndarray]:
    numbers = NumberReader(source)
    names, values = [], []
    for line, cells in rows:
        if cells == header.cells:  # files joined end to end
            continue
        if len(cells) != len(columns) + 1:
            raise InputError(
                f"{source}, line {line}: {cells[0]!r} has {len(cells) - 1} values, "
                f"but the header names {len(columns)} columns"
            )
        if not cells[0]:
            raise InputError(f"{source}, line {line}: the row has no name")
        names.append(cells[0])
        values.append(numbers.many(cells[1:], line, columns))
        if not np.isfinite(values[-1]).all():
            column = int(np.argmin(np.isfinite(values[-1])))
            fault = "missing" if is_missing(cells[column + 1]) else "infinite"
            raise InputError(
                f"{source}, line {line}: the value of {cells[0]!r} in {columns[column]!r} is {fault}. "
                "Fill it in, or remove that row or column"
            )
    if not names:
        raise InputError(f"{source}: has a header but no data")
    numbers.finish()
    return names, np.array(values)


def _gene_net_weaver(matrix: Matrix) -> Matrix:
    """Rows are named by their time, and a new series starts wherever the time falls back."""
    times = np.array([float(name.replace(",", ".")) for name in matrix.rows])
    series = np.cumsum(np.diff(times, prepend=np.inf) < 0)
    samples = [f"series{number}_row{row}" for row, number in enumerate(series, 1)]
    sheet = Table.of(matrix.source, [("sample", "series", "time"), *zip(samples, series, times, strict=True)])
    return replace(matrix, rows=samples, genes_in_rows=False, time=sheet)
