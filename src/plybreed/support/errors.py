"""Mistakes in what a user gave us, and the checks that most inputs share."""

from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from importlib.util import find_spec
from typing import Any

from plybreed.support.old_names import successor

QUOTE_LENGTH = 80


class InputError(ValueError):
    """Bad input. The message names the cause and, where there is one, the cure."""


class MalformedMoveError(InputError):
    """The text is not a move in this game's notation."""


class IllegalMoveError(InputError):
    """The text is a move, but not one that can be played in this position."""


class AmbiguousMoveError(InputError):
    """The text fits more than one legal move."""

    def __init__(self, message: str = "", choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.choices = choices


class RulesError(InputError):
    """A guard stopped a game's rules, at the line that it names. That is never a player's fault."""


class ClusterError(InputError):
    """The cluster that was named cannot play the games."""


def describe_failure(error: Exception) -> str:
    if isinstance(error, OSError):
        cause = ": ".join(map(str, filter(None, [error.filename, error.strerror or error])))
        return " ".join([f"{cause}.", *getattr(error, "__notes__", ())])
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


def quote(text: str) -> str:
    """Quote a user's text for a message, shortened and with control characters made visible."""
    shown = text if len(text) <= QUOTE_LENGTH else text[:QUOTE_LENGTH] + "..."
    return f"'{printable(shown)}'"


def printable(text: str) -> str:
    """Escape whatever a terminal would obey rather than show."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def suggest(name: str, known: Collection[str]) -> str:
    """A sentence with the new name of `name`, or the nearest known one, or else all of them."""
    typed = name[:QUOTE_LENGTH].lower()
    if new := successor(typed, known):
        return f"It is now called '{new}'."
    near = get_close_matches(typed, known, n=1)
    if near:
        return f"Did you mean '{near[0]}'?"
    return f"Choose from: {', '.join(known)}." if known else "There are none."


def known_name(name: str, known: Collection[str], what: str) -> str:
    """The entry of `known` (all in lower case) that `name` means, ignoring case and padding."""
    folded = name.strip().lower()
    if folded not in known:
        raise InputError(f"Unknown {what} {quote(name)}. {suggest(folded, known)}")
    return folded


def check_range(what: str, value: int, low: int, high: int) -> int:
    """Return `value` if it is a whole number from `low` to `high`."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or not low <= value <= high:
        shown = "one so large" if isinstance(value, int) and abs(value) > 10**30 else repr(value)
        raise InputError(f"{what} must be a whole number from {low:,} to {high:,}, not {shown}.")
    return int(value)


def require_extra(extra: str, subject: str, *modules: str) -> None:
    if missing := [name for name in modules if not find_spec(name)]:
        raise InputError(
            f'{subject} needs {" and ".join(missing)}. In the clone, run: pip install ".[{extra}]"'
        )


def check_known(given: Mapping[str, Any], known: Collection[str], what: str) -> None:
    for key in given:
        if key not in known:
            raise InputError(f"Unknown {what} {quote(key)}. {suggest(key, known)}")


def check_keys(given: Mapping[str, Any], wanted: Collection[str], what: str) -> None:
    check_known(given, wanted, what)
    if missing := [key for key in wanted if key not in given]:
        raise InputError(f"Each {what} is needed, and these are missing: {', '.join(missing)}.")
