"""Where genes lie on the chromosome, as far as their names tell."""

import re

import numpy as np

LOCUS_TAG = re.compile(r"(.*\D)(\d{4,})[a-zA-Z]?")  # BSU04730, b0001, Rv0001c, AT2G23320
# These are numbered in the order of their discovery, which says nothing of their place.
ACCESSIONS = re.compile(r"ENS|WBGene|FBgn|LOC\d|[NX][MPR]_")
FAR = 10**6


def locus_order(genes: list[str]) -> np.ndarray:
    """Each gene's place among the locus tags, far apart between prefixes. Empty unless most names are such tags."""
    tags = {
        gene: tag
        for gene, name in enumerate(genes)
        if (tag := LOCUS_TAG.fullmatch(name)) and not ACCESSIONS.match(name)
    }
    if len(tags) < 0.8 * len(genes):
        return np.empty(0, np.int64)
    places = -FAR * np.arange(1, len(genes) + 1)
    ordered = sorted(tags, key=lambda gene: (tags[gene][1], int(tags[gene][2])))
    prefixes = np.unique([tags[gene][1] for gene in ordered], return_inverse=True)[1]
    places[ordered] = np.arange(len(ordered)) + FAR * prefixes
    return places
