"""Small games that are written as classes."""

import random
from itertools import product

from plybreed import CHANCE


class Nim:
    def __init__(self, stones=10):
        self.stones, self.mover = stones, 0

    def legal_moves(self):
        return [take for take in (1, 2, 3) if take <= self.stones]

    def play(self, move):
        self.stones, self.mover = self.stones - move, 1 - self.mover

    def is_over(self):
        return self.stones == 0

    def scores(self):
        return (1, -1) if self.mover else (-1, 1)


class Claims:
    """Three sides claim cells, each of which is worth its column. The moves are a set of tuples."""

    players = 3

    def __init__(self):
        self.free, self.points, self.mover = set(product("ab", (1, 2, 3))), [0, 0, 0], 0

    def legal_moves(self):
        return list(self.free)

    def play(self, move):
        self.free.remove(move)
        self.points[self.mover] += move[1]
        self.mover = (self.mover + 1) % 3

    def is_over(self):
        return not self.free

    def scores(self):
        return self.points

    def features(self, side):
        return {"points": self.points[side]}


class Wager:
    """One side takes 2 points, or 9 one time in three."""

    players = 1

    def __init__(self):
        self.mover, self.points = 0, None

    def legal_moves(self):
        return ["keep", "go for it"]

    def chances(self):
        return [(9, 1), (0, 2)]

    def play(self, move):
        if move == "go for it":
            self.mover = CHANCE
        else:
            self.points = 2 if move == "keep" else move

    def is_over(self):
        return self.points is not None

    def scores(self):
        return [self.points]


class Blind:
    """Each side is dealt a card of five. Then each says whether its own is the higher."""

    def __init__(self):
        self.cards, self.calls, self.mover = random.sample(range(5), 2), [], 0

    def legal_moves(self):
        return ["high", "low"]

    def play(self, move):
        self.calls.append(move)
        self.mover = 1 - self.mover

    def is_over(self):
        return len(self.calls) == 2

    def scores(self):
        higher = self.cards.index(max(self.cards))
        return [int((call == "high") == (side == higher)) for side, call in enumerate(self.calls)]

    def observation(self, side):
        return self.cards[side], len(self.calls)


class Guessing(Blind):
    def guess(self, side, rng):
        self.cards[1 - side] = rng.choice([it for it in range(5) if it != self.cards[side]])
        if side == 1:
            self.calls[0] = rng.choice(self.legal_moves())
