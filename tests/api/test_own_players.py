import threading
import traceback
from random import Random

import numpy as np
import pandas as pd
import pytest
import torch

import plybreed
from plybreed import InputError
from tests.helpers import BLUFF, load_game


class First:
    def choose(self, position):
        return position.legal_moves()[0]


def mobility(position):
    return len(position.legal_moves()) + position.to_array()[0].sum() / 8


def facts(result):
    return result.wins, result.draws, result.losses, result.pairs, result.distinct_pairs


@pytest.mark.parametrize("game", ["checkers", "pig", "schnapsen"])
def test_an_object_a_function_and_a_file_play_the_same_games(game, tmp_path):
    (file := tmp_path / "first.py").write_text("def choose(p):\n    return p.legal_moves()[0]\n")
    players = First(), First().choose, lambda position: position.legal_moves()[0], file
    results = [facts(plybreed.match(game, it, "random", games=8)) for it in players]
    assert results == results[:1] * 4


def test_an_evaluation_plays_as_the_same_weights_do_under_the_teaching_search():
    classic = plybreed.load_player("classic,search=alphabeta,depth=2", "checkers")
    own = plybreed.make_player(
        "checkers",
        evaluate=lambda it: round(classic.weights @ [*it.features().values()], 3),
        depth=2,
    )
    theirs, ours = (
        plybreed.match("checkers", it, "material,depth=1", games=4) for it in (classic, own)
    )
    assert facts(ours) == facts(theirs)


@pytest.mark.parametrize(
    ("game", "depth"), [("connect-four", 2), ("kalah", 2), ("einstein", 1), (BLUFF, 2)]
)
def test_a_batched_evaluation_plays_the_same_games_and_sees_many_at_once(game, depth, tmp_path):
    game, starts = load_game(game), []

    def evaluate_many(positions):
        starts.append(len({id(it.past()[0]) for it in positions}))
        return torch.tensor([[mobility(it)] for it in positions], requires_grad=True)

    players = [
        plybreed.make_player(game, **form, depth=depth, name="mine")
        for form in ({"evaluate": mobility}, {"evaluate_many": evaluate_many})
    ]
    for number, player in enumerate(players):
        plybreed.match(game, player, "random", games=40, save=tmp_path / f"{number}.pgn")
    assert (tmp_path / "0.pgn").read_text() == (tmp_path / "1.pgn").read_text()
    assert max(starts) >= 16
    position = game.position().rolled(1)
    single, many = (it.analyse(position, all_moves=True) for it in players)
    assert (single.best, single.moves) == (many.best, pytest.approx(many.moves))


def test_a_batch_is_bounded_and_one_model_can_take_both_sides(monkeypatch):
    monkeypatch.setattr("plybreed.players.batching.MOST_POSITIONS", 50)
    sizes = []

    class Model:
        def evaluate_many(self, positions):
            sizes.append(len(positions))
            return map(mobility, positions)

    many, single = Model(), plybreed.make_player("tictactoe", evaluate=mobility)
    results = [plybreed.match("tictactoe", it, it, games=20) for it in (many, single)]
    assert facts(results[0]) == facts(results[1]) and max(sizes) == 50


def test_an_object_is_called_on_the_callers_thread_so_its_own_chance_repeats():
    threads = set()

    def player(seed):
        random = Random(seed)
        return lambda it: threads.add(threading.get_ident()) or random.choice(it.legal_moves())

    results = [plybreed.match("checkers", player(1), "random", games=20, workers=n) for n in (1, 4)]
    assert facts(results[0]) == facts(results[1]) and threads == {threading.get_ident()}


def test_an_evaluation_goes_under_tree_search():
    player = plybreed.make_player("tictactoe", evaluate=lambda _: 0, search="mcts", nodes=200)
    assert plybreed.match("tictactoe", player, "random", games=20).score > 0.7


def test_a_tournament_mixes_texts_and_objects_and_goes_into_pandas():
    flat = plybreed.make_player("checkers", evaluate=lambda _: 0.0, depth=1, name="<b>flat")
    players = ["random", First(), First(), flat, "classic,depth=2"]
    result = plybreed.tournament("checkers", players, games=4, anchor=("random", 0))
    table = pd.DataFrame(result.standings).set_index("name")
    assert set(table.index) == {"random", "First (2)", "First (3)", "<b>flat", "classic,depth=2"}
    assert (table.index[0], table.elo["random"], table.games.sum()) == ("classic,depth=2", 0, 80)
    assert "&lt;b&gt;flat" in result._repr_html_() and "<b>" not in result._repr_html_()


