"""Values on pairs of genes, from an edge list or a matrix: gold standards, priors, and scores made elsewhere."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ensinfer.errors import InputError, some
from ensinfer.inputs.dataset import Dataset, Note
from ensinfer.inputs.names import Names
from ensinfer.inputs.numbers import NumberReader, is_missing, is_number
from ensinfer.inputs.tables import Table

REGULATOR_HEADINGS = ("regulator", "tf", "source", "gene1", "from", "transcriptionfactor", "parent")
TARGET_HEADINGS = ("target", "targetgene", "gene2", "to", "child", "gene")
VALUE_HEADINGS = (
    "edgeexist",
    "label",
    "edgeweight",
    "weight",
    "importance",
    "score",
    "value",
    "mor",
    "sign",
    "type",
)
WORDS = {"false": 0.0, "no": 0.0, "-": -1.0, "repression": -1.0, "repressor": -1.0, "inhibition": -1.0}


class Pairs(NamedTuple):
    """Positions in the data set's genes, -1 for a name that is not there."""

    regulators: np.ndarray
    targets: np.ndarray
    values: np.ndarray
    names: list[str]  # every name in the file

    def swapped(self) -> "Pairs":
        return self._replace(regulators=self.targets, targets=self.regulators)


def read_pairs(table: Table, dataset: Dataset, notes: list[Note], numeric: bool = False) -> Pairs:
    """Unless values must be `numeric`, any word that does not deny the edge counts as 1."""
    if max(len(row.cells) for row in table.rows) < 2:
        raise InputError(f"{table.source}: has one column; expected regulator and target, or a matrix")
    genes = Names(dataset.genes)
    is_matrix = _is_matrix(table, genes)
    pairs = _from_matrix(table, genes, numeric) if is_matrix else _from_list(table, genes, numeric)

    def regulators_among(positions: np.ndarray) -> float:
        return float(np.isin(np.unique(positions[positions >= 0]), dataset.regulators).mean())

    if (pairs.regulators < 0).all() or (pairs.targets < 0).all():
        return pairs
    first, second = regulators_among(pairs.regulators), regulators_among(pairs.targets)
    if second > 0.9 and first < 0.75 * second:
        notes.append(
            Note(f"{Path(table.source).name}: the regulators are in its {'rows' if is_matrix else 'second column'}.")
        )
        return pairs.swapped()
    if is_matrix and first == second:  # the list of regulators does not tell
        return _orient_by_shape(table, pairs, dataset)
    return pairs


def _orient_by_shape(table: Table, pairs: Pairs, dataset: Dataset) -> Pairs:
    rows, columns = len(table.rows) - 1, max(len(row.cells) for row in table.rows[1:]) - 1
    if rows != columns:
        return pairs if columns < rows else pairs.swapped()
    if set(zip(*pairs[:3], strict=True)) != set(zip(*pairs.swapped()[:3], strict=True)):
        raise InputError(
            f"{table.source}: in this square matrix either the rows or the columns could be the regulators. "
            "Give the edges as a list of regulator, target"
        )
    return pairs


def _is_matrix(table: Table, genes: Names) -> bool:
    header, body = table.rows[0].cells, [cells[1:] for _, cells in table.rows[1:200]]
    cells = {cell for row in body for cell in row}
    if not body or not all(is_number(cell) or is_missing(cell) or cell in ("+", "TRUE", "FALSE") for cell in cells):
        return False
    seconds = set(table.column(1, 1)) - {
        "",
        "0",
        "1",
        "-1",
    }  # numeric gene identifiers make a list look numeric
    return genes.count(seconds) <= len(seconds) / 2 and (genes.count(header) > 0 or len(header) > 3)


def _from_matrix(table: Table, genes: Names, keep_zeros: bool) -> Pairs:
    """Columns are taken as regulators, as Inferelator has them."""
    header, body = table.rows[0].cells, table.rows[1:]
    columns = header if max(len(cells) for _, cells in body) > len(header) else header[1:]
    numbers = NumberReader(table.source)
    values = np.zeros((len(body), len(columns)))
    symbols = {"+": "1", "-": "-1", "TRUE": "1", "FALSE": "0"}
    for row, (line, cells) in zip(values, body, strict=True):
        if len(cells) > len(columns) + 1:
            raise InputError(f"{table.source}, line {line}: has more values than the header has names")
        given = [symbols.get(cell, cell) for cell in cells[1:]]
        row[: len(given)] = numbers.many(given, line, columns[: len(given)])
    numbers.finish()
    rows = table.column(0, 1)
    at_row, at_column = np.nonzero(((values != 0) | keep_zeros) & ~np.isnan(values))
    return Pairs(
        _find(genes, columns)[at_column],
        _find(genes, rows)[at_row],
        values[at_row, at_column],
        columns + rows,
    )


