"""The protocol's lines, and the commands that they hold."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from plybreed.native import MAX_SEED
from plybreed.search.clocks import MAX_SECONDS
from plybreed.search.limits import MAX_DEPTH, MAX_NODES
from plybreed.support.errors import InputError, check_known, check_range, known_name, quote

PROTOCOL_VERSION = 1
COMMANDS = ("hello", "ready", "new", "look", "go", "stop", "quit")
RANGES = {
    "depth": (1, MAX_DEPTH),
    "nodes": (1, MAX_NODES),
    "lines": (1, MAX_NODES),
    "seed": (0, MAX_SEED),
}
WANTED = {"command": "text", "position": "text", "infinite": "true or false"} | dict.fromkeys(
    ("moves", "among"), "a list of moves' names"
)


class Message(NamedTuple):
    command: str
    level: int | None = None
    hash: int | None = None
    position: str | None = None
    seed: int = 0
    moves: tuple[str, ...] = ()
    side: int | None = None
    among: tuple[str, ...] = ()
    time: float | None = None
    clock: float | None = None
    increment: float = 0
    depth: int | None = None
    nodes: int | None = None
    lines: int = 1
    infinite: bool = False


def read_object(line: str) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError):
        if isinstance(fields := json.loads(line), dict):
            return fields
    return None


def read_message(line: str) -> Message:
    """A field that is null is as good as absent."""
    fields = read_object(line)
    if fields is None or fields.get("command") is None:
        raise InputError('A line is a JSON object, such as {"command": "hello"}.')
    check_known(fields, Message._fields, "field")
    return Message(**{key: _checked(key, it) for key, it in fields.items() if it is not None})


def _checked(key: str, value: Any) -> Any:
    match key, value:
        case "command", str():
            return known_name(value, COMMANDS, "command")
        case ("position", str()) | ("infinite", bool()):
            return value
        case "moves" | "among", list() if all(isinstance(it, str) for it in value):
            return tuple(value)
        case "time" | "clock" | "increment", _:
            if type(value) in (int, float) and 0 <= value <= MAX_SECONDS:
                return value
            wanted = f"seconds, from 0 to {MAX_SECONDS:,.0f}"
        case _, int() if key in RANGES:
            return check_range(key, value, *RANGES[key])
        case "level" | "hash" | "side", int() if not isinstance(value, bool):
            return value
        case _:
            wanted = WANTED.get(key, "a whole number")
    raise InputError(f"{key} must be {wanted}, not {quote(json.dumps(value))}.")
