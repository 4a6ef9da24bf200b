"""Why a request was turned down or failed, in words for the person at the page."""

from collections.abc import Mapping
from typing import Any

from fastapi.exceptions import RequestValidationError

from plybreed.support.errors import InputError, describe_failure
from plybreed.support.settings import describe_problem

SUBJECTS = {  # by a request's field, where its name will not do
    "edits": "An edit",
    "games": "The number of games",
    "minutes": "The number of minutes",
    "moves": "The list of moves",
    "names": "The list of names",
    "nodes": "The number of nodes",
    "players": "The list of players",
    "runs": "The list of runs to chart",
    "settings": "A setting",
    "simulations": "The number of simulations",
    "source": "A player's name",
    "time": "The seconds for a move",
    "tree": "A textbook tree",
    "vary": "The variants",
}
TABLES = "edits", "settings"  # whose keys are the person's, and no fields
UNREADABLE = "The server could not read the page's request. Reload the page."


def describe_refusal(error: Exception) -> str:
    if isinstance(error, RequestValidationError):
        return _describe_fault(error.errors()[0])
    if isinstance(error, InputError | OSError):
        return describe_failure(error)
    return "That failed through a fault in plybreed. The terminal that serves this page says more."


def _describe_fault(fault: Mapping[str, Any]) -> str:
    fields = [it for it in fault["loc"][1:] if isinstance(it, str)]
    if not fields:
        return describe_problem(fault) if fault["type"] == "value_error" else UNREADABLE
    field = next((it for it in fields if it in TABLES), fields[-1])
    return describe_problem(fault, SUBJECTS.get(field, f"The {field.replace('_', ' ')}"))
