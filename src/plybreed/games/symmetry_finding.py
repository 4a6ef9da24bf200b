"""Finding out, from random games, which turns of the board a game's rules cannot tell apart.

A turn *holds* if turned positions have the turned successors, at the same odds, and the same
results. That says little unless games were won, since who wins is often all that a turn changes.
"""

import logging
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from plybreed.games.caching import kept_for_each_game
from plybreed.games.game import Game
from plybreed.games.random_play import play_at_random, random_returns
from plybreed.games.rules import CHANCE, DRAW, MOVER, Rules, position_key
from plybreed.games.symmetries import SYMMETRIES, Symmetry, combinations
from plybreed.native import (
    MAX_SEED,
    Floats,
    WordGrid,
    Words,
    bind,
    copy_words,
    inline_kernel,
    kernel,
    mix,
    random_below,
)
from plybreed.support.errors import InputError

log = logging.getLogger(__name__)

MOST_GAMES, MOST_PLIES, LONGEST_GAME = 1000, 30_000, 5000
MOVES_PLAYED = 8  # from a position, on average. Where there are more, only some positions are tried
ROUNDING = 1e-12


@kept_for_each_game
def symmetries_of(game: Game) -> list[Words]:
    """Those that learning may use, as `combinations` gives them."""
    width, height = game.position().board()[:2]
    if not game.cell_words:  # a built-in game
        return combinations(game.symmetries or (), width, height)
    if game.symmetries is None:
        candidates = _candidates(game)
    else:
        candidates = [it for it in game.symmetries if _is_confirmed(game, it)]
    identity, *turns = combinations(candidates, width, height)
    return [identity, *(it for it in turns if holds(game, it, keeping_numbers=True))]


def second_side_view(game: Game) -> Words | None:
    """The sources of a turned board on which the second side plays as the first does, if any."""
    if game.players != 2:
        return None
    width, height = game.position().board()[:2]
    if not game.cell_words and (turned := game.pieces.turned):
        sources = Symmetry().sources(width, height).reshape(width, height)
        for x, y in game.pieces.squares.values():
            sources[turned((x, y))] = x * height + y
        return sources.flatten()
    views = (each.sources(width, height) for each in _candidates(game))
    return next((sources for sources in views if holds(game, sources, sides_swapped=True)), None)


def check_declared(game: Game, symmetry: Symmetry) -> bool:
    """Whether won games confirm a symmetry. Raises InputError if any position refutes it."""
    name = next(name for name, it in SYMMETRIES.items() if it == symmetry)
    if game.is_simultaneous:  # a choice that waits is a move's number, which cannot be turned
        log.warning(
            "Note: the sides of %s choose at once, so training does without %s.", game, name
        )
        return False
    if not holds(game, symmetry.sources(*game.position().board()[:2])):
        raise InputError(
            f"{game}: the rules do not have the symmetry {name}. With the board so turned, and "
            "extra left as it is, a position has other moves, other odds or another result. "
            "Take it out of SYMMETRIES."
        )
    if not _is_ever_won(game):
        log.warning(
            "Note: no random game of %s was won, so the symmetry %s is untested, and training "
            "does without it.",
            game,
            name,
        )
    return _is_ever_won(game)


def holds(
    game: Game, sources: Words, sides_swapped: bool = False, keeping_numbers: bool = False
) -> bool:
    """With `keeping_numbers`, a move that changes no cell must have one number on both boards,
    since a network knows it by that alone."""
    comparison = _Comparison._make(
        [
            *(game.rules, game.cell_words.start, sources),
            *(sides_swapped, sides_swapped and not game.holds_counts, keeping_numbers),
            *np.zeros((2, game.max_moves), np.int64),
            *np.zeros((3, game.state_size), np.int64),
            *np.zeros((2, game.players)),
        ]
    )
    agrees = bind(_agrees, comparison)
    for seed, states in enumerate(_trial_games(game)):
        try:
            if not agrees(states, seed):
                return False
        except Exception:  # the rules need not cope with a position that cannot arise
            return False
    return True


def _is_confirmed(game: Game, declared: Symmetry) -> bool:
    try:
        return check_declared(game, declared)
    except InputError as refutation:
        log.warning("Note: %s Training does without it.", refutation)
        return False


