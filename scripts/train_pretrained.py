"""Train resources/pretrained.npz: the network on simulations, and the regressions on public real data.

Level-1 scores are kept in the given folder. Simulated studies below 32 are left for checking.
"""

import argparse
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scored_studies import Study, public_study, simulated, simulated_compendium
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from ensinfer import parallel, storage
from ensinfer.evidence.collection import Evidence
from ensinfer.features.base import Features, as_table
from ensinfer.features.chromosome import Chromosome
from ensinfer.features.training import Training
from ensinfer.inputs.loading import load_dataset
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.methods import METHODS
from ensinfer.models.base import State
from ensinfer.models.context import Sample
from ensinfer.models.pretrained.fingerprint import fingerprint
from ensinfer.models.pretrained.kinetic import KineticFeatures, scaled
from ensinfer.models.pretrained.real import RealFeatures
from ensinfer.models.pretrained.weights import WEIGHTS_FILE, signature

STUDIES = (*range(32, 56), *range(56, 168, 2))  # the even ones are time courses
COMPENDIA = range(20)
EDGES = 200  # from each view of a study, at most; twice as many from the whole study
OVERSAMPLING = 4  # of edges
NETWORKS, HIDDEN, BATCH, PENALTY = 3, 32, 512, 0.3
RATES, EPOCHS = (3e-3, 1e-3, 2e-4), 2  # so many epochs at each rate

SPECIES = {
    "B. subtilis": ("bsubtilis",),
    "E. coli": ("ecoli",),
    "yeast": ("yeast",),
    "mouse": ("mesc", "mesc_chip", "mesc_nonspecific", "mesc_lofgof"),
    "Arabidopsis": ("arabidopsis",),
}
NOT_LEARNT_FROM = {"yeast": ("dream5_4",), "Arabidopsis": ("varala",)}
BACTERIA = ("B. subtilis", "E. coli")
OTHER_KIND = 0.2  # the weight of a eukaryote in the bacterial model, and of a bacterium in the eukaryotic one
REAL_PAIRS = 60_000  # from each set
PREVALENCE = 0.01  # to which every real set is weighted, as gold standards differ in it for no biological reason
REAL_PENALTY, GENE_ORDER_PENALTY = 0.02, 0.001
TAGGED = ("beside", "nearby", "operon_beside", "nearby_together", "module_nearby")  # what locus tags alone give


def views(study: Study, generator: np.random.Generator) -> list[Evidence]:
    """The study as users might bring it: whole, with some methods, without time, and as scores made elsewhere."""
    whole = Evidence.collect(study.dataset, study.layers)

    def some(share: float, among: list[str]) -> Evidence:
        return whole.only(generator.permutation(among)[: max(1, generator.binomial(len(among), share))].tolist())

    timeless = [name for name in whole.layers if not METHODS[name].needs_time]
    classic = [name for name in whole.layers if not name.startswith("bayes")]
    subsets = [some(share, whole.layers) for share in (0.7, 0.3, 0.1)]
    return [whole, *subsets, some(0.9, timeless), replace(some(0.6, classic), origins={}, coexpression=None)]


