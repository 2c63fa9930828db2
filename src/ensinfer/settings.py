"""The base of everything that users configure: typed, described, and closed to unknown keys."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from ensinfer.errors import InputError


def _split_at_commas(given: Any) -> Any:
    if isinstance(given, str | int | float):
        return [item.strip() for item in str(given).split(",") if item.strip()]
    return given


# Lets a list be written `a,b`, as on a command line.
CommaList = BeforeValidator(_split_at_commas)


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, Mapping) else ():
            if key not in cls.model_fields:
                close = get_close_matches(str(key).lower(), cls.model_fields, n=1)
                known = ", ".join(cls.model_fields) or "(none)"
                raise ValueError(
                    f"unknown key {key!r}. " + (f"Did you mean {close[0]!r}?" if close else f"Known: {known}")
                )
        return given

    @classmethod
    def parse(cls, given: Mapping[str, Any], where: str) -> Self:
        """Validate, with one line a fault in place of pydantic's report."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            faults = []
            for fault in error.errors():
                place = " ".join([where, ".".join(map(str, fault["loc"]))]).strip()
                if fault["type"] == "value_error":
                    faults.append(f"{place}: {fault['ctx']['error']}")
                else:
                    got = "" if fault["type"] == "missing" else f" (got {fault['input']!r})"
                    faults.append(f"{place}: {fault['msg']}{got}")
            raise InputError("\n".join(faults)) from None
