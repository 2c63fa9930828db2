"""Expression matrices as they are in their files, before any check."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from ensinfer.errors import InputError, some, unknown
from ensinfer.inputs.numbers import NumberReader, is_missing, is_number
from ensinfer.inputs.tables import Row, Table, heading, read_rows

ANNOTATIONS = ("chr", "chromosome", "start", "end", "strand", "length", "genelength", "entrezid", "entrezgeneid")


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
    ignored: list[str] = field(default_factory=list)  # columns of annotation

    def transposed(self) -> "Matrix":
        return replace(self, rows=self.columns, columns=self.rows, values=self.values.T)


def read_matrix(path: Path, name_column: str | None = None) -> Matrix:
    """A table with a header, a column of names, columns of values and perhaps others of annotation."""
    rows = read_rows(path)
    header, first = next(rows), list(islice(rows, 20))
    if not first:
        raise InputError(f"{path}: has a header but no data")
    width = max(len(row.cells) for row in first)
    if width < 2:
        raise InputError(f"{path}: has one column only; expected names and values separated by commas or tabs")
    if all(map(is_number, header.cells[1:])) and any("." in cell for cell in header.cells[1:]) and _is_data(header):
        raise InputError(f"{path}: the first line holds values; it must name the samples (or the genes)")
    titles = [""] * (len(header.cells) == width - 1) + header.cells
    named, annotations = _find_text_columns(Table(str(path), first), titles, name_column)
    measured = [column for column in range(len(titles)) if column != named and column not in annotations]
    if unnamed := [column + 1 for column in measured if not titles[column]]:
        raise InputError(f"{path}, line {header.line}: column {unnamed[0]} has no name")

    body = (row for row in chain(first, rows) if row.cells != header.cells)  # files may be joined end to end
    texts, values = _read_values(str(path), body, titles, [named, *annotations], measured)
    names, columns = texts.pop(0), [titles[column] for column in measured]
    if heading(titles[named]) == "time" and all(map(is_number, names)):
        return _gene_net_weaver(Matrix(str(path), names, columns, values))
    if sum("." in name and is_number(name) for name in set(names)) > len(names) / 2:
        raise InputError(f"{path}: the first column holds values ({some(names, 3)}); it must hold names")
    others = {titles[column]: text for column, text in zip(annotations, texts, strict=True)}
    return Matrix(str(path), names, columns, values, corner=titles[named], other_names=others, ignored=list(others))


def _is_data(header: Row) -> bool:
    """Numbers after a heading such as `gene`, or after none, are the samples' names: their times, say."""
    return heading(header.cells[0]) not in ("", "gene", "genes", "geneid", "genename", "id", "name", "symbol", "time")


def _find_text_columns(sample: Table, titles: list[str], name_column: str | None) -> tuple[int, list[int]]:
    """The column of names, and those of annotation: all text, or coordinates as featureCounts writes them."""
    cells = [[cell for cell in sample.column(column) if not is_missing(cell)] for column in range(len(titles))]
    text = [column for column, found in enumerate(cells) if found and not any(map(is_number, found))]
    named = 0
    if name_column is not None:
        if name_column not in titles:
            choices = [titles[column] for column in text]
            raise InputError(f"{sample.source}: {unknown('column', name_column, choices)}")
        named = titles.index(name_column)
    elif text and 0 not in text and heading(titles[0]) != "time":
        is_row_number = not titles[0] and cells[0][:2] in (["0", "1"], ["1", "2"])
        if is_row_number or (
            not heading(titles[0]).startswith(("gene", "entrez", "id", "sample", "cell")) and titles[0]
        ):
            named = text[0]
    known = [
        column for column, title in enumerate(titles) if heading(title) in ANNOTATIONS or (column == 0 and not title)
    ]
    return named, sorted({*text, *known} - {named})


def _read_values(
    source: str, rows: Iterable[Row], titles: list[str], text: list[int], measured: list[int]
) -> tuple[list[list[str]], np.ndarray]:
    """The text columns, of which the first names the rows, and the measured ones."""
    numbers, columns = NumberReader(source), [titles[column] for column in measured]
    texts, values = [], []
    for line, cells in rows:
        if not max([text[0], *measured]) < len(cells) <= len(titles):
            raise InputError(
                f"{source}, line {line}: {cells[0]!r} has {len(cells) - 1} values, "
                f"but the header names {len(titles) - 1} columns"
            )
        if not (name := cells[text[0]]):
            raise InputError(f"{source}, line {line}: the row has no name")
        texts.append([cells[column] if column < len(cells) else "" for column in text])
        given = cells[1:] if text == [0] else [cells[column] for column in measured]
        values.append(numbers.many(given, line, columns))
        if not np.isfinite(values[-1]).all():
            column = int(np.argmin(np.isfinite(values[-1])))
            raise InputError(
                f"{source}, line {line}: the value of {name!r} in {columns[column]!r} is "
                f"{'missing' if is_missing(given[column]) else 'infinite'}. Fill it in, or remove that row or column"
            )
    if not values or not measured:
        raise InputError(f"{source}: has no column of numbers" if values else f"{source}: has a header but no data")
    numbers.finish()
    return [list(column) for column in zip(*texts, strict=True)], np.array(values)


def _gene_net_weaver(matrix: Matrix) -> Matrix:
    """Rows are named by their time, and a new series starts wherever the time falls back."""
    times = np.array([float(name.replace(",", ".")) for name in matrix.rows])
    series = np.cumsum(np.diff(times, prepend=np.inf) < 0)
    samples = [f"series{number}_row{row}" for row, number in enumerate(series, 1)]
    sheet = Table.of(matrix.source, [("sample", "series", "time"), *zip(samples, series, times, strict=True)])
    return replace(matrix, rows=samples, genes_in_rows=False, time=sheet)
