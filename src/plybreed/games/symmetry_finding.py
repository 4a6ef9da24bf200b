"""Finding out, from random games, which turns of the board a game's rules cannot tell apart."""

from contextlib import suppress

import numpy as np

from plybreed.errors import InputError
from plybreed.games.game import Game, kept_for_each_game
from plybreed.games.random_play import random_games, random_states
from plybreed.games.rules import CHANCE, DRAW, MOVER
from plybreed.games.symmetries import SYMMETRIES, Symmetry, combinations
from plybreed.native import WordGrid, Words

POSITIONS_TRIED = 100  # besides the last of each game


@kept_for_each_game
def symmetries_of(game: Game) -> list[Words]:
    """As `combinations` gives them: of those that the game declares, or else of those that hold."""
    width, height = game.position().board()[:2]
    known = game.symmetries
    if known is None:
        known = [it for it in _candidates(game)[1:] if holds(game, it.sources(width, height))]
    return combinations(known, width, height)


def second_side_view(game: Game) -> Words | None:
    """The sources of a turned board on which the second side plays as the first does, if any."""
    width, height = game.position().board()[:2]
    if not game.cell_words and (turned := game.pieces.turned):
        sources = Symmetry().sources(width, height).reshape(width, height)
        for x, y in game.pieces.squares.values():
            sources[turned((x, y))] = x * height + y
        return sources.flatten()
    views = (each.sources(width, height) for each in _candidates(game))
    return next((sources for sources in views if holds(game, sources, sides_swapped=True)), None)


def holds(game: Game, sources: Words, sides_swapped: bool = False) -> bool:
    """Whether turned positions have the turned successors, and the same results."""
    states = random_states(game)
    spread = states[np.linspace(0, len(states) - 1, POSITIONS_TRIED).astype(int)]
    tried = np.concatenate([spread, [each.states[-1] for each in random_games(game)]])
    with suppress(InputError):  # the rules need not cope with a position that cannot arise
        return all(_agrees(game, state, sources, sides_swapped) for state in tried)
    return False


def _candidates(game: Game) -> list[Symmetry]:
    """Only states with a word for each cell can be turned. The identity is first."""
    width, height = game.position().board()[:2]
    fitting = [it for it in (Symmetry(), *SYMMETRIES.values()) if it.fits(width, height)]
    return fitting if game.cell_words else []


def _agrees(game: Game, state: Words, sources: Words, sides_swapped: bool) -> bool:
    [twin] = _turned(game, state[None], sources, sides_swapped)
    expected = _turned(game, _successors(game, state), sources, sides_swapped)
    if sorted(expected.tolist()) != sorted(_successors(game, twin).tolist()):
        return False
    if len(expected):
        return True
    result = game.rules.result(state)
    return game.rules.result(twin) == (1 - result if sides_swapped and result != DRAW else result)


def _successors(game: Game, state: Words) -> WordGrid:
    moves = np.zeros(game.max_moves, np.int64)
    states = np.repeat([state], game.rules.legal_moves(state, moves), axis=0)
    for after, move in zip(states, moves.tolist(), strict=False):
        game.rules.play(after, move)
    return states


def _turned(game: Game, states: WordGrid, sources: Words, sides_swapped: bool) -> WordGrid:
    turned = states.copy()
    cells = states[:, game.cell_words][:, sources]
    if sides_swapped:
        turned[:, MOVER] = np.where(states[:, MOVER] == CHANCE, CHANCE, 1 - states[:, MOVER])
        cells = cells if game.holds_counts else np.where(cells > 0, (cells - 1 ^ 1) + 1, cells)
    turned[:, game.cell_words] = cells
    return turned