def _candidates(game: Game) -> list[Symmetry]:
    """To try unasked, from the identity on. Each side's way of winning must come to the test."""
    width, height = game.position().board()[:2]
    fitting = [it for it in (Symmetry(), *SYMMETRIES.values()) if it.fits(width, height)]
    if not game.cell_words or game.is_simultaneous:
        return []
    is_tested = _is_ever_won(game) if game.has_scores else _winners(game) == set(game.teams)
    return fitting if is_tested else []


def _is_ever_won(game: Game) -> bool:
    """With scores, whether they differ from game to game."""
    return bool(np.ptp(random_returns(game), axis=0).any() if game.has_scores else _winners(game))


def _trial_games(game: Game) -> Iterator[WordGrid]:
    """The states of each. They are the same ones each time."""
    plies = 0
    for states, moves in islice(play_at_random(game, LONGEST_GAME), MOST_GAMES):
        yield states
        if (plies := plies + len(moves)) > MOST_PLIES:
            return


@kept_for_each_game
def _winners(game: Game) -> set[int]:
    """The teams that won any of the trial games."""
    rules, moves = game.rules, np.zeros(game.max_moves, np.int64)
    ends = (states[-1] for states in _trial_games(game))
    results = {rules.result(end) for end in ends if not rules.legal_moves(end, moves)}
    return {game.teams[it] for it in results - {DRAW}}


class _Comparison(NamedTuple):
    rules: Rules
    first_cell: int
    sources: Words
    swaps_movers: bool
    swaps_pieces: bool
    keeps_numbers: bool
    moves: Words
    weights: Words
    image: Words
    """The position under trial, turned."""
    successor: Words
    turned_successor: Words
    scores: Floats
    image_scores: Floats


@kernel
def _agrees(comparison: _Comparison, states: WordGrid, seed: int) -> bool:
    rules, image = comparison.rules, comparison.image
    for ply in range(len(states)):
        state = states[ply]
        _turn(comparison, state, image)
        count = rules.legal_moves(state, comparison.moves)
        image_count = rules.legal_moves(image, comparison.moves)
        if rules.stakes.has_scores and not _scores_agree(comparison, state):
            return False
        if count == 0 or image_count == 0:
            if count != image_count:
                return False
            result = rules.result(state)
            swapped = comparison.swaps_movers and result != DRAW
            if rules.result(image) != (1 - result if swapped else result):
                return False
        elif state[MOVER] != CHANCE and count != image_count:
            return False
        elif state[MOVER] == CHANCE or random_below(mix(seed, ply), count) < MOVES_PLAYED:
            expected = _hash_successors(comparison, state, True)
            if abs(_hash_successors(comparison, image, False) - expected) > ROUNDING:
                return False
    return True


@inline_kernel
def _scores_agree(comparison: _Comparison, state: Words) -> bool:
    comparison.rules.stakes.scores(state, comparison.scores)
    comparison.rules.stakes.scores(comparison.image, comparison.image_scores)
    agree = True
    for side, score in enumerate(comparison.scores):
        agree &= comparison.image_scores[1 - side if comparison.swaps_movers else side] == score
    return agree


@kernel
def _hash_successors(comparison: _Comparison, state: Words, turned: bool) -> float:
    """The mean of their hashes, each from 0 to 1, in which outcomes count by their odds."""
    rules, moves, weights = comparison.rules, comparison.moves, comparison.weights
    after, first, rolls = comparison.successor, comparison.first_cell, state[MOVER] == CHANCE
    weights.fill(1)
    count = rules.chances(state, moves, weights) if rolls else rules.legal_moves(state, moves)
    total = 0.0
    for index in range(count):
        copy_words(after, state)
        rules.play(after, moves[index])
        numbered = comparison.keeps_numbers and not rolls
        for word in range(first, first + len(comparison.sources)):
            numbered &= after[word] == state[word]
        if turned:
            _turn(comparison, after, comparison.turned_successor)
        key = position_key(rules, comparison.turned_successor if turned else after)
        total += weights[index] * (mix(key, moves[index] * numbered) / MAX_SEED)
    return total / weights[:count].sum()


@inline_kernel
def _turn(comparison: _Comparison, state: Words, turned: Words) -> None:
    copy_words(turned, state)
    if comparison.swaps_movers and state[MOVER] != CHANCE:
        turned[MOVER] = 1 - state[MOVER]
    for cell, source in enumerate(comparison.sources):
        content = state[comparison.first_cell + source]
        swapped = comparison.swaps_pieces and content > 0
        turned[comparison.first_cell + cell] = (content - 1 ^ 1) + 1 if swapped else content