def examples(study: Study, columns: list[str], seed: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    generator = np.random.default_rng(seed)
    edges = study.gold.edges
    for view, evidence in enumerate(views(study, generator)):
        share = min(1, EDGES * (1 if view else 2) / edges.sum()) / (2 if view else 1)
        kept = evidence.candidates & (generator.random(edges.shape) < np.where(edges, share, share / OVERSAMPLING))
        yield KineticFeatures(evidence).table(np.arange(len(kept)), columns, kept), edges[kept]


def _fit_one_network(inputs: np.ndarray, labels: np.ndarray, seed: int) -> MLPClassifier:
    network = MLPClassifier([HIDDEN], alpha=PENALTY, batch_size=BATCH, max_iter=EPOCHS, warm_start=True)
    network.set_params(random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # stopping early is meant
        for rate in RATES:
            network.set_params(learning_rate_init=rate).fit(inputs, labels)
    return network


def fit_network(table: np.ndarray, labels: np.ndarray) -> State:
    """The mean of a few networks, as one hidden layer."""
    lowest, highest = np.quantile(table[::5], [0.0002, 0.9998], axis=0)
    scaling = {"lowest": lowest, "highest": highest, "centre": table.mean(axis=0), "spread": table.std(axis=0) + 0.01}
    scaling = {name: values.astype(np.float32) for name, values in scaling.items()}
    inputs = scaled(scaling, table)
    networks = [_fit_one_network(inputs, labels, seed) for seed in range(NETWORKS)]
    learnt = {
        "hidden": np.hstack([network.coefs_[0] for network in networks]),
        "hidden_bias": np.hstack([network.intercepts_[0] for network in networks]),
        "output": np.hstack([network.coefs_[1][:, 0] for network in networks]) / NETWORKS,
        "direct": np.zeros(table.shape[1]),
        "bias": np.mean([network.intercepts_[1] for network in networks], axis=0) - np.log(OVERSAMPLING),
    }
    return scaling | {name: values.astype(np.float32) for name, values in learnt.items()}


def train_kinetic(folder: Path) -> State:
    studies = [simulated(number, folder) for number in STUDIES]
    studies += [simulated_compendium(number, folder) for number in COMPENDIA]
    columns = list(KineticFeatures(Evidence.collect(studies[0].dataset, studies[0].layers)).of(np.arange(1)))
    parts = [part for seed, study in enumerate(studies) for part in examples(study, columns, seed)]
    return {"columns": np.array(columns), **fit_network(*map(np.concatenate, zip(*parts, strict=True)))}


@dataclass(frozen=True)
class RealExamples:
    species: str
    features: Features  # one value a pair
    proximity: Features
    labels: np.ndarray
    weights: np.ndarray  # those of a species' edges add up to 1

    @classmethod
    def of(cls, species: str, study: Study) -> RealExamples:
        evidence = Evidence.collect(study.dataset, study.layers)
        coexpression = evidence.coexpression
        assert coexpression
        rows = study.gold.labelled
        training = Training.of(study.gold, rows, evidence.candidates)
        pairs, labels, weights, _ = Sample.weighted(training, *training.sample(REAL_PAIRS, seed=0))
        kept = np.zeros_like(evidence.candidates)
        kept.flat[pairs] = True

        def sampled(features: Features) -> Features:
            return dict(zip(features, as_table(features, kept[rows].shape, kept[rows]).T, strict=True))

        features = sampled(RealFeatures(evidence, coexpression).of(rows))
        bacterial = species in BACTERIA
        proximity = sampled(Chromosome(coexpression, evidence.regulators).proximity(rows)) if bacterial else {}
        totals = np.where(labels, weights[labels].sum(), weights[~labels].sum() * PREVALENCE / (1 - PREVALENCE))
        return cls(species, features, proximity, labels, weights / totals / len(SPECIES[species]))


def _regression(sets: list[RealExamples], tables: list[np.ndarray], shares: np.ndarray, penalty: float) -> np.ndarray:
    """The slopes, then the mean of the intercepts, of which each set has its own."""
    own = np.repeat(np.eye(len(sets)), [len(table) for table in tables], axis=0)
    labels = np.concatenate([one.labels for one in sets])
    weights = np.concatenate([share * one.weights for share, one in zip(shares, sets, strict=True)])
    model = LogisticRegression(C=1 / penalty, solver="newton-cholesky", tol=1e-6)
    model.fit(np.hstack([np.vstack(tables), own]), labels, weights)
    slopes, intercepts = np.split(model.coef_[0], [-len(sets)])
    return np.append(slopes, model.intercept_[0] + np.average(intercepts, weights=shares))


def fit_real(sets: list[RealExamples]) -> State:
    tables = [np.column_stack(list(one.features.values())) for one in sets]
    bacterial = np.array([one.species in BACTERIA for one in sets])
    fitted = {
        "columns": np.array(list(sets[0].features)),
        "bacterial": _regression(sets, tables, np.where(bacterial, 1, OTHER_KIND), REAL_PENALTY),
        "eukaryotic": _regression(sets, tables, np.where(bacterial, OTHER_KIND, 1), REAL_PENALTY),
        "unfamiliar": _regression(
            sets, [one.features["consensus"][:, None] for one in sets], np.ones(len(sets)), REAL_PENALTY
        ),
    }
    # Gene order is learnt as an addition to the bacterial model's score.
    bacteria = [one for one in sets if one.species in BACTERIA]
    scores = [tables[number] @ fitted["bacterial"][:-1] for number in np.flatnonzero(bacterial)]
    for source, columns in (("tagged", TAGGED), ("annotated", tuple(bacteria[0].proximity))):
        with_order = [
            np.column_stack([score, *(one.proximity[name] for name in columns)])
            for score, one in zip(scores, bacteria, strict=True)
        ]
        slopes = _regression(bacteria, with_order, np.ones(len(bacteria)), GENE_ORDER_PENALTY)[:-1]
        fitted |= {source: slopes[1:] / slopes[0], f"{source}_columns": np.array(columns)}
    return fitted


def real_examples(folder: Path) -> list[RealExamples]:
    pairs = [(species, source) for species, sources in SPECIES.items() for source in sources]
    return [RealExamples.of(species, public_study(source, folder)) for species, source in pairs]


def train_real(sets: list[RealExamples]) -> State:
    arrays = storage.prefixed("real", fit_real(sets))
    for species in SPECIES:
        arrays |= storage.prefixed(f"without {species}", fit_real([one for one in sets if one.species != species]))
    return arrays


def signatures() -> State:
    """Of each species' public sets, those too that taught nothing: their gold standards overlap."""
    found = {}
    for species, sources in SPECIES.items():
        datasets = (load_dataset(DatasetSpec(source=name)) for name in (sources[0], *NOT_LEARNT_FROM.get(species, ())))
        found[species] = np.vstack([signature(dataset) for dataset in datasets]).astype(np.float32)
    return storage.prefixed("signature", found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--real-only", action="store_true", help="Keep the network, and its fingerprint.")
    arguments = parser.parse_args()
    if arguments.real_only:
        with storage.opened(WEIGHTS_FILE, "pretrained") as (_, stored):
            arrays = {name: stored[name] for name in stored if name != "header"}
    else:
        arrays = train_kinetic(arguments.folder) | storage.prefixed("fingerprint", fingerprint())
    arrays |= train_real(real_examples(arguments.folder)) | signatures()
    storage.save(WEIGHTS_FILE, "pretrained", {}, arrays)


if __name__ == "__main__":
    with parallel.using(parallel.available_cores()):
        main()
