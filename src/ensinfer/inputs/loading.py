"""From the paths in a `DatasetSpec` to the contents of its files."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ensinfer.errors import InputError
from ensinfer.inputs import public
from ensinfer.inputs.annotation import read_annotation
from ensinfer.inputs.assembly import Inputs, assemble
from ensinfer.inputs.dataset import Dataset
from ensinfer.inputs.edge_values import signs_of
from ensinfer.inputs.edges import EdgeFile, Edges, read_edges
from ensinfer.inputs.formats import read_expression_file
from ensinfer.inputs.matrix import Matrix
from ensinfer.inputs.spec import FILE_ROLES, DatasetSpec
from ensinfer.inputs.tables import Table


def resolve[Spec: DatasetSpec](spec: Spec) -> Spec:
    """Public data as files on this machine. Whatever the user set wins."""
    if spec.tf_list:
        spec = spec.model_copy(update={"tfs": public.fetch(f"lists/{spec.tf_list}_tfs.txt")})
    if spec.source is None:
        return spec
    public.check_source(spec.source)
    own = spec.model_dump(exclude_defaults=True)
    preset = {key: value for key, value in public.SOURCES[spec.source].items() if key not in own}
    return spec.model_copy(update={key: public.fetch(v) if key in FILE_ROLES else v for key, v in preset.items()})


def read_inputs(spec: DatasetSpec, matrix: Matrix | None = None, **given: Table) -> Inputs:
    """The files of a resolved spec, other than those whose contents are given."""
    files = spec.files
    if spec.source == "hesc_small" and matrix is None:
        matrix, given = _name_scode_files(files, given)
    # The small files first, so that a fault in one shows at once. Gold only helps to orient the matrix.
    roles = ("tfs" if spec.tfs or "tfs" in given else "gold", "time", "samples")
    tables = {role: Table.read(files[role]) for role in roles if role in files and role not in given} | given
    annotation = read_annotation(files["annotation"]) if "annotation" in files else None
    return Inputs(matrix or read_expression_file(files["expression"], spec), **tables, annotation=annotation)


def load_dataset(spec: DatasetSpec) -> Dataset:
    spec = resolve(spec)
    return assemble(read_inputs(spec), spec)


def gold_table(spec: DatasetSpec) -> Table | None:
    """Of a resolved spec."""
    if spec.gold is None:
        return None
    table = Table.read(spec.files["gold"])
    if spec.gold.name == "reference_TFTF_network.txt" and spec.source:  # SCODE lists the target first
        return Table.of(table.source, [("target", "regulator"), *(cells[:2] for _, cells in table.rows)])
    return table


def load_edges(path: Path, dataset: Dataset) -> Edges:
    """Any edge list, matrix or GMT file, with or without scores, p-values and signs."""
    return read_edges(Table.read(path), dataset)


def _name_scode_files(files: dict[str, Path], given: dict[str, Table]) -> tuple[Matrix, dict[str, Table]]:
    """SCODE's files have no names: rows follow its TF list, columns its time file."""
    tf_file, time_file = (public.fetch(public.SOURCES["hesc_small"][role]) for role in ("tfs", "time"))
    genes, times = Table.read(tf_file).column(0), Table.read(time_file).column(1)
    cells = [f"cell{number:03}" for number in range(len(times))]
    matrix = Matrix(str(files["expression"]), genes, cells, np.loadtxt(files["expression"]), genes_in_rows=True)
    named = Table.of(str(time_file), [("", "PseudoTime"), *zip(cells, times, strict=True)])
    return matrix, ({"time": named} if files["time"] == time_file else {}) | given


def with_priors(dataset: Dataset, table: Table) -> Dataset:
    file = EdgeFile(table, dataset)
    scores = file.undenied_scores()
    priors = file.matrix(np.where(signs_of(file.statements) < 0, -np.abs(scores), scores))
    return replace(dataset, priors=priors, notes=dataset.notes + file.notes)


def load_scores(path: Path, dataset: Dataset, signed: bool) -> np.ndarray:
    """Regulators x genes of a method's scores from elsewhere. A pair that is not given ranks below all that are."""
    file = EdgeFile(Table.read(path), dataset)
    if file.strength is None:
        raise InputError(f"{path}: has no column of scores; head one 'score'")
    scores = file.scores()
    lowest = np.nanmin(scores, initial=0)
    if lowest == 0 or signed:
        return file.matrix(scores)
    shift = -1.001 * lowest  # 0 stands for a missing pair, so all else moves above it
    matrix = file.matrix(scores + shift)
    if file.pairs.entries is not None:
        matrix[file.measured(scores) & (matrix == 0)] = shift
    return matrix
