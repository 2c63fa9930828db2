"""The list of candidate regulators."""

import numpy as np

from ensinfer.errors import InputError, some
from ensinfer.inputs.dataset import Note
from ensinfer.inputs.expression import Matrix
from ensinfer.inputs.names import Names
from ensinfer.inputs.tables import Table, heading

HEADINGS = (
    *("tf", "tfs", "tfname", "tfnames", "transcriptionfactor", "regulator", "regulators"),
    *("gene", "genes", "genename", "symbol", "genesymbol", "geneid", "name", "id", "x"),
)


def listed_regulators(table: Table, genes: Names) -> list[str]:
    """The names in the column that matches the most genes, or on the only line, without a heading."""
    if len(table.rows) == 1:
        return [name for name in table.rows[0].cells if name]
    columns = [table.column(position) for position in range(max(len(row.cells) for row in table.rows))]
    named = table.find_column(*HEADINGS)
    best = max(range(len(columns)), key=lambda position: (genes.count(columns[position]), position == named))
    names = columns[best]
    # TF is also the symbol of transferrin, which regulates no gene; pandas heads a bare list with 0.
    is_heading = heading(names[0]) in HEADINGS or names[0] == "0"
    if (is_heading and names[0] not in genes.exact) or names[0] == "TF" or len(table.rows[0].cells) < len(columns) == 2:
        names = names[0 if best == 0 and not is_heading else 1 :]
    return list(dict.fromkeys(name for name in names if name))


def match_regulators(source: str, names: list[str], matrix: Matrix, notes: list[Note]) -> np.ndarray:
    genes = Names(matrix.rows)
    found = sorted({genes.find(name) for name in names if name in genes})
    if not names:
        raise InputError(f"{source}: lists no regulator")
    if not found:
        raise InputError(
            f"{source}: none of its names ({some(names, 3)}) is among the varying genes of {matrix.source} "
            f"({some(matrix.rows, 3)}).{identifier_hint(names, matrix)}"
        )
    notes.append(Note(f"{len(found)} of {len(names)} listed regulators are among the genes."))
    if absent := [name for name in names if name not in genes]:
        notes.append(Note(f"Regulators without usable expression: {some(absent)}.", len(absent) > len(found)))
    if other_case := genes.in_other_case(names):
        notes.append(Note(f"Regulators matched in another case: {some(other_case)}."))
    return np.array(found)


def identifier_hint(names: list[str], matrix: Matrix) -> str:
    for column, other in matrix.other_names.items():
        if Names(other).count(names):
            return f" They do match its column {column!r}: set 'gene_column' (--gene-column) to that"
    if Names(matrix.columns).count(names):
        return " They do match its samples: check 'orientation'"
    return " Do both files use the same kind of identifier?"
