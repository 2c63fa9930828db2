"""What the heading of a column of gene names says about them."""

from ensinfer.inputs.tables import heading, words_of

REGULATORS = {
    "tf",
    "tfs",
    "regulator",
    "regulators",
    "regulon",
    "source",
    "from",
    "parent",
    "factor",
    "factors",
    "upstream",
    "prey",
}
TARGETS = {"target", "targets", "tg", "to", "child", "regulated", "downstream", "promoter"}
NAMES = {
    *("gene", "genes", "name", "names", "symbol", "symbols", "genesymbol", "genename", "geneid", "id", "ids"),
    *("identifier", "locus", "tag", "ensembl", "entrez", "entrezid", "hgnc", "mgi", "orf", "accession", "list"),
    *("systematic", "standard", "official", "short", "external", "primary", "feature", "agi", "ncbi", "node"),
}
JOINED = {"tfname": "tf", "tfnames": "tf", "tfid": "tf", "transcriptionfactor": "tf", "targetgene": "target"}


def _roles(title: str) -> set[str]:
    """The words of a heading, other than those that only say what kind of name it is."""
    return {JOINED.get(word, word) for word in words_of(title)} - NAMES - {"transcription", "transcriptional"}


def is_regulator_heading(title: str) -> bool:
    return bool(_roles(title)) and _roles(title) <= REGULATORS and not title[-1].isdigit()


def is_target_heading(title: str) -> bool:
    return bool(_roles(title)) and _roles(title) <= TARGETS and not title[-1].isdigit()


def names_genes(title: str) -> bool:
    """Such as gene_id or 'HGNC symbol'."""
    return bool(words_of(title)) and not _roles(title) and not heading(title)[-1:].isdigit()
