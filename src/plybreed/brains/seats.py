"""A brain as compiled code meets it: in the game loop, in alpha-beta, or in a tree search."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from plybreed.native import Floats, Ints, Singles, Words

UNIT = 1000  # an evaluation counts in thousandths of its own unit, such as a pawn
MAX_VALUE = 900_000 * UNIT
NO_SCORE = -(1 << 62)
ASK_PYTHON, OUT_OF_TIME = -1, -2  # in place of a move's index, to pause the game or to forfeit it


class Seat(NamedTuple):
    """One side's place in the game loop. It serves one game at a time."""

    begin: Callable[[Ints], None]
    """(parameters): forget the last game, and play the next with these."""

    choose: Callable[[Words, Words, Words, int], int]
    """(state, history, moves, seed): the index of the move to play. The seed breaks ties."""

    scores: Floats
    """A move brain leaves each move's score here, for the mover: higher is better."""

    work: Words
    """One word, to which `choose` adds the work that it does, in a unit of its own."""

    search_score: Words = np.array([NO_SCORE])
    """One word, in which a search leaves the position's score for the mover."""

    teacher_move: Words = np.array([NO_SCORE])
    """One word, in which a seat with a teacher leaves the index of the teacher's move."""

    clock: Floats = np.zeros(0)
    """The fields of a `Clock`, if it keeps a game clock: what it has left."""

    recall: Words = np.zeros(0, np.int64)
    """One word, if it plays by what its side remembers. Whoever calls `choose` first puts the key
    of the mover's information set here."""


class Evaluator(NamedTuple):
    """A value brain in one seat."""

    begin: Callable[[Ints], None]
    """(parameters): as a seat's."""

    focus: Callable[[Words], None]
    """(state): a search starts from here."""

    evaluate: Callable[[Words], int]
    """(state): its worth to the mover, within MAX_VALUE of 0. States may come in any order."""

    returns: Floats = np.zeros(0)
    """A brain that has a value for each side leaves here, as it evaluates, each one's expected
    return, with its points so far. It also judges a state in which CHANCE is to move. Its worth
    to the mover is then the mover's return, and in a duel half of the mover's lead."""


class Predictor(NamedTuple):
    """A brain in one seat of a tree search."""

    begin: Callable[[Ints], None]
    focus: Callable[[Words], None]
    """These two are as an evaluator's."""

    predict: Callable[[Words, Words, Singles], int]
    """(state, moves, priors): as `evaluate`. A policy also fills in each move's probability."""

    has_priors: bool

    returns: Floats = np.zeros(0)
    """As an evaluator's."""


class Guide(NamedTuple):
    """A brain that tells a tree search which moves to try, and leaves the judging to playouts."""

    fill_priors: Callable[[Words, Words, Singles], None]
    """(state, moves, priors): give each move its probability."""

    begin_playout: Callable[[], None]

    choose: Callable[[Words, Words, int], int]
    """(state, moves, seed): a move for the playout. It may reorder them."""
