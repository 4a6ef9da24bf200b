"""Checking that `hide` hides enough.

Only its author knows what a game means to keep secret: a card that is left face up looks like a
rule. So these checks look for a `hide` that does nothing, or that contradicts `start` or `guess`.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from plybreed.games.game import Game
from plybreed.games.observations import determinize
from plybreed.games.random_play import random_move, random_states
from plybreed.games.rules import CHANCE, MOVER, Rules
from plybreed.native import WordGrid, Words, bind, kernel, mix
from plybreed.support.errors import InputError

POSITIONS_TRIED, DEALS_TRIED, BATCH = 2000, 200, 4000
MOST_DEALS = 20_000  # a game with more cannot have them all listed
SAMPLES_PER_DEAL, LEAST_SAMPLES = (
    20,
    3,
)  # on average, and of the rarest, before all are thought seen
MISFITS_ALLOWED = 0.1  # the share of guesses that may be deals too rare to have been seen


def check_secrecy(game: Game) -> list[int]:
    """Raises InputError at a leak. Returns any side from which nothing was hidden."""
    if game.hides_only_choices:  # which the kit hides itself
        return []
    states = np.array([it for it in random_states(game) if not game.sealed_moves(it)])
    states = states[:: -(-len(states) // POSITIONS_TRIED)]
    views = [_observed(game, states, side) for side in range(game.players)]
    all_seeing = [side for side, view in enumerate(views) if np.array_equal(view, states)]
    if len(all_seeing) == game.players:
        raise InputError(
            "hide never hid anything. It must change state.board or state.extra in place, putting "
            "HIDDEN where the side cannot see. A game without secrets needs no HIDDEN_INFORMATION."
        )
    told = _own_words(game)
    decisions = states[states[:, MOVER] != CHANCE]
    if np.array_equal(_guessed(game, decisions)[:, told], decisions[:, told]):
        raise InputError(
            "hide hides too little: from what it left in view, guess always found the truth."
        )
    if all(np.array_equal(views[0], view) for view in views):
        _check_mover_is_ignored(game, decisions)
    _check_seed_is_hidden(game)
    _check_guessed_deals(game)
    return all_seeing


def _own_words(game: Game) -> list[int]:
    """Those that the file's functions keep."""
    return [*game.extra_words, *game.cell_words]


def _check_mover_is_ignored(game: Game, states: WordGrid) -> None:
    """All sides see the same, which is right if all that is hidden is a pile of cards."""
    handed_over = states.copy()
    handed_over[:, MOVER] = (states[:, MOVER] + 1) % game.players
    changes = _observed(game, states, 0) != _observed(game, handed_over, 0)
    if changes[:, _own_words(game)].any():
        raise InputError(
            "hide shows the mover's secrets to all sides. Use its argument side, not state.side."
        )


def _check_seed_is_hidden(game: Game) -> None:
    state = game.position(seed=(seed := mix(0, 0))).state()
    if any(seed in _observed(game, state[None], side) for side in range(game.players)):
        raise InputError("hide hides too little: it leaves in view the seed that made the deal.")


def _check_guessed_deals(game: Game) -> None:
    """A guess that ignores a clue to what was hidden is often a deal that cannot be."""
    if (deals := _all_deals(game)) is None:
        return
    dealt = (deals != deals[0]).any(axis=0)  # the words that luck settles
    dealt &= np.isin(range(game.state_size), [MOVER, *_own_words(game)])
    known = {deal[dealt].tobytes() for deal in deals}
    tried = deals[np.arange(DEALS_TRIED) % len(deals)]
    guesses = zip(tried, _guessed(game, tried), strict=True)
    misfits = [(true, guess) for true, guess in guesses if guess[dealt].tobytes() not in known]
    if len(misfits) > MISFITS_ALLOWED * DEALS_TRIED:
        true, guess = map(game.write_state, misfits[0])
        raise InputError(
            f"For '{true}', guess gave '{guess}', which is never dealt. Either hide hides too "
            "little, and what it leaves tells of the rest, or guess ignores what the side can see."
        )


def _all_deals(game: Game) -> WordGrid | None:
    """Each state in which a side first moves, if there are few enough to be sure of them all."""
    deal = bind(_deal, _Dealer(game.rules, *np.zeros((2, game.max_moves), np.int64)))
    states, seen = np.zeros((BATCH, game.state_size), np.int64), Counter[bytes]()
    while seen.total() <= SAMPLES_PER_DEAL * len(seen) <= SAMPLES_PER_DEAL * MOST_DEALS:
        deal(states, seen.total(), game.max_plies)
        seen.update(map(np.ndarray.tobytes, states))
    if len(seen) > MOST_DEALS or min(seen.values()) < LEAST_SAMPLES:
        return None
    deals = np.array([np.frombuffer(each, np.int64) for each in seen])
    return deals if (deals[:, MOVER] != CHANCE).all() else None


class _Dealer(NamedTuple):
    rules: Rules
    moves: Words
    weights: Words


@kernel
def _deal(dealer: _Dealer, states: WordGrid, first_seed: int, most_plies: int) -> None:
    rules = dealer.rules
    for index in range(len(states)):
        state, seed = states[index], mix(first_seed, index)
        rules.start(state, seed)
        for ply in range(most_plies):
            count = rules.legal_moves(state, dealer.moves) if state[MOVER] == CHANCE else 0
            if count == 0:
                break
            moves = dealer.moves[:count]
            rules.play(state, random_move(rules, state, moves, dealer.weights, mix(seed, ~ply)))


def _observed(game: Game, states: WordGrid, side: int) -> WordGrid:
    views = states.copy()
    for view in views:
        game.observer.observe(view, side)
    return views


def _guessed(game: Game, states: WordGrid) -> WordGrid:
    guesses = states.copy()
    for index, guess in enumerate(guesses):
        determinize(game.observer, guess, mix(1, index))
    return guesses
