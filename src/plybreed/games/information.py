"""Information sets with perfect recall.

An *information set* is all the games so far that a side cannot tell apart. Its key is a hash of all
that the side has observed and played, and is kept beside the state, in a *memory*.

A side learns of dice and of others' moves through its observations alone, so it misses a move that
changes nothing in view. But where a game hides nothing, or only what the sides choose at once, it
learns every move as soon as that takes effect.
"""

from __future__ import annotations

from collections.abc import Callable
from threading import get_ident
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from plybreed.games.caching import kept_for_each_game
from plybreed.games.observations import Observer
from plybreed.games.rules import CHANCE, MOVER, Rules, position_key
from plybreed.native import Words, bind, copy_words, kernel, mix, shared

if TYPE_CHECKING:
    from plybreed.games.game import Game

PATH = 0  # in a memory: a hash of all the moves so far
KEY, LAST_SEEN = 1, 2  # and these two for each side

Look = Callable[[Words, Words], int]
"""`look`, once it is bound."""


class Recall(NamedTuple):
    """For one thread."""

    rules: Rules
    observer: Observer
    moves_are_open: bool
    observations_recall: bool
    """Whether each holds all that its side has seen, so that a side need only look as it moves."""
    observation: Words
    moves: Words


def new_recall(game: Game) -> Recall:
    return Recall(
        game.rules,
        game.observer,
        game.hides_only_choices or not game.hides_information,
        game.observations_recall,
        np.zeros(game.state_size, np.int64),
        np.zeros(game.max_moves, np.int64),
    )


def new_memory(game: Game) -> Words:
    """As it is at the start of a game."""
    return np.zeros(1 + 2 * game.players, np.int64)


def bound_look(game: Game) -> Look:
    """The calling thread's."""
    return _bound_look(game, get_ident())


@kept_for_each_game
def _bound_look(game: Game, thread: int) -> Look:
    return bind(look, new_recall(game))


@kernel
def observation_key(recall: Recall, state: Words, side: int) -> int:
    """A hash of what the side sees now. A state and its determinizations have the same."""
    copy_words(recall.observation, state)
    recall.observer.observe(recall.observation, side)
    return position_key(recall.rules, recall.observation)


@kernel
def view_key(recall: Recall, state: Words) -> int:
    """A hash of the mover's *view*: its observation, and its legal moves."""
    key = observation_key(recall, state, state[MOVER])
    for index in range(recall.rules.legal_moves(state, recall.moves)):
        key = mix(key, recall.moves[index])
    return key


@kernel
def look(recall: Recall, memory: Words, state: Words) -> int:
    """Let each side take in a state that is not over. To do so twice changes nothing.

    Returns the key of the mover's information set, or 0 if CHANCE is to move.
    """
    mover = state[MOVER]
    for side in range(len(recall.rules.stakes.teams)):
        if side == mover:
            seen = view_key(recall, state)
        elif recall.observations_recall:
            continue
        else:
            seen = observation_key(recall, state, side)
        if recall.moves_are_open and _is_whole(recall, state):
            seen = mix(seen, memory[PATH])
        if seen != memory[2 * side + LAST_SEEN]:
            memory[2 * side + KEY] = mix(memory[2 * side + KEY], seen)
            memory[2 * side + LAST_SEEN] = seen
    return 0 if mover == CHANCE else memory[2 * mover + KEY]


@shared
def note_move(memory: Words, mover: int, move: int) -> None:
    """Of the state that was last looked at."""
    memory[PATH] = mix(int(memory[PATH]), move)
    if mover != CHANCE:
        memory[2 * mover + KEY] = mix(int(memory[2 * mover + KEY]), move)
        memory[2 * mover + LAST_SEEN] = 0


@shared
def _is_whole(recall: Recall, state: Words) -> bool:
    """Whether the latest observation left nothing out."""
    return position_key(recall.rules, recall.observation) == position_key(recall.rules, state)
