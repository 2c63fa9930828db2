"""An expression matrix from a table: a header, a column of names, columns of values and perhaps others."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from ensinfer.errors import InputError, some, unknown
from ensinfer.inputs.clock import is_time_heading, read_times
from ensinfer.inputs.dataset import Note
from ensinfer.inputs.matrix import Matrix, sample_numbers
from ensinfer.inputs.numbers import NumberReader, is_missing, is_number
from ensinfer.inputs.roles import names_genes
from ensinfer.inputs.sheets import Sheet
from ensinfer.inputs.tables import Row, Table, are_row_numbers, heading, read_rows, trimmed

SAMPLED_ROWS = 50
MOST_VALUES = 500_000_000
NOT_MEASURED = re.compile(
    r"chr|chrom(osome)?(name)?|seqnames?|strand|(gene|tx|transcript)?(start|end|stop)(position)?|gweight|index|unnamed\d+"
    r"|(gene|transcript|effective|eff|exon|exonic)?(length|width)|(gene|percent)?gc(content|percent)|percentgc|taxid|description|copies"
    r"|(entrez|ncbi)(gene)?(id)?|geneid|(row)?(mean|average|median|sum|total|variance)s?|aveexpr|logcpm"
    r"|.*(padj|adjp|pval|qval|lfcse|basemean).*|.*fdr|batch|replicate|(pseudo)?time|timepoint"
)
# Beside the samples these are summaries of them; on their own, they are the data.
SUMMARY = re.compile(r".*(logfc|log2fc|foldchange).*|(mean|avg|average|stdev).+|.+(mean|avg|average|stdev)")
# Each may also be a gene or a sample, so they count only beside a p-value or a mean.
STATISTICS = ("stat", "t", "B", "F", "LR", "sd", "SD", "SE", "SEM")
UNITS = re.compile(r"(?:(.+)[_. ])?(counts?|read_?counts?|tpm|fpkm|rpkm|cpm)(?:[_. ](.+))?", re.I)


def read_matrix(path: Path, name_column: str | None = None) -> Matrix:
    rows = read_rows(path, keep_blanks=True)
    header, first = trimmed(next(rows)), list(islice(rows, SAMPLED_ROWS))
    if not first:
        raise InputError(f"{path}: has a header but no data")
    sample = Table(str(path), [trimmed(row) for row in first])
    if sample.width < 2:
        raise InputError(f"{path}: has one column only; expected names and values separated by commas or tabs")
    if all(map(is_number, header.cells[1:])) and any("." in cell for cell in header.cells[1:]) and _is_data(header):
        raise InputError(f"{path}: the first line holds values; it must name the samples (or the genes)")
    titles = Table(str(path), [header, *sample.rows]).header
    body = (row for row in chain(first, rows) if row.cells[: len(header.cells)] != header.cells)  # joined end to end
    if _lacks_row_names(titles, sample):
        return _without_row_names(str(path), titles, body)

    named, annotations = _find_text_columns(sample, titles, name_column)
    measured = [column for column in range(len(titles)) if column != named and column not in annotations]
    if unnamed := [column + 1 for column in measured if not titles[column]]:
        raise InputError(f"{path}, line {header.line}: column {unnamed[0]} has no name")
    measured, columns, notes = _one_unit(str(path), measured, titles)
    texts, values = _read_values(str(path), body, titles, [named, *annotations], measured)
    names = texts.pop(0)
    others = {titles[column]: text for column, text in zip(annotations, texts, strict=True) if titles[column]}
    if others:
        notes.append(Note(f"Columns of annotation were not read as values: {some(others)}."))
    matrix = Matrix(str(path), names, columns, values, corner=titles[named], other_names=others, notes=notes)
    if is_time_heading(titles[named]) and all(re.search(r"\d", name) for name in names):
        return _rows_named_by_time(matrix)
    if _holds_values(names):
        raise InputError(f"{path}: the first column holds values ({some(names, 3)}); it must hold names")
    return matrix


def _holds_values(names: list[str]) -> bool:
    return sum(is_number(name) and not name.isdigit() for name in names) > len(names) / 2


def _is_data(header: Row) -> bool:
    """Numbers after a heading such as `gene`, or after none, are the samples' names: their times, say."""
    return bool(header.cells[0]) and not names_genes(header.cells[0]) and not is_time_heading(header.cells[0])


def _lacks_row_names(titles: list[str], sample: Table) -> bool:
    """The first column is one more column of values: fractions, or counts under a heading like the next one's."""
    if not titles[0] or is_time_heading(titles[0]) or names_genes(titles[0]):
        return False
    if not all(is_number(cell) or is_missing(cell) for cell in sample.rows[0].cells):
        return False
    first = sample.column(0)
    is_alike = len({re.sub(r"\d+", "0", title) for title in titles[:2]}) == 1
    return _holds_values(first) or is_alike or len(set(first)) < 0.8 * len(first)


def _without_row_names(source: str, genes: list[str], rows: Iterable[Row]) -> Matrix:
    """As DREAM has it: the header names the genes, and each row is a sample."""
    numbered = (Row(line, [str(line), *cells]) for line, cells in rows)
    _, values = _read_values(source, numbered, ["", *genes], [0], list(range(1, len(genes) + 1)))
    return Matrix(source, sample_numbers(len(values)), genes, values, numbered=True)


