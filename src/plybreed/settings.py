"""The base of all that a recipe or a request can set, and its errors in plain words."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from plybreed.errors import InputError, known_name, quote, suggest

Model = TypeVar("Model", bound=BaseModel)


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise InputError(f"Unknown setting {quote(key)}. {suggest(key, cls.model_fields)}")
        return given


def one_of(parts: Sequence[type[Settings]]) -> BeforeValidator:
    """Validate a table as whichever of `parts` its `kind` names."""
    by_kind = {part.model_fields["kind"].default: part for part in parts}

    def choose(table: Any) -> Any:
        if not isinstance(table, dict) or "kind" not in table:
            raise InputError(f"It must be a table with a kind: {', '.join(by_kind)}.")
        kind = known_name(str(table["kind"]), by_kind, "kind")
        return by_kind[kind].model_validate(table | {"kind": kind})

    return BeforeValidator(choose)


def validate(model: type[Model], data: object) -> Model:
    """Build `model`, or raise an InputError that names the first setting at fault."""
    try:
        return model.model_validate(data)
    except ValidationError as failure:
        raise InputError(describe_fault(failure.errors()[0])) from None


def describe_fault(error: Mapping[str, Any]) -> str:
    """One of pydantic's errors."""
    if error["type"] == "value_error":
        problem = str(error["ctx"]["error"])
    elif error["type"] == "missing":
        problem = "This setting is required."
    else:
        problem = f"{error['msg']}, not {quote(str(error['input']))}."
    where = ".".join(map(str, error["loc"]))
    return f"{where}: {problem}" if where else problem
