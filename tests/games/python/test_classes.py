import pickle
from copy import deepcopy
from dataclasses import dataclass
from random import Random

import numpy as np
import pytest

import plybreed
from plybreed import InputError
from plybreed.games.python import nodes
from plybreed.games.python.snapshots import clone, contents
from tests.cases import class_games
from tests.cases.class_games import Blind, Claims, Guessing, Nim, Wager

FILE = class_games.__file__


def best(game, player, position=None, seed=0):
    return plybreed.load_player(player, game).analyse(position or game.position(), seed=seed)


@pytest.mark.parametrize("stones", [5, 6, 7, 11])
@pytest.mark.parametrize("player", ["classic,depth=12", "mcts,nodes=3000"])
def test_the_searchers_solve_nim(player, stones):
    game = plybreed.load_game(Nim, stones=stones)
    assert game.is_plain_duel and best(game, player).best == str(stones % 4)


def test_a_class_has_one_title_however_it_is_loaded():
    game = plybreed.load_game(f"{FILE}:Nim,stones=7")
    assert game.title == plybreed.load_game(Nim, stones=7).title == "class_games.py:Nim,stones=7"
    assert plybreed.load_game(str(game)) == game == pickle.loads(pickle.dumps(game))


@pytest.mark.parametrize(
    ("text", "said"),
    [("", "several games: Nim, Claims"), (":Nym", "no class 'Nym'"), (":Nim,stone=3", "'stones'")],
)
def test_a_wrong_name_is_explained(text, said):
    with pytest.raises(InputError, match=said):
        plybreed.load_game(FILE + text)


@pytest.mark.parametrize("kind", [Nim, Claims, Wager, Guessing])
def test_positions_outlive_the_cache_and_agree_with_the_class(kind, monkeypatch):
    monkeypatch.setattr(nodes, "GENERATION_BYTES", 1)
    game, random, kept = plybreed.load_game(kind), Random(1), []
    for seed in range(10):
        position = game.position(seed=seed)
        own = game.referee.snapshot(position.state())
        while not own.is_over():
            moves = dict(own.chances()) if own.mover == plybreed.CHANCE else own.legal_moves()
            assert set(position.legal_moves()) == set(map(str, moves))
            own.play(move := random.choice(sorted(moves)))
            kept.append((position := position.play(str(move)), deepcopy(own)))
        assert position.outcome.returns == tuple(own.scores())
    other = plybreed.load_game(kind)
    for position, own in kept:
        assert vars(other.referee.snapshot(position.state())) == vars(own)
        assert np.array_equal(game.position(str(position)).state(), position.state())


def test_a_playout_does_not_copy_at_each_move():
    calls = {"copy": 0, "play": 0}

    class Counted(Nim):
        def copy(self):
            calls["copy"] += 1
            return deepcopy(self)

        def play(self, move):
            calls["play"] += 1
            self.past = (getattr(self, "past", 0) * 4 + move) % 1_000_003
            super().play(move)

    game = plybreed.load_game(Counted, stones=200)
    calls.update(copy=0, play=0)
    best(game, "mcts,nodes=50")
    assert calls["play"] > 20 * calls["copy"] > 0


@pytest.mark.parametrize("kind", [Nim, Claims, Wager])
@pytest.mark.parametrize("most", [1, 100])
def test_a_rush_ends_where_its_moves_lead(kind, most):
    game = plybreed.load_game(kind)
    for seed in range(10):
        rushed, stepped = game.position().state(), game.position().state()
        moves, movers = np.zeros((2, most), np.int64)
        made = game.new_rush()(rushed, seed, moves, movers)
        for move, mover in zip(moves[:made].tolist(), movers, strict=False):
            assert stepped[0] == mover
            game.rules.play(stepped, move)
        end = game.referee.snapshot(rushed)
        assert vars(end) == vars(game.referee.snapshot(stepped))
        assert made == most or end.is_over()


def test_a_rush_rolls_dice_by_their_odds():
    game, (moves, movers) = plybreed.load_game(Wager), np.zeros((2, 1), np.int64)
    state, rolls = game.position().play("go for it").state(), []
    for seed in range(900):
        game.new_rush()(state.copy(), seed, moves, movers)
        rolls += game.write_moves(state, moves.tolist())
    assert rolls.count("9") == pytest.approx(300, abs=45)


def test_dice_keep_their_odds():
    game = plybreed.load_game(Wager)
    assert game.position().play("go for it").chances() == pytest.approx({"9": 1 / 3, "0": 2 / 3})
    assert str(game.position().play("go for it")) == 'start "go for it"'
    assert best(game, "mcts,nodes=2000").best == "go for it"


