"""Players against OpenSpiel's C++ MCTSBot, with OpenSpiel as the referee.

python -m benchmarks.strength.tree_search hex mcts runs/hex [--games 200] [--workers 2]
python -m benchmarks.strength.tree_search all

With no player, it plays the champion of `plybreed train GAME`, which it first trains unless --runs
holds it. Every position is also checked against OpenSpiel's rules.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np
import pyspiel

import plybreed
from plybreed.arena.ratings.elo import rate
from plybreed.players.strategy import Host, Turn
from plybreed.support.cancellation import Cancellation
from tests.open_spiel_games import GAMES, OTHERS, action_of

EXAMPLES = "hex", "connect-four", "othello", "breakthrough", "kalah"
RULES = {name: (name, GAMES[name]) for name in EXAMPLES} | OTHERS  # ours, and OpenSpiel's
SECONDS, OPENING_MOVES, SEED = 0.1, 2, 1


class Terms(NamedTuple):
    name: str
    player: str
    seconds: float
    odds: float
    """How many times the peer's seconds our player has."""


def peer(game: pyspiel.Game, seed: int, seconds: float = SECONDS) -> pyspiel.MCTSBot:
    """One random playout at each leaf, and the solver."""
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(
        game, evaluator, 1.0, 10**9, 1000, True, seed, False, max_wall_clock_time=seconds
    )


@cache
def seated(terms: Terms) -> tuple[plybreed.Position, Host]:
    game = plybreed.load_game(RULES[terms.name][0])
    player = plybreed.load_player(f"{terms.player},time={terms.seconds * terms.odds}", game)
    host = player.strategy.host(game, Cancellation())
    host.begin()
    host.choose(Turn(game.position(), 0))
    return game.position(), host


def play(terms: Terms, number: int) -> tuple[int, list[float]]:
    """Our points out of 2, and the seconds that we and the peer took."""
    name, (position, host), random = terms.name, seated(terms), Random(number // 2)
    rules = pyspiel.load_game(RULES[name][1])
    state, bot, seconds = rules.new_initial_state(), peer(rules, number, terms.seconds), np.zeros(2)
    host.begin()
    while not state.is_terminal():
        moves = {action_of(name, position, it, state): it for it in position.legal_moves()}
        assert (sorted(moves), position.mover) == (state.legal_actions(), state.current_player())
        is_theirs, started = state.current_player() != number % 2, time.perf_counter()
        if state.move_number() < OPENING_MOVES:
            action = random.choice(sorted(moves))
        elif len(moves) == 1:
            [action] = moves
        elif is_theirs:
            action = bot.step(state)
        else:
            chosen = position.name(host.choose(Turn(position, random.getrandbits(62))).move)
            [action] = (action for action, move in moves.items() if move == chosen)
        seconds[int(is_theirs)] += time.perf_counter() - started
        state.apply_action(action)
        position = position.play(moves[action])
    # Only the referee draws a game of Lines of Action for its length, or for its board alone.
    assert list(position.outcome.returns if position.outcome else (0, 0)) == state.returns()
    return 1 + round(state.returns()[number % 2]), seconds.tolist()


def match(terms: Terms, games: int, workers: int) -> float:
    """Prints the result, and returns our share of the points."""
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        points, seconds = zip(*pool.map(partial(play, terms), range(games)), strict=True)
    pairs = np.bincount(np.reshape(points, (-1, 2)).sum(axis=1), minlength=5).tolist()
    rating, (ours, theirs) = rate(pairs), np.sum(seconds, axis=0)
    low, high = (
        bound if elo is None else 1 / (1 + 10 ** (-elo / 400))
        for elo, bound in ((rating.elo_low, 0), (rating.elo_high, 1))
    )
    (losses, draws, wins), score = np.bincount(points, minlength=3), fmean(points) / 2
    print(
        f"{terms.name}, {terms.player}: {score:.1%} ({low:.1%} to {high:.1%}); {wins} won, {draws} "
        f"drawn, {losses} lost; it thought for {ours:.0f} s and the peer for {theirs:.0f} s",
        flush=True,
    )
    return score


def trained(name: str, minutes: float, workers: int, runs: Path) -> str:
    out = runs / f"{name}-{minutes:g}"
    if not (out / "result.jsonl").exists():
        run = plybreed.train(RULES[name][0], out=out, seed=SEED, minutes=minutes, workers=workers)
        print(f"{name}: {run.verdict}", flush=True)
    return str(out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=[*RULES, "all"])
    parser.add_argument("players", nargs="*")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--seconds", type=float, default=SECONDS, help="for each move")
    parser.add_argument("--odds", type=float, default=1, help="a factor for our player's seconds")
    parser.add_argument("--minutes", type=float, default=5, help="of training")
    parser.add_argument("--runs", type=Path, default=Path("runs/tree-search"))
    given = parser.parse_args()
    for player in given.players or [None]:
        scores = []
        for name in RULES if given.game == "all" else [given.game]:
            text = player or trained(name, given.minutes, given.workers, given.runs)
            terms = Terms(name, text, given.seconds, given.odds)
            scores.append(match(terms, given.games, given.workers))
        if len(scores) > 1:
            print(f"Mean: {fmean(scores):.1%}; least: {min(scores):.1%}")


if __name__ == "__main__":
    main()
