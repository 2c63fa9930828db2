"""Rows of text from a delimited file or a spreadsheet, as people really save them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ensinfer.errors import InputError
from ensinfer.inputs.text import SAMPLED_LINES, cells_of, check_length

MOST_BLANK_LINES = 2_000_000  # a spreadsheet has a million rows, and may save them all


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    source: str  # how messages name it
    rows: list[Row]

    @classmethod
    def read(cls, path: Path) -> Table:
        rows = list(read_rows(path))
        if not rows:
            raise InputError(f"{path}: the file is empty")
        return cls(str(path), rows)

    @classmethod
    def of(cls, source: str, rows: Iterable[Iterable[object]]) -> Table:
        return cls(source, [Row(line, [str(cell).strip() for cell in row]) for line, row in enumerate(rows, 1)])

    @property
    def name(self) -> str:
        return Path(self.source).name

    @property
    def is_gmt(self) -> bool:
        return _is_gmt(Path(self.source))

    @cached_property
    def width(self) -> int:
        return max(len(row.cells) for row in self.rows)

    def column(self, position: int, start: int = 0) -> list[str]:
        return [cells[position] if position < len(cells) else "" for _, cells in self.rows[start:]]

    @cached_property
    def header(self) -> list[str]:
        """The first row, with the heading above the row names that R leaves out."""
        first, body = self.rows[0].cells, self.rows[1:]
        longer = [cells for _, cells in body if len(cells) == len(first) + 1]
        if not first[0] or len(longer) <= len(body) / 2:
            return first
        return [*first, ""] if are_row_numbers([cells[-1] for cells in longer]) else ["", *first]

    def find_column(self, *names: str) -> int | None:
        """The column with the first of these headings that occurs, whatever its case and punctuation."""
        headings = [heading(cell) for cell in self.header]
        return next((headings.index(name) for name in names if name in headings), None)


def are_row_numbers(cells: list[str]) -> bool:
    return (
        len(cells) > 2
        and cells[0] in ("0", "1")
        and all(cell == str(at) for at, cell in enumerate(cells, int(cells[0])))
    )


def _is_gmt(path: Path) -> bool:
    return ".gmt" in path.name.lower()


def heading(cell: str) -> str:
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", cell.casefold())


def words_of(title: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title).casefold())


def require_file(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path}: no such file")
    if path.is_file() and path.stat().st_size == 0:
        raise InputError(f"{path}: the file is empty")


def is_series_matrix(path: Path) -> bool:
    if not path.is_file():  # a pipe is read only once
        return False
    return next((cells[0] for _, cells in islice(cells_of(path), SAMPLED_LINES) if cells), "").startswith("!Series_")


def read_rows(path: Path, keep_blanks: bool = False) -> Iterator[Row]:
    """Trimmed cells, without blank lines, comments, titles above the table or empty columns beside it.

    With `keep_blanks`, a row's last cells stay though they are empty, which tells them from a row cut short.
    """
    require_file(path)
    if path.is_dir():
        raise InputError(f"{path}: is a folder, but a file is needed")
    check_length(path)
    rows = _filled_rows(path)
    first = list(islice(rows, SAMPLED_LINES))
    if not first:
        raise InputError(f"{path}: the file is empty")
    # A spreadsheet's table need not start in its first column.
    margin = min(next(at for at, cell in enumerate(row.cells) if cell) for row in first)
    first = [Row(line, cells[margin:]) for line, cells in first]
    rest = (
        Row(line, cells[margin:]) if margin and not any(cells[:margin]) else Row(line, cells) for line, cells in rows
    )
    width = Counter(map(_filled, first[len(first) // 2 :])).most_common(1)[0][0]
    start = 0 if _is_gmt(path) else _preamble_length(first, width)  # the lines of a GMT file have any length
    for row in chain(first[start:], rest):
        if not _is_comment(row, width):
            yield row if keep_blanks else trimmed(row)


def _filled_rows(path: Path) -> Iterator[Row]:
    """Without GEO's descriptions, and without the remarks above a table, however many there are."""
    marks = ("!",) if is_series_matrix(path) else ()
    last = 0
    for line, cells in cells_of(path):
        cells = list(map(str.strip, cells))
        if any(cells):
            last = line
            if not cells[0].startswith(marks) and not (cells[0].startswith(("# ", "##")) and not any(cells[1:])):
                yield Row(line, cells)
        elif line - last > MOST_BLANK_LINES:
            raise InputError(f"{path}: has a run of blank lines past the limit of {MOST_BLANK_LINES:,}")


def trimmed(row: Row) -> Row:
    end = len(row.cells)
    while end and not row.cells[end - 1]:
        end -= 1
    return row if end == len(row.cells) else Row(row.line, row.cells[:end])


def _filled(row: Row) -> int:
    return len(row.cells) - row.cells.count("")


def _is_comment(row: Row, width: int) -> bool:
    """In a list of names, #x may be one."""
    first = row.cells[0]
    if not first.startswith(("#", "```")):
        return False
    if _filled(row) > 1:
        return first == "#" and _filled(row) != width  # a remark, split at its spaces
    return width > 1 or " " in first or first[0] == "`"


def _preamble_length(rows: list[Row], width: int) -> int:
    """Titles and comments fill fewer cells than the table's header can."""
    for position, row in enumerate(rows):
        is_title = _filled(row) < max(min(width, 2), width // 2) and bool(row.cells[0])
        is_remark = row.cells[0].startswith("#") and _filled(row) != width
        if not (is_title or is_remark):
            return position
    return 0
