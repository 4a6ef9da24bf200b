"""A player of one of OpenSpiel's games against its C++ MCTSBot, with OpenSpiel as the referee.

python -m benchmarks.strength.open_spiel pentago runs/pentago [--games 100] [--workers 2]

The player takes each seat in turn after the same random opening, and the peer has all the others.
Both get 0.1 s a move. A busy machine would weaken both, so there give the player a count of nodes,
as in `runs/pentago,nodes=3000`. The peer then gets the simulations of 0.1 s on the processor.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from random import Random

import numpy as np
import pyspiel

import plybreed
from benchmarks.strength.tree_search import SECONDS, peer

FIRST_SIMULATIONS = 100


class CountingPeer:
    """It times each of its searches by the processor, to find the count for the next."""

    def __init__(self, game: pyspiel.Game, seed: int) -> None:
        self._game, self._random, self._count = game, Random(seed), 0

    def step(self, state: pyspiel.State) -> int:
        if not self._count:
            self._search(state, FIRST_SIMULATIONS)
        return self._search(state, self._count)

    def _search(self, state: pyspiel.State, count: int) -> int:
        seed, started = self._random.getrandbits(30), time.process_time()
        evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
        root = pyspiel.MCTSBot(
            self._game, evaluator, 1.0, count, 1000, True, seed, False
        ).mcts_search(state)
        self._count = max(round(root.explore_count * SECONDS / (time.process_time() - started)), 2)
        return root.best_child().action


@cache
def player_of(name: str, text: str) -> plybreed.Player:
    game = plybreed.load_game(f"openspiel:{name}")
    player = plybreed.load_player(text if "nodes=" in text else f"{text},time={SECONDS}", game)
    player.analyse(game.position().rolled(0))  # so that no move waits for a kernel
    return player


def play(name: str, text: str, number: int) -> tuple[float, bool, float, float]:
    """Our share of the win, whether we won alone, and the processor's seconds a move for each."""
    game = pyspiel.load_game(name)
    opening, seat = divmod(number, sides := game.num_players())
    ours = plybreed.openspiel_bot(player_of(name, text), seed=number)
    theirs = (CountingPeer if "nodes=" in text else peer)(game, number)
    state, random, seconds, moves = game.new_initial_state(), Random(opening), [0.0, 0.0], [0, 0]
    while not state.is_terminal():
        if state.is_chance_node():
            action = random.choices(*zip(*state.chance_outcomes(), strict=True))[0]
        elif state.move_number() < sides or len(state.legal_actions()) == 1:
            action = Random(f"{opening} {state.move_number()}").choice(state.legal_actions())
        else:
            is_theirs, started = state.current_player() != seat, time.process_time()
            action = (theirs if is_theirs else ours).step(state)
            seconds[is_theirs] += time.process_time() - started
            moves[is_theirs] += 1
        state.apply_action(action)
    leads = np.equal(state.returns(), max(state.returns()))
    share = leads[seat] / leads.sum()
    return share, share == 1, *np.divide(seconds, np.maximum(moves, 1))


def match(name: str, text: str, games: int, workers: int) -> str:
    sides = pyspiel.load_game(name).num_players()
    rotations = max(-(-games // sides), 2)
    with ProcessPoolExecutor(workers) as pool:
        played = pool.map(partial(play, name, text), range(rotations * sides))
        shares, wins, ours, theirs = np.array(list(played)).T
    error = shares.reshape(rotations, sides).mean(axis=1).std(ddof=1) / rotations**0.5
    won, lost = int(wins.sum()), int((shares == 0).sum())
    return (
        f"{name}, {text}: {shares.mean():.1%}, with a standard error of {error:.1%}; {won} won, "
        f"{len(shares) - won - lost} drawn, {lost} lost; it took {ours.mean():.3f} s of the "
        f"processor a move, and the peer {theirs.mean():.3f} s"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", help="in OpenSpiel's spelling")
    parser.add_argument("players", nargs="+")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()
    for text in arguments.players:
        print(match(arguments.game, text, arguments.games, arguments.workers), flush=True)
