"""Perft, search and random games in the built-in games, beside Stockfish, dame and OpenSpiel."""

import random
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import plybreed
from benchmarks.speed.sweep.rows import Done, Row, Work, program
from plybreed.games.perft import perft

SEARCH_SECONDS, RANDOM_GAMES, PEERS_RANDOM_GAMES = 0.5, 100_000, 3000
STOCKFISH = shutil.which("stockfish") or "/usr/games/stockfish"
DAME = Path(sys.executable).with_name("dame")

# Each position has the depth of its perft: the start, and standard middle games.
CHESS = {
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1": 6,
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1": 5,
    "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10": 5,
}
DRAUGHTS = {
    "W:W31-50:B1-20": 9,
    "W:W25,27,28,30,32,33,34,35,37,38:B12,13,14,16,18,19,21,23,24,26": 13,
}
Peer = Callable[[str, int], Done | int]


def rows() -> Iterator[Row]:
    yield Row("perft chess", "Stockfish", 2, partial(perfts, "chess", CHESS, stockfish_perft))
    yield Row("search chess", "Stockfish", 1, partial(searches, "chess", CHESS, stockfish_search))
    prepare = partial(perfts, "draughts", DRAUGHTS, dame_perft)
    yield Row("perft draughts", "dame", 1, prepare, on_the_clock=True)
    yield Row("search draughts", "dame", 3, partial(searches, "draughts", DRAUGHTS, dame_search))
    yield Row("random games gomoku, 10x10", "OpenSpiel from Python", 25, random_games)


def perfts(name: str, cases: dict[str, int], peer: Peer) -> tuple[Work, Work]:
    """Both list the moves of the last ply without playing them, and neither has a hash table."""
    game = plybreed.load_game(name)
    return over(cases, lambda fen, depth: perft(game.position(fen), depth).nodes), over(cases, peer)


def searches(name: str, cases: dict[str, int], peer: Peer) -> tuple[Work, Work]:
    game = plybreed.load_game(name)
    player = plybreed.load_player(f"classic,time={SEARCH_SECONDS}", game)
    return over(cases, lambda fen, _: player.analyse(game.position(fen)).nodes), over(cases, peer)


def over(cases: dict[str, int], work: Peer) -> Work:
    def run() -> Done | int:
        parts = [work(*case) for case in cases.items()]
        return Done(*map(sum, zip(*parts, strict=True))) if type(parts[0]) is Done else sum(parts)

    return run


def stockfish(fen: str, order: str, last: str) -> tuple[str, float]:
    """Its answer up to a line that begins so, and its processor time from when it was ready."""
    import psutil

    with subprocess.Popen(
        [STOCKFISH], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as engine:

        def ask(command: str, answer: str) -> tuple[str, float]:
            print(command, file=engine.stdin, flush=True)
            text = ""
            while not (line := next(engine.stdout)).startswith(answer):
                text += line
            return text + line, sum(psutil.Process(engine.pid).cpu_times()[:2])

        _, started = ask(f"position fen {fen}\nisready", "readyok")
        text, ended = ask(order, last)
        return text, ended - started


def stockfish_perft(fen: str, depth: int) -> Done:
    text, seconds = stockfish(fen, f"go perft {depth}", "Nodes searched")
    return Done(int(text.split()[-1]), seconds)


def stockfish_search(fen: str, depth: int) -> Done:
    text, seconds = stockfish(fen, f"go movetime {round(1000 * SEARCH_SECONDS)}", "bestmove")
    return Done(int(re.findall(r" nodes (\d+)", text)[-1]), seconds)


def dame_perft(fen: str, depth: int) -> Done:
    """By dame's own clock, which leaves out its start-up."""
    output = program(DAME, "perft", depth, "--fen", fen)()
    nodes, seconds = re.findall(r"= (\d+) in ([\d.]+)s", output)[-1]
    return Done(int(nodes), float(seconds))


def dame_search(fen: str, depth: int) -> Done:
    import dame

    engine, started = dame.Engine(), time.process_time()
    nodes = engine.search(dame.Board(fen), time=SEARCH_SECONDS).nodes
    return Done(nodes, time.process_time() - started)


def random_games() -> tuple[Work, Work]:
    import pyspiel

    game, rules = plybreed.load_game("gomoku,size=10"), pyspiel.load_game("gomoku", {"size": 10})
    player = plybreed.load_player("random", game)

    def ours() -> int:
        match = partial(plybreed.match, game, player, player, workers=1, openings="none")
        return match(games=RANDOM_GAMES).games

    def theirs() -> int:
        for _ in range(PEERS_RANDOM_GAMES):
            state = rules.new_initial_state()
            while not state.is_terminal():
                state.apply_action(random.choice(state.legal_actions()))
        return PEERS_RANDOM_GAMES

    return ours, theirs