def not_measured(titles: list[str]) -> list[int]:
    """The columns whose headings show that they hold coordinates, summaries or test results."""
    has_test = any(re.search("padj|pval|mean", heading(title)) for title in titles)
    known = [
        column
        for column, title in enumerate(titles)
        if NOT_MEASURED.fullmatch(heading(title)) or title == "gc" or (has_test and title in STATISTICS)
    ]
    summaries = [column for column, title in enumerate(titles) if SUMMARY.fullmatch(heading(title))]
    return sorted({*known, *summaries}) if len(titles) - len({*known, *summaries}) > 4 else known


def _find_text_columns(sample: Table, titles: list[str], name_column: str | None) -> tuple[int, list[int]]:
    """The column of names, and those of annotation."""
    cells = [[cell for cell in sample.column(column) if not is_missing(cell)] for column in range(len(titles))]
    text = [column for column, found in enumerate(cells) if sum(map(is_number, found)) < len(found) / 4]
    text += [at for at, title in enumerate(titles) if at and not cells[at] and (not title or names_genes(title))]
    is_row_number = not names_genes(titles[0]) and are_row_numbers(cells[0])
    named = 0
    if name_column is not None:
        if name_column not in titles:
            raise InputError(f"{sample.source}: {unknown('column', name_column, [titles[at] for at in text])}")
        named = titles.index(name_column)
    elif not is_time_heading(titles[0]):
        is_headed = names_genes(titles[0]) or heading(titles[0]).startswith(("gene", "entrez", "id", "sample", "cell"))
        is_unique = [at for at in text if len(set(cells[at])) > 0.75 * len(sample.rows)]
        is_names = (
            is_headed or (not titles[0] and not is_row_number) or (0 in is_unique and 0 not in not_measured(titles[:1]))
        )
        if not is_names:
            headed = [at for at, title in enumerate(titles) if names_genes(title) and cells[at]]
            named = (headed or is_unique or [0])[0]
    first = [0] if is_row_number or not titles[0] or names_genes(titles[0]) else []
    return named, sorted({*text, *not_measured(titles), *first} - {named})


def _one_unit(source: str, measured: list[int], titles: list[str]) -> tuple[list[int], list[str], list[Note]]:
    """Where each sample has a column of counts and others, such as s1_count and s1_fpkm, only the counts."""
    units: dict[str, dict[str, int]] = {}
    for column in measured:
        match = UNITS.fullmatch(titles[column])
        if not match or not (match[1] or match[3]):
            break
        units.setdefault(match[2].casefold(), {})["_".join(filter(None, (match[1], match[3])))] = column
    else:
        if len(units) > 1 and sum(map(len, units.values())) == len(measured):
            if len({frozenset(samples) for samples in units.values()}) > 1:
                raise InputError(f"{source}: some samples are in {' and some in '.join(units)}. Keep one kind")
            unit = min(units, key=lambda name: ("count" not in name, name != "tpm", name))
            return [*units[unit].values()], [*units[unit]], [Note(f"Of {some(units)}, the {unit!r} columns were read.")]
    return measured, [titles[column] for column in measured], []


def _read_values(
    source: str, rows: Iterable[Row], titles: list[str], text: list[int], measured: list[int]
) -> tuple[list[list[str]], np.ndarray]:
    """The text columns, of which the first names the rows, and the measured ones."""
    numbers, columns = NumberReader(source), [titles[column] for column in measured]
    needed, is_plain = max([text[0], *measured]) + 1, measured == list(range(1, len(titles)))
    texts, values = [], []
    for line, cells in rows:
        if len(cells) < needed or any(cells[len(titles) :]):
            raise InputError(
                f"{source}, line {line}: {cells[0]!r} has {len(trimmed(Row(line, cells)).cells) - 1} values, "
                f"but the header names {len(titles) - 1} columns"
            )
        described = [cells[column] if column < len(cells) else "" for column in text]
        if not described[0]:  # a gene without a symbol goes by its identifier
            described[0] = next(
                (cells[at] for at in text if names_genes(titles[at]) and at < len(cells) and cells[at]), ""
            )
        if not described[0]:
            raise InputError(f"{source}, line {line}: the row has no name")
        texts.append(described)
        given = cells[1 : len(titles)] if is_plain else [cells[column] for column in measured]
        values.append(numbers.many(given, line, columns))
        if np.isinf(values[-1]).any():
            column = columns[np.argmax(np.isinf(values[-1]))]
            raise InputError(f"{source}, line {line}: the value of {described[0]!r} in {column!r} is infinite")
        if len(values) * len(measured) > MOST_VALUES:
            raise InputError(f"{source}: exceeds the limit of {MOST_VALUES:,} values in a table. Save it as .h5ad")
    if not values or not measured:
        raise InputError(f"{source}: has no column of numbers" if values else f"{source}: has a header but no data")
    numbers.finish()
    return [list(column) for column in zip(*texts, strict=True)], np.array(values)


def _rows_named_by_time(matrix: Matrix) -> Matrix:
    """As GeneNetWeaver and dynGENIE3 have it. Unless other columns tell, a series starts wherever the time falls."""
    times = read_times(Sheet(matrix.source, matrix.rows, {matrix.corner: np.array(matrix.rows)}), [matrix.corner])
    series = np.cumsum(np.diff(times, prepend=np.inf) < 0)
    samples = [f"series{number}_row{row}" for row, number in enumerate(series, 1)]
    columns = {"sample": samples, "time": times, **(matrix.other_names or {"series": list(map(str, series))})}
    sheet = Table.of(matrix.source, [columns, *zip(*columns.values(), strict=True)])
    return replace(matrix, rows=samples, genes_in_rows=False, time=sheet)
