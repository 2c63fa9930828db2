"""Activity as a table, and as an AnnData in decoupler's manner."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ensinfer.inputs.dataset import SampleTable
from ensinfer.regulons.activity import Activity
from ensinfer.reporting.tables import inert, write_blocks
from ensinfer.storage import atomically

OBSM_KEY = "score_ensinfer"
MOST_VALUES = 50_000_000  # of a run's text table; beyond that it holds the metacells, and only the .h5ad every cell
SAMPLES_AT_ONCE = 4096


def fits_a_table(activity: Activity) -> bool:
    return activity.values.size <= MOST_VALUES


def as_frame(activity: Activity) -> pd.DataFrame:
    return pd.DataFrame(activity.values, pd.Index(activity.samples, name="sample"), activity.regulators, copy=False)


def write_activity(path: Path, activity: Activity, delimiter: str = "\t") -> None:
    samples = [inert(name) for name in activity.samples]
    headings = ["sample", *map(inert, activity.regulators)]

    def block(start: int) -> Any:
        values = activity.values[start : start + SAMPLES_AT_ONCE].T.astype(np.float64, order="C").round(3)
        return pa.table([samples[start : start + SAMPLES_AT_ONCE], *values], headings)

    write_blocks(path, map(block, range(0, len(samples), SAMPLES_AT_ONCE)), samples, delimiter)


def _typed(column: np.ndarray) -> Any:
    """Numbers where there are many different ones, and else categories, which scanpy can group and colour by."""
    text = pd.Series(column).replace("", None)
    numbers = pd.to_numeric(text, errors="coerce")
    return numbers.to_numpy() if numbers.count() == text.count() and text.nunique() > 50 else pd.Categorical(text)


def write_h5ad(path: Path, activity: Activity, table: SampleTable, embeddings: dict[str, np.ndarray]) -> None:
    import anndata

    cells = pd.Index(activity.samples, dtype=object)
    obs = pd.DataFrame(
        {heading.replace("/", "|") or "unnamed": _typed(column) for heading, column in table.items()}, cells
    )
    regulators = pd.Index(activity.regulators, dtype=object)
    data = anndata.AnnData(activity.values, obs, pd.DataFrame(index=regulators), obsm=embeddings)
    if fits_a_table(activity):  # HDF5 takes a slash in a column's name for a folder
        data.obsm[OBSM_KEY] = pd.DataFrame(activity.values, cells, regulators.str.replace("/", "|"))
    with atomically(path) as partial, anndata.settings.override(allow_write_nullable_strings=True):
        data.write_h5ad(partial)
