"""Tables with one row a sample, joined to the matrix by name."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ensinfer.errors import InputError, some, unknown
from ensinfer.inputs.dataset import Note, SampleTable
from ensinfer.inputs.names import folded, repeated
from ensinfer.inputs.numbers import is_missing, is_number
from ensinfer.inputs.tables import Table, heading

NAME_HEADINGS = ("condname", "sample", "sampleid", "samplename", "cell", "cellid", "barcode", "id")
NO_VALUE = ("", "NA", "N/A", "NaN", "nan", "<NA>", "#N/A", "n/a", "NULL")


@dataclass(frozen=True)
class Sheet:
    """A sample may have several rows, as when it starts two series."""

    source: str
    samples: list[str]  # as the matrix spells them
    columns: SampleTable
    lines: Sequence[int] = ()
    name_heading: str = ""
    absent: list[str] = field(default_factory=list)  # named here, but not in the matrix

    def find(self, *headings: str) -> str | None:
        """The first of these that heads a column, whatever its case and punctuation."""
        titles = {heading(title): title for title in reversed(self.columns)}
        return next((titles[name] for name in headings if name in titles), None)

    def take(self, rows: np.ndarray) -> Sheet:
        return replace(
            self,
            samples=[self.samples[row] for row in rows],
            columns={title: column[rows] for title, column in self.columns.items()},
            lines=[self.lines[row] for row in rows] if self.lines else (),
        )

    def for_samples(self, samples: Sequence[str]) -> SampleTable:
        """One entry a sample: "" if it has no row, and all that its rows say if it has several."""
        last = {sample: row for row, sample in enumerate(self.samples)}
        rows = np.array([last.get(sample, -1) for sample in samples], np.int64)
        several: dict[str, list[int]] = {sample: [] for sample in repeated(self.samples)}
        for row, sample in enumerate(self.samples):
            several.get(sample, []).append(row)
        table = {}
        for title, column in self.columns.items():
            table[title] = np.append(column, "")[rows]
            if several:
                said = {name: ";".join(sorted(set(column[at]) - {""})) for name, at in several.items()}
                table[title] = np.array([said.get(*entry) for entry in zip(samples, table[title], strict=True)])
        return table


def column_named(name: str, titles: Iterable[str], option: str) -> str:
    """The heading that an option means."""
    titles = list(titles)
    if name in titles:
        return name
    if len(alike := [title for title in titles if heading(title) == heading(name)]) == 1:
        return alike[0]
    if not titles:
        raise InputError(f"--{option} {name}: there is no sample table. Give one with --samples")
    raise InputError(f"--{option}: {unknown('column', name, titles)}")


def as_column(cells: Iterable[str]) -> np.ndarray:
    return np.array(["" if cell in NO_VALUE else cell for cell in cells], str)


def join_sheet(table: Table, samples: list[str], numbered: bool, name_column: str | None, notes: list[Note]) -> Sheet:
    """By the column whose names are the matrix's. Only samples that have no names (`numbered`) go by position."""
    titles, body = _titles_and_body(table, samples)
    cells = {title: body.column(position) for position, title in enumerate(titles)}
    lines = [row.line for row in body.rows]
    if numbered:
        if len(lines) != len(samples):
            raise InputError(
                f"{table.source}: has {len(lines)} rows, but the matrix has {len(samples)} samples, "
                "which have no names and can only be matched in order"
            )
        notes.append(Note("The matrix does not name its samples, so the sample table's rows follow them in order."))
        return Sheet(table.source, samples, {title: as_column(cells[title]) for title in titles if title}, lines)

    chosen, matches = _name_column(table.source, cells, samples, name_column)
    names = cells.pop(chosen)
    if "" in names and any(is_number(cell) for cell in body.rows[names.index("")].cells):
        raise InputError(f"{table.source}, line {lines[names.index('')]}: the row has no sample's name")
    absent = [name for name in dict.fromkeys(names) if name and name not in matches]
    matched = set(matches.values())
    unlisted = [name for name in samples if name not in matched]
    if absent and unlisted:
        raise InputError(
            f"{table.source}: its samples do not match those of the matrix. Only in this file: {some(absent)}. "
            f"Only in the matrix: {some(unlisted)}. If another column names them, set --sample-column"
        )
    if respelt := [name for name, sample in matches.items() if name != sample]:
        notes.append(Note(f"Samples were matched by another spelling: {respelt[0]!r} is {matches[respelt[0]]!r}."))
    if absent:
        notes.append(Note(f"Samples that have no expression were ignored: {some(absent)}.", True))
    if unlisted:
        notes.append(Note(f"Samples missing from {table.name} have no time or description: {some(unlisted)}.", True))
    columns = {title: _spelt_alike(as_column(column), title, notes) for title, column in cells.items() if title}
    return Sheet(table.source, [matches.get(name, name) for name in names], columns, lines, chosen, absent)


