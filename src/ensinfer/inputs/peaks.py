"""Open chromatin from a BED or narrowPeak file."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ensinfer.errors import InputError
from ensinfer.inputs.tables import read_rows

REGION = re.compile(r"(\S+)[:_-](\d+)[_-](\d+)")  # as single-cell tools name their peaks


@dataclass(frozen=True)
class Peaks:
    source: str
    intervals: dict[str, np.ndarray]  # by chromosome: rows of (start, end), in order and merged where they overlap


def _merged(intervals: list[tuple[int, int]]) -> np.ndarray:
    starts, ends = np.array(sorted(intervals)).T
    ends = np.maximum.accumulate(ends)
    apart = starts[1:] > ends[:-1]
    return np.column_stack([starts[np.append(True, apart)], ends[np.append(apart, True)]])


def _position(text: str) -> int:
    """-1 unless it is a whole number, which R may write as 1e+05."""
    try:
        value = float(text)
    except ValueError:
        return -1
    return int(value) if value.is_integer() and value < 2**53 else -1


def read_peaks(path: Path) -> Peaks:
    found: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for number, (line, cells) in enumerate(read_rows(path)):
        region = REGION.fullmatch(cells[0]) if len(cells) < 3 else None
        chromosome, start, end = region.groups() if region else [*cells, "", ""][:3]
        first, last = _position(start), _position(end)
        is_header = number == 0 and max(first, last) < 0
        if 0 <= first < last:
            found[chromosome].append((first, last))
        elif not (is_header or cells[0].startswith(("#", "track", "browser"))):
            raise InputError(
                f"{path}, line {line}: {' '.join(cells[:3])!r} is not a chromosome, a start and a later end, as in BED"
            )
    if not found:
        raise InputError(f"{path}: has no peaks; expected BED, with a chromosome, a start and an end on each line")
    return Peaks(str(path), {chromosome: _merged(intervals) for chromosome, intervals in found.items()})
