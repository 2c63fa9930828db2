"""The sample table's columns `perturbed` and `perturbation`, in one spelling."""

import re
from dataclasses import replace

import numpy as np

from ensinfer.errors import InputError
from ensinfer.inputs.names import Names
from ensinfer.inputs.perturbations import gene_meant, is_control
from ensinfer.inputs.sheets import Sheet, column_named
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.tables import heading

KINDS = {
    **dict.fromkeys(("knockout", "ko", "deletion", "deleted", "del", "null", "crisprko", "crispr"), "knockout"),
    **dict.fromkeys(("knockdown", "kd", "rnai", "sirna", "shrna", "crispri", "depletion"), "knockdown"),
    **dict.fromkeys(("overexpression", "overexpressed", "oe", "ox", "crispra", "induction"), "overexpression"),
}
FLAGS = {"", "true", "false", "yes", "no", "0", "1"}
DREAM5_COLUMNS = {"deletedgenes": "knockout", "overexpressedgenes": "overexpression"}


def _entries(cell: str) -> list[str]:
    return [entry.strip() for entry in re.split("[,;]", cell) if entry.strip()]


def with_perturbation_columns(sheet: Sheet, spec: DatasetSpec, genes: Names) -> Sheet:
    """Genes are spelt as in the matrix and joined by ";", each with its kind if any is stated. Controls have ""."""
    columns = dict(sheet.columns)
    named, kind = sheet.find("perturbed"), sheet.find("perturbation")
    if spec.perturbed_column:
        named = column_named(spec.perturbed_column, columns, "perturbed-column")
    if spec.perturbation_column:
        kind = column_named(spec.perturbation_column, columns, "perturbation-column")
    if named and {cell.casefold() for cell in set(columns[named].tolist())} <= FLAGS:  # says whether, not which
        columns[f"is {named}"] = columns.pop(named)
        named = None
    if named:
        kinds = columns.pop(kind) if kind and kind != named else np.full(len(sheet.samples), "")
        cells = list(zip(columns.pop(named).tolist(), kinds.tolist(), strict=True))
    elif by_kind := {title: kind for name, kind in DREAM5_COLUMNS.items() if (title := sheet.find(name))}:
        rows = zip(*(columns[title].tolist() for title in by_kind), strict=True)
        cells = [_side_by_side(dict(zip(by_kind.values(), row, strict=True))) for row in rows]
    else:
        return replace(sheet, columns=columns)

    read = {cell: _read(*cell, genes, sheet.source) for cell in dict.fromkeys(cells)}
    columns["perturbed"] = np.array([read[cell][0] for cell in cells])
    columns["perturbation"] = np.array([read[cell][1] for cell in cells])
    return replace(sheet, columns=columns)


def _side_by_side(cells: dict[str, str]) -> tuple[str, str]:
    pairs = [(gene, kind) for kind, cell in cells.items() for gene in _entries(cell)]
    return ";".join(gene for gene, _ in pairs), ";".join(kind for _, kind in pairs)


def _read(cell: str, kind_cell: str, genes: Names, source: str) -> tuple[str, str]:
    names, kinds = _entries(cell), _entries(kind_cell) or [""]
    if names and len(kinds) not in (1, len(names)):
        raise InputError(f"{source}: {cell!r} needs one perturbation, or one for each gene, not {kind_cell!r}")
    pairs = []
    for name, kind in zip(names, kinds * len(names), strict=False):
        if (name not in genes.exact and gene_meant(name, genes) is None) or (kind and is_control(kind)):
            continue
        if kind and heading(kind) not in KINDS:
            raise InputError(
                f"{source}: the perturbation {kind!r} of {name!r} is not knockout, knockdown or overexpression. "
                "Correct it, or name another column with --perturbation-column"
            )
        pairs.append((genes.spelling(name) or name, KINDS.get(heading(kind), "")))
    return ";".join(gene for gene, _ in pairs), ";".join(kind for _, kind in pairs if kind)
