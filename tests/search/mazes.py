"""Small games that a seed draws as a table, and plain calculations of their values."""

from functools import cache
from itertools import count, product
from random import Random

import numpy as np

from plybreed import CHANCE, load_game

TABLES = {}  # of the latest game alone, since a class is slow to load beside large globals
NUMBERS = count()


def maze(seed, size=30, players=2, dice=True, scored="", loops=False, limit=0):
    """The game and its rooms."""
    TABLES.clear()
    rooms = TABLES[number := next(NUMBERS)] = _draw_rooms(seed, size, players, dice, scored, loops)
    options = {"table": number, "players": players, "scored": bool(scored), "limit": limit}
    return load_game(DiceMaze if dice else Maze, **options), rooms


def _draw_rooms(seed, size, players, dice, scored, loops):
    """By room: its mover and each door's room and weight, or else None and the sides' returns."""
    random, rooms = Random(seed), []
    for room in range(size):
        if room >= size - 3 or (room > 1 and random.random() < 0.15):
            rooms.append((None, _draw_returns(random, players, scored)))
            continue
        reach = range(size) if loops else range(room + 1, min(room + 8, size))
        doors = random.sample(reach, random.randint(2, 2 if loops else 3))
        mover = CHANCE if dice and random.random() < 0.3 else random.randrange(players)
        rooms.append((mover, [(it, random.randint(1, 4)) for it in doors]))
    return rooms


def _draw_returns(random, players, scored):
    if not scored:
        return random.choice([(1, -1), (-1, 1), (1, -1), (-1, 1), (0, 0)])
    points = [random.uniform(-9, 9) for _ in range(players)]
    return (points[0], 5 - points[0]) if scored == "opposed" else tuple(points)


class Maze:
    def __init__(self, table=0, players=2, scored=False, limit=0):
        self.table, self.room = table, 0
        self.players, self.has_scores, self.max_plies = players, scored, limit or None

    @property
    def mover(self):
        return TABLES[self.table][self.room][0] or 0

    def legal_moves(self):
        return [room for room, _ in TABLES[self.table][self.room][1]]

    def play(self, move):
        self.room = move

    def is_over(self):
        return TABLES[self.table][self.room][0] is None

    def scores(self):
        return TABLES[self.table][self.room][1] if self.is_over() else (0,) * self.players


class DiceMaze(Maze):
    def chances(self):
        return dict(TABLES[self.table][self.room][1])


def exhaustive(rooms, players):
    """A function of a room and the plies left, which gives each side's return."""

    @cache
    def returns(room, plies):
        mover, doors = rooms[room]
        if mover is None or not plies:
            return np.array(doors if mover is None else [0] * players, float)
        later = [returns(it, plies - 1) for it, _ in doors]
        if mover == CHANCE:
            return np.average(later, axis=0, weights=[weight for _, weight in doors])
        return max(later, key=lambda it: it[mover])

    return returns


def over_all_strategies(rooms, fixed=None):
    """The first side's return where endless play is a draw. `fixed` gives some rooms' doors."""

    def strategies(side):
        own = [at for at, it in enumerate(rooms) if it[0] == side]
        doors = ([fixed[at]] if at in (fixed or {}) else dict(rooms[at][1]) for at in own)
        return [dict(zip(own, it, strict=True)) for it in product(*doors)]

    def value(chosen):
        steps, payoffs = np.zeros((len(rooms),) * 2), np.zeros(len(rooms))
        for at, (mover, doors) in enumerate(rooms):
            if mover is None:
                steps[at, at], payoffs[at] = 1, doors[0]
            else:
                for room, weight in doors if mover == CHANCE else [(chosen[at], 1)]:
                    steps[at, room] = weight
        steps /= steps.sum(axis=1, keepdims=True)
        return np.linalg.matrix_power(steps, 1 << 14)[0] @ payoffs

    return max(min(value(a | b) for b in strategies(1)) for a in strategies(0))
