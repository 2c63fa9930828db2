"""How a method is run: where, and what a user's own method consists of."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from ensinfer import __version__
from ensinfer.errors import NotApplicableError
from ensinfer.inputs.dataset import Effort
from ensinfer.methods import METHODS
from ensinfer.settings import Settings

EngineName = Literal["native", "docker", "apptainer"]
OWN_IMAGE, BEELINE = f"ensinfer:{__version__}", "beeline"


class EngineSettings(Settings):
    engine: EngineName = Field("native", description="Where the method runs.")
    image: str = Field(
        OWN_IMAGE, description="An image built from containers/Dockerfile, or `beeline` for the original."
    )
    beeline_image: str | None = Field(
        None, description="With `image: beeline`: your own build of that image, or a `.sif` file of it."
    )
    parameters: dict[str, str] = Field({}, description="The BEELINE image's own parameters.")
    memory_mb: int | None = Field(
        None, ge=100, description="The method's memory, and the container's limit. Unset: estimated."
    )
    limits: bool = Field(
        True, description="Limit the container's CPUs and memory. Apptainer needs cgroups v2 for that."
    )

    @model_validator(mode="after")
    def _check_image(self) -> Self:
        if self.parameters and self.image != BEELINE:
            raise ValueError("these parameters are for `image: beeline`; ours go under the top-level `parameters`")
        if self.beeline_image and self.image != BEELINE:
            raise ValueError("'beeline_image' needs `image: beeline`")
        return self


class CustomMethod(Settings):
    command: list[str] = Field([], description="A program and its arguments, which writes edges.tsv.")
    python: str | SkipJsonSchema[Callable[..., Any]] | None = Field(
        None, description="`module:function`, `file.py:function` or an installed entry point."
    )
    scores: Path | None = Field(
        None, description="An edge list, a matrix or a BEELINE outputs folder; may hold {dataset}."
    )
    files: list[Path] = Field([], description="Scripts and other files that the command needs beside it.")
    conda: Path | None = Field(None, description="The command's conda environment, used under `--sdm conda`.")
    image: str | None = Field(None, description="The image that the command runs in.")
    signed: bool = Field(False, description="Scores carry the effect's sign, and their magnitude ranks.")
    needs_time: bool = Field(False, description="Skip the method on data without time.")

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if sum(map(bool, (self.command, self.python, self.scores))) != 1:
            raise ValueError("give exactly one of 'command', 'python' and 'scores'")
        if not self.command and (self.conda or self.image):
            raise ValueError("'conda' and 'image' belong to a 'command'")
        if self.conda and self.image:
            raise ValueError("give 'conda' or 'image', not both")
        return self

    @property
    def inputs(self) -> list[Path]:
        """The files whose change must rerun the method."""
        script = re.fullmatch(r"(.*\.py):\w+", str(self.python))
        return [*self.files, *filter(None, [self.scores, script and Path(script[1])])]


class Plan(Settings):
    """All that one level-1 job is told."""

    method: str
    parameters: dict[str, object] = {}  # only those that the user set
    where: EngineSettings = EngineSettings()
    custom: CustomMethod | None = None
    seed: int = 0
    by_name: bool = False  # the user asked for this method, rather than for the default set

    @property
    def inputs(self) -> list[Path]:
        return self.custom.inputs if self.custom else []

    @property
    def is_native(self) -> bool:
        return not self.custom and self.where.engine == "native"

    def resolved(self, effort: Effort) -> Settings:
        """The parameters of one of our methods."""
        method = METHODS[self.method]
        if effort == "economy" and not (method.at_genome_scale or self.by_name or self.parameters):
            raise NotApplicableError("is left out at this size; name it in `methods`, or set `effort: full`")
        return method.settings(effort, **self.parameters)
