"""The list of candidate regulators."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ensinfer.errors import InputError, some, unknown
from ensinfer.inputs.dataset import Note
from ensinfer.inputs.edge_values import NO, YES
from ensinfer.inputs.names import Names, names_in_cells
from ensinfer.inputs.perturbations import gene_meant
from ensinfer.inputs.roles import is_regulator_heading, is_target_heading, names_genes
from ensinfer.inputs.tables import Table, heading

IS_TF = re.compile(r"(isa?)?(tf|transcriptionfactor|regulator)(yn|yesno|flag|status)?")
NOT_TF = re.compile(r"(non|not( an?)?|no)[ _-](tf|transcription factor)", re.I)
# A list hardly matches if it finds less than this share both of its own names and of the genes.
FEW_OF_LIST, FEW_OF_GENES = 0.1, 0.01


@dataclass(frozen=True)
class Listed:
    found: list[str]  # as the matrix spells them
    absent: list[str]  # as the list does
    perturbed: int  # so many of the absent ones are perturbed in some sample, which is evidence enough


def listed_regulators(
    table: Table, genes: Names, column: str | None, source: str, labels: Collection[str], notes: list[Note]
) -> Listed:
    """`genes` are all those of the matrix `source`, and `labels` the names of what its samples perturb."""
    cells = _cells(table, genes, column, notes)
    entries = _entries(cells, genes)
    if not entries:
        raise InputError(f"{table.source}: lists no regulator")
    spelt = genes.spellings(name for names in entries for name in names)
    # UniProt's later names are tried only where its first are of another kind, as a synonym may be another gene's name.
    if sum(bool(spelt[names[0]]) for names in entries) > 0.8 * sum(any(map(spelt.get, names)) for names in entries):
        entries = [names[:1] for names in entries]
    entries = [names for names in entries if spelt[names[0]] or not names[0].startswith("#")]  # commented out
    genes.check_isoforms(table.source, spelt)
    found = sorted({spelt[name] for names in entries for name in names} - {""})
    absent = list(dict.fromkeys(names[0] for names in entries if not any(map(spelt.get, names))))
    few = max(FEW_OF_GENES * len(genes.positions), 3 if len(genes.positions) >= 30 else 1)
    without_rows = Names(absent)
    perturbed = len({gene_meant(label, without_rows) for label in labels} - {None, ""})
    if len(found) + perturbed < max(1, min(FEW_OF_LIST * (len(found) + len(absent)), few)):
        share = f"only {len(found)} of its {len(found) + len(absent)}" if found else "none of its"
        raise InputError(
            f"{table.source}: {share} names ({some(absent, 3)}) {'are' if len(found) > 1 else 'is'} among the genes of "
            f"{source} ({some(sorted(genes.positions), 3)}). Are both of one species, and do they use the same kind of "
            "identifier? --annotation links symbols to identifiers; --tf-column and --gene-column choose other names"
        )
    if inexact := genes.inexact(name for names in entries for name in names):
        notes.append(Note(f"Regulators matched in another case or version: {some(inexact)}."))
    return Listed(found, absent, perturbed)


def _entries(cells: list[str], genes: Names) -> list[list[str]]:
    """The genes of a column, each with its names."""
    entries = sorted({entry for names in names_in_cells(cells, genes).values() for entry in names})
    return [[entry] if genes.spelling(entry) else entry.replace("/", " ").split() or [entry] for entry in entries]


def _cells(table: Table, genes: Names, given: str | None, notes: list[Note]) -> list[str]:
    if len(table.rows) == 1:
        return table.rows[0].cells
    titles = table.header
    flag = next(
        (at for at, title in enumerate(titles) if IS_TF.fullmatch(heading(title)) and _is_flag(table, at)), None
    )

    if flag is None:  # or a column of classes, such as TF and non-TF
        flag = next((at for at in range(table.width) if any(map(NOT_TF.fullmatch, set(table.column(at, 1))))), None)

    def matches(column: int) -> int:
        return genes.count(name for names in _entries(table.column(column), genes) for name in names)

    headed = [at for at, title in enumerate(titles) if is_regulator_heading(title) and at != flag]
    if given is not None:
        if (best := table.find_column(heading(given))) is None:
            raise InputError(f"{table.source}: {unknown('column', given, titles)}")
    elif any(map(matches, headed)) or (headed and any(map(is_target_heading, titles))):
        best = max(headed, key=matches)
    else:
        counts = [matches(at) for at in range(table.width)]
        best = max(range(table.width), key=lambda at: (counts[at], at < len(titles) and names_genes(titles[at])))
        _check_no_rival(table, genes, best, counts)
    title = titles[best] if best < len(titles) else ""
    # TF is also the symbol of transferrin, which regulates no gene; pandas heads a bare list with 0, and R with x.
    is_heading = is_regulator_heading(title) or names_genes(title) or title in ("0", "x", "V1")
    has_header = given or flag is not None or title == "TF" or (is_heading and title not in genes.exact)
    has_header = has_header or titles != table.rows[0].cells or (table.width > 1 and any(map(names_genes, titles)))
    cells = table.column(best, 1 if has_header else 0)
    if flag is None:
        if flags := [title for at, title in enumerate(titles) if has_header and _is_flag(table, at)]:
            notes.append(Note(f"{table.name}: every row counts as a regulator, whatever {some(flags)} says.", True))
        return cells
    kept = [
        cell
        for cell, said in zip(cells, table.column(flag, 1), strict=True)
        if YES.fullmatch(said.casefold()) or IS_TF.fullmatch(heading(said))
    ]
    notes.append(Note(f"{table.name}: {len(kept)} of {len(cells)} rows are TFs by {titles[flag]!r}."))
    return kept


def _is_flag(table: Table, column: int) -> bool:
    cells = [cell.casefold() for cell in table.column(column, 1) if cell]
    return table.width > 1 and sum(bool(YES.fullmatch(cell) or NO.fullmatch(cell)) for cell in cells) > 0.8 * len(cells)


def _check_no_rival(table: Table, genes: Names, best: int, counts: list[int]) -> None:
    """As in an edge list without headings."""
    chosen = genes.find_all(table.column(best))
    for column in range(table.width):
        if column != best and counts[column]:
            other = genes.find_all(table.column(column))
            if np.mean((other >= 0) & (chosen >= 0) & (other != chosen)) > 0.5:
                raise InputError(
                    f"{table.source}: columns {min(best, column) + 1} and {max(best, column) + 1} name different "
                    "genes, and either could be the regulators. Head one TF, or name it with --tf-column"
                )


def match_regulators(source: str, listed: Listed, genes: list[str], notes: list[Note]) -> tuple[np.ndarray, list[str]]:
    """Their positions among the usable genes, and the names of the others."""
    found = set(listed.found)
    regulators = np.flatnonzero([gene in found for gene in genes])
    if not len(regulators) and not listed.perturbed:
        raise InputError(f"{source}: none of its regulators varies in the matrix ({some(listed.found, 3)})")
    absent = [*sorted(found.difference(genes)), *listed.absent]
    notes.append(Note(f"{len(regulators)} of {len(regulators) + len(absent)} listed regulators are among the genes."))
    if absent:
        notes.append(Note(f"Regulators without usable expression: {some(absent)}.", len(absent) > len(regulators)))
    return regulators, absent
