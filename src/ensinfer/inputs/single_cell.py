"""AnnData objects, .h5ad files and 10x folders."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np

from ensinfer.errors import InputError, unknown
from ensinfer.inputs.expression import Matrix
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.tables import Table, require_file


def read_h5ad(path: Path, spec: DatasetSpec) -> Matrix:
    import anndata

    require_file(path)
    try:
        with warnings.catch_warnings(action="ignore"):  # about old layouts, and repeated names, which we check
            data = anndata.read_h5ad(path)
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path}: is not a readable .h5ad file ({error})") from None
    return from_anndata(str(path), data, spec)


def from_anndata(source: str, data: Any, spec: DatasetSpec) -> Matrix:
    layers = [name for name in data.layers if name] + ["raw"] * (data.raw is not None)
    if spec.layer is not None and spec.layer not in layers:
        raise InputError(f"{source}: {unknown('layer', spec.layer, layers)}")
    holder = data.raw if spec.layer == "raw" and "raw" not in data.layers else data
    values = data.layers[spec.layer] if spec.layer and holder is data else holder.X
    if values is None:
        raise InputError(f"{source}: X is empty. Set 'layer' to one of: {', '.join(layers)}")

    def text(names: Any) -> list[str]:
        return [str(name).strip() for name in names]

    var = holder.var
    other_names = {str(name): text(var[name]) for name in var.columns if var[name].dtype.kind not in "bf"}
    if spec.gene_column is not None and spec.gene_column not in other_names:
        raise InputError(f"{source}: {unknown('var column', spec.gene_column, other_names)}")
    for column in spec.pseudotime:
        if column not in data.obs:
            raise InputError(f"{source}: {unknown('obs column', column, data.obs.columns)}")
    cells, time = text(data.obs_names), None
    if spec.pseudotime:
        rows = zip(cells, *(data.obs[column] for column in spec.pseudotime), strict=True)
        time = Table.of(f"{source} (obs)", [("", *(f"pseudotime {name}" for name in spec.pseudotime)), *rows])
    genes = other_names[spec.gene_column] if spec.gene_column else text(var.index)
    return Matrix(source, cells, genes, values, genes_in_rows=False, time=time, other_names=other_names)


def read_10x(folder: Path, spec: DatasetSpec) -> Matrix:
    from scipy.io import mmread

    def member(*names: str) -> Path:
        found = [path for name in names for end in ("", ".gz") for path in sorted(folder.glob(f"*{name}{end}"))]
        if not found:
            raise InputError(f"{folder}: is a folder, but not a 10x one: it has no {names[0]} or {names[0]}.gz")
        if len({path.name.removesuffix(".gz") for path in found}) > 1:
            raise InputError(f"{folder}: holds several samples ({found[0].name}, {found[-1].name}); keep one")
        return found[0]

    matrix_file = member("matrix.mtx")
    features = Table.read(member("features.tsv", "genes.tsv"))
    barcodes = Table.read(member("barcodes.tsv")).column(0)
    try:
        values = mmread(matrix_file).tocsr()
    except (ValueError, EOFError, OSError, RuntimeError) as error:
        raise InputError(f"{matrix_file}: is not a readable Matrix Market file ({error})") from None
    if values.shape != (len(features.rows), len(barcodes)):
        raise InputError(
            f"{folder}: the matrix is {values.shape[0]} x {values.shape[1]}, "
            f"but there are {len(features.rows)} features and {len(barcodes)} barcodes"
        )
    kept = np.flatnonzero([kind in ("", "Gene Expression") for kind in features.column(2)])
    ids, symbols = features.column(0), features.column(1)
    names = {"id": [ids[row] for row in kept], "symbol": [symbols[row] or ids[row] for row in kept]}
    if (chosen := spec.gene_column or "symbol") not in names:
        raise InputError(f"{folder}: {unknown('gene column', chosen, names)}")
    return Matrix(str(folder), names[chosen], barcodes, values[kept], genes_in_rows=True, other_names=names)
