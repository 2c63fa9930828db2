"""Which regulators are knocked out, knocked down or overexpressed, in cultures and in a screen's guide library."""

from dataclasses import dataclass, replace

import numpy as np

from ensinfer.simulate.design import Design

KNOCKDOWN = (0.5, 0.9)  # the range of the share of transcription that is lost
NON_TARGETING = 0.15  # of a library


@dataclass(frozen=True)
class Intervention:
    """By default, none."""

    regulators: tuple[int, ...] = ()
    kind: str = ""
    loss: float = 0.0
    guide: int = 0  # its number within a screen's guides for the same regulators
    failed: bool = False

    def push(self, resting: np.ndarray) -> np.ndarray | float:
        """On the regulators' transcription, which runs from 0 to 1."""
        if self.failed or not self.regulators:
            return 0.0
        knockdown = -self.loss * resting[list(self.regulators)]
        return {"knockout": -2.0, "knockdown": knockdown, "overexpression": 2.0}[self.kind]

    def label(self, names: list[str]) -> str:
        """As a user's sample table would have it."""
        if not self.guide:
            return ";".join(names[regulator] for regulator in self.regulators)
        return ";".join(f"{names[regulator]}_g{self.guide}" for regulator in self.regulators) or "non-targeting"


def _planned(design: Design, generator: np.random.Generator) -> list[Intervention]:
    """Every kind goes through the regulators in the same order, so that some are hit in several ways."""
    if not any(design.targeted.values()):
        return []
    order = generator.permutation(design.regulators).tolist()
    planned = []
    for kind, count in design.targeted.items():
        for first in order[:count]:
            second = order[generator.integers(count)] if generator.random() < design.doubles else first
            planned.append(Intervention(tuple(sorted({first, second})), kind, generator.uniform(*KNOCKDOWN)))
    return planned


def bulk_interventions(design: Design, generator: np.random.Generator) -> list[Intervention]:
    """One for each culture."""
    replicated = [one for one in _planned(design, generator) for _ in range(design.replicates)]
    return [Intervention()] * design.controls + replicated


def guide_library(design: Design, generator: np.random.Generator) -> list[Intervention]:
    guides = [
        replace(one, guide=number, loss=generator.uniform(*KNOCKDOWN), failed=generator.random() < design.failed_guides)
        for one in _planned(design, generator)
        for number in range(1, design.guides + 1)
    ]
    return guides + [Intervention(guide=1)] * int(np.ceil(len(guides) * NON_TARGETING / (1 - NON_TARGETING)))
