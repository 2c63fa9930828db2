"""The workflow's configuration. workflow/schemas/config.schema.yaml is generated from it."""

import re
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from ensinfer.engines.beeline import image_of
from ensinfer.engines.settings import BEELINE, OWN_IMAGE, CustomMethod, EngineName, EngineSettings, Plan
from ensinfer.errors import InputError
from ensinfer.evaluation.baselines import BASELINES
from ensinfer.evaluation.folds import MOST_SPLITS
from ensinfer.evidence import motifs, perturbations
from ensinfer.inputs import public
from ensinfer.inputs.dataset import Effort
from ensinfer.inputs.names import repeated
from ensinfer.inputs.study_spec import StudySpec
from ensinfer.methods import METHODS, method_named
from ensinfer.models import DEFAULT_MODEL, MODELS, OPTIONAL_MODELS, model_named
from ensinfer.paper.models import PUBLISHED
from ensinfer.settings import CommaList, Settings

NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_.-]*"
Name = Annotated[str, Field(pattern=f"^{NAME_PATTERN}$")]
# A config of 0.1.0 may have given these names to its own methods, which then take the place of ours.
ADDED_METHODS = {"portia", "scns"}
AT_FULL_EFFORT = ".full"
MAX_SEED = 2**31 - 1


class Config(Settings):
    datasets: dict[Name, StudySpec] = Field(
        min_length=1, description="The data sets, by a name of letters, digits and `_.-`."
    )
    results: str = Field("results/{dataset}", description="Each data set's results folder.")
    methods: Annotated[list[str], CommaList] = Field(list(METHODS), description="The level-1 methods to run.")
    parameters: dict[str, dict[str, Any]] = Field({}, description="Each method's parameters, by method.")
    custom: dict[Name, CustomMethod] = Field({}, description="Your own methods, which run beside `methods`.")
    engine: EngineName = Field("native", description="Where methods run, unless `engines` says otherwise.")
    engines: dict[str, EngineSettings] = Field({}, description="Where each method runs, by method.")
    shards: int = Field(1, ge=1, le=1000, description="Jobs into which each costly native method is split, by target.")
    method_minutes: float | None = Field(None, gt=0, description="Time limit of each level-1 job.")
    allow_failed_methods: bool = Field(False, description="Build the ensemble from the methods that did not fail.")
    priors: Annotated[list[str], CommaList] = Field(
        [], description="Methods that get the training regulators' edges as a prior: four runs for each split and fold."
    )
    models: Annotated[list[str], CommaList] = Field(
        list(MODELS),
        min_length=1,
        description="The level-2 models to evaluate. Short of full effort, six of them run only if named.",
    )
    final_model: str | None = Field(
        None,
        description=f"The model behind network.tsv. Unset: {DEFAULT_MODEL} if in `models`, else the first.",
    )
    saved_model: Path | None = Field(None, description="Another run's model.npz, to apply in place of fitting one.")
    protocol: Literal["held_out", "paper"] = Field(
        "held_out",
        description="Paper: plain splits, and the paper's models with its settings, on raw scores, by probability.",
    )
    splits: int = Field(20, ge=1, le=MOST_SPLITS, description="Random 2:1 splits of the labelled regulators.")
    stability: int = Field(
        0, ge=0, le=1000, description="Reruns on half of the samples, for each top edge's stability."
    )
    seed: int = Field(0, ge=0, le=MAX_SEED, description="Seed of all randomness.")

    @field_validator("methods", "models")
    @classmethod
    def _tidy_names(cls, names: list[str]) -> list[str]:
        return list(dict.fromkeys(name.lower() for name in names))

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        for name, method in self.custom.items():
            if name in {*METHODS, *MODELS, *BASELINES} - ADDED_METHODS or "." in name:
                raise ValueError(f"custom: choose another name than {name!r}, without dots and unlike any built-in one")
            if method.image and self.plan(name).where.engine == "native":
                raise ValueError(f"custom: {name} has an image, so set `engines: {{{name}: {{engine: docker}}}}`")
        if not self.methods and not self.custom:
            raise ValueError("no method is chosen")
        for name in [*self.methods, *self.parameters, *self.engines]:
            where = self.plan(name).where
            if where.engine == "native" and where.image != OWN_IMAGE:
                raise ValueError(f"engines: the image of {name} needs `engine: docker` or `engine: apptainer`")
            if where.image == BEELINE:
                image_of(name).resolved(where.parameters)
        for name in self.priors:
            if name not in self.methods or not METHODS[name].uses_priors or not self.plan(name).is_native:
                able = ", ".join(name for name, method in METHODS.items() if method.uses_priors)
                raise ValueError(f"priors: {name!r} must be among the methods, run natively, and be one of {able}")
        for name in [self.network_model, *self.models]:
            model_named(name)
        for spec in self.datasets.values():
            if spec.source:
                public.check_source(spec.source)
            further = [*(motifs.NAMES if spec.genome else ()), *spec.outside_networks]
            if taken := repeated([*further, *{perturbations.NAME, *self.custom, *METHODS, *MODELS, *BASELINES}]):
                raise ValueError(f"two sources of evidence are named {taken[0]!r}; give yours another name")
        if self.saved_model and any(spec.gold or spec.source for spec in self.datasets.values()):
            raise ValueError("give either known edges to learn from or a saved model, not both")
        if self.protocol == "paper" and self.network_model in PUBLISHED:
            raise ValueError("with protocol: paper, set final_model to context: the paper's models are only evaluated")
        if len(self.datasets) > 1 and "{dataset}" not in self.results:
            raise ValueError("with several data sets, 'results' must contain {dataset}")
        return self

    def spec_of(self, dataset: str) -> StudySpec:
        """A name that is not configured stands for a public data set; with `.full` after it, at full effort."""
        source = dataset.removesuffix(AT_FULL_EFFORT)
        return self.datasets.get(dataset) or StudySpec(source=source, effort="auto" if source == dataset else "full")

    def folder_of(self, dataset: str) -> Path:
        return Path(self.results.replace("{dataset}", dataset))

    def input_files(self, dataset: str) -> list[Path]:
        own = [file for name in self.own_methods for file in self.plan(name, dataset).inputs]
        return [*self.datasets[dataset].all_files, *own, *filter(None, [self.saved_model])]

    @cached_property
    def own_methods(self) -> dict[str, CustomMethod]:
        """`custom`, with a BEELINE outputs folder spelt out as one method for each of its algorithms."""
        found = {}
        for name, method in self.custom.items():
            folder = Path(str(method.scores).replace("{dataset}", next(iter(self.datasets))))
            if not (method.scores and folder.is_dir()):
                found[name] = method
                continue
            if not (files := sorted(folder.glob("*/rankedEdges.csv"))):
                raise InputError(f"{folder}: holds no <algorithm>/rankedEdges.csv")
            for file in files:  # BEELINE ranks by magnitude
                update = {"scores": method.scores / file.relative_to(folder), "signed": True}
                found[name + re.sub(r"\W", "_", f"_{file.parent.name.lower()}")] = method.model_copy(update=update)
        return found

    @property
    def all_methods(self) -> list[str]:
        """In one order, however they were listed."""
        return sorted({*self.methods, *self.own_methods})

    def plan(self, method: str, dataset: str = "{dataset}") -> Plan:
        where = EngineSettings(
            **{"engine": self.engine, **self.engines.get(method, EngineSettings()).model_dump(exclude_unset=True)}
        )
        parameters, custom = self.parameters.get(method, {}), self.own_methods.get(method)
        if custom is None:
            parameters = (
                method_named(method)
                .parameters.parse(parameters, f"parameters of {method}")
                .model_dump(exclude_unset=True)
            )
        elif custom.scores:
            custom = custom.model_copy(update={"scores": Path(str(custom.scores).replace("{dataset}", dataset))})
        by_name = method in METHODS and not METHODS[method].at_genome_scale and self.methods != list(METHODS)
        return Plan(method=method, by_name=by_name, parameters=parameters, where=where, custom=custom, seed=self.seed)

    @property
    def network_model(self) -> str:
        return self.final_model or (DEFAULT_MODEL if DEFAULT_MODEL in self.models else self.models[0])

    def models_left_out(self, effort: Effort) -> list[str]:
        named = [self.network_model] if self.models == list(MODELS) else self.evaluated_models
        return [] if effort == "full" else [name for name in OPTIONAL_MODELS if name not in named]

    @property
    def evaluated_models(self) -> list[str]:
        """A model that uses more than expression is always shown beside what it would be without."""
        models = [self.network_model, *self.models]
        return list(
            dict.fromkeys([*models, *filter(None, (model_named(name).from_expression_alone for name in models))])
        )


def schema() -> dict[str, Any]:
    """The JSON schema, with the names and parameters that the registries hold."""
    result = Config.model_json_schema()
    properties = result["properties"]
    properties["methods"]["items"]["enum"] = list(METHODS)
    properties["models"]["items"]["enum"] = list(MODELS)
    properties["parameters"] |= {
        "properties": {name: method.parameters.model_json_schema() for name, method in METHODS.items()},
    }
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **result}
