"""AnnData objects, and .h5ad and .zarr stores. Large ones stay on disk."""

import warnings
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from ensinfer.errors import InputError, unknown
from ensinfer.inputs.dataset import Note, SampleTable
from ensinfer.inputs.matrix import Matrix
from ensinfer.inputs.names import repeated
from ensinfer.inputs.sheets import Sheet, as_column
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.tables import heading
from ensinfer.inputs.values import OnDisk

MOST_LEVELS = 200
MOST_IN_MEMORY = 50_000_000  # stored values
KIND_HEADINGS = ("featuretypes", "featuretype", "modality")
NOT_GENES = ("peak", "antibody", "crispr", "multiplexing", "antigen", "custom", "adt", "atac", "hto", "protein")
ID_HEADINGS = ("id", "geneids", "geneid", "accession")
READING_FAULTS = (OSError, KeyError, TypeError, ValueError, AttributeError, IndexError, RuntimeError)


def read_anndata(path: Path, spec: DatasetSpec) -> Matrix:
    import anndata
    import h5py
    import zarr

    try:
        with warnings.catch_warnings(action="ignore"):  # about old layouts, and repeated names, which we check
            store = zarr.open_group(path, mode="r") if path.is_dir() else h5py.File(path)
            is_current = "encoding-type" in store["obs"].attrs
            return from_anndata(str(path), _unread(store) if is_current else anndata.read_h5ad(path), spec)
    except InputError:
        raise
    except READING_FAULTS as error:
        raise InputError(f"{path}: is not a readable {path.suffix} file of AnnData ({error})") from None


def _unread(store: Any) -> Any:
    """Like an AnnData, whose matrices are read only when they are sliced."""
    from anndata.io import read_elem, sparse_dataset

    def lazy(element: Any) -> Any:
        return element if element is None or hasattr(element, "dtype") else sparse_dataset(element)

    raw = SimpleNamespace(X=lazy(store["raw/X"]), var=read_elem(store["raw/var"])) if "raw/X" in store else None
    layers = {name: lazy(store["layers"][name]) for name in store.get("layers", ())}
    frames = {name: read_elem(store[name]) for name in ("obs", "var")}
    return SimpleNamespace(X=lazy(store.get("X")), layers=layers, raw=raw, **frames)


def from_anndata(source: str, data: Any, spec: DatasetSpec) -> Matrix:
    layers = [name for name in data.layers if name] + ["raw"] * (data.raw is not None)
    if spec.layer is not None and spec.layer not in layers:
        raise InputError(f"{source}: {unknown('layer', spec.layer, layers)}")
    holder = data.raw if spec.layer == "raw" and "raw" not in data.layers else data
    values = data.layers[spec.layer] if spec.layer and holder is data else holder.X
    if values is None:
        raise InputError(f"{source}: X is empty. Set 'layer' to one of: {', '.join(layers)}")
    return from_frames(source, values, data.obs, holder.var, spec)


def from_frames(source: str, values: Any, obs: Any, var: Any, spec: DatasetSpec) -> Matrix:
    """`values` are cells x features, which `obs` and `var` describe."""
    if tuple(values.shape) != (len(obs), len(var)):
        raise InputError(
            f"{source}: the matrix is {values.shape[1]} x {values.shape[0]}, "
            f"but there are {len(var)} features and {len(obs)} barcodes"
        )
    notes: list[Note] = []
    features = _gene_features(var, notes)
    var = var.iloc[features]
    names = {str(title): _text(column) for title, column in var.items() if column.dtype.kind not in "bf"}
    if spec.gene_column is not None and spec.gene_column not in names:
        raise InputError(f"{source}: {unknown('gene column', spec.gene_column, names)}")
    genes = _text(var.index.to_series())
    if spec.gene_column:
        names["id" if "id" not in names else "name"] = genes
        genes = [name or own for name, own in zip(names[spec.gene_column], genes, strict=True)]
    ids = next((names[title] for title in names if heading(title) in ID_HEADINGS and not repeated(names[title])), None)
    if ids and spec.duplicates == "refuse":
        genes = _told_apart(genes, ids, notes)
    cells = _text(obs.index.to_series())
    sheet = Sheet(f"{source} (obs)", cells, _obs_columns(obs, spec))
    stored = _genes_by_cells(source, values)
    return Matrix(source, genes, cells, stored, True, other_names=names, sheet=sheet, features=features, notes=notes)


def _text(column: Any) -> list[str]:
    return [str(cell).strip() for cell in column.astype(object).where(column.notna(), "")]


def _gene_features(var: Any, notes: list[Note]) -> np.ndarray:
    is_other = np.asarray(var.index.astype(str).str.fullmatch(r"[\w.]+:\d+-\d+|chr\w+[-_]\d+[-_]\d+|.*_TotalSeq[ABC]?"))
    for title in var:
        if heading(str(title)) in KIND_HEADINGS:
            kinds = [kind.casefold() for kind in _text(var[title])]
            is_other = is_other | [kind.startswith(NOT_GENES) and "coding" not in kind for kind in kinds]
    if is_other.any():
        notes.append(
            Note(f"{is_other.sum()} features, such as {var.index[is_other][0]!r}, are not genes and were left out.")
        )
    return np.flatnonzero(~is_other)


def _told_apart(symbols: list[str], ids: list[str], notes: list[Note]) -> list[str]:
    """References give some genes the same symbol. The one with the lowest identifier keeps it."""
    if not (twice := set(repeated(symbols))):
        return symbols
    keepers = {symbol: name for name, symbol in sorted(zip(ids, symbols, strict=True), reverse=True)}
    notes.append(Note(f"{len(twice)} symbols, such as {min(twice)!r}, name several genes; the others go by their ids."))
    return [symbol if keepers[symbol] == name else name for symbol, name in zip(symbols, ids, strict=True)]


def _obs_columns(obs: Any, spec: DatasetSpec) -> SampleTable:
    """Measurements, such as a cell's share of mitochondrial reads, are left out unless an option names them."""
    options = [
        *spec.pseudotime,
        *spec.time_column,
        spec.batch,
        spec.group_by,
        *(one.split("=")[0] for one in spec.keep),
    ]
    named = {heading(option) for option in options if option}
    return {
        str(title): as_column(_text(column))
        for title, column in obs.items()
        if column.dtype.kind not in "fiu" or heading(str(title)) in named or column.nunique() <= MOST_LEVELS
    }


def _genes_by_cells(source: str, values: Any) -> Any:
    if isinstance(values, np.ndarray) or hasattr(values, "tocsr"):
        return (values.astype(np.float32) if values.dtype == np.float16 else values).T
    stored = values.group["data"].shape[0] if hasattr(values, "group") else np.prod(values.shape)
    on_disk = OnDisk(source, values, values.shape)
    # Stored gene by gene, a block of cells would cost as much as the whole.
    if stored > MOST_IN_MEMORY and getattr(values, "format", "csr") == "csr":
        return on_disk
    return on_disk.read(0, values.shape[0]).T
