"""Which axis of a matrix holds the genes."""

from collections.abc import Collection

from ensinfer.inputs.dataset import Note
from ensinfer.inputs.expression import Matrix
from ensinfer.inputs.names import Names
from ensinfer.inputs.tables import heading

SAMPLE_HEADINGS = ("sample", "cell", "barcode", "condition", "obs")


def with_genes_in_rows(
    matrix: Matrix, orientation: str, genes: Collection[str], samples: Collection[str], notes: list[Note]
) -> Matrix:
    """`genes` and `samples` are names that the other files use."""
    if matrix.genes_in_rows is not None:
        return matrix if matrix.genes_in_rows else matrix.transposed()
    if orientation != "auto":
        return matrix if orientation == "genes_in_rows" else matrix.transposed()

    rows, columns = Names(matrix.rows), Names(matrix.columns)
    for_rows = rows.count(genes) + columns.count(samples)
    for_columns = columns.count(genes) + rows.count(samples)
    if for_rows != for_columns:
        in_rows = for_rows > for_columns
        reason = f"{max(for_rows, for_columns)} names of the other files match that way"
    elif heading(matrix.corner).startswith(("gene", *SAMPLE_HEADINGS)):
        in_rows = heading(matrix.corner).startswith("gene")
        reason = f"the first column is headed {matrix.corner!r}"
    else:
        in_rows, reason = True, "no other file tells; set 'orientation' if that is wrong"
    notes.append(Note(f"Genes are the {'rows' if in_rows else 'columns'} of the matrix: {reason}."))
    return matrix if in_rows else matrix.transposed()
