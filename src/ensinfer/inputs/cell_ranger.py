"""Cell Ranger's folders and .h5 files, and loom files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ensinfer.errors import InputError, unknown
from ensinfer.inputs.matrix import Matrix
from ensinfer.inputs.single_cell import READING_FAULTS, from_frames, read_anndata
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.tables import Table
from ensinfer.inputs.values import as_sparse


def _matrix(source: Path, values: Any, barcodes: Any, features: dict[str, Any], spec: DatasetSpec) -> Matrix:
    import pandas as pd

    if spec.layer:
        raise InputError(f"{source}: has no layers, so 'layer' does not apply")
    var = pd.DataFrame(features)
    var.index = var["symbol"].where(var["symbol"] != "", var["id"])
    return from_frames(str(source), values, pd.DataFrame(index=barcodes), var, spec)


def read_10x_folder(folder: Path, spec: DatasetSpec) -> Matrix:
    from scipy.io import mmread

    def member(*names: str) -> Path:
        found = [path for name in names for end in ("", ".gz") for path in sorted(folder.glob(f"*{name}{end}"))]
        if not found:
            raise InputError(f"{folder}: is a 10x folder, but has no {names[0]} or {names[0]}.gz")
        if len({path.name.removesuffix(".gz") for path in found}) > 1:
            raise InputError(f"{folder}: holds several samples ({found[0].name}, {found[-1].name}); keep one")
        return found[0]

    matrix_file = member("matrix.mtx")
    listed = Table.read(member("features.tsv", "genes.tsv"))
    barcodes = Table.read(member("barcodes.tsv")).column(0)
    try:
        values = mmread(matrix_file, spmatrix=False).T
    except (*READING_FAULTS, EOFError, OverflowError, MemoryError) as error:
        raise InputError(f"{matrix_file}: is not a readable Matrix Market file ({error})") from None
    features = {title: listed.column(at) for at, title in enumerate(("id", "symbol", "feature_type"))}
    return _matrix(folder, values, barcodes, features, spec)


def read_hdf5(path: Path, spec: DatasetSpec) -> Matrix:
    """By what the file holds, as .h5 says nothing of that."""
    import h5py

    try:
        file = h5py.File(path)
        if "obs" in file:
            return read_anndata(path, spec)
        if "row_attrs" in file:
            return _read_loom(path, file, spec)
        groups = [group for group in file.values() if isinstance(group, h5py.Group) and "barcodes" in group]
        if len(groups) != 1:
            raise InputError(
                f"{path}: is HDF5, but not AnnData, loom or Cell Ranger's for one genome. Save it as .h5ad"
            )
        return _read_10x_group(path, groups[0], spec)
    except InputError:
        raise
    except READING_FAULTS as error:
        raise InputError(f"{path}: is not a readable HDF5 file ({error})") from None


def _cells(dataset: Any) -> Any:
    return dataset.asstr("utf-8")[:] if dataset.dtype.kind in "SO" else dataset[:]


def _read_10x_group(path: Path, group: Any, spec: DatasetSpec) -> Matrix:
    places = {"id": "features/id", "symbol": "features/name", "feature_type": "features/feature_type"}
    if "features" not in group:  # before Cell Ranger 3
        places = {"id": "genes", "symbol": "gene_names"}
    values = as_sparse(tuple(group[name][:] for name in ("data", "indices", "indptr")), group["shape"][:][::-1])
    values.check_format()
    features = {title: _cells(group[place]) for title, place in places.items()}
    return _matrix(path, values, _cells(group["barcodes"]), features, spec)


@dataclass(frozen=True)
class _ByCell:
    """Loom's genes x cells, to be sliced by cell."""

    dataset: Any

    @property
    def shape(self) -> tuple[int, int]:
        return self.dataset.shape[::-1]

    def __getitem__(self, cells: slice) -> Any:
        return self.dataset[:, cells].T


def _read_loom(path: Path, file: Any, spec: DatasetSpec) -> Matrix:
    import pandas as pd

    def frame(group: Any, *names: str) -> Any:
        columns = {title: _cells(one) for title, one in group.items() if one.ndim == 1 and not one.dtype.names}
        if not (index := next((name for name in names if name in columns), None)):
            raise InputError(f"{path}: this loom file has no {group.name[1:]}/{names[0]}")
        return pd.DataFrame(columns).set_index(index)

    layers = file.get("layers", {})
    if spec.layer is not None and spec.layer not in layers:
        raise InputError(f"{path}: {unknown('layer', spec.layer, layers)}")
    obs = frame(file["col_attrs"], "CellID", "obs_names", "cell_names", "Barcode")
    var = frame(file["row_attrs"], "Gene", "var_names", "gene_names", "Accession")
    return from_frames(str(path), _ByCell(layers[spec.layer] if spec.layer else file["matrix"]), obs, var, spec)
