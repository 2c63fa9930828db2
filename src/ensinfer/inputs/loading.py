"""The one way in: a `DatasetSpec` becomes a checked `Dataset` and `Gold`."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ensinfer.errors import InputError, some
from ensinfer.inputs import public
from ensinfer.inputs.cleaning import clean, dense
from ensinfer.inputs.dataset import Dataset, Gold, Note
from ensinfer.inputs.edges import read_pairs, to_matrix
from ensinfer.inputs.expression import Matrix, read_matrix
from ensinfer.inputs.names import Names
from ensinfer.inputs.orientation import with_genes_in_rows
from ensinfer.inputs.pooling import METACELLS, pool_cells
from ensinfer.inputs.regulators import listed_regulators, match_regulators
from ensinfer.inputs.single_cell import read_10x, read_h5ad
from ensinfer.inputs.size import Size
from ensinfer.inputs.spec import FILE_ROLES, DatasetSpec
from ensinfer.inputs.tables import Table
from ensinfer.inputs.time import check_samples, read_timing, to_series

MAX_PAIRS = 100_000_000


@dataclass(frozen=True)
class Inputs:
    """The files' contents, not yet checked against each other."""

    matrix: Matrix
    tfs: Table | None = None
    time: Table | None = None
    gold: Table | None = None


def resolve(spec: DatasetSpec) -> DatasetSpec:
    """A public data set as files on this machine. Whatever the user set wins."""
    if spec.source is None:
        return spec
    public.check_source(spec.source)
    own = spec.model_dump(exclude_defaults=True)
    preset = {key: value for key, value in public.SOURCES[spec.source].items() if key not in own}
    return spec.model_copy(update={key: public.fetch(v) if key in FILE_ROLES else v for key, v in preset.items()})


def load_dataset(spec: DatasetSpec) -> Dataset:
    spec = resolve(spec)
    files = spec.files
    if spec.source == "hesc_small":
        return assemble(_name_scode_files(files), spec)
    # The small files first, so that a fault in one shows at once. Gold only helps to orient the matrix.
    roles = ("tfs" if spec.tfs else "gold", "time")
    tables = {role: Table.read(files[role]) for role in roles if role in files}
    return assemble(Inputs(read_expression(files["expression"], spec), **tables), spec)


def load_gold(spec: DatasetSpec, dataset: Dataset) -> Gold:
    spec = resolve(spec)
    if spec.gold is None:
        return Gold.empty(len(dataset.regulators), len(dataset.genes))
    table = Table.read(spec.files["gold"])
    if spec.gold.name == "reference_TFTF_network.txt" and spec.source:  # SCODE lists the target first
        table = Table.of(table.source, (cells[1::-1] for _, cells in table.rows))
    return assemble_gold(table, dataset, spec.gold_complete)


def read_expression(path: Path, spec: DatasetSpec) -> Matrix:
    if path.suffix.lower() == ".h5ad":
        return read_h5ad(path, spec)
    if spec.layer or spec.pseudotime:
        raise InputError(f"{path}: 'layer' and 'pseudotime' apply to .h5ad files")
    return read_10x(path, spec) if path.is_dir() else read_matrix(path, spec.gene_column)


def _name_scode_files(files: dict[str, Path]) -> Inputs:
    """SCODE's files have no names: rows follow its TF list, columns its time file."""
    tf_file, time_file = (public.fetch(public.SOURCES["hesc_small"][role]) for role in ("tfs", "time"))
    genes, times = Table.read(tf_file).column(0), Table.read(time_file).column(1)
    cells = [f"cell{number:03}" for number in range(len(times))]
    matrix = Matrix(str(files["expression"]), genes, cells, np.loadtxt(files["expression"]), genes_in_rows=True)
    named = Table.of(str(time_file), [("", "PseudoTime"), *zip(cells, times, strict=True)])
    return Inputs(matrix, Table.read(files["tfs"]), named if files["time"] == time_file else Table.read(files["time"]))