def test_three_sides_with_scores():
    game = plybreed.load_game(Claims)
    assert (game.players, game.has_scores) == (3, True)
    assert game.position().legal_moves()[:2] == ["('a', 1)", "('a', 2)"]
    assert best(game, "mcts,nodes=500").best.endswith("3)")
    assert game.position().play("b 2").array_for(0).tolist() == [[[2.0]]]


def test_a_searcher_sees_no_more_than_its_side():
    game, answers = plybreed.load_game(Guessing), {}
    for seed in range(30):
        position = game.position(seed=seed)
        analysis = best(game, "mcts,nodes=200", position)
        answers.setdefault(position.view(0), set()).add((analysis.best, analysis.score))
        assert str(position.determinized(0)).startswith("guess=")
    assert len(answers) == 5 and all(len(it) == 1 for it in answers.values())
    assert [answers[it].pop()[0] for it in ("(0, 0)", "(4, 0)")] == ["low", "high"]


def test_without_guess_only_the_observation_is_given():
    game, seen = plybreed.load_game(Blind), []
    with pytest.raises(InputError, match=r"no guess\(side, rng\)"):
        best(game, "mcts,nodes=10")
    assert best(game, "random").best in ("high", "low")

    def choose(position):
        seen.append((str(position), position.view(position.mover), position.to_array()))
        with pytest.raises(InputError):
            position.play("high")
        with pytest.raises(InputError):
            position.view(1 - position.mover)
        return "high"

    plybreed.match(game, choose, "random", games=4, workers=1)
    assert len(seen) == 4 and all(text == view for text, view, _ in seen)


def test_a_player_in_a_file_plays_a_class(tmp_path):
    (path := tmp_path / "perfect.py").write_text(
        "def choose(position):\n"
        "    return str((10 - sum(map(int, str(position).split()[1:]))) % 4 or 1)\n"
    )
    game = plybreed.load_game(Nim)
    assert best(game, path, game.position("start 3")).best == "3"


def test_evolution_says_what_a_class_without_features_needs(tmp_path):
    with pytest.raises(InputError, match=r"features\(side\)"):
        plybreed.train("tictactoe-weights", game=Nim, out=tmp_path / "run")


class Card:
    def __init__(self, rank):
        self.rank = rank

    def __repr__(self):
        return f"card{self.rank}"


@dataclass
class Hand:
    cards: list


def test_moves_may_be_objects_of_the_position():
    class Discards(Nim):
        def __init__(self):
            self.hand, self.mover = Hand([Card(1), Card(2), Card(2)]), 0

        def legal_moves(self):
            return self.hand.cards

        def play(self, move):
            self.hand.cards.remove(move)
            self.mover = 1 - self.mover

        def is_over(self):
            return not self.hand.cards

    game = plybreed.load_game(Discards)
    assert game.position().legal_moves() == ["card1", "card2"]
    assert best(game, "classic,depth=4").mate == 2


JOKER, SUITS = Card(0), [Card(1), Card(2)]


def test_a_copy_keeps_the_globals_that_it_holds():
    class Jokers(Nim):
        def __init__(self):
            self.hand, self.shown, self.mover = [JOKER, *SUITS], [], 0

        def legal_moves(self):
            return [at for at, card in enumerate(self.hand) if card is not JOKER]

        def play(self, move):
            self.shown += [self.hand.pop(move), JOKER]
            self.mover = 1 - self.mover

        def is_over(self):
            return self.hand == [JOKER]

    assert best(plybreed.load_game(Jokers), "classic,depth=4").mate == -1


def test_a_game_that_goes_round_in_circles():
    class Stalling(Nim):
        def legal_moves(self):
            return [0]

    with pytest.raises(InputError, match="set max_plies"):
        plybreed.match(Stalling, "random", "random", games=2, workers=1)
    Stalling.max_plies = 5
    outcome = plybreed.load_game(Stalling).position("start 0 0 0 0 0").outcome
    assert outcome.reason == "the limit of 5 plies" and outcome.winner is None


def test_contents_tell_apart_whatever_differs():
    row, values = [0], [0, 1, 1.5, "1", b"1", None, (1,), [1], {1}, {1: 0}, {0: 1}, [[1]], Card(1)]
    values += [Card(2), Hand([]), np.zeros(2), np.zeros((1, 2)), np.zeros(2, int), range(1)]
    values += [[row, row], [[0], [0]], ["list", [1]], ("list", [1]), Nim, Claims]
    assert len(set(map(contents, values))) == len(values)
    assert [contents(clone(it, {})) for it in values] == list(map(contents, values))
    assert contents({"b", "a", 8, 0}) == contents({0, 8, "a", "b"})
