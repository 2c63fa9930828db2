"""The sources of layers that are no inference method: perturbations, DNA sequence and outside networks."""

import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from ensinfer.errors import InputError
from ensinfer.evidence import motifs, perturbations
from ensinfer.evidence.layer import Layer
from ensinfer.evidence.outside import outside_layer
from ensinfer.inputs import public
from ensinfer.inputs.annotation import read_annotation
from ensinfer.inputs.dataset import Dataset, Note
from ensinfer.inputs.edges import read_edges, regulators_without_expression
from ensinfer.inputs.genome import Promoters, read_promoters
from ensinfer.inputs.loading import resolve
from ensinfer.inputs.motifs import load_motifs
from ensinfer.inputs.peaks import read_peaks
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.study_spec import PUBLIC_NETWORKS, StudySpec
from ensinfer.inputs.tables import Table


class Source(NamedTuple):
    layers: tuple[str, ...]  # the names of those that it may give
    make: Callable[[Dataset], list[Layer]]
    check: Callable[[Dataset], list[Note]] = lambda dataset: []  # reads its files, and says what it found
    applies: Callable[[Dataset], bool] = lambda dataset: True

    def run(self, dataset: Dataset) -> list[Layer]:
        if not self.applies(dataset):
            return []
        start = time.perf_counter()
        return [layer.noting(seconds=time.perf_counter() - start) for layer in self.make(dataset)]


def _has_perturbations(dataset: Dataset) -> bool:
    return any(dataset.sample_table.get("perturbed", ()))


def _perturbations(dataset: Dataset) -> list[Layer]:
    layer, notes = perturbations.perturbation_layer(dataset)
    return [layer.noting(notes=notes)]


def _promoters(spec: StudySpec, dataset: Dataset) -> Promoters:
    files = resolve(spec).files | spec.sequence_files
    if "annotation" not in files:
        raise InputError(f"{files['genome']}: a genome needs an annotation (--annotation), which says where genes are")
    peaks = read_peaks(files["peaks"]) if "peaks" in files else None
    return read_promoters(files["genome"], read_annotation(files["annotation"]), dataset.genes, peaks)


def _motifs(spec: StudySpec, dataset: Dataset) -> list[Layer]:
    found = load_motifs(spec.sequence_files.get("motifs"), dataset)
    (first, *others), notes = motifs.motif_layers(dataset, _promoters(spec, dataset), found)
    return [layer.noting(from_expression=False) for layer in (first.noting(notes=notes), *others)]


def _check_motifs(spec: StudySpec, dataset: Dataset) -> list[Note]:
    return load_motifs(spec.sequence_files.get("motifs"), dataset).notes + _promoters(spec, dataset).notes


def _network_table(name: str, spec: StudySpec, given: Mapping[str, Table]) -> Table:
    return given.get(name) or Table.read(spec.outside_networks[name] or public.fetch(PUBLIC_NETWORKS[name]))


def _outside(name: str, spec: StudySpec, given: Mapping[str, Table], dataset: Dataset) -> list[Layer]:
    edges = read_edges(_network_table(name, spec, given), dataset)
    return [outside_layer(name, edges, dataset).noting(notes=edges.notes)]


def _outside_source(name: str, spec: StudySpec, given: Mapping[str, Table]) -> Source:
    make = partial(_outside, name, spec, given)
    return Source((name,), make, lambda dataset: make(dataset)[0].origin.notes)


def sources_of(spec: StudySpec, networks: Mapping[str, Table] = {}) -> dict[str, Source]:
    """`networks` take the place of the files of those outside networks."""
    sources = {perturbations.NAME: Source((perturbations.NAME,), _perturbations, applies=_has_perturbations)}
    if spec.genome:
        sources["motifs"] = Source(tuple(motifs.NAMES), partial(_motifs, spec), partial(_check_motifs, spec))
    return sources | {name: _outside_source(name, spec, networks) for name in spec.outside_networks}


def regulators_covered(spec: StudySpec, dataset: Dataset, networks: Mapping[str, Table] = {}) -> list[str]:
    """Those without expression that have a motif, or targets in an outside network."""
    names: set[str] = set()
    plain = DatasetSpec(source="")  # the options for known edges do not apply to these files
    for name in spec.outside_networks:
        names.update(regulators_without_expression(_network_table(name, spec, networks), dataset, plain))
    if spec.genome and (absent := [name for name in dataset.absent_regulators if name not in dataset.genes]):
        found = load_motifs(spec.sequence_files.get("motifs"), dataset.with_regulators(absent)).of_regulator
        names.update(name for name, own in zip(absent, found[len(dataset.regulators) :], strict=True) if own)
    return sorted(names)
