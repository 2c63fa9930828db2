"""Whether a large expression file will be read in blocks of cells, known without reading its values."""

from pathlib import Path

from ensinfer.inputs.single_cell import READING_FAULTS


def is_streamed(path: Path, layer: str | None) -> bool:
    """Loom files are, and AnnData's current layout unless it stores the matrix gene by gene."""
    import h5py
    import zarr

    try:
        store = zarr.open_group(path, mode="r") if path.is_dir() else h5py.File(path)
        if "row_attrs" in store:
            return True
        place = f"layers/{layer}" if layer else "X"
        matrix = store["raw/X" if layer == "raw" and place not in store else place]
        return "encoding-type" in store["obs"].attrs and matrix.attrs.get("encoding-type") != "csc_matrix"
    except READING_FAULTS:  # another format, or a fault that the reader will name
        return False
