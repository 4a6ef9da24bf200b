from fractions import Fraction
from functools import cache
from random import Random

import numpy as np
import pytest

import plybreed
from plybreed.players.strategy import Turn
from plybreed.search.mcts.settings import repeated_share
from plybreed.search.mcts.tree import children
from plybreed.search.requests import Request
from plybreed.support.cancellation import Cancellation
from tests.helpers import BLUFF, ROOT, load_game, play_moves, random_line

EXTRA_TURNS = str(ROOT / "tests" / "games" / "extra_turns.py")
RACE = """
from plybreed.kit import CHANCE, ONGOING
WIDTH = HEIGHT = 1
EXTRA = 3  # each side's distance, and whose turn it is
def legal_moves(state):
    return [0, 1]
def chances(state):
    yield 10, 2
    yield 11, 1
    yield 13, 2
def play(state, move):
    if move == 1:
        return CHANCE
    state.extra[state.extra[2]] += 1 if move == 0 else move - 9
    state.extra[2] = 1 - state.extra[2]
    return state.extra[2]
def winner(state):
    for side in range(2):
        if state.extra[side] >= 7:
            return side if state.extra[side] == 7 else 1 - side
    return ONGOING
"""


def analyse(position, text, **options):
    return plybreed.load_player(text, position.game).analyse(position, **options)


@cache
def exact(position):
    """The first side's expected score, by expectiminimax over `Position`."""
    if outcome := position.outcome:
        return Fraction(1, 2) if outcome.winner is None else Fraction(1 - outcome.winner)
    if position.mover == plybreed.CHANCE:
        odds = position.chances().items()
        return sum(Fraction(p).limit_denominator() * exact(position.play(it)) for it, p in odds)
    values = [exact(position.play(move)) for move in position.legal_moves()]
    return min(values) if position.mover else max(values)


def for_mover(position, value):
    return float(1 - value if position.mover else value)


def host_of(text, game):
    host = plybreed.load_player(text, game).strategy.host(game, Cancellation())
    host.begin()
    return host


@pytest.mark.parametrize("name", ["tictactoe", EXTRA_TURNS])
@pytest.mark.parametrize("player", ["mcts", "mcts,rave=false,mast=false", "classic,search=mcts"])
def test_proofs_agree_with_minimax(name, player):
    game, random = load_game(name), Random(1)
    for position in (it for _ in range(6) for it in random_line(game, random)[2:-1]):
        found, truth = analyse(position, f"{player},nodes=50000"), exact(position)
        error = abs(found.win_rates[found.best] - for_mover(position, truth))
        assert error < 0.03 if truth == 0.5 else (error == 0 and found.nodes < 50_000)
        assert exact(position.play(found.best)) == truth
        assert np.sign(found.mate or 0) == 2 * for_mover(position, truth) - 1


def test_without_the_solver_every_simulation_is_run():
    position = play_moves(load_game("tictactoe").position(), "a1 b1 a2 b2")
    proven, plain = (analyse(position, f"mcts,nodes=500,solver={it}") for it in ("true", "false"))
    assert (proven.best, proven.mate, plain.best) == ("a3", 1, "a3")
    assert proven.nodes < 50
    assert plain.nodes == sum(plain.visits.values()) == 500


def test_dice_values_converge_on_the_exact_ones(tmp_path):
    (path := tmp_path / "race.py").write_text(RACE)
    game, checked = load_game(str(path)), 0
    for position in (it for seed in range(4) for it in random_line(game, Random(seed))[:-1]):
        if position.mover != plybreed.CHANCE:
            found, truth = (
                analyse(position, "mcts,nodes=100000"),
                for_mover(position, exact(position)),
            )
            assert found.chances
            assert found.score == pytest.approx(truth, abs=0.02)
            assert (found.mate is not None) == (truth in (0, 1))
            checked += 0 < truth < 1
    assert checked > 5


def test_the_tree_is_kept_for_the_next_turn_and_not_for_the_next_game():
    game = load_game("connect-four")
    host = host_of("mcts,nodes=3000", game)
    first = host.driver.search(game.position(), 1, Request())
    later = play_moves(game.position(), " ".join(first.pv[:2]))
    assert sum(host.driver.search(later, 1, Request()).visits.values()) > 3100
    host.begin()
    assert sum(host.driver.search(later, 1, Request()).visits.values()) == 3000


def test_a_full_tree_is_pruned_and_stays_whole():
    game = load_game("connect-four")
    driver = host_of("mcts,nodes=60000,hash=1", game).driver
    found, tree = driver.search(game.position(), 1, Request()), driver._search.tree
    assert (found.best, sum(found.visits.values())) == ("d", 60_000)
    assert sum(it.nbytes for it in tree if isinstance(it, np.ndarray)) < 1.01 * 2**20
    waiting, reached = [(int(tree.root[0]), game.position())], 0
    while waiting:
        node, position = waiting.pop()
        if below := children(tree, node):
            assert tree.moves[below].tolist() == position.move_codes().tolist()
            assert tree.visits[below].sum() <= tree.visits[node]
        waiting += [(it, position.after(int(tree.moves[it]))) for it in below]
        reached += 1
    assert reached == tree.end[0] - tree.root[0]


