"""A paragraph on how the network was made, for the methods section of a paper."""

from importlib.metadata import version

from ensinfer import __version__
from ensinfer.evidence.collection import Evidence
from ensinfer.inputs.dataset import Effort
from ensinfer.methods import METHODS
from ensinfer.models import MODELS
from ensinfer.regulons.answers import Answers
from ensinfer.reporting.summary import Summary

LIBRARIES = ("numpy", "numba", "scipy", "scikit-learn")


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _data(answers: Answers, summary: Summary) -> str:
    dataset = answers.dataset
    samples = f"{summary.samples:,} {'cells' if dataset.cells or dataset.pseudotime else 'samples'}"
    if dataset.cells:
        samples += f" (pooled into {len(dataset.samples):,} metacells)"
    if dataset.series:
        samples += f", with {len(dataset.series)} {'pseudotime branch(es)' if dataset.pseudotime else 'time series'}"
    return (
        f"We inferred a gene regulatory network of {summary.regulators:,} candidate regulators and {summary.genes:,} "
        f"genes from {samples}, using EnsInfer {__version__}, an implementation of the ensemble approach of Shen, "
        "Coruzzi and Shasha (2023, BMC Bioinformatics 24:114)."
    )


def _level1(evidence: Evidence, effort: Effort) -> list[str]:
    methods = [f"{name} [{METHODS[name].citation}]" for name in evidence.layers if name in METHODS]
    others = [name for name in evidence.layers if name not in METHODS]
    sentences = [f"Every regulator-gene pair was scored by {_listed(methods)}."] if methods else []
    if methods and effort != "full":
        sentences.append(
            f"These ran with fewer trees, sweeps and resamples than published (EnsInfer's effort '{effort}')."
        )
    return sentences + ([f"Further evidence came from {_listed(others)}."] if others else [])


def _level2(answers: Answers, summary: Summary) -> list[str]:
    network = answers.network
    if summary.from_saved_model:
        taught = "which had been fitted on another data set"
    elif MODELS[network.model].needs_labels:
        taught = f"which was fitted to {summary.known_edges:,} known edges of {summary.assayed_regulators:,} regulators"
    else:
        taught = "which was not fitted to any known edge of these data"
    sentences = [f"The scores were combined by the model '{network.model}', {taught}."]
    if network.neighbours is not None and MODELS[network.model].needs_network:
        sentences.append("The order of the genes on the chromosome was available to the model as evidence.")
    if network.extended is not None and network.extended.any():
        sentences.append(
            "Regulators with known targets were ranked from those as well, by co-expression with them and by the "
            "targets of similar regulators; each known edge was left out of its own features."
        )
    return [*sentences, "Signs were predicted from the signed scores and from any signed known edges."]


def _evaluation(summary: Summary, splits: int, plain_splits: bool) -> list[str]:
    if summary.expression_helps is None:
        return ["The accuracy of the network on these data was not measured."]
    twins = "" if plain_splits else ", keeping regulators that share most of their targets on one side"
    sentences = [
        f"We measured average precision on held-out regulators in {splits} random 2:1 splits{twins}, and compared "
        "predictors by the corrected resampled t-test (Nadeau and Bengio 2003, Mach Learn 52:239).",
        "Whether the data identify regulator-target pairs was tested by permuting the regulators, and probabilities "
        "were calibrated by cross-validation.",
    ]
    if summary.new_targets:
        sentences.append("We measured the recovery of new targets by hiding a fifth of the known edges.")
    return [*sentences, "The methods' shared errors were analysed after Stumpf (2020, J R Soc Interface 17:20200419)."]


def methods_paragraph(
    answers: Answers, evidence: Evidence, summary: Summary, splits: int, plain_splits: bool, seed: int
) -> str:
    libraries = _listed([f"{library} {version(library)}" for library in LIBRARIES])
    return " ".join(
        [
            _data(answers, summary),
            *_level1(evidence, answers.dataset.effort),
            *_level2(answers, summary),
            *_evaluation(summary, splits, plain_splits),
            "Regulator activity was estimated by ridge regression of each sample on the signed regulons.",
            f"The run used the random seed {seed}, with {libraries}.",
        ]
    )
