"""A data set together with its evidence from outside the expression matrix."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from ensinfer.inputs.spec import DatasetSpec

PUBLIC_NETWORKS = {"collectri": "lists/collectri.csv"}
JASPAR = "jaspar"


def _as_assignments(given: Any) -> Any:
    if isinstance(given, Mapping):
        return [f"{name}={path}" for name, path in given.items()]
    return [given] if isinstance(given, str) else given


class StudySpec(DatasetSpec):
    genome: Path | None = Field(None, description="FASTA. With the annotation, promoters are searched for motifs.")
    motifs: Path | None = Field(None, description="The regulators' motifs: MEME or JASPAR, or 'jaspar' (the default).")
    peaks: Path | None = Field(None, description="BED of open chromatin, to which the search for motifs is confined.")
    evidence: Annotated[
        list[str], BeforeValidator(_as_assignments, json_schema_input_type=list[str] | dict[str, str])
    ] = Field(
        [], description="NAME=FILE: an edge list or matrix from elsewhere; or 'collectri'. Repeat it for several."
    )

    @model_validator(mode="after")
    def _check_evidence(self) -> Self:
        if self.genome and not (self.annotation or self.source):
            raise ValueError("'genome' needs 'annotation', which says where the genes are")
        if (self.motifs or self.peaks) and not self.genome:
            raise ValueError("'motifs' and 'peaks' need 'genome' and 'annotation'")
        for item in self.evidence:
            if item.casefold() not in PUBLIC_NETWORKS and not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*=.+", item):
                raise ValueError(f"evidence {item!r}: expected NAME=FILE, with a name of letters, digits, _ and -")
        if len(self.outside_networks) < len(self.evidence):
            raise ValueError("evidence: two sources have the same name")
        return self

    @property
    def outside_networks(self) -> dict[str, Path | None]:
        """Each one's file, or None for a public one."""
        parts = (item.partition("=") for item in self.evidence)
        return {name if path else name.casefold(): Path(path).expanduser() if path else None for name, _, path in parts}

    @property
    def sequence_files(self) -> dict[str, Path]:
        motifs = None if str(self.motifs).casefold() == JASPAR else self.motifs
        roles = {"genome": self.genome, "motifs": motifs, "peaks": self.peaks}
        return {role: path.expanduser() for role, path in roles.items() if path}

    @property
    def all_files(self) -> list[Path]:
        return [*self.files.values(), *self.sequence_files.values(), *filter(None, self.outside_networks.values())]

    def absolute(self) -> Self:
        """For jobs that run in another folder."""
        paths = {role: path.absolute() for role, path in (self.files | self.sequence_files).items()}
        evidence = [f"{name}={path.absolute()}" if path else name for name, path in self.outside_networks.items()]
        return self.model_copy(update={**paths, "evidence": evidence})

    def of_expression(self) -> DatasetSpec:
        """Less all that the methods never see, so that new known edges or evidence rerun none of them."""
        given = self.model_dump(exclude_defaults=True, include=set(DatasetSpec.model_fields))
        if not self.tfs:  # the names of the known edges then help to orient the matrix
            return DatasetSpec(**{key: value for key, value in given.items() if not key.startswith("gold_")})
        return DatasetSpec(**{key: value for key, value in given.items() if not key.startswith("gold")})