def test_a_gui_may_name_the_moves_to_choose_among():
    position = play_moves(load_game("tictactoe").position(), "a1 b1 a2 b2")
    host, allowed = host_of("mcts", position.game), position.read_move("c3")
    assert position.name(host.choose(Turn(position, 1)).move) == "a3"
    assert host.choose(Turn(position, 1, Request(moves=(allowed,)))).move == allowed


def test_a_third_repetition_is_a_proven_draw():
    start = load_game("chess").position("7k/8/8/8/8/qq6/8/6NK w - - 0 1")
    found = analyse(
        play_moves(start, "Ne2 Kg8 Ng1 Kh8 Ne2 Kg8 Ng1"), "classic,search=mcts,nodes=300"
    )
    assert found.win_rates["g8h8"] == 0.5 < found.win_rates[found.best]


def test_a_python_evaluation_searches_as_the_compiled_one_does(tmp_path):
    (path := tmp_path / "men.py").write_text(
        "def evaluate(position):\n"
        "    return len(position.pieces(position.mover)) - len(position.pieces(1 - position.mover))"
    )
    position, texts = play_moves(load_game("othello").position(), "d3 c3"), (path, "material")
    own, compiled = (analyse(position, f"{it},search=mcts,nodes=200,depth=9") for it in texts)
    assert own.visits == compiled.visits
    assert len(own.visits) > 1


@pytest.mark.parametrize("name", ["schnapsen", BLUFF])
def test_only_the_view_decides_with_hidden_information(name):
    game = load_game(name)
    position = game.position(seed=4)
    others = (position.determinized(seed) for seed in range(20))
    twin = next(it for it in others if it != position)
    first, second = (analyse(it, "mcts,nodes=400") for it in (position, twin))
    assert (first.visits, first.score) == (second.visits, second.score)


@pytest.mark.parametrize(
    ("name", "stronger", "weaker", "games"),
    [
        ("hex", "mcts,nodes=150", "mcts,nodes=150,rave=false,mast=false", 16),
        ("connect-four", "mcts,level=6", "mcts,level=3", 20),
        ("schnapsen", "mcts,nodes=300", "random", 60),
        ("einstein", "mcts,nodes=300", "random", 40),
    ],
)
def test_it_wins_where_it_should(name, stronger, weaker, games):
    game = load_game(name)
    players = [plybreed.load_player(it, game) for it in (stronger, weaker)]
    alone, shared = (plybreed.match(game, *players, games=games, workers=it) for it in (1, 2))
    assert alone.superiority > 0.975
    assert alone.pairs == shared.pairs


def test_moves_that_come_round_again_are_told_from_those_that_do_not():
    assert repeated_share(load_game("hex")) == 0
    assert repeated_share(load_game("kalah")) > 0.5


def test_analyse_shows_visits_and_win_rates(cli):
    shown = cli("analyse", "hex", "mcts,nodes=500").out
    assert "500 simulations" in shown
    assert "visits  win rate" in shown
    assert "and 73 more, which --all lists" in shown
    found = cli("analyse", "hex", "mcts,nodes=500", "--all", "--json").json
    assert [*found["visits"]] == [*found["win_rates"]] == [*found["moves"]]
    assert [*found["visits"].values()] == sorted(found["visits"].values(), reverse=True)
    assert cli("analyse", "tictactoe", "mcts,depth=2,nodes=900", "--json").json["depth"] == 2


def test_a_player_file_records_its_searcher(cli, tmp_path):
    header = 'format = 1\ngame = "hex"\nbrain = "playouts"\n'
    (tmp_path / "a.toml").write_text(f'{header}searcher = "mcts,rave=false"')
    (tmp_path / "b.toml").write_text(f'{header}searcher = "mcts,book=x"')
    texts = "a.toml", "mcts,rave=false", "a.toml,rave=true", "mcts"
    visits = [cli("analyse", "hex", f"{it},nodes=200", "--json").json["visits"] for it in texts]
    assert visits[0] == visits[1] != visits[2] == visits[3]
    assert "cannot set 'book'" in cli("analyse", "hex", "b.toml").refusal


@pytest.mark.parametrize(
    ("player", "said"),
    [
        ("mcts,exploration=-1", "exploration needs a number from 0 to 100"),
        ("mcts,exploration=nan", "exploration needs a number"),
        ("mcts,rave=maybe", "value of rave"),
        ("mcts,playouts=0.5", "playouts can only be 1"),
        ("mcts,samples=3", "hides nothing"),
        ("mcts,search=engine", "Try search=mcts"),
        ("mcts,without=lmr", "takes no 'without'"),
        ("classic,rave=false", "takes no 'rave'"),
        ("random,search=mcts", "Try search=none"),
    ],
)
def test_bad_options(cli, player, said):
    assert said in cli("analyse", "tictactoe", player).refusal
