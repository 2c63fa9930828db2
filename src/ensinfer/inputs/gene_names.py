"""The further names and the places of a matrix's genes, from its own columns and from an annotation."""

import re
from dataclasses import dataclass, replace

import numpy as np

from ensinfer.errors import some
from ensinfer.inputs.annotation import Annotation
from ensinfer.inputs.dataset import GeneTable, Note
from ensinfer.inputs.matrix import Matrix
from ensinfer.inputs.names import Names, aliases_of
from ensinfer.inputs.numbers import is_missing
from ensinfer.inputs.roles import names_genes
from ensinfer.inputs.tables import heading

ID_AND_SYMBOL = re.compile(r"(?P<id>[A-Za-z]\w*?\d{5,}(\.\d+)?)[|_:](?P<symbol>.*)")  # ENSG00000141510|TP53


@dataclass(frozen=True)
class GeneNames:
    genes: list[str]  # all of the matrix, before any is dropped
    aliases: dict[str, str]
    elsewhere: list[str]  # of the annotation's other genes, the symbols that could be mistaken for one of these
    table: GeneTable | None

    @property
    def names(self) -> Names:
        return Names(self.genes, self.aliases, self.elsewhere)

    def table_for(self, genes: list[str]) -> GeneTable | None:
        rows = {gene: row for row, gene in enumerate(self.genes)}
        return self.table and self.table.take(np.array([rows[gene] for gene in genes]))


def name_genes(matrix: Matrix, annotation: Annotation | None, notes: list[Note]) -> GeneNames:
    own = {
        title: ["" if is_missing(name) else name for name in names]
        for title, names in matrix.other_names.items()
        if len(names) == len(matrix.rows) and (names_genes(title) or len(set(names)) > 0.9 * len(names))
    }
    if all(joined := [ID_AND_SYMBOL.fullmatch(name) for name in matrix.rows]):
        own |= {title: [match[title] for match in joined if match] for title in ("id", "symbol")}
    columns = [[[name] for name in names] for names in own.values()]
    symbols = next(
        (np.array(names) for title, names in own.items() if _holds_symbols(title) and names != matrix.rows), None
    )
    table, elsewhere = None, []
    if annotation:
        rows = annotation.rows_of(matrix.rows, *own.values())
        table = annotation.table_of(rows)
        others = np.delete(annotation.genes.symbols, rows[rows >= 0]).tolist()
        columns += [[names[row] if row >= 0 else [] for row in rows] for names in annotation.names.values()]
        alike = Names([*matrix.rows, *table.symbols.tolist()])
        elsewhere = [name for name in others if name and name not in alike.exact and alike.resembles(name)]
        notes.append(_note(matrix, rows, table))
    if symbols is not None:
        table = table or GeneTable.unknown(len(matrix.rows))
        table = replace(table, symbols=np.where(symbols != "", symbols, table.symbols))
    return GeneNames(matrix.rows, aliases_of(matrix.rows, *columns), elsewhere, table)


def _holds_symbols(title: str) -> bool:
    return names_genes(title) and ("symbol" in heading(title) or "name" in heading(title) or heading(title) == "gene")


def _note(matrix: Matrix, rows: np.ndarray, table: GeneTable) -> Note:
    absent = [gene for gene, row in zip(matrix.rows, rows, strict=True) if row < 0]
    operons = len(np.unique(table.operons[table.operons >= 0]))
    text = f"The annotation places {len(rows) - len(absent)} of {len(rows)} genes"
    text += f", in {operons} predicted operons" if operons else ""
    return Note(text + (f"; not {some(absent, 3)}." if absent else "."), len(absent) > len(rows) / 2)