def _spelt_alike(column: np.ndarray, title: str, notes: list[Note]) -> np.ndarray:
    """A rare Mock or "mock." among many mock is a slip of the hand, not another level."""
    counts = Counter(column.tolist())
    usual: dict[str, str] = {}
    for level, _ in counts.most_common():
        usual.setdefault(folded(level).rstrip("."), level)
    slips = {
        level: meant
        for level, count in counts.items()
        if 3 * count <= counts[meant := usual[folded(level).rstrip(".")]] and len(meant) > 1
    }
    if not slips:
        return column
    notes.append(Note(f"In {title!r}, {some(slips)} was read as {some(slips.values())}."))
    return np.array([slips.get(level, level) for level in column.tolist()])


def _titles_and_body(table: Table, samples: list[str]) -> tuple[list[str], Table]:
    first, width = table.rows[0].cells, table.width
    if first[0] in samples and all(is_number(cell) or is_missing(cell) for cell in first[1:]):
        return ["", *map(str, range(1, width))], table
    if len(table.rows) < 2:
        raise InputError(f"{table.source}: has no rows of samples")
    titles = [title.removeprefix("#").strip() for title in table.header]
    titles += [""] * (width - len(titles))
    body = Table(table.source, [row for row in table.rows[1:] if row.cells != first])
    seen: Counter[str] = Counter()
    for position, title in enumerate(titles):
        seen[title] += 1
        if position and (seen[title] > 1 or not title) and any(body.column(position)):
            titles[position] = f"{title or 'column'} {position + 1}"
    while not titles[-1]:
        titles.pop()
    return [title or " " * position for position, title in enumerate(titles)], body


def _name_column(
    source: str, cells: dict[str, list[str]], samples: list[str], given: str | None
) -> tuple[str, dict[str, str]]:
    headed = [title for name in NAME_HEADINGS for title in cells if heading(title) == name]
    titles = list(dict.fromkeys([*headed, *cells]))
    if given is not None and (given in cells or heading(given) in map(heading, cells)):
        titles = headed = [column_named(given, cells, "sample-column")]
    best = titles[0]
    most: dict[str, str] = {}
    for matcher in (_same, _respelt, _contained):
        found = {title: matcher(set(cells[title]) - {""}, samples) for title in titles}
        # Row numbers and replicates turn up inside any name.
        found = {t: m for t, m in found.items() if matcher is _same or t in headed or not all(map(_is_small, m))}
        top = max(found, key=lambda title: len(found[title]), default=best)
        if len(found.get(top, ())) > len(most):
            best, most = top, found[top]
            readings = {t: [*map(m.get, cells[t])] for t, m in found.items() if len(m) == len(most)}
            rivals = [title for title, reading in readings.items() if reading != readings[best]]
            if rivals and best not in headed and len(most) == len(samples):
                raise InputError(f"{source}: {best!r} and {rivals[0]!r} both name the samples. Set --sample-column")
        if len(most) == min(len(samples), len(cells[best])):
            break
    return best, most


def _is_small(name: str) -> bool:
    return name.isdigit() and len(name) < 4


def _same(names: set[str], samples: list[str]) -> dict[str, str]:
    return {name: name for name in names.intersection(samples)}


def _one_to_one(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    pairs = set(pairs)
    names, samples = (Counter(pair[side] for pair in pairs) for side in (0, 1))
    return {name: sample for name, sample in sorted(pairs) if names[name] == samples[sample] == 1}


def _words(name: str) -> tuple[str, ...]:
    """Alike before and after R's make.names, which turns 1-a into X1.a."""
    return tuple(re.findall(r"[^\W_]+|\+", folded(re.sub(r"^X(?=[\d._])", "", name))))


def _after_exact(names: set[str], samples: list[str], pair: Callable[..., Iterable[tuple[str, str]]]) -> dict[str, str]:
    exact = _same(names, samples)
    return exact | _one_to_one(pair(names - exact.keys(), set(samples) - exact.keys()))


def _respelt(names: set[str], samples: list[str]) -> dict[str, str]:
    def alike(left: set[str], right: set[str]) -> Iterable[tuple[str, str]]:
        spelt: dict[tuple[str, ...], list[str]] = {}
        for sample in right:
            spelt.setdefault(_words(sample), []).append(sample)
        return ((name, sample) for name in left for sample in spelt.get(_words(name), ()))

    return _after_exact(names, samples, alike)


def _inside(short: set[str], long: set[str]) -> Iterable[tuple[str, str]]:
    """Each long name with the longest short ones that it holds as whole words, as a path holds a sample's name."""
    spelt: dict[tuple[str, ...], list[str]] = {}
    for name in short:
        spelt.setdefault(_words(name), []).append(name)
    sizes = sorted({len(words) for words in spelt} - {0}, reverse=True)
    for name in long:
        words = _words(re.sub(r"(?<=[a-z\d])Aligned\b", "", name))  # STAR adds this with no separator
        for size in sizes:
            if held := [one for at in range(len(words)) for one in spelt.get(words[at : at + size], ())]:
                yield from ((one, name) for one in held)
                break


def _contained(names: set[str], samples: list[str]) -> dict[str, str]:
    def either_way(left: set[str], right: set[str]) -> Iterable[tuple[str, str]]:
        return [*_inside(left, right), *((name, sample) for sample, name in _inside(right, left))]

    return _after_exact(names, samples, either_way)
