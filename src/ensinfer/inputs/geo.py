"""GEO's series matrix: lines that describe the samples, then the table."""

from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from ensinfer.errors import InputError
from ensinfer.inputs.expression import read_matrix
from ensinfer.inputs.matrix import Matrix
from ensinfer.inputs.sheets import Sheet, as_column
from ensinfer.inputs.tables import read_rows
from ensinfer.inputs.text import text_rows

DESCRIPTIONS = {"!Sample_title": "title", "!Sample_source_name_ch1": "source_name"}


def read_series_matrix(path: Path, name_column: str | None) -> Matrix:
    rows = read_rows(path)
    if not (next(rows) and next(rows, None)):
        raise InputError(
            f"{path}: this series matrix has no values, as is usual for RNA-seq. Use the series' count files"
        )
    matrix = read_matrix(path, name_column)
    columns: dict[str, dict[int, str]] = {}
    for _, cells in takewhile(lambda row: "_table_begin" not in "".join(row[1][:1]), text_rows(path)):
        for sample, cell in enumerate(cells[1:]):
            if cells[0] in DESCRIPTIONS:
                columns.setdefault(DESCRIPTIONS[cells[0]], {})[sample] = cell
            elif cells[0] == "!Sample_characteristics_ch1" and ":" in cell:  # each sample may list other ones
                title, _, value = cell.partition(":")
                columns.setdefault(title.strip(), {})[sample] = value.strip()
    samples = range(len(matrix.columns))
    table = {title: as_column(given.get(sample, "") for sample in samples) for title, given in columns.items()}
    return replace(matrix, genes_in_rows=True, sheet=Sheet(str(path), matrix.columns, table))
