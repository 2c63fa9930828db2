"""From the layers to the evidence that level 2 starts from."""

from collections.abc import Iterable, Iterator

from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.layer import Layer
from ensinfer.evidence.outside import without_repeats
from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.models.pretrained import weights_for, with_pretrained


def screened(layers: Iterable[Layer], dataset: Dataset, gold: Gold | None) -> Iterator[Layer]:
    """Without what merely repeats the known edges."""
    for layer in layers:
        kept, notes = without_repeats(layer, dataset, gold) if gold else (layer, [])
        yield kept.noting(notes=[*layer.origin.notes, *notes])


def collect_evidence(dataset: Dataset, layers: Iterable[Layer], gold: Gold | None = None) -> Evidence:
    """The known edges serve only to take them out of a source that repeats them."""
    return with_pretrained(Evidence.collect(dataset, screened(layers, dataset, gold)), weights_for(dataset))
