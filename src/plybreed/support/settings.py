"""The base of all that a recipe or a request can set, and its errors in plain words.

A setting is described by the docstring under it.
"""

import ast
import inspect
import re
import textwrap
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from plybreed.support.errors import InputError, known_name, quote, suggest
from plybreed.support.registry import Registry

Model = TypeVar("Model", bound=BaseModel)

COMMA = re.compile(r"-?[0-9]+(,[0-9]+)+")
DEMANDS = {  # by the type of pydantic's error
    "int_type": "be a whole number",
    "float_type": "be a number",
    "finite_number": "be a finite number",
    "bool_type": "be true or false",
    "string_type": "be text",
    "list_type": "be a list in square brackets",
    "greater_than": "be above {gt:,}",
    "greater_than_equal": "be at least {ge:,}",
    "less_than": "be below {lt:,}",
    "less_than_equal": "be at most {le:,}",
    "multiple_of": "be a multiple of {multiple_of}",
    "literal_error": "be {expected}",
    "string_too_long": "have at most {max_length:,} characters",
    "string_too_short": "have {min_length:,} or more characters",
    "too_long": "have at most {max_length:,} entries",
    "too_short": "have {min_length:,} or more entries",
    "string_unicode": "be valid Unicode text",
    "tuple_type": "be a list in square brackets",
    **dict.fromkeys(("dict_type", "model_type", "model_attributes_type"), "be a table"),
}


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise InputError(f"Unknown setting {quote(key)}. {suggest(key, cls.model_fields)}")
        return given

    @classmethod
    def section(cls, name: str, table: Mapping[str, Any]) -> type["Settings"] | None:
        """The class of the table under `name`, if it is one. That may depend on `table`."""
        kind = cls.model_fields[name].annotation
        return kind if isinstance(kind, type) and issubclass(kind, Settings) else None

    @classmethod
    def owner(cls, key: str, table: Mapping[str, Any]) -> type["Settings"] | None:
        """The class that has the setting of `table` which a dotted key names, if it names one."""
        name, _, rest = key.partition(".")
        if name not in cls.model_fields:
            return None
        if not rest:
            return cls
        inner = table.get(name, {})
        section = cls.section(name, table) if isinstance(inner, dict) else None
        return section.owner(rest, inner) if section else None

    @classmethod
    def describe(cls, name: str) -> str:
        """Pydantic can find these too, but it would read the source at every start."""
        texts = (_field_docstrings(it).get(name) for it in cls.__mro__ if issubclass(it, Settings))
        return " ".join(next(filter(None, texts), "").split())


@cache
def _field_docstrings(model: type) -> dict[str, str]:
    [definition] = ast.parse(textwrap.dedent(inspect.getsource(model))).body
    return {
        ast.unparse(field.target): ast.literal_eval(after.value)
        for field, after in pairwise(ast.iter_child_nodes(definition))
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr)
    }


def operators(role: str, base: type[Settings], *own: type[Settings]) -> Registry[type[Settings]]:
    """The registry of the operators that a recipe's table `role` chooses among by its `kind`."""
    return Registry(role, base, {it.model_fields["kind"].default: it for it in own})


def one_of(parts: Registry[type[Settings]], table: object) -> type[Settings]:
    """Whichever of `parts` the table's `kind` names."""
    if not isinstance(table, dict) or "kind" not in table:
        raise InputError(f"It must be a table with a kind: {', '.join(parts)}.")
    return parts[known_name(str(table["kind"]), parts, "kind")]


def validate(model: type[Model], data: object) -> Model:
    """Build `model`, or raise an InputError that names the first setting at fault."""
    try:
        return model.model_validate(data)
    except ValidationError as failure:
        raise InputError(describe_fault(failure.errors()[0])) from None


def describe_fault(error: Mapping[str, Any]) -> str:
    """One of pydantic's errors, after the dotted key of its setting."""
    where = ".".join(map(str, error["loc"]))
    problem = "This setting is required." if error["type"] == "missing" else describe_problem(error)
    return f"{where}: {problem}" if where else problem


def describe_problem(error: Mapping[str, Any], subject: str = "It") -> str:
    """What is wrong with a value. Pydantic's own words are for programmers, and are never used."""
    kind, context = error["type"], error.get("ctx", {})
    if kind == "value_error":
        return str(context["error"])
    if kind == "missing":
        return f"{subject} must be given."
    given = str(error["input"])
    if kind not in DEMANDS:
        return f"{subject} cannot be {quote(given)}."
    limits = {
        key: int(it) if isinstance(it, float) and it.is_integer() else it
        for key, it in context.items()
    }
    found = f"{len(error['input']):,}" if kind.endswith(("too_long", "too_short")) else quote(given)
    hint = " Write a number with no comma, as in 1.5 or 1500." * bool(COMMA.fullmatch(given))
    return f"{subject} must {DEMANDS[kind].format_map(limits)}, not {found}.{hint}"
