"""Choosing among the methods of solving, and sharing a budget between them."""

import math

import numpy as np

from plybreed.games.dice import is_dealt
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.random_play import random_games, random_returns
from plybreed.search.solving.iteration import solve_by_iteration
from plybreed.search.solving.searching import solve_by_search
from plybreed.search.solving.solution import Budget, Solution
from plybreed.support.errors import InputError

SMALL_GRAPH, GRAPH_WITH_REPEATS, QUICK_SEARCH = 300_000, 5_000_000, 2_000_000  # work
FIRST_SHARE = 0.4  # of a budget's work: the most that one of those may take


def solve_game(game: Game, start: Position | None, budget: Budget) -> Solution:
    """From `start`, or from the game's own. Raises InputError if no method suits the game."""
    if start is None and not game.hides_information and is_dealt(game):
        raise InputError(
            f"{game} starts from a random deal. Give the position to solve, such as "
            f"'{game.position(seed=1)}', or let chance make the deal, with chances."
        )
    start = start or game.position()
    if outcome := start.outcome:
        raise InputError(f"There is nothing to solve: the game is over ({outcome.reason}).")
    if game.hides_information:
        from plybreed.search.solving.equilibria import solve_by_cfr

        return solve_by_cfr(start, budget)
    if not _can_be_searched(game):
        return solve_by_iteration(start, budget)
    return _solve_with_repeats(start, budget) if _may_repeat(game) else _solve_tree(start, budget)


def _solve_tree(start: Position, budget: Budget) -> Solution:
    """A whole graph gives the value of every move, and the quickest player."""
    found = solve_by_iteration(start, budget, _first_share(budget, SMALL_GRAPH))
    if not _is_final(found, budget):
        found = solve_by_search(start, budget, _first_share(budget, QUICK_SEARCH))
    if found.solved or budget.share_spent >= 1:
        return found
    return solve_by_iteration(start, budget)


def _solve_with_repeats(start: Position, budget: Budget) -> Solution:
    """A search could not reach the end of such a game, and so can prove only wins."""
    found = solve_by_iteration(start, budget, _first_share(budget, GRAPH_WITH_REPEATS))
    if not (_is_final(found, budget) or start.game.has_scores):
        found = solve_by_search(start, budget, math.inf, _first_share(budget, 5 * QUICK_SEARCH))
    if not (found.solved or budget.share_spent >= 1):
        found = solve_by_iteration(start, budget)
    if not (found.solved or budget.share_spent >= 1 or start.game.has_scores):
        found = solve_by_search(start, budget, math.inf)
    return found


def _first_share(budget: Budget, usual: float) -> float:
    return min(usual, FIRST_SHARE * budget.work)


def _is_final(found: Solution, budget: Budget) -> bool:
    has_all = found.solved and None not in found.moves.values()
    return budget.share_spent >= 1 or (has_all and bool(found.brain or not budget.wants_player))


def _can_be_searched(game: Game) -> bool:
    """The search itself gives up if it finds that the scores have no constant sum."""
    if game.has_chance or len(set(game.teams)) != 2:
        return False
    if not game.has_scores:
        return True
    totals = random_returns(game).sum(axis=1)
    return not game.rules.repeats and bool(np.allclose(totals, totals[0]))


def _may_repeat(game: Game) -> bool:
    positions = (it.states[:, : game.rules.identity_words] for it in random_games(game))
    return bool(game.rules.repeats) or any(len(set(map(bytes, it))) < len(it) for it in positions)
