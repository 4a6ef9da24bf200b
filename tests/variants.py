"""Many games for one compilation: a file's tables hold them all, and extra[0] says which it is."""

from typing import NamedTuple

import plybreed
from plybreed.games.user.adapter import EXTRA
from plybreed.native import Words, bind, kernel


class _Choice(NamedTuple):
    variant: int


@kernel
def _start(choice: _Choice, state: Words, seed: int) -> None:
    state.fill(0)
    state[EXTRA] = choice.variant


def load_variant(path, variant):
    game = plybreed.load_game(str(path))
    game.rules = game.rules._replace(start=bind(_start, _Choice(variant)))
    return game