def _from_list(table: Table, genes: Names, numeric: bool) -> Pairs:
    first, second = table.find_column(*REGULATOR_HEADINGS), table.find_column(*TARGET_HEADINGS)
    if first is not None and second is not None:
        start, third = 1, table.find_column(*VALUE_HEADINGS)
    else:
        start = int(not genes.count(table.rows[0].cells[:2]) and len(table.rows) > 1)
        first, second, third = 0, 1, table.find_column(*VALUE_HEADINGS) if start else None
    if third is None and max(len(row.cells) for row in table.rows) == 3 and {first, second} == {0, 1}:
        third = 2
    regulators, targets = table.column(first, start), table.column(second, start)
    if not regulators:
        raise InputError(f"{table.source}: has a header but no edges")
    lines = [row.line for row in table.rows[start:]]
    if incomplete := [line for line, *pair in zip(lines, regulators, targets, strict=True) if not all(pair)]:
        raise InputError(f"{table.source}: a regulator or a target is missing on line {some(incomplete)}")

    values = np.ones(len(regulators))
    if third is not None:
        numbers = NumberReader(table.source)
        for row, (line, cell) in enumerate(zip(lines, table.column(third, start), strict=True)):
            is_word = not numeric and not is_number(cell)
            values[row] = WORDS.get(cell.casefold(), 1.0) if is_word else numbers.one(cell, f"line {line}")
        numbers.finish()
    elif numeric:
        raise InputError(f"{table.source}: has no column of scores; head one 'score'")
    return Pairs(_find(genes, regulators), _find(genes, targets), values, list(dict.fromkeys(regulators + targets)))


def _find(genes: Names, names: list[str]) -> np.ndarray:
    positions = {name: genes.find(name) for name in set(names)}
    return np.array([positions[name] for name in names], np.int64)


def to_matrix(source: str, pairs: Pairs, dataset: Dataset, notes: list[Note]) -> np.ndarray:
    """Regulators x genes. A pair given twice keeps its largest magnitude; each pair lost is accounted for."""
    row_of = np.full(len(dataset.genes) + 1, -1)
    row_of[dataset.regulators] = np.arange(len(dataset.regulators))
    rows, targets = row_of[pairs.regulators], pairs.targets
    kept = (pairs.values != 0) & ~np.isnan(pairs.values)
    given = int(kept.sum())
    losses = {
        "name a gene without usable expression": (pairs.regulators < 0) | (targets < 0),
        "start at a gene that is not in the list of regulators": rows < 0,
        "are self-edges": pairs.regulators == targets,
    }
    reasons = []
    for reason, lost in losses.items():
        if count := int((kept & lost).sum()):
            reasons.append(f"{count} {reason}")
        kept &= ~lost
    if not kept.any():
        raise InputError(
            f"{source}: none of its {given} edges can be used{': ' if reasons else ''}{'; '.join(reasons)}. "
            f"Its names ({some(pairs.names, 3)}) must be those of the matrix ({some(dataset.genes, 3)})"
        )
    matrix = np.zeros((len(dataset.regulators), len(dataset.genes)), np.float32)
    order = np.flatnonzero(kept)[np.argsort(np.abs(pairs.values[kept]), kind="stable")]
    matrix[rows[order], targets[order]] = pairs.values[order]
    distinct = int(np.count_nonzero(matrix))
    if distinct < len(order):
        reasons.append(f"{len(order) - distinct} are repeats")
    lost_text = f" Of the rest, {'; '.join(reasons)}." if reasons else ""
    notes.append(Note(f"{Path(source).name}: kept {distinct} of {given} edges.{lost_text}", len(order) < given / 2))
    if other_case := Names(dataset.genes).in_other_case(pairs.names):
        notes.append(Note(f"{Path(source).name}: names matched in another case: {some(other_case)}."))
    return matrix
