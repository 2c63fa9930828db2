"""Where genes lie on the chromosome, as far as their names tell."""

import re

import numpy as np

NUMBERED = re.compile(r"(.*\D)(\d{4,})[a-zA-Z]?")
LOCUS_PREFIX = re.compile(
    r"[A-Z][A-Za-z0-9]{1,11}_(RS|[A-Za-z])?"  # as registered with INSDC: SAOUHSC_00001, BSU_RS00010
    r"|[A-Za-z]{1,5}"  # the older bacterial ones: b0001, BSU04730, Rv0001c
    r"|[A-Za-z][\w.]*\d[A-D]?\d*[gG]|AT[CM]G|Zm\d{5}[a-z]+"  # plants, by chromosome: AT2G23320, Solyc01g005000
)
# These are numbered in the order of their discovery or of a table, which says nothing of their place.
NO_PLACE = re.compile(
    r"(ens\w*|wbgene|fbgn|loc|[nx][mprg]|wp|cg|kiaa|linc|gm|a[clp]|ilmn|at|probe|hgnc|mgi|og|tc|g|t|v|x|tf|tg|id|gene\w*"
    r"|target|reg|row|var|feat\w*|peak|seq|contig|cluster|unigene|transcript|comp|isotig|novel|trinity\w*|node|otu|asv)_?",
    re.I,
)
FAR = 10**6


def locus_order(genes: list[str]) -> np.ndarray:
    """Each gene's place among the locus tags, far apart between prefixes. Empty unless most names are such tags."""
    tags = {
        gene: tag
        for gene, name in enumerate(genes)
        if (tag := NUMBERED.fullmatch(name)) and LOCUS_PREFIX.fullmatch(tag[1]) and not NO_PLACE.fullmatch(tag[1])
    }
    if len(tags) < 0.8 * len(genes):
        return np.empty(0, np.int64)
    places = -FAR * np.arange(1, len(genes) + 1)
    ordered = sorted(tags, key=lambda gene: (tags[gene][1], int(tags[gene][2])))
    prefixes = np.unique([tags[gene][1] for gene in ordered], return_inverse=True)[1]
    places[ordered] = np.arange(len(ordered)) + FAR * prefixes
    return places
