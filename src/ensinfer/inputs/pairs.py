"""The pairs of names in an edge list, a matrix or a file of target sets, before they are matched to genes."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from ensinfer.errors import InputError, some
from ensinfer.inputs.names import Names, names_in_cells
from ensinfer.inputs.numbers import NumberReader, is_missing, is_number
from ensinfer.inputs.roles import is_regulator_heading, is_target_heading, names_genes
from ensinfer.inputs.tables import Row, Table

SYMBOLS = {"+": "1", "-": "-1", "true": "1", "false": "0", "yes": "1", "no": "0", "y": "1", "n": "0", "x": "1"}
SAMPLED_ROWS = 200
SET_NAME = re.compile(r"(.*?)(?:_extended|_regulon)?[ _]?(?:\(([+-])\))?(?: ?\(\d+g\))?")


@dataclass(frozen=True)
class Pairs:
    regulator_names: list[str]
    target_names: list[str]
    regulators: np.ndarray  # of each pair, a position in the names
    targets: np.ndarray
    is_directed: bool  # the file says which side the regulators are on
    columns: dict[str, np.ndarray] = field(default_factory=dict)  # a list's other cells, by heading
    lines: np.ndarray | None = None
    entries: np.ndarray | None = None  # a matrix's; the pairs that are left out hold 0

    def swapped(self) -> Pairs:
        return replace(
            self,
            regulator_names=self.target_names,
            target_names=self.regulator_names,
            regulators=self.targets,
            targets=self.regulators,
        )


def read_pairs(table: Table, genes: Names) -> Pairs:
    if table.width < 2:
        raise InputError(f"{table.source}: has one column; expected regulator and target, or a matrix")
    if len(table.rows) == 1 and any(map(is_regulator_heading, table.rows[0].cells)):
        raise InputError(f"{table.source}: has a header but no edges")
    if table.is_gmt or _are_sets(table, genes):
        return _from_sets(table, genes)
    titles = table.header + [""] * (table.width - len(table.header))
    step = max(1, len(table.rows) // SAMPLED_ROWS)
    sample = Table(table.source, table.rows[1::step])
    numeric = [at for at in range(table.width) if _are_entries(sample.column(at))]
    # Numbers name genes only where they are many and mostly match, as Entrez identifiers do.
    named = [at for at in range(table.width) if at not in numeric or _are_identifiers(sample.column(at), genes)]

    def matches(column: int) -> int:
        return genes.count(name for names in names_in_cells(table.column(column), genes).values() for name in names)

    regulator = max((at for at in named if is_regulator_heading(titles[at])), key=matches, default=None)
    targets = [at for at in named if is_target_heading(titles[at])]
    if not targets and regulator is not None:
        targets = [at for at in named if names_genes(titles[at]) and not is_regulator_heading(titles[at])]
    target = max(targets, key=matches, default=None)
    if regulator is not None and target is not None:
        return _from_list(table, genes, regulator, target, titles, is_directed=True)
    values = [at for at in numeric if titles[at] and at not in named and not _is_index(titles[at])]
    if sample.rows and named and (genes.count(titles[at] for at in values) or (len(named) == 1 and len(values) > 1)):
        return _from_matrix(table, titles, max(named, key=matches), values)

    matching = [at for at in named if matches(at)]
    if (headed := regulator if target is None else target) is not None:
        other = max((at for at in named if at != headed), key=matches, default=int(headed == 0))
        first, second = (headed, other) if target is None else (other, headed)
        return _from_list(table, genes, first, second, titles, is_directed=True)
    if len(matching) > 2:
        matching = _without_synonyms(table, genes, matching)
    first, second = matching if len(matching) == 2 else (0, 1)
    has_header = len(table.rows) > 1 and not genes.count(titles[at] for at in (first, second))
    has_header &= not any(is_number(titles[at]) for at in numeric if at not in (0, first, second))
    return _from_list(table, genes, first, second, titles if has_header else None, is_directed=False)


def _are_sets(table: Table, genes: Names) -> bool:
    """Lines of different lengths that go on naming genes, as in GMT or SIF."""
    rows = [cells for _, cells in table.rows[:SAMPLED_ROWS]]
    later = [cell for cells in rows[1:] for cell in cells[2:] if cell]
    is_ragged = (
        len(set(map(len, rows))) > 1 and table.width > 3 and bool(genes.spelling(_set_name(table.rows[0], genes)[0]))
    )
    return is_ragged and sum(bool(genes.spelling(cell)) and not is_number(cell) for cell in later) > len(later) / 2


def _are_entries(cells: list[str]) -> bool:
    """Most will do, so that a slip in one is named rather than the column passed over."""
    others = {cell for cell in set(cells) if not (is_number(cell) or is_missing(cell) or cell.casefold() in SYMBOLS)}
    return sum(cell in others for cell in cells) <= len(cells) / 4


def _is_index(title: str) -> bool:
    return title in ("Unnamed: 0", "index", "X")


def _are_identifiers(cells: list[str], genes: Names) -> bool:
    distinct = {cell for cell in cells if not is_missing(cell)} - {"0", "1", "-1", "+"}
    return genes.count(distinct) > len(distinct) / 2


def _without_synonyms(table: Table, genes: Names, columns: list[int]) -> list[int]:
    """One column for each side, where some give the same genes by identifier and by symbol."""
    kept: dict[int, np.ndarray] = {}
    for column in columns:
        found = genes.find_all(table.column(column))
        both = [(found[at], other[at]) for other in kept.values() if (at := (found >= 0) & (other >= 0)).any()]
        if (found >= 0).mean() > 0.1 and not any(np.mean(one == other) > 0.9 for one, other in both):
            kept[column] = found
    if len(kept) > 2:
        raise InputError(
            f"{table.source}: the columns {some(at + 1 for at in kept)} all name genes. Head two of them regulator "
            "and target or, if each line is a regulator and its targets, name the file .gmt"
        )
    return list(kept)


def _numbered(names: list[str]) -> tuple[list[str], np.ndarray]:
    numbers: dict[str, int] = {}
    positions = np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int64)
    return list(numbers), positions


def _pairs(regulators: list[str], targets: list[str], is_directed: bool) -> Pairs:
    regulator_names, regulator_numbers = _numbered(regulators)
    target_names, target_numbers = _numbered(targets)
    return Pairs(regulator_names, target_names, regulator_numbers, target_numbers, is_directed)


def _from_list(
    table: Table, genes: Names, first: int, second: int, titles: list[str] | None, is_directed: bool
) -> Pairs:
    """A cell may hold several names, as in ConnecTF's lists."""
    header = table.rows[0].cells
    body = Table(table.source, [row for row in table.rows if not titles or row.cells != header])
    if not body.rows:
        raise InputError(f"{table.source}: has a header but no edges")
    left, right = body.column(first), body.column(second)
    names = names_in_cells(left, genes) | names_in_cells(right, genes)
    if all(len(found) <= 1 for found in names.values()):
        sides = zip(body.rows, left, right, strict=True)
        if incomplete := [row.line for row, *pair in sides if not all(pair) and (any(pair) or len(row.cells) > 1)]:
            raise InputError(f"{table.source}: a regulator or a target is missing on line {some(incomplete)}")
    rows, regulators, targets = [], [], []
    for row, (one, other) in enumerate(zip(left, right, strict=True)):
        for regulator in names[one]:
            for target in names[other]:
                rows.append(row)
                regulators.append(regulator)
                targets.append(target)
    columns = {}
    for at in range(table.width):
        title = titles[at] if titles else ""
        if at not in (first, second) and (title or at > min(first, second)):  # not the row numbers
            title = title if title and title not in columns else f"{title} {at + 1}".strip()
            columns[title] = np.array(body.column(at), object)[rows]
    lines = np.array([row.line for row in body.rows])[rows]
    return replace(_pairs(regulators, targets, is_directed), columns=columns, lines=lines)


