"""Players against OpenSpiel's C++ MCTSBot, with OpenSpiel as the referee.

python -m benchmarks.strength.tree_search hex mcts runs/hex [--games 200] [--workers 2]
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from random import Random

import numpy as np
import pyspiel

import plybreed
from plybreed.arena.ratings.elo import rate
from plybreed.players.strategy import Host, Turn
from plybreed.support.cancellation import Cancellation
from tests.open_spiel_games import GAMES, action_of

SECONDS, OPENING_MOVES = 0.1, 2


def peer(game: pyspiel.Game, seed: int) -> pyspiel.MCTSBot:
    """One random playout at each leaf, and the solver."""
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(
        game, evaluator, 1.0, 10**9, 1000, True, seed, False, max_wall_clock_time=SECONDS
    )


@cache
def seated(name: str, text: str) -> Host:
    game = plybreed.load_game(name)
    host = plybreed.load_player(f"{text},time={SECONDS}", game).strategy.host(game, Cancellation())
    host.begin()
    host.choose(Turn(game.position(), 0))
    return host


def play(name: str, text: str, number: int) -> tuple[int, list[float]]:
    """Our points out of 2, and the seconds that we and the peer took."""
    rules, host, random = pyspiel.load_game(GAMES[name]), seated(name, text), Random(number // 2)
    state, position = rules.new_initial_state(), plybreed.load_game(name).position()
    bot, seconds = peer(rules, number), np.zeros(2)
    host.begin()
    while not state.is_terminal():
        moves = {action_of(name, position, it, state): it for it in position.legal_moves()}
        assert sorted(moves) == state.legal_actions()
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
    return 1 + round(state.returns()[number % 2]), seconds.tolist()


def match(name: str, text: str, games: int, workers: int) -> str:
    with ProcessPoolExecutor(workers) as pool:
        points, seconds = zip(*pool.map(partial(play, name, text), range(games)), strict=True)
    pairs = np.bincount(np.reshape(points, (-1, 2)).sum(axis=1), minlength=5).tolist()
    rating, (ours, theirs) = rate(pairs), np.sum(seconds, axis=0)
    low, high = (
        bound if elo is None else 1 / (1 + 10 ** (-elo / 400))
        for elo, bound in ((rating.elo_low, 0), (rating.elo_high, 1))
    )
    losses, draws, wins = np.bincount(points, minlength=3)
    return (
        f"{name}, {text}: {np.mean(points) / 2:.1%} ({low:.1%} to {high:.1%}); {wins} won, "
        f"{draws} drawn, {losses} lost; it thought for {ours:.0f} s and the peer for {theirs:.0f} s"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=["hex", "connect-four", "othello", "breakthrough", "kalah"])
    parser.add_argument("players", nargs="*")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()
    for text in arguments.players:
        print(match(arguments.game, text, arguments.games, arguments.workers), flush=True)
