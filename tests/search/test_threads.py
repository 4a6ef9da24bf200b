from random import Random

import pytest

import plybreed
from plybreed import InputError
from plybreed.arena.events.event import Event
from plybreed.arena.play.hosting import Conditions
from plybreed.engines.session import Session
from tests.helpers import load_game, random_line


@pytest.mark.parametrize("name", ["tictactoe", "connect-four", "pig"])
def test_threads_find_the_value_that_one_does(name):
    game, depth = load_game(name), 9 if name == "tictactoe" else 4
    one, four = (
        plybreed.load_player(f"classic,depth={depth},selective=false,threads={n}", game)
        for n in (1, 4)
    )
    for position in random_line(game, Random(1))[:-1][:12]:
        if not position.chances():
            assert four.analyse(position).score == one.analyse(position).score


def test_a_crowded_table_gives_only_legal_moves_and_the_nodes_are_shared():
    player = plybreed.load_player("classic,nodes=20000,hash=1,threads=8", "chess")
    for position in random_line(player.game, Random(2))[:40:2]:
        found = player.analyse(position)
        assert found.best in position.legal_moves() and found.nodes <= 20_100
    assert found.nodes > 20_000 / 8 + 100


def test_an_event_leaves_a_core_for_each_thread(monkeypatch):
    monkeypatch.setattr("plybreed.arena.play.executors.available_cores", lambda: 8)
    players = [plybreed.load_player(it, "checkers") for it in ("classic,threads=3", "random")]
    with Event(players[0].game).arena(Conditions(), players) as arena:
        assert arena.workers == 2
    assert plybreed.match("checkers", *players, games=4).score == 1


@pytest.mark.parametrize(
    ("game", "text"), [("chess", "mcts"), ("schnapsen", "classic"), ("chess", "random")]
)
def test_a_search_with_one_thread_says_so(game, text):
    with pytest.raises(InputError, match="thread"):
        plybreed.load_player(f"{text},threads=2", game)


def test_a_guis_threads_reach_the_search():
    session = Session(load_game("chess"), "classic", 1)
    session.configure(threads=3)
    assert session.load().result().driver._limits.threads == 3


@pytest.mark.parametrize("margin", ["futility", "reverse_futility", "improving", "aspiration"])
def test_each_margin_changes_the_search_and_is_the_usual_one_unless_given(margin):
    usual = {"futility": 1, "reverse_futility": 0.75, "improving": 0.6, "aspiration": 0.25}[margin]
    position = load_game("chess").position().play("e4")
    texts = (
        f"classic,depth=7{it}" for it in ("", f",{margin}_margin={usual}", f",{margin}_margin=0.02")
    )
    plain, same, other = (plybreed.load_player(it, "chess").analyse(position).nodes for it in texts)
    assert plain == same != other
