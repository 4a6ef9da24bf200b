"""The saved players that a run starts from."""

import json
from collections.abc import Mapping
from typing import NamedTuple, TypeVar

from plybreed.brains.brain import Brain
from plybreed.games.game import Game
from plybreed.players.built_in import BUILT_IN, built_in_brain
from plybreed.players.storage import read_player
from plybreed.support.errors import InputError, printable, quote
from plybreed.support.files import find_path

Kind = TypeVar("Kind", bound=Brain)


class Start(NamedTuple):
    name: str
    """Without its folders, which are nobody else's business."""
    brain: Brain

    @classmethod
    def load(cls, text: str, game: Game) -> "Start":
        if path := find_path(text):
            return cls(printable(path.resolve().name), read_player(path, game).brain)
        if (name := text.strip().lower()) in BUILT_IN:
            return cls(name, built_in_brain(name, game))
        raise InputError(f"start_from: {quote(text)} is no player file, run or built-in player.")

    @property
    def sources(self) -> list[str]:
        return [*self.brain.started_from, f"the player {self.name} (id {self.brain.identity()})"]

    def as_kind(self, kind: type[Kind]) -> Kind:
        if not isinstance(self.brain, kind):
            raise InputError(
                f"start_from: {self.name} is not the kind or shape of brain in this recipe: it is "
                f"{self.brain.kind}, not {kind.kind}. Use a recipe for its kind. Or, to teach a "
                "learned brain, write its games with `plybreed dataset` and give those as --data."
            )
        return self.brain

    def misfit(self, shape: Mapping[str, object]) -> InputError:
        """`shape` is its own, so that the recipe can be changed to suit."""
        settings = ", ".join(f"{key} = {json.dumps(it)}" for key, it in shape.items())
        return InputError(
            f"start_from: {self.name} is not the kind or shape of brain in this recipe, which must "
            f"have all of its parts, and none smaller. It has {settings}."
        )