def assemble(inputs: Inputs, spec: DatasetSpec) -> Dataset:
    notes: list[Note] = []
    time = inputs.time or inputs.matrix.time
    timing = read_timing(time) if time else None
    naming = inputs.tfs or inputs.gold
    named_genes = {cell for _, cells in naming.rows for cell in cells[:3]} if naming else set()
    matrix = with_genes_in_rows(inputs.matrix, spec.orientation, named_genes, timing.samples if timing else (), notes)
    notes.insert(0, Note(f"Read {len(matrix.rows)} genes x {len(matrix.columns)} samples."))
    if matrix.ignored:
        notes.append(Note(f"Columns of annotation were not read as values: {some(matrix.ignored)}."))
    if timing:
        check_samples(timing, matrix.columns, matrix.source, notes)

    listed = listed_regulators(inputs.tfs, Names(matrix.rows)) if inputs.tfs else []
    matrix = clean(matrix, spec, listed, notes)
    if inputs.tfs:
        regulators = match_regulators(inputs.tfs.source, listed, matrix, notes)
    else:
        regulators = np.arange(len(matrix.rows))
        notes.append(Note("No list of regulators was given, so every gene is a candidate."))
    if len(regulators) * len(matrix.rows) > MAX_PAIRS:
        raise InputError(
            f"{matrix.source}: {len(regulators):,} regulators x {len(matrix.rows):,} genes exceed the limit of "
            f"{MAX_PAIRS:,} pairs. Give a list of TFs (--tfs), or keep fewer genes (--variable-genes)"
        )
    series, pseudotime = to_series(timing, matrix.columns, notes) if timing else [], bool(timing and timing.pseudotime)
    size = Size.from_counts(len(matrix.rows), len(regulators), len(matrix.columns), series, pseudotime)
    economy = spec.effort == "economy" or (spec.effort == "auto" and size.is_large)
    if economy:
        notes.append(
            Note(
                "Economy settings are used: fewer trees and sweeps, and not the costliest methods. "
                "Set 'effort' to full for the published ones."
            )
        )
        if size.samples > 2 * METACELLS and (pseudotime or not series):
            matrix, series = pool_cells(matrix, series)
            notes.append(
                Note(f"The {size.samples} cells were pooled into {len(matrix.columns)} metacells of similar cells.")
            )
    return Dataset(
        matrix.rows,
        matrix.columns,
        dense(matrix.values),
        regulators,
        series,
        pseudotime and bool(series),
        notes,
        economy,
    )


def assemble_gold(table: Table, dataset: Dataset, complete: bool) -> Gold:
    notes: list[Note] = []
    edges = to_matrix(table.source, read_pairs(table, dataset, notes), dataset, notes) != 0
    labelled = np.arange(len(edges)) if complete else np.flatnonzero(edges.any(axis=1))
    rest = "the gold standard is declared complete" if complete else "the others count as not assayed"
    notes.append(Note(f"{edges.any(axis=1).sum()} of {len(edges)} regulators have known edges; {rest}."))
    return Gold(edges, labelled, notes)


def with_priors(dataset: Dataset, table: Table) -> Dataset:
    notes = list(dataset.notes)
    return replace(
        dataset, priors=to_matrix(table.source, read_pairs(table, dataset, notes), dataset, notes), notes=notes
    )


def load_scores(path: Path, dataset: Dataset, signed: bool) -> np.ndarray:
    """Regulators x genes of a method's scores from elsewhere. A pair that is not given ranks below all that are."""
    table = Table.read(path)
    pairs = read_pairs(table, dataset, [], numeric=True)
    if np.isinf(pairs.values).any():
        raise InputError(f"{path}: has an infinite score")
    lowest = np.nanmin(pairs.values, initial=0)
    if lowest < 0 and not signed:  # 0 stands for a missing pair, so all else moves above it
        pairs = pairs._replace(values=pairs.values - 1.001 * lowest)
    return to_matrix(table.source, pairs, dataset, [])
