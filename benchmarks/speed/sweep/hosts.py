"""Users' functions and files as players, outside engines, and our players as engines."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random

import plybreed
from benchmarks.speed.sweep.rows import BARE, KIT, Done, Row, Work, repeated, some_way_in
from plybreed.records.game_files import GameFile
from tests.commands import PLYBREED
from tests.helpers import peer

DEPTH, EXCHANGES = 4, 300
FIRST_MOVE = "def choose(position):\n    return position.legal_moves()[0]\n"
ECHO = "import sys\nfor line in sys.stdin: print(line, end='', flush=True)"
UCI_GO = "position startpos moves e2e4 e7e5\ngo depth 1\n", "bestmove"
JSON_GO = '{"command": "go", "depth": 1}\n', '"event": "move"'


def function_beside_open_spiel() -> tuple[Work, Work]:
    import pyspiel

    class FirstMove(pyspiel.Bot):
        def restart_at(self, state: object) -> None:
            pass

        def step(self, state: pyspiel.State) -> int:
            return state.legal_actions()[0]

    def first_move(position: plybreed.Position) -> str:
        return position.legal_moves()[0]

    game = pyspiel.load_game("connect_four")
    bots = [FirstMove(), pyspiel.make_uniform_random_bot(1, 1)]
    ours = partial(plybreed.match, KIT, first_move, "random", games=200, openings="none")
    theirs = repeated(lambda: pyspiel.evaluate_bots(game.new_initial_state(), bots, 1), 200)
    return lambda: ours().games, theirs


def evaluation_beside_open_spiel(method: str) -> tuple[Work, Work]:
    """For each position that is evaluated, since the searches prune differently."""
    import pyspiel
    from open_spiel.python.algorithms.minimax import alpha_beta_search

    def evaluate(position: object) -> float:
        calls.append(None)
        return random()

    def counted(search: Callable[[], object]) -> int:
        calls.clear()
        search()
        return len(calls)

    calls, random, game = list[None](), Random(1).random, plybreed.load_game(KIT)
    own = {method: evaluate if method == "evaluate" else lambda it: [*map(evaluate, it)]}
    ours = partial(plybreed.make_player(game, depth=DEPTH, **own).analyse, game.position())
    theirs = partial(alpha_beta_search, pyspiel.load_game("connect_four"), None, evaluate, DEPTH)
    return partial(counted, ours), partial(counted, theirs)


def exchanges(words: list[object], question: str, answer: str) -> Work:
    """On the clock, and without the program's start."""

    def ask(process: subprocess.Popen[str]) -> None:
        print(question, end="", file=process.stdin, flush=True)
        assert any(answer in line for line in process.stdout), f"{words} failed"

    def work() -> Done:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(list(map(str, words)), **pipes) as process:
            ask(process)
            started = time.perf_counter()
            repeated(partial(ask, process), EXCHANGES)()
            return Done(EXCHANGES, time.perf_counter() - started)

    return work


def beside_stockfish(name: str, player: str, go: tuple[str, str]) -> tuple[Work, Work]:
    ours = exchanges([*PLYBREED, "engine", name, player], *go)
    return ours, exchanges([peer("stockfish")], *UCI_GO)


def moves_in_match(name: str, player: str, games: int) -> Work:
    """Against itself, in the match's own seconds, which leave out loading the players."""
    game = plybreed.load_game(name)
    loaded = plybreed.load_player(player, game)

    def work() -> Done:
        saved = Path(f"hosted{game.file_type}")
        saved.unlink(missing_ok=True)
        options = {"games": games, "workers": 1, "openings": "random", "save": saved}
        seconds = plybreed.match(game, loaded, loaded, **options).seconds
        plies = sum(it.plies - game.opening_plies for it in GameFile(saved, game))
        return Done(plies, seconds)

    return work


def file_beside_a_pipe() -> tuple[Work, Work]:
    Path("first_move.py").write_text(FIRST_MOVE)
    echo = exchanges([sys.executable, "-c", ECHO], "move\n", "move")
    return moves_in_match(KIT, "first_move.py", 100), echo


def engine_beside_python_chess() -> tuple[Work, Work]:
    import chess.engine

    def its_moves() -> Done:
        with chess.engine.SimpleEngine.popen_uci(str(peer("stockfish"))) as engine:
            board, started = chess.Board(), time.perf_counter()
            for _ in range(EXCHANGES):
                board = chess.Board() if board.is_game_over() else board
                board.push(engine.play(board, chess.engine.Limit(depth=1)).move)
            return Done(EXCHANGES, time.perf_counter() - started)

    return moves_in_match("chess", f"uci:{peer('stockfish')},depth=1", 10), its_moves


def bot_beside_analyse() -> tuple[Work, Work]:
    import pyspiel

    position = some_way_in(game := plybreed.load_game("openspiel:connect_four"), 10)
    player, state = (
        plybreed.load_player("mcts,nodes=20", game),
        pyspiel.load_game("connect_four").new_initial_state(),
    )
    for each in position.past()[1:]:
        state.apply_action(each.last_move)
    ours = partial(plybreed.openspiel_bot(player).step, state)
    return repeated(ours, 20), repeated(partial(player.analyse, position), 20)


def rows() -> Iterator[Row]:
    title, beside = f"match {KIT} with a function, Python", "OpenSpiel's evaluate_bots"
    yield Row(title, beside, 0.5, function_beside_open_spiel)
    for method in ("evaluate", "evaluate_many"):
        prepare = partial(evaluation_beside_open_spiel, method)
        yield Row(f"{KIT}, a leaf of {method}, Python", "OpenSpiel's alpha-beta", BARE, prepare)
    yield Row("a step of openspiel_bot, Python", "analyse", BARE, bot_beside_analyse)
    yield Row(f"{KIT}, a move of a file", "a line through a pipe", 0.1, file_beside_a_pipe, True)
    yield Row("chess, a move of Stockfish", "python-chess", 1, engine_beside_python_chess, True)
    for name, player, go in ("chess", "classic", UCI_GO), (KIT, "classic", JSON_GO):
        prepare = partial(beside_stockfish, name, player, go)
        yield Row(f"{name}, go to depth 1, as an engine", "Stockfish", 0.25, prepare, True)
