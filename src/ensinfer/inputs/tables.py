"""Rows of text from a delimited file or a spreadsheet, as people really save them."""

import csv
import gzip
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ensinfer.errors import InputError

SAMPLED_LINES = 30
SPREADSHEETS = (".xlsx", ".xlsm")


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    source: str  # how messages name it
    rows: list[Row]

    @classmethod
    def read(cls, path: Path) -> "Table":
        return cls(str(path), list(read_rows(path)))

    @classmethod
    def of(cls, source: str, rows: Iterable[Iterable[object]]) -> "Table":
        return cls(source, [Row(line, [str(cell).strip() for cell in row]) for line, row in enumerate(rows, 1)])

    def column(self, position: int, start: int = 0) -> list[str]:
        return [cells[position] if position < len(cells) else "" for _, cells in self.rows[start:]]

    @cached_property
    def header(self) -> list[str]:
        """The first row, with the heading above the row names that R leaves out."""
        first, body = self.rows[0].cells, self.rows[1:]
        return [""] * bool(body and all(len(row.cells) == len(first) + 1 for row in body)) + first

    def find_column(self, *names: str) -> int | None:
        """The column with the first of these headings that occurs, whatever its case and punctuation."""
        headings = [heading(cell) for cell in self.header]
        return next((headings.index(name) for name in names if name in headings), None)


def heading(cell: str) -> str:
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", cell.casefold())


def require_file(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path}: no such file")
    if path.is_file() and path.stat().st_size == 0:
        raise InputError(f"{path}: the file is empty")


def read_rows(path: Path) -> Iterator[Row]:
    """Trimmed cells, without blank lines, comments, titles above the table or empty columns beside it."""
    require_file(path)
    if path.is_dir():
        raise InputError(f"{path}: is a folder, but a file is needed")
    raw = _spreadsheet_rows(path) if path.suffix.lower() in SPREADSHEETS else _text_rows(path)
    rows = (row for line, cells in raw if (row := _trimmed(line, cells)).cells)
    first = list(islice(rows, SAMPLED_LINES))
    if not first:
        raise InputError(f"{path}: the file is empty")
    # A spreadsheet's table need not start in its first column.
    margin = min(next(at for at, cell in enumerate(row.cells) if cell) for row in first)
    first = [Row(line, cells[margin:]) for line, cells in first]
    rest = (
        Row(line, cells[margin:]) if margin and not any(cells[:margin]) else Row(line, cells) for line, cells in rows
    )
    yield from (row for row in chain(first[_preamble_length(first) :], rest) if not _is_comment(row))


def _trimmed(line: int, cells: list[str]) -> Row:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return Row(line, cells)


def _filled(row: Row) -> int:
    return len(row.cells) - row.cells.count("")


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith(("#", "```")) and _filled(row) == 1


def _preamble_length(rows: list[Row]) -> int:
    """Titles and comments fill fewer cells than the table's header can."""
    width = Counter(_filled(row) for row in rows[len(rows) // 2 :]).most_common(1)[0][0]
    for position, row in enumerate(rows):
        is_title = _filled(row) < max(min(width, 2), width // 2) and bool(row.cells[0])
        is_remark = row.cells[0].startswith("#") and (_filled(row) != width or width == 1)
        if not (is_title or is_remark):
            return position
    return 0


def _delimiter(lines: list[str]) -> str:
    """The first candidate that splits most lines. Commas come late, as they may be decimal marks."""
    body = [line.strip(" \r\n") for line in lines if line.strip() and not line.startswith("#")]
    body = body[len(body) // 3 :]  # past any title
    for candidate in "\t;,| ":
        widths = [len(cells) for cells in csv.reader(body, delimiter=candidate)]
        if sum(width > 1 for width in widths) > len(widths) / 2:
            return candidate
    return "\t"


def _text_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", newline="") as file:
            first = list(islice(file, SAMPLED_LINES))
            if any("\0" in line for line in first):
                raise UnicodeError
            reader = csv.reader(chain(first, file), delimiter=_delimiter(first), skipinitialspace=True)
            for cells in reader:
                if cells and not cells[0].startswith("sep="):
                    yield reader.line_num, cells
    except UnicodeError:
        raise InputError(
            f"{path}: is not UTF-8 text. Save it as 'CSV UTF-8' or as .xlsx; name a gzip file .gz"
        ) from None
    except (EOFError, gzip.BadGzipFile, zlib.error, csv.Error) as error:
        raise InputError(f"{path}: is damaged or cut short ({error})") from None


def _spreadsheet_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    import openpyxl

    try:
        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, OSError) as error:
        raise InputError(f"{path}: is not a readable .xlsx workbook ({error})") from None
    try:
        filled = [sheet for sheet in book.worksheets if any(any(row) for row in sheet.values)]
        if len(filled) > 1:
            names = ", ".join(repr(sheet.title) for sheet in filled)
            raise InputError(f"{path}: has several sheets with data ({names}). Save the one to read on its own")
        for sheet in filled:
            for line, values in enumerate(sheet.values, 1):
                yield line, ["" if value is None else str(value) for value in values]
    finally:
        book.close()
