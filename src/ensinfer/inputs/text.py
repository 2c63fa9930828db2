"""The cells of a delimited file or a workbook, line by line."""

import csv
import gzip
import io
import tarfile
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ensinfer.errors import InputError

SAMPLED_LINES = 30
SAMPLED_CHARACTERS = 100_000
LONGEST_LINE = 20_000_000
MOST_LINES = 50_000_000
SPREADSHEETS = (".xlsx", ".xlsm")
OTHER_SPREADSHEETS = (".xls", ".ods", ".numbers")
Cells = Iterator[tuple[int, list[str]]]


def cells_of(path: Path) -> Cells:
    if path.suffix.lower() in OTHER_SPREADSHEETS:
        raise InputError(f"{path}: {path.suffix} workbooks are not read. Save it as .xlsx or as 'CSV UTF-8'")
    return _spreadsheet_rows(path) if path.suffix.lower() in SPREADSHEETS else text_rows(path)


@contextmanager
def _opened(path: Path) -> Iterator[io.TextIOWrapper]:
    try:
        with ExitStack() as stack:
            opener = gzip.open if path.suffix.lower() == ".gz" else open
            file: Any = stack.enter_context(opener(path, "rb"))
            if path.name.lower().endswith(".tar.gz"):
                archive = stack.enter_context(tarfile.open(fileobj=file))
                members = [member for member in archive if member.isfile()]
                if len(members) != 1:
                    raise InputError(f"{path}: holds {len(members)} files. Unpack it")
                file = archive.extractfile(members[0])
            yield io.TextIOWrapper(file, "utf-8-sig", newline="")
    except UnicodeError:
        raise InputError(
            f"{path}: is not UTF-8 text. Save it as 'CSV UTF-8' or as .xlsx; name a gzip file .gz"
        ) from None
    except (EOFError, gzip.BadGzipFile, zlib.error, tarfile.TarError) as error:
        raise InputError(f"{path}: is damaged or cut short ({error})") from None


def _too_long(path: Path) -> InputError:
    return InputError(f"{path}: has a line past the limit of {LONGEST_LINE:,} characters")


def check_length(path: Path) -> None:
    """Counting lines takes a moment, where parsing too many would take minutes and all memory."""
    if not path.is_file() or path.suffix.lower() in SPREADSHEETS + OTHER_SPREADSHEETS:  # a pipe is read only once
        return
    lines = 0
    with _opened(path) as text:
        while block := text.read(LONGEST_LINE):
            found = block.count("\n") or block.count("\r")
            if not found and len(block) == LONGEST_LINE:
                raise _too_long(path)
            if (lines := lines + found) > MOST_LINES:
                raise InputError(f"{path}: exceeds the limit of {MOST_LINES:,} lines. Give many pairs as a matrix")


def lines_of(path: Path) -> Iterator[str]:
    with _opened(path) as text:
        while line := text.readline(LONGEST_LINE):
            if "\0" in line:
                raise UnicodeError
            if len(line) == LONGEST_LINE:
                raise _too_long(path)
            yield line


def delimiter_of(path: Path) -> str:
    return _delimiter(list(islice(lines_of(path), SAMPLED_LINES)))


def _delimiter(lines: list[str]) -> str:
    """The first candidate that splits most lines. Commas come late, as they may be decimal marks."""
    lines = [line[:SAMPLED_CHARACTERS].strip(" \r\n") for line in lines if line.strip() and not line.startswith("# ")]
    lines = [line for line in lines if not line.startswith("#")] or lines
    body = lines[len(lines) // 3 :]  # past any title
    widths = {one: [len(next(csv.reader([line], delimiter=one))) for line in body] for one in "\t;,| "}
    splitting = [one for one, found in widths.items() if sum(width > 1 for width in found) > len(found) / 2]
    if splitting[:2] == [";", ","] and len(set(widths[","])) == 1:
        # Semicolons inside the cells of a CSV are missing from its header, and decimal commas from theirs.
        commas = [line for line in lines if line.count(",") + 1 == widths[","][0]]
        if len(set(widths[";"])) > 1 or any(";" not in line for line in commas):
            return ","
    if splitting == [" "] and len(set(widths[" "])) > 1 and not any("  " in line or '"' in line for line in body):
        return "\t" if min(widths[" "]) == 1 else " "  # one column, of which some cells hold spaces
    return splitting[0] if splitting else "\t"


def text_rows(path: Path) -> Cells:
    lines = lines_of(path)
    first = list(islice(lines, SAMPLED_LINES))
    csv.field_size_limit(LONGEST_LINE)
    try:
        reader = csv.reader(chain(first, lines), delimiter=_delimiter(first), skipinitialspace=True)
        for cells in reader:
            if not (cells and cells[0].startswith("sep=")):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"{path}: is damaged or cut short ({error})") from None


def _spreadsheet_rows(path: Path) -> Cells:
    import openpyxl

    try:
        with ExitStack() as stack:
            with warnings.catch_warnings(action="ignore"):  # about styles
                book = openpyxl.load_workbook(path, read_only=True, data_only=True)
            stack.callback(book.close)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # or one coloured cell far away makes every row that long
            filled = [sheet for sheet in book.worksheets if any(any(row) for row in sheet.values)]
            if len(filled) > 1:
                names = ", ".join(repr(sheet.title) for sheet in filled)
                raise InputError(f"{path}: has several sheets with data ({names}). Save the one to read on its own")
            width = 0
            for line, values in enumerate(filled[0].values if filled else (), 1):
                if values.count(None) < len(values):
                    cells = ["" if value is None else str(value) for value in values]
                    width = max(width, *(at + 1 for at, cell in enumerate(cells) if cell), 0)
                    yield line, (cells + [""] * width)[:width]
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, ValueError, SyntaxError) as error:
        raise InputError(f"{path}: is not a readable .xlsx workbook ({error})") from None
