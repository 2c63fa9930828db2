"""Public data sets by name, downloaded once and checked against resources/manifest.tsv."""

import csv
import os
import re
from functools import cache
from pathlib import Path
from typing import Any

from ensinfer.errors import InputError, unknown
from ensinfer.inputs.downloads import download
from ensinfer.sources import RESOURCES

DEMO = {"expression": "ExpressionData.csv", "tfs": "tfs.txt", "time": "samples.tsv", "gold": "refNetwork.csv"}
DREAM_INTERVALS = (10, 20, 25, 50, 100)
DREAM_FOLDERS = {
    f"dream{challenge}_{network}_{interval}dt": f"dream/dream_{interval}dt/dream{challenge}/{network}"
    for interval in DREAM_INTERVALS
    for challenge in (3, 4)
    for network in range(1, 6)
} | {"dream_tune": "dream/dream_tune"}


def _inferelator(folder: str, end: str = "") -> dict[str, Any]:
    return {
        "expression": f"{folder}/expression.tsv{end}",
        "tfs": f"{folder}/tf_names.tsv",
        "time": f"{folder}/meta_data.tsv",
        "gold": f"{folder}/gold_standard.tsv{end}",
    }


def _mesc(gold: str) -> dict[str, Any]:
    files = {
        "expression": "ExpressionData.csv.gz",
        "tfs": "TF.csv.gz",
        "time": "PseudoTime.csv",
        "gold": gold,
    }
    return {role: f"mesc/{name}" for role, name in files.items()}


def _simulated(folder: str, time: str) -> dict[str, Any]:
    files = {"expression": "ExpressionData.csv", "time": time, "gold": "refNetwork.csv"}
    return {role: f"{folder}/{name}" for role, name in files.items()} | {"gold_complete": True}


def _dream5(network: int) -> dict[str, Any]:
    files = {
        "expression": f"net{network}_expression_data.tsv",
        "tfs": f"net{network}_transcription_factors.tsv",
        "samples": f"net{network}_chip_features.tsv",
        "gold": f"DREAM5_NetworkInference_GoldStandard_Network{network}.tsv",
    }
    return {role: f"dream5/net{network}/{name}" for role, name in files.items()}


# Each entry holds `DatasetSpec` fields; its files are named as in the manifest.
SOURCES: dict[str, dict[str, Any]] = {
    "demo": DEMO,
    "bsubtilis": _inferelator("bsubtilis", ".gz") | {"annotation": "bsubtilis/genome.gff3"},
    "ecoli": {
        "expression": "ecoli/log_tpm.csv",
        "tfs": "ecoli/trn.csv",
        "gold": "ecoli/trn.csv",
        "samples": "ecoli/sample_table.csv",
        "annotation": "ecoli/genome.gff3",
    },
    "yeast": {"expression": "yeast/stress.txt.tar.gz", "tfs": "yeast/tf_names.txt", "gold": "yeast/binding.tsv"},
    "varala": {"expression": "varala/counts", "tfs": "varala/uniprot_tfs.tsv.gz", "gold": "varala/connectf.csv"},
    "dream5_1": _dream5(1),
    "dream5_4": _dream5(4),
    "arabidopsis": _inferelator("arabidopsis"),
    "mesc": _mesc("STRING-network.csv.gz"),
    "mesc_chip": _mesc("ChIP-seq-network.csv.gz"),
    "mesc_nonspecific": _mesc("NonSpecific-ChIP-seq-network.csv.gz"),
    "mesc_lofgof": _mesc("lofgof-network.csv"),
    "hesc_small": {
        "expression": "hesc_small/data.txt",
        "tfs": "hesc_small/tf.txt",
        "time": "hesc_small/time.txt",
        "gold": "hesc_small/reference_TFTF_network.txt",
    },
    "boolode_gsd": _simulated("boolode_gsd", "PseudoTime.csv"),
    "pbmc": {"expression": "pbmc/10x_pbmc68k_reduced.h5ad", "layer": "raw"},
    **{name: _simulated(folder, "meta_data.tsv") for name, folder in DREAM_FOLDERS.items()},
}


def check_source(name: str) -> None:
    if name not in SOURCES:
        shown = [source for source in SOURCES if source not in DREAM_FOLDERS]
        raise unknown("source", name, [*shown, "dream_tune", "dream<3|4>_<1..5>_<10|20|25|50|100>dt"])


@cache
def _manifest() -> dict[str, dict[str, str]]:
    with (RESOURCES / "manifest.tsv").open(encoding="utf-8") as file:
        return {row["file"]: row for row in csv.DictReader(file, delimiter="\t")}


def listed(pattern: str) -> list[str]:
    return [file for file in _manifest() if re.fullmatch(pattern, file)]


def fetch(file: str) -> Path:
    """The verified file in $ENSINFER_DATA, or else in the user's cache. One that is there is never replaced."""
    if file in DEMO.values():
        return RESOURCES / "demo" / file

    if members := listed(f"{re.escape(file)}/.*"):  # a folder
        return max(map(fetch, members)).parent

    import pooch

    entry = _manifest()[file]
    path = Path(os.environ.get("ENSINFER_DATA") or pooch.os_cache("ensinfer")) / file
    if path.exists():
        if pooch.file_hash(str(path)) != entry["sha256"]:
            raise InputError(f"{path}: differs from the published file (sha256). Remove it to download it again")
        return path
    return download(entry["url"], entry["sha256"], path)
