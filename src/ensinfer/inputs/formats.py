"""Which reader an expression file or folder needs."""

from pathlib import Path

from ensinfer.errors import InputError
from ensinfer.inputs.cell_ranger import read_10x_folder, read_hdf5
from ensinfer.inputs.count_files import read_count_files
from ensinfer.inputs.expression import read_matrix
from ensinfer.inputs.geo import read_series_matrix
from ensinfer.inputs.matrix import Matrix
from ensinfer.inputs.single_cell import read_anndata
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.tables import is_series_matrix, require_file

FOREIGN = (".rds", ".rdata", ".rda", ".h5seurat", ".h5mu", ".mat", ".pkl", ".pickle", ".npy", ".npz", ".parquet")


def read_expression_file(path: Path, spec: DatasetSpec) -> Matrix:
    require_file(path)
    suffix = path.suffix.lower()
    if suffix in (".h5ad", ".zarr"):
        return read_anndata(path, spec)
    if suffix in (".h5", ".hdf5", ".loom"):
        return read_hdf5(path, spec)
    if path.is_dir():
        for folder in (path, path / "filtered_feature_bc_matrix", path / "outs" / "filtered_feature_bc_matrix"):
            if any(folder.glob("*.mtx*")):
                return read_10x_folder(folder, spec)
        return read_count_files(path, spec)
    if ".mtx" in path.suffixes:
        raise InputError(f"{path}: holds no names. Give its folder, with features.tsv and barcodes.tsv")
    if suffix in FOREIGN:
        raise InputError(f"{path}: {suffix} files are not read. Save the matrix as .h5ad or as a CSV table")
    if spec.layer:
        raise InputError(f"{path}: is a table, so 'layer' does not apply")
    return (read_series_matrix if is_series_matrix(path) else read_matrix)(path, spec.gene_column)