def test_an_exception_comes_back_with_its_traceback_and_its_game():
    class Fragile(First):
        calls = 0

        def choose(self, position):
            self.calls, self.last = self.calls + 1, position
            return {}["oops"] if self.calls == 7 else super().choose(position)

    with pytest.raises(KeyError) as caught:
        plybreed.match("tictactoe", "random", player := Fragile(), games=10, openings="none")
    assert traceback.extract_tb(caught.value.__traceback__)[-1].name == "choose"
    [note] = caught.value.__notes__
    position = load_game("tictactoe").position()
    for move in note.rpartition(": ")[2].split():
        position = position.play(move)
    assert position == player.last and str(position) in note and "of tictactoe" in note


def test_a_stop_iteration_is_not_taken_for_the_end_of_the_games():
    with pytest.raises(RuntimeError, match="StopIteration"):
        plybreed.match("tictactoe", lambda _: next(iter([])), "random")


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"choose": lambda _: None}, "legal_moves.*not None"),
        ({"choose": lambda _: 0.5}, "make_player"),
        ({"choose": lambda _: "z9"}, "legal_moves.*off the board"),
        ({"choose": lambda: "a1"}, r"takes \(position\)"),
        ({"choose": "a1"}, "must be a function"),
        ({"choose": First().choose, "depth": 2}, "takes no 'depth'"),
        ({"evaluate": lambda _: "1"}, "a number, not '1'"),
        ({"evaluate": lambda _: None}, "a number, not None"),
        ({"evaluate": lambda _: np.zeros(2)}, "a number, not array"),
        ({"evaluate": lambda _: float("nan")}, "finite, not nan"),
        ({"evaluate": lambda _: torch.tensor([float("inf")])}, "finite, not inf"),
        ({"evaluate": lambda _: 10**400}, "finite"),
        ({"evaluate": mobility, "detph": 2}, "Did you mean 'depth'"),
        ({"evaluate": mobility, "depth": 0}, "from 1 to 64"),
        ({"evaluate": mobility, "choose": mobility}, "just one"),
        ({"evaluate_many": lambda _: [0.0]}, r"each position.*not \(1,\)"),
        ({"evaluate_many": lambda it: np.zeros((len(it), 2))}, "shape"),
        ({"evaluate_many": lambda it: [None] * len(it)}, "each position, not"),
        ({"evaluate_many": lambda it: [np.nan] * len(it)}, "finite"),
        ({"player": First}, r"First\(\)"),
        ({"player": 42}, "42 is not a player"),
        ({}, "None is not a player"),
    ],
)
def test_a_wrong_type_shape_or_value_says_what_was_expected(form, message):
    with pytest.raises(InputError, match=message):
        plybreed.match("tictactoe", plybreed.make_player("tictactoe", **form), "random", games=2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plybreed.match(3, "random", "random"), "3 is not a game"),
        (lambda: plybreed.tournament("tictactoe", "random"), "must be a list"),
        (lambda: plybreed.tournament("tictactoe", ["random"] * 2, anchor="random"), "anchor is"),
        (lambda: plybreed.play_pairs("tictactoe", ["random", "random"]), "two players"),
        (lambda: plybreed.play_pairs("tictactoe", [["random"] * 3]), "two players"),
        (lambda: plybreed.play_pairs("tictactoe", [["random"] * 2] * 2, games=10**6), "in all"),
    ],
)
def test_wrong_arguments(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_each_pairs_score_is_that_of_its_own_match():
    base = plybreed.load_player("classic,depth=2", "checkers")
    rivals = [base.with_weights(base.weights * k) for k in (-1, 0, 1)]
    pairs = [*((it, base) for it in rivals), ("random", First()), (base, "material,depth=1")]
    scores = plybreed.play_pairs("checkers", iter(pairs), games=7, seed=3, workers=3)
    assert scores.tolist() == [
        plybreed.match("checkers", *it, games=7, seed=3).score for it in pairs
    ]
    assert scores[0] < 0.2 < scores[-1] and plybreed.play_pairs("checkers", []).shape == (0,)