def _from_matrix(table: Table, titles: list[str], named: int, columns: list[int]) -> Pairs:
    """Columns are taken as regulators, as Inferelator and CellOracle have them, unless the corner says otherwise."""
    numbers, headings = NumberReader(table.source), [titles[at] for at in columns]
    body = table.rows[1:]
    rows, at_columns, entries = [], [], []
    for row, (line, cells) in enumerate(body):
        if len(cells) > len(table.header):
            raise InputError(f"{table.source}, line {line}: has more values than the header has names")
        given = [cells[at] if at < len(cells) else "" for at in columns]
        values = numbers.many([SYMBOLS.get(cell.casefold(), cell or "0") for cell in given], line, headings)
        stated = np.flatnonzero(values)
        rows.append(np.full(len(stated), row, np.int32))
        at_columns.append(stated.astype(np.int32))
        entries.append(values[stated])
    numbers.finish()
    corner = titles[named]
    is_directed = is_regulator_heading(corner) != is_target_heading(corner) or corner == "gene_short_name"
    names = table.column(named, 1)
    pairs = Pairs(headings, names, np.concatenate(at_columns), np.concatenate(rows), is_directed)
    pairs = replace(pairs, entries=np.concatenate(entries))
    return pairs.swapped() if is_directed and is_regulator_heading(corner) else pairs


def _from_sets(table: Table, genes: Names) -> Pairs:
    """GMT: a regulator, a description that some writers leave out, and the targets."""
    seconds = [cells[1] for _, cells in table.rows if len(cells) > 1]
    start = 1 if sum(bool(genes.spelling(cell)) for cell in seconds) > len(seconds) / 10 else 2
    regulators, targets, signs = [], [], []
    for row in table.rows:
        regulator, sign = _set_name(row, genes)
        members = [cell.partition(",")[0] for cell in row.cells[start:] if cell and "=" not in cell]
        regulators += [regulator] * len(members)
        targets += members
        signs += [sign] * len(members)
    # pySCENIC writes (+) after every name unless it was asked for repression too.
    columns = {"sign": np.array(signs, object)} if "-" in signs else {}
    return replace(_pairs(regulators, targets, is_directed=True), columns=columns)


def _set_name(row: Row, genes: Names) -> tuple[str, str]:
    """Sox2(+), SOX2_TARGET_GENES and 'SOX2 20726797 ChIP-Seq' are all sets of Sox2."""
    match = SET_NAME.fullmatch(row.cells[0])
    if not match or genes.spelling(row.cells[0]):
        return row.cells[0], ""
    cuts = [match[1][: cut.start()] for cut in re.finditer(r"[ _]|$", match[1])]
    return next((name for name in reversed(cuts) if genes.spelling(name)), match[1].split(" ")[0]), match[2] or ""
