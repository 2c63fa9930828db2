"""The UMAP and other maps of an .h5ad file's cells, so that activity can be drawn on them."""

from pathlib import Path

import numpy as np

MOST_DIMENSIONS = 3


def read_embeddings(path: Path, cells: list[str]) -> dict[str, np.ndarray]:
    """Empty for any other kind of file."""
    import anndata
    import h5py

    if path.suffix.lower() != ".h5ad":
        return {}
    with h5py.File(path) as file:
        maps = file.get("obsm")
        if not isinstance(maps, h5py.Group):
            return {}
        names = np.asarray(anndata.io.read_elem(file["obs"][file["obs"].attrs["_index"]]))
        place = {str(name).strip(): position for position, name in enumerate(names)}
        rows = [place.get(cell, -1) for cell in cells]
        flat = {name: one for name, one in maps.items() if isinstance(one, h5py.Dataset) and one.ndim == 2}
        return {name: one[:][rows] for name, one in flat.items() if one.shape[1] <= MOST_DIMENSIONS and -1 not in rows}
