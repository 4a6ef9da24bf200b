"""A brain made of three scripts."""

from collections.abc import Collection, Mapping
from typing import Any, Self

import numpy as np

from plybreed.brains.brain import Brain, Explanation, MoveBrain, Offer
from plybreed.brains.scripts import interpreter
from plybreed.brains.scripts.bytecode import encode_program
from plybreed.brains.scripts.guiding import UNKNOWN_SCALE, new_guide
from plybreed.brains.scripts.parser import parse_script
from plybreed.brains.scripts.pseudocode import write_pseudocode
from plybreed.brains.scripts.rules import Rules
from plybreed.brains.scripts.simplifier import simplify_player
from plybreed.brains.scripts.syntax import ROLES, Script, print_script
from plybreed.brains.seats import Guide, Seat
from plybreed.games.game import Game
from plybreed.native import Ints
from plybreed.support.errors import InputError, check_known


class ScriptBrain(MoveBrain):
    kind, offers = "script", MoveBrain.offers | Offer.GUIDANCE

    def __init__(self, scripts: tuple[Script, ...]) -> None:
        """The scripts are in the order of ROLES."""
        self.scripts = scripts
        self._program = encode_program(scripts)
        self._parameters = np.frombuffer(bytearray(self._program.code), np.int32)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ScriptBrain) and self.scripts == other.scripts

    def __hash__(self) -> int:
        return hash(self._program.code)

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        check_known(fields, ROLES, "key")
        for role in ROLES:
            if not isinstance(fields.get(role), str):
                raise InputError(f'The {role} script is needed, as text: {role} = "A=1;" or "".')
        return cls(
            tuple(parse_script(fields[role], game.sensors, f"{role} script") for role in ROLES)
        )

    def fields(self) -> dict[str, Any]:
        return dict(zip(ROLES, map(print_script, self.scripts), strict=True))

    def editable(self) -> dict[str, str]:
        return ScriptBrain.fields(self)

    def keeping(self, rules: Collection[int]) -> Brain:
        brain = self.with_scripts(Rules(self.scripts).keeping(rules))
        return brain.under(self.searcher).descended_from(self.started_from)

    def with_scripts(self, scripts: tuple[Script, ...]) -> "ScriptBrain":
        return ScriptBrain(scripts)

    def guide(self, game: Game, candidates: int) -> Guide:
        return new_guide(game, self._parameters, self._parameters, UNKNOWN_SCALE, candidates)

    def parameters(self) -> Ints:
        return self._parameters

    def seat(self, game: Game, capacity: int) -> Seat:
        return interpreter.new_seat(game, capacity, self._program.kinds)

    def seating(self) -> tuple[str, bool, bool]:
        return self.kind, *self._program.kinds

    def size(self) -> int:
        return self._program.size

    def explain(self, game: Game) -> Explanation:
        simple = ScriptBrain(simplify_player(*self.scripts))
        note = f"Three scripts score each legal move: {simple.size()} terms"
        if simple.size() < self.size():
            note += f", simplified from {self.size()}"
        return Explanation(
            f"{note}.\n\n{write_pseudocode(simple.scripts, game.sensors)}",
            [f"{role:8} {text or '(empty)'}" for role, text in simple.fields().items()],
            {"scripts": self.fields(), "simplified": simple.fields()},
        )
