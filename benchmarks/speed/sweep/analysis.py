"""Asking a player for its move, and the exact methods: solving, CFR and best responses."""

import inspect
from collections.abc import Iterator
from functools import partial

import plybreed
from benchmarks.speed.sweep.rows import (
    BUILT_IN,
    CLASS,
    KIT,
    Done,
    Row,
    Work,
    here,
    kernels_row,
    repeated,
    some_way_in,
    timed,
)

SEARCHES = {
    BUILT_IN: ("classic,nodes=100000", "champion,nodes=60000", "champion,level=5"),
    KIT: ("classic,nodes=200000", "mcts,nodes=10000", "mcts,level=5"),
    CLASS: ("mcts,nodes=100",),
    "schnapsen": ("classic,nodes=200000", "champion,nodes=3000"),
    "gomoku,size=10": ("reference,search=mcts,nodes=300",),
    "hearts": ("mcts,nodes=1000",),
    "openspiel:hex": ("mcts,nodes=300",),
}
SHALLOW_IN_OPEN_SPIEL = {KIT: "connect_four", "gomoku": "gomoku", "hex": "hex(board_size=9)"}
EASY_AI_DEPTH = 5


def analysis(name: str, player: str, times: int = 1) -> Work:
    position = some_way_in(game := plybreed.load_game(name), 6)
    return repeated(partial(plybreed.load_player(player, game).analyse, position), times)


def shallow_beside_python_chess() -> tuple[Work, Work]:
    """It does no search: it only tries each move."""
    import chess

    def try_each() -> None:
        for move in board.legal_moves:
            board.push(move)
            board.pop()

    board = chess.Board(str(some_way_in(plybreed.load_game("chess"), 6)))
    return analysis("chess", "classic,depth=1", 200), repeated(try_each, 200)


def shallow_beside_open_spiel(name: str) -> tuple[Work, Work]:
    import pyspiel

    game = pyspiel.load_game(SHALLOW_IN_OPEN_SPIEL[name])
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 1), 2, 20, 100, True, 1, False)
    theirs = repeated(partial(bot.step, game.new_initial_state()), 50)
    return analysis(name, "mcts,nodes=20", 50), theirs


def champion_beside_classic(name: str) -> tuple[Work, Work]:
    position = some_way_in(game := plybreed.load_game(name), 8)

    def nodes(source: str) -> Work:
        player = plybreed.load_player(f"{source},nodes=60000", game)
        return lambda: player.analyse(position).nodes

    return nodes("champion"), nodes("classic")


def beside_easy_ai() -> tuple[Work, Work]:
    """Its own Connect Four, unchanged. Ours is loaded afresh, so that it remembers nothing."""
    from easyAI import AI_Player, Negamax
    from easyAI.games import ConnectFour

    def ours() -> Done:
        game = plybreed.load_game(inspect.getfile(ConnectFour))
        player = plybreed.load_player(f"classic,depth={EASY_AI_DEPTH}", game)
        return timed(partial(player.analyse, game.position()))

    search = Negamax(EASY_AI_DEPTH)
    return ours, lambda: timed(partial(search, ConnectFour([AI_Player(search)] * 2)))


def solving_beside_open_spiel() -> tuple[Work, Work]:
    import pyspiel
    from open_spiel.python.algorithms.minimax import alpha_beta_search

    theirs = partial(alpha_beta_search, pyspiel.load_game("tic_tac_toe"))
    return partial(plybreed.solve, "tictactoe"), theirs


def cfr_beside_open_spiel() -> tuple[Work, Work]:
    """By the iteration. `benchmarks.speed.cfr` compares them by the exploitability reached."""
    import pyspiel

    from plybreed.search.cfr.discounted import Regrets, iterated
    from plybreed.search.cfr.tree import flatten

    tree = flatten(plybreed.load_game("leduc-poker"))
    solver = pyspiel.CFRPlusSolver(pyspiel.load_game("leduc_poker"))
    return (
        lambda: iterated(tree, Regrets.none(tree.sets), 500).iterations,
        repeated(solver.evaluate_and_update_policy, 10),
    )


def exploitability_beside_open_spiel() -> tuple[Work, Work]:
    import pyspiel

    game = pyspiel.load_game("leduc_poker")
    theirs = repeated(partial(pyspiel.exploitability, game, pyspiel.UniformRandomPolicy(game)), 1)
    return partial(plybreed.exploitability, "leduc-poker", "random"), theirs


def rows() -> Iterator[Row]:
    peer = "python-chess, trying each move"
    yield Row("chess, classic,depth=1, Python", peer, 1, shallow_beside_python_chess)
    for name in SHALLOW_IN_OPEN_SPIEL:
        prepare = partial(shallow_beside_open_spiel, name)
        yield Row(f"{name}, mcts,nodes=20, Python", "OpenSpiel's MCTSBot", 0.5, prepare)
    for name, players in SEARCHES.items():
        for player in players:
            yield kernels_row(f"{name}, {player}, Python", partial(analysis, name, player))
    for name in ("chess", "draughts", "checkers", "gomoku"):
        prepare = partial(champion_beside_classic, name)
        yield Row(f"{name}, a node of champion, Python", "a node of classic", 0.4, prepare)
    yield Row("easyAI's Connect Four, depth 5, Python", "easyAI's Negamax", 1, beside_easy_ai)
    yield Row("solve tictactoe, Python", "OpenSpiel's alpha-beta", 1, solving_beside_open_spiel)
    for name in ("connect-four,width=4,height=4", "pig,goal=30", "leduc-poker"):
        yield kernels_row(f"solve {name}, command", partial(here, f"solve {name}"))
    yield Row("CFR in leduc-poker, Python", "OpenSpiel's CFRPlusSolver", 10, cfr_beside_open_spiel)
    yield Row("exploitability, Python", "OpenSpiel", 1, exploitability_beside_open_spiel)
