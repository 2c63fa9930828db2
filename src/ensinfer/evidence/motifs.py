"""DNA sequence as evidence: a regulator's motif in a gene's promoter, and in those of its co-expressed genes."""

import numpy as np

from ensinfer.evidence.agreement import beyond_chance
from ensinfer.evidence.coexpression import mean_over, nearest_genes
from ensinfer.evidence.fusion import bayes_factor_layer
from ensinfer.evidence.layer import Layer
from ensinfer.evidence.occupancy import Scanner
from ensinfer.inputs.dataset import Dataset, Note
from ensinfer.inputs.genome import Promoters
from ensinfer.inputs.motifs import Motifs
from ensinfer.numerics import divide, fisher, unit_rows

NAMES = ("motifs", "motif_enrichment")
WITH_SITE = 2 / 3  # the share of a regulator's targets that are expected to have a site
OWN_COMPOSITION = 0.5  # how far a promoter is its own background. Its composition also attracts regulators
MOST_DECOYS = 300
UNTESTED_TRUST = 0.8  # where too few samples, or too noisy ones, leave no co-expression to test motifs against


def log_occupancy(scanner: Scanner, motifs: list[np.ndarray]) -> np.ndarray:
    """Motifs x promoters: the log Bayes factor of being a target, against the average promoter."""
    odds = scanner.scan(motifs)
    for row, motif in zip(odds, motifs, strict=True):
        row /= scanner.expected(motif) ** OWN_COMPOSITION
    return np.log(1 - WITH_SITE + WITH_SITE * divide(odds, odds.mean(axis=1, keepdims=True)))


def _reality(unit: np.ndarray) -> float:
    """From 0 to 1: how far the strongest correlations between genes exceed those that chance gives."""
    from scipy.special import ndtri

    genes, samples = unit.shape
    chosen = np.argsort((unit**4).sum(axis=1))[:: 1 + genes // 500]  # some, whatever the order of genes and samples
    correlations = (unit[chosen] @ unit.T)[chosen[:, None] != np.arange(genes)]
    by_chance = ndtri(0.995) / np.sqrt(max(samples - 3, 1))
    return float(np.clip(fisher(np.quantile(correlations, 0.995)) / by_chance - 1, 0, 1))


class Neighbourhoods:
    """Each gene's most co-expressed genes, as far as they have a promoter and it is not the gene's own."""

    def __init__(self, dataset: Dataset, promoters: Promoters) -> None:
        self.of_gene = promoters.of_gene
        self.has_promoter = (self.of_gene >= 0) & dataset.has_expression
        unit = unit_rows(dataset.expression).astype(np.float32)
        neighbours = nearest_genes(unit)[0]
        self.reality = _reality(unit[dataset.has_expression])
        counts = self.has_promoter[neighbours] & (self.of_gene[neighbours] != self.of_gene[:, None])
        self.neighbours = np.where(counts, neighbours, len(neighbours))  # past the genes, where the value is 0

    def centred(self, by_promoter: np.ndarray) -> np.ndarray:
        values = by_promoter[:, self.of_gene]
        return (values - values.mean(axis=1, where=self.has_promoter, keepdims=True)) * self.has_promoter

    def enrichment(self, by_promoter: np.ndarray) -> np.ndarray:
        return mean_over(np.pad(self.centred(by_promoter), ((0, 0), (0, 1))), self.neighbours) * self.has_promoter

    def coherence(self, by_promoter: np.ndarray) -> np.ndarray:
        """For each motif, the correlation of genes' occupancy with their neighbours'."""
        if len(by_promoter) >= 5:  # length and open chromatin raise all motifs alike, and would drown the rest
            by_promoter = by_promoter - by_promoter.mean(axis=0)
        own, near = self.centred(by_promoter), self.enrichment(by_promoter)
        return divide((own * near).sum(axis=1), np.linalg.norm(own, axis=1) * np.linalg.norm(near, axis=1))


def _advantage(scanner: Scanner, near: Neighbourhoods, motifs: list[np.ndarray], occupancy: np.ndarray) -> float:
    """A z-score: do co-expressed genes share these motifs more than they share the motifs with shuffled positions?"""
    step = 1 + len(motifs) // MOST_DECOYS
    decoys = [np.random.default_rng(len(motif)).permutation(motif) for motif in motifs[::step]]
    gains = near.coherence(occupancy[::step]) - near.coherence(log_occupancy(scanner, decoys))
    by_chance = 2 / np.sqrt(near.has_promoter.sum())
    return float(gains.mean() * np.sqrt(len(gains)) / max(gains.std(), by_chance))


def motif_layers(dataset: Dataset, promoters: Promoters, motifs: Motifs) -> tuple[list[Layer], list[Note]]:
    """Measured where the regulator has a motif and the gene a promoter. The first layer includes the second."""
    notes = promoters.notes + motifs.notes
    by_title = {motif.title: motif.frequencies for own in motifs.of_regulator for motif in own}
    if not by_title:
        return [Layer.skip(name, "no regulator has a motif") for name in NAMES], notes
    places = {title: place for place, title in enumerate(sorted(by_title))}
    frequencies = [by_title[title] for title in places]
    scanner, near = Scanner(promoters.sequences), Neighbourhoods(dataset, promoters)
    by_motif = log_occupancy(scanner, frequencies)
    advantage = _advantage(scanner, near, frequencies, by_motif)
    trust = max(beyond_chance(advantage), UNTESTED_TRUST * (1 - near.reality))
    verdict = "do" if beyond_chance(advantage) else "do not clearly"
    notes.append(Note(f"Co-expressed genes {verdict} share the motifs more than shuffled ones (z = {advantage:.1f})."))

    occupancy = np.zeros((len(dataset.regulators), len(promoters.sequences)), np.float32)
    for row, own in zip(occupancy, motifs.of_regulator, strict=True):
        if own:  # any one of them may be the one that it binds
            row[:] = np.log(np.exp(by_motif[[places[motif.title] for motif in own]]).mean(axis=0))
    has_motif = np.array([bool(own) for own in motifs.of_regulator])
    measured = has_motif[:, None] & near.has_promoter & dataset.candidates
    enrichment = near.enrichment(occupancy) * measured
    log_factors = occupancy[:, promoters.of_gene] + enrichment
    combined = bayes_factor_layer(NAMES[0], log_factors, measured, None).noting(trust=trust)
    return [combined, Layer(NAMES[1], enrichment, measured=measured)], notes
