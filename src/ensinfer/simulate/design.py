"""What to simulate."""

from typing import Literal, Self

from pydantic import Field, model_validator

from ensinfer.settings import Settings

MAX_VALUES = 1_000_000_000


class Design(Settings):
    genes: int = Field(100, ge=3, description="Genes, regulators included.")
    regulators: int = Field(20, ge=1, description="Transcription factors.")
    in_degree: float = Field(2.0, ge=1, le=20, description="Mean number of regulators of a regulated gene.")
    hubs: float = Field(1.0, ge=0, le=4, description="Spread of the regulators' log out-degrees.")
    inputs: float = Field(0.2, ge=0, le=1, description="Share of the regulators that nothing regulates.")
    mistuning: float = Field(0.5, ge=0, le=3, description="Log spread of binding thresholds about resting levels.")
    half_life: float = Field(27.5, gt=0, le=10_000, description="Typical half-life of mRNA and protein, in minutes.")
    hidden: float = Field(0.0, ge=0, le=1, description="Share of the regulators whose protein is switched by signals.")
    autoregulated: float = Field(0.0, ge=0, le=1, description="Share of the regulators that bind their own promoter.")
    operon: float = Field(1.0, ge=1, le=20, description="Mean genes on one transcript; regulators share theirs too.")
    programmes: int = Field(
        0, ge=0, le=50, description="Unseen signals, such as growth rate, that each move many genes."
    )
    specific: float = Field(
        0.0, ge=0, le=1, description="How far perturbations spare the genes that are not regulators."
    )
    series: int = Field(10, ge=0, description="Perturbations followed over time.")
    replicates: int = Field(1, ge=1, description="Series or bulk samples for each perturbation.")
    time_points: int = Field(21, ge=2, description="Samples in a series.")
    interval: float = Field(50, gt=0, le=10_000, description="Minutes between them.")
    steady: int = Field(0, ge=0, description="Steady-state samples, each under its own perturbation.")
    perturbed: float = Field(0.33, ge=0, le=1, description="Share of the genes that a perturbation pushes.")
    cells: int = Field(0, ge=0, description="Single cells to sample, in place of series and steady states.")
    branches: int = Field(2, ge=1, le=50, description="Fates of the single cells.")
    depth: float = Field(3.0, gt=0, le=1e6, description="Mean count of a gene in a cell.")
    dropout: float = Field(0.2, ge=0, lt=1, description="Chance that a gene with one expected count is missed.")
    knockouts: int = Field(0, ge=0, description="Regulators that are knocked out; with cells, a Perturb-seq screen.")
    knockdowns: int = Field(0, ge=0, description="Regulators that are knocked down; with cells, likewise.")
    overexpressions: int = Field(0, ge=0, description="Regulators that are overexpressed; with cells, likewise.")
    doubles: float = Field(0.0, ge=0, le=1, description="Share of those experiments that hit a second regulator too.")
    controls: int = Field(0, ge=0, description="Untreated bulk samples.")
    guides: int = Field(3, ge=1, le=20, description="Guides for each regulator of a screen.")
    failed_guides: float = Field(0.25, ge=0, le=1, description="Share of the guides that do nothing.")
    batches: int = Field(1, ge=1, le=1000, description="Batches in which the samples are measured.")
    batch_effect: float = Field(0.5, ge=0, le=3, description="Log spread of a gene's measurement between batches.")
    noise: float = Field(0.05, ge=0, le=1, description="Noise of the kinetics.")
    measurement_noise: float = Field(0.08, ge=0, le=2, description="Log-normal error of bulk measurements.")
    scale: Literal["log", "linear"] = Field("log", description="Bulk values as log2 intensities, or from 0 to 1.")
    seed: int = Field(0, ge=0, description="Seed of all randomness.")

    @property
    def targeted(self) -> dict[str, int]:
        """How many regulators each kind of perturbation hits."""
        return {"knockout": self.knockouts, "knockdown": self.knockdowns, "overexpression": self.overexpressions}

    @property
    def samples(self) -> int:
        perturbed = self.replicates * (self.series * self.time_points + sum(self.targeted.values()))
        return self.cells or perturbed + self.steady + self.controls

    @property
    def transcripts(self) -> int:
        return max(self.regulators, round(self.genes / self.operon))

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        if self.regulators > self.genes:
            raise ValueError(f"{self.regulators} regulators are more than the {self.genes} genes")
        if max(self.targeted.values()) > self.regulators:
            raise ValueError(f"knockouts, knockdowns and overexpressions can each hit {self.regulators} regulators")
        if self.samples < 4:
            raise ValueError("at least 4 samples are needed: raise series, steady or cells")
        if self.samples * self.genes > MAX_VALUES:
            raise ValueError(f"genes x samples exceeds the limit of {MAX_VALUES:,} values")
        return self
