"""Numbers as they are written in a file, with decimal points or decimal commas but never a guess."""

import re
from collections.abc import Sequence

import numpy as np

from ensinfer.errors import InputError

MISSING = {"", "na", "nan", "n/a", "#n/a", "<na>", "null", "none", "-", "."}
COULD_BE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
GROUPED = re.compile(r"[+-]?\d{1,3}([,.'\s]\d{3})+([.,]\d+)?")
COUNT_WITH_POINTS = re.compile(r"\d{1,3}|[1-9]\d{0,2}\.\d{3}")
ADVICE = "Save the numbers with decimal points and no thousands separators"


def _plain(cell: str) -> str:
    return cell.replace(",", ".").replace("\N{MINUS SIGN}", "-")


def as_number(cell: str) -> float:
    return float(_plain(cell))


def is_number(cell: str) -> bool:
    try:
        float(_plain(cell))
    except ValueError:
        return False
    return "_" not in cell  # Python would read the name 1_2 as twelve


def is_missing(cell: str) -> bool:
    return cell.casefold() in MISSING


class NumberReader:
    """Reads the numbers of one file. Call `finish`, which refuses commas that could mean two things."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.first_comma = ""
        self.comma_is_decimal = False
        self.has_point = False
        self.point_is_decimal = False
        self.cells = 0
        self.hundreds = 0  # whole numbers too large to be logged values

    def one(self, cell: str, where: str) -> float:
        """NaN if the value is missing."""
        if is_missing(cell):
            return np.nan
        if not is_number(cell):
            advice = f". {ADVICE}" if GROUPED.fullmatch(cell) else ""
            raise InputError(f"{self.source}, {where}: {cell!r} is not a number{advice}")
        self.has_point |= "." in cell
        if "," in cell:
            self.first_comma = self.first_comma or f"{where}: {cell!r}"
            self.comma_is_decimal |= not COULD_BE_THOUSANDS.fullmatch(cell)
        return as_number(cell)

    def many(self, cells: Sequence[str], line: int, columns: Sequence[str]) -> np.ndarray:
        try:
            values = np.array(cells, np.float64)
        except ValueError:
            named = zip(cells, columns, strict=True)
            return np.array([self.one(cell, f"line {line}, column {column!r}") for cell, column in named])
        self.has_point = self.has_point or any("." in cell for cell in cells)
        if not self.point_is_decimal:
            self.cells += len(cells)
            self.hundreds += int(((values >= 30) & (values % 1 == 0)).sum()) if np.isfinite(values).all() else 0
            is_plain = values.max(initial=0) >= 1000 or (
                self.has_point and not all(map(COUNT_WITH_POINTS.fullmatch, cells))
            )
            self.point_is_decimal = bool(is_plain)
        return values

    def finish(self) -> None:
        if self.first_comma and (self.has_point or not self.comma_is_decimal):
            raise InputError(
                f"{self.source}, {self.first_comma}: the comma could be a decimal mark or separate thousands. " + ADVICE
            )
        if self.has_point and not self.point_is_decimal and self.hundreds > self.cells / 20:
            raise InputError(
                f"{self.source}: a point as in 1.234 could be a decimal mark or separate thousands. {ADVICE}"
            )
