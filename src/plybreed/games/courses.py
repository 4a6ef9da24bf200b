"""Whole games as arrays, for work on many thousands. Positions are made only if asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from plybreed.games.game import Game
from plybreed.games.position import Outcome, Position, outcome_at
from plybreed.games.rules import MOVER, Rules
from plybreed.games.worthwhile import bind_for
from plybreed.native import WordGrid, Words, copy_words, kernel

Item = TypeVar("Item")


class Jump(NamedTuple):
    """A ply that is no move of the rules, as a game file may have."""

    state: Words
    name: str


class Course:
    """A game from its start, as far as it went."""

    jumps: Mapping[int, Jump] = MappingProxyType({})
    """By ply. `moves` has 0 there."""

    def __init__(
        self, game: Game, start: Words, moves: Words, last: Words, result: int, source: str = ""
    ) -> None:
        """`result` is as `judge` gives it for the `last` state. `source` is the start's text."""
        self.game, self.start, self.moves, self.last = game, start, moves, last
        self.result, self.source = result, source

    @classmethod
    def leading_to(cls, position: Position) -> Course:
        start, *rest = position.past()
        moves = np.array([it.last_move or 0 for it in rest], np.int64)
        course = cls(position.game, start.state(), moves, position.state(), position.result)
        course.source, course.position = start.source, position
        course.jumps = {
            ply: Jump(it.state(), it.last_move_name)
            for ply, it in enumerate(rest)
            if it.last_move is None
        }
        return course

    @cached_property
    def position(self) -> Position:
        """The last, whose past is the game."""
        start = Position(self.game, self.start.copy(), source=self.source)
        return position_after(start, self.moves.tolist())

    def move_names(self) -> list[str]:
        """Of one that has no jumps."""
        if self.game.have_fixed_names(self.moves.tolist()):
            return self.game.write_played(self.start[None], self.moves)
        plies = Plies.of(self.game, [self])
        return self.game.write_played(plies.states, plies.moves)

    @cached_property
    def outcome(self) -> Outcome | None:
        return outcome_at(self.game, self.last, self.result)


def position_after(position: Position, moves: Sequence[int]) -> Position:
    """They may go past a draw that people must claim."""
    for move in moves:
        position = position.played_on().after(move)
    return position


class Plies(NamedTuple):
    """Those of several courses, end to end."""

    states: WordGrid
    """That each is made from."""
    moves: Words
    is_jump: NDArray[np.bool_]
    bounds: Words
    """Where each course's begin, and where the last one's end."""

    @classmethod
    def of(cls, game: Game, courses: Sequence[Course], most: int | None = None) -> Plies:
        """Up to `most` of each. There is at least one course."""
        lines = [it.moves[:most] for it in courses]
        bounds = np.fromiter(accumulate(map(len, lines), initial=0), np.int64)
        moves, firsts = np.concatenate(lines), bounds[:-1][np.diff(bounds) > 0]
        states = np.empty((len(moves), game.state_size), np.int64)
        is_given, is_jump = np.zeros(len(moves), np.int64), np.zeros(len(moves), bool)
        starts = [it.start for it in courses if len(it.moves)]
        states[firsts], is_given[firsts] = np.reshape(starts, (-1, game.state_size)), True
        for index in [index for index, it in enumerate(courses) if it.jumps]:
            first, end = bounds[index : index + 2]
            for ply, jump in courses[index].jumps.items():
                is_jump[first:end][ply : ply + 1] = is_given[first:end][ply + 1 : ply + 2] = True
                states[first:end][ply + 1 : ply + 2] = jump.state
        bind_for(states.size, _fill_states, game.rules)(states, moves, is_given)
        return cls(states, moves, is_jump, bounds)

    @property
    def movers(self) -> Words:
        return self.states[:, MOVER]

    def spread(self, by_course: NDArray[Any]) -> NDArray[Any]:
        """For each ply, its course's value."""
        return np.repeat(by_course, np.diff(self.bounds), axis=0)

    def counted_before(self, counts: NDArray[np.bool_]) -> Words:
        """For each ply, how many of those before it in its own course count."""
        totals = np.concatenate([[0], np.cumsum(counts)])
        return totals[:-1] - self.spread(totals[self.bounds[:-1]])


def in_groups(
    games: Iterable[Item], plies_of: Callable[[Item], int], plies: int
) -> Iterator[list[Item]]:
    """Each group ends with the game that brings it to so many plies."""
    group, total = list[Item](), 0
    for game in games:
        group.append(game)
        if (total := total + plies_of(game) + 1) >= plies:
            yield group
            group, total = [], 0
    if group:
        yield group


@kernel
def _fill_states(rules: Rules, states: WordGrid, moves: Words, is_given: Words) -> None:
    for ply in range(len(moves)):
        if not is_given[ply]:
            copy_words(states[ply], states[ply - 1])
            rules.play(states[ply], moves[ply - 1])
