"""The record of its inputs that a run, a tournament or a tuning keeps in its folder."""

import json
from collections.abc import Callable
from pathlib import Path

from plybreed.support.errors import InputError, printable
from plybreed.support.files import check_format, read_json
from plybreed.support.inputs.descriptions import Parts
from plybreed.support.inputs.fingerprints import JOINT, comparable, fingerprints
from plybreed.support.writing import write_safely

FORMAT = 1
INPUTS_FILE = "inputs.json"
NAMES_SHOWN = 4


class Inputs:
    """What some work depends on, by name. Only those that both it and a record have are compared.

    Whatever changes while the work goes on is no input, but state: a count of calls, a log or a
    cache. It is dropped from the record.
    """

    def __init__(self, values: Parts) -> None:
        self.values, self._at_start = values, fingerprints(values)
        self._kept, self._is_stored = self._at_start, False

    def resume(self, folder: Path, work: str, cure: Callable[[], str]) -> None:
        """Refuse, unless they are as recorded there."""
        path = folder / INPUTS_FILE
        stored = read_json(path, f"Delete it, and the {work} goes on unchecked.")
        check_format(stored.get("format"), FORMAT, path)
        recorded = {key: it for key, it in stored.items() if key != "format"}
        now = self._at_start
        if changed := [name for name in comparable(recorded, now) if recorded[name] != now[name]]:
            raise InputError(
                f"{_listed(changed)} changed after the {work} in {folder} began, so going on would "
                f"mix two experiments. Undo the change, or {cure()}. If the change can alter no "
                f"result, delete {path} to go on."
            )
        self._kept, self._is_stored = recorded, True

    def store(self, folder: Path) -> None:
        """Call it each time that the work is saved."""
        now, start = fingerprints(self.values, only=self._kept), self._at_start
        kept = {key: it for key, it in self._kept.items() if now.get(key) == start.get(key)}
        if kept != self._kept or not self._is_stored:
            text = json.dumps({"format": FORMAT, **kept}, indent=2)
            write_safely(folder / INPUTS_FILE, text + "\n")
        self._kept, self._is_stored = kept, True


def _listed(names: list[str]) -> str:
    """Such as `SIGN in the fitness`. A part of what has itself changed goes without saying."""
    outermost = [it for it in names if not any(it.startswith(other + JOINT) for other in names)]
    shown = [printable(" in ".join(it.split(JOINT)[::-1])) for it in outermost]
    others = f" and {len(shown) - NAMES_SHOWN:,} more" * (len(shown) > NAMES_SHOWN)
    text = ", ".join(shown[:NAMES_SHOWN]) + others
    return "T" + text[1:] if text.startswith("the ") else text
