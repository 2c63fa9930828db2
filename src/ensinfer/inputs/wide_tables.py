"""The EnsInfer authors' tables: `edge_name`, one column a method, and `edge_exist`."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ensinfer.errors import InputError, some
from ensinfer.inputs.names import repeated
from ensinfer.inputs.numbers import NumberReader, is_missing, is_number
from ensinfer.inputs.tables import Table


@dataclass(frozen=True)
class WideTable:
    source: str
    edges: list[str]
    methods: list[str]
    scores: np.ndarray  # edges x methods
    labels: np.ndarray  # empty unless asked for

    def scores_of(self, methods: list[str]) -> np.ndarray:
        if absent := [method for method in methods if method not in self.methods]:
            raise InputError(f"{self.source}: lacks columns that the training table has: {some(absent)}")
        return self.scores[:, [self.methods.index(method) for method in methods]]


def read_wide_table(path: Path, labelled: bool) -> WideTable:
    """A missing score is 0, as methods leave out the pairs that they give no weight."""
    table = Table.read(path)
    name, label = table.find_column("edgename"), table.find_column("edgeexist")
    if name is None or (labelled and label is None):
        raise InputError(f"{path}: has no column {'edge_name' if name is None else 'edge_exist'!r}")
    header = table.header
    columns = [at for at, title in enumerate(header) if title and title != "Unnamed: 0" and at not in (name, label)]
    columns = [at for at in columns if not _is_text(table.column(at, 1))]
    methods = [header[at] for at in columns]
    if not methods or len(table.rows) < 2:
        raise InputError(f"{path}: has no {'rows' if methods else 'column of scores'}")
    if twice := repeated(methods):
        raise InputError(f"{path}: columns occur more than once: {some(twice)}")

    numbers, scores = NumberReader(str(path)), []
    for line, cells in table.rows[1:]:
        if len(cells) > len(header):
            raise InputError(f"{path}, line {line}: has more values than the header has names")
        scores.append(numbers.many([cells[at] if at < len(cells) else "" for at in columns], line, methods))
        if np.isinf(scores[-1]).any():
            raise InputError(f"{path}, line {line}: a score is infinite")
    numbers.finish()
    labels = _labels(table, label) if labelled and label is not None else np.empty(0, bool)
    return WideTable(str(path), table.column(name, 1), methods, np.nan_to_num(np.array(scores)), labels)


def _is_text(cells: list[str]) -> bool:
    return not any(map(is_number, cells)) and not all(map(is_missing, cells))


def _labels(table: Table, column: int) -> np.ndarray:
    meanings = {"0": False, "0.0": False, "false": False, "1": True, "1.0": True, "true": True}
    cells = [cell.casefold().replace(",", ".") for cell in table.column(column, 1)]
    for row, cell in zip(table.rows[1:], cells, strict=True):
        if cell not in meanings:
            raise InputError(f"{table.source}, line {row.line}: edge_exist must be 0 or 1, not {cell!r}")
    labels = np.array([meanings[cell] for cell in cells])
    if labels.all() or not labels.any():
        raise InputError(f"{table.source}: edge_exist is {int(labels[0])} in every row; both 0 and 1 are needed")
    return labels
