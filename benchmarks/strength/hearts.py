"""A player of `hearts`, alone against three of OpenSpiel's C++ ISMCTSBot, which also keeps score.

python -m benchmarks.strength.hearts mcts runs/hearts [--rotations 500] [--workers 2]

The player takes each seat in turn on the same deal. All get 0.02 s a move. A busy machine would
weaken them, so there give counts, as in `mcts,nodes=1500 --simulations 400`.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial

import numpy as np
import pyspiel

import plybreed
from plybreed.games.position import Position
from plybreed.players.strategy import Host, Turn
from plybreed.support.cancellation import Cancellation

SECONDS, SIDES, ALL_POINTS = 0.02, 4, 26
PEER_EXPLORATION = 10.0  # in points
NO_PASSING = 0


@cache
def host_of(text: str) -> tuple[plybreed.Game, Host]:
    game = plybreed.load_game("hearts")
    player = plybreed.load_player(text if "nodes=" in text else f"{text},time={SECONDS}", game)
    return game, player.strategy.host(game, Cancellation())


def peer(seed: int, simulations: int, exploration: float) -> pyspiel.Bot:
    return pyspiel.ISMCTSBot(
        seed,
        pyspiel.RandomRolloutEvaluator(1, seed),
        exploration,
        simulations or 10**9,
        final_policy_type=pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT,
        max_wall_clock_time=-1.0 if simulations else SECONDS,
    )


def same_deal(position: Position) -> pyspiel.State:
    cells = position.state()[position.game.cell_words]
    state = pyspiel.load_game("hearts(pass_cards=false)").new_initial_state()
    hands = np.array([np.flatnonzero(cells == side + 1) for side in range(SIDES)])
    for action in (NO_PASSING, *hands.T.flat):
        state.apply_action(action)
    return state


def play(text: str, simulations: int, exploration: float, number: int) -> list[float]:
    """Our points, the mean of theirs, and the processor's seconds a move for each."""
    (game, host), (deal, seat) = host_of(text), divmod(number, SIDES)
    position, theirs = game.position(seed=deal), peer(number, simulations, exploration)
    state, seconds, moves = same_deal(position), np.zeros(2), np.zeros(2)
    host.begin()
    while not state.is_terminal():
        action, *others = state.legal_actions()
        is_theirs, started = int(position.mover != seat), time.process_time()
        if others and is_theirs:
            action = theirs.step(state)
        elif others:
            seed = number << 8 | state.move_number()
            action = host.choose(Turn(position.determinized(seed), seed)).move
        seconds[is_theirs] += time.process_time() - started
        moves[is_theirs] += bool(others)
        state.apply_action(action)
        position = position.after(action)
    points = ALL_POINTS - np.array(state.returns())
    return [points[seat], np.delete(points, seat).mean(), *seconds / moves.clip(1)]


def match(text: str, rotations: int, workers: int, simulations: int, exploration: float) -> str:
    play_game = partial(play, text, simulations, exploration)
    play_game(0)  # so that no move waits for a kernel
    with ProcessPoolExecutor(workers) as pool:
        played = np.array(list(pool.map(play_game, range(rotations * SIDES))))
    ours, theirs, our_time, their_time = played.mean(axis=0)
    leads = (played[:, 1] - played[:, 0]).reshape(rotations, SIDES).mean(axis=1)
    margin = 1.96 * leads.std(ddof=1) / rotations**0.5
    return (
        f"{text}: {ours:.2f} points a deal against {theirs:.2f}, which is {leads.mean():.2f} ± "
        f"{margin:.2f} fewer; it took {our_time:.4f} s of the processor a move, and the peer "
        f"{their_time:.4f} s"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", nargs="+")
    parser.add_argument("--rotations", type=int, default=500)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--simulations", type=int, default=0, help="the peer's, in place of a time")
    parser.add_argument("--exploration", type=float, default=PEER_EXPLORATION, help="the peer's")
    players, *settings = vars(parser.parse_args()).values()
    for text in players:
        print(match(text, *settings), flush=True)
