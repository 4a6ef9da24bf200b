"""A side's observation as planes, each with a row for each suit and a column for each rank."""

import numpy as np

from plybreed.games.planes import Array, Planes
from plybreed.games.schnapsen import layout
from plybreed.native import Words

SETS = ("own hand", "enemy's known cards", "own shown cards", "led", "turn-up", "gone", "trumps")
SWITCHES = ("it closed", "the enemy closed")
NUMBERS = ("own points", "enemy points", "own points owed", "enemy points owed", "talon")


class CardPlanes(Planes):
    def __init__(self) -> None:
        super().__init__([*SETS, *SWITCHES], NUMBERS, len(layout.SUITS), layout.RANK_COUNT)

    def of(self, state: Words, side: int) -> Array:
        words, sides = state.tolist(), (side, 1 - side)
        own, enemy = (words[layout.HANDS + each] for each in sides)
        led, talon = words[layout.LED], words[layout.TALON_SIZE]
        sets = (
            *(own, enemy, own & words[layout.SHOWN]),
            0 if led == layout.NONE else 1 << led,
            1 << layout.talon_card(state, 0) if talon else 0,
            words[layout.GONE],
            layout.whole_suit(words[layout.TRUMP]),
        )
        closed = [words[layout.CLOSER] == each for each in sides]
        points = [words[word + each] for word in (layout.POINTS, layout.OWED) for each in sides]
        planes = np.empty((len(self.names), layout.CARDS), np.float32)
        planes[: len(sets)] = np.array(sets)[:, None] >> np.arange(layout.CARDS) & 1
        planes[len(sets) :] = np.array([*closed, *points, talon])[:, None]
        return planes.reshape(self.shape)
