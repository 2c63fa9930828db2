"""The workflow's configuration. workflow/schemas/config.schema.yaml is generated from it."""

from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from ensinfer.inputs import public
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.methods import METHODS, method_named
from ensinfer.settings import CommaList, Settings
from ensinfer.stacking.models import DEFAULT_MODEL, MODELS, model_named

NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_.-]*"
MAX_SEED = 2**31 - 1


class Config(Settings):
    datasets: dict[Annotated[str, Field(pattern=f"^{NAME_PATTERN}$")], DatasetSpec] = Field(
        min_length=1, description="The data sets, by a name of letters, digits and `_.-`."
    )
    results: str = Field("results/{dataset}", description="Each data set's results folder.")
    methods: Annotated[list[str], CommaList] = Field(
        list(METHODS), min_length=1, description="The level-1 methods to run."
    )
    parameters: dict[str, dict[str, Any]] = Field({}, description="Each method's parameters, by method.")
    priors: Annotated[list[str], CommaList] = Field(
        [], description="Methods that get the training regulators' edges as a prior: four runs for each split."
    )
    models: Annotated[list[str], CommaList] = Field(
        list(MODELS), min_length=1, description="The level-2 models to evaluate."
    )
    final_model: str | None = Field(
        None,
        description=f"The model behind network.tsv. Unset: {DEFAULT_MODEL} if in `models`, else the first.",
    )
    splits: int = Field(20, ge=1, le=1000, description="Random 2:1 splits of the labelled regulators.")
    seed: int = Field(0, ge=0, le=MAX_SEED, description="Seed of all randomness.")

    @field_validator("methods", "models")
    @classmethod
    def _tidy_names(cls, names: list[str]) -> list[str]:
        return list(dict.fromkeys(name.lower() for name in names))

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        for name in [*self.methods, *self.parameters]:
            self.parameters_of(name)
        for name in self.priors:
            if name not in self.methods or not METHODS[name].uses_priors:
                able = ", ".join(name for name, method in METHODS.items() if method.uses_priors)
                raise ValueError(f"priors: {name!r} must be among the methods, and be one of {able}")
        for name in self.evaluated_models:
            model_named(name)
        for spec in self.datasets.values():
            if spec.source:
                public.check_source(spec.source)
        if len(self.datasets) > 1 and "{dataset}" not in self.results:
            raise ValueError("with several data sets, 'results' must contain {dataset}")
        return self

    def parameters_of(self, method: str) -> Settings:
        return method_named(method).parameters.parse(self.parameters.get(method, {}), f"parameters of {method}")

    @property
    def network_model(self) -> str:
        return self.final_model or (DEFAULT_MODEL if DEFAULT_MODEL in self.models else self.models[0])

    @property
    def evaluated_models(self) -> list[str]:
        return list(dict.fromkeys([self.network_model, *self.models]))


def schema() -> dict[str, Any]:
    """The JSON schema, with the names and parameters that the registries hold."""
    result = Config.model_json_schema()
    properties = result["properties"]
    properties["methods"]["items"]["enum"] = list(METHODS)
    properties["models"]["items"]["enum"] = list(MODELS)
    properties["parameters"] |= {
        "additionalProperties": False,
        "properties": {name: method.parameters.model_json_schema() for name, method in METHODS.items()},
    }
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **result}
