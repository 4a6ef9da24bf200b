"""A subclass of easyAI's `TwoPlayerGame`, as it is. We never import easyAI ourselves."""

import inspect
import io
import math
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

from plybreed.games.python import code
from plybreed.games.python.adapter import Snapshot
from plybreed.games.python.classes import ClassAdapter
from plybreed.games.python.survey import Survey

RULES = "possible_moves", "make_move", "is_over"
MOVERS = "current_player", "nplayer"  # since version 2, and before it
LONGEST = 1000  # plies, at which easyAI's own `play` stops
WIN_SCORE = 100  # by easyAI's convention


class Seat:
    """Stands for one of easyAI's players, in which a game may keep a score or some pieces."""

    def __init__(self, name: str) -> None:
        self.name = name


class EasyAiAdapter(ClassAdapter):
    listing, playing = RULES[:2]
    rules = *RULES, "scoring", "win", "lose", "switch_player"
    views = ()
    limits_cure = "Set max_moves in the class."

    def __init__(self, kind: type, options: Mapping[str, Any], path: Path) -> None:
        super().__init__(kind, options, path)
        self.copies_itself = self.copies_itself and not _is_easy_ais(kind.copy)  # type: ignore[attr-defined]
        self.has_chance = self.hides_information = False
        self.cannot_guess = ""
        self._counts_moves = code.mentions(code.reached(kind, self.rules), "nmove")
        self._verdicts = [
            it for it in ("lose", "win") if code.takes_nothing(getattr(kind, it, None))
        ]
        self._takes_players = bool(parameters := list(inspect.signature(kind).parameters)) and (
            parameters[0] not in options
        )

    def mover(self, snapshot: Snapshot) -> int:
        number = getattr(snapshot, self._mover_name)
        if number not in (1, 2):
            raise self.faults.in_method(
                "__init__", f"{self._mover_name} must be 1 or 2, not {number!r}."
            )
        return int(number - 1)

    def picture(self, snapshot: Snapshot) -> str:
        if not self.has("show"):
            return super().picture(snapshot)
        with redirect_stdout(shown := io.StringIO()):
            self._asked(snapshot).show()
        return shown.getvalue()

    def features(self, snapshot: Snapshot, side: int) -> Mapping[str, float]:
        """Its `scoring` is already the mover's lead."""
        is_scored = side == self.mover(snapshot) and self.has("scoring")
        value = self._asked(snapshot).scoring() if is_scored else 0
        return {"scoring": float(value) if math.isfinite(value) else math.copysign(1e9, value)}

    def _new(self, seed: int) -> Snapshot:
        seats = [Seat("first"), Seat("second")]
        snapshot = self._made_as(*[seats] * self._takes_players, **self._options)
        if getattr(snapshot, "players", None) is None:
            snapshot.players = seats
        if self._counts_moves:
            snapshot.nmove = 1
        return snapshot

    def _own_moves(self, snapshot: Snapshot) -> Any:
        return snapshot.possible_moves()

    def _make(self, snapshot: Snapshot, move: Any) -> None:
        snapshot.make_move(move)
        if self._mover_name == MOVERS[0] or hasattr(snapshot, "nopponent"):
            snapshot.switch_player()
        else:
            snapshot.nplayer = 3 - snapshot.nplayer
        if self._counts_moves:
            snapshot.nmove += 1

    def own_scores(self, snapshot: Snapshot) -> Sequence[float]:
        """`scoring` says who has won, unless `lose` and `win` deny it and it is only a lean."""
        value = snapshot.scoring() if self.has("scoring") else 0
        verdict = next((it for it in self._verdicts if getattr(snapshot, it)()), None)
        if not value and verdict:
            value = 1 if verdict == "win" else -1
        elif self._verdicts and not verdict and abs(value) < WIN_SCORE:
            value = 0
        first = np.sign(value) * (-1 if self.mover(snapshot) else 1)
        return first + 0.0, 0.0 - first

    def _read_declarations(self, first: Snapshot) -> dict[str, Any]:
        self._mover_name = next((it for it in MOVERS if hasattr(first, it)), "")
        if not self._mover_name:
            raise self.faults.in_method("__init__", "this must set self.current_player to 1 or 2.")
        if not (self._verdicts or self.has("scoring")):
            raise self.faults.in_method(
                "is_over", "nothing says who has won. Add scoring() or lose()."
            )
        self.ends_at = LONGEST
        return {"has_scores": False, "is_duel": True, **self._declared_width(first)}

    def _learn_inputs(self, found: Survey) -> None:
        """An evaluation counts in logits, which the usual size of `scoring` stands for."""
        self._derive_array(found)
        going_on = [it for it in found.samples if self.legal_moves(it)[1]]
        if self.has("scoring"):
            sizes = [abs(self.features(it, self.mover(it))["scoring"]) for it in going_on[:64]]
            usual = np.median([it for it in sizes if it] or [WIN_SCORE])
            self._features, self.weights = ["scoring"], {"scoring": float(f"{0.5 / usual:.1g}")}


def _is_easy_ais(function: Any) -> bool:
    return str(getattr(function, "__qualname__", "")).startswith("TwoPlayer")
