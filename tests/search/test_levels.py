"""What every level does, whichever way it chooses its moves."""

from collections import Counter
from functools import cache
from random import Random

import pytest

import plybreed
from plybreed.players.storage import write_player
from tests.brains.test_td import random_brain
from tests.cases.class_games import Nim
from tests.helpers import ROOT, load_game, play_moves, random_line

STORED = ROOT / "tests" / "stored" / "format-1"
THREE_NIM = str(ROOT / "tests" / "cases" / "three_nim.py")


class Doors:
    """All are alike, and the game is a draw."""

    def __init__(self):
        self.opened, self.mover = 0, 0

    def legal_moves(self):
        return list("abcde")

    def play(self, move):
        self.opened, self.mover = self.opened + 1, 1 - self.mover

    def is_over(self):
        return self.opened == 2

    def scores(self):
        return 0, 0


def choices(text, position, seeds):
    player = plybreed.load_player(text, position.game)
    return Counter(player.analyse(position, seed=seed).best for seed in range(seeds))


def wins_in_one(position):
    ends = {move: position.play(move).outcome for move in position.legal_moves()}
    return {move for move, end in ends.items() if end and end.winner == position.mover}


@cache
def last_turns(name):
    lines = (random_line(load_game(name), Random(seed)) for seed in range(12))
    return [line[-2] for line in lines if wins_in_one(line[-2]) and len(line[-2].legal_moves()) > 1]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(("tictactoe", it) for it in ("champion", "mcts", "classic,search=mcts")),
        *(("gomoku", it) for it in ("classic", "reference")),
        *((Nim, it) for it in ("classic", "mcts")),
        *((THREE_NIM, it) for it in ("classic", "mcts")),
    ],
)
def test_every_level_takes_a_win_in_one(name, text):
    assert len(last_turns(name)) >= 2
    for level in 1, 2.5, 6, 10:
        for position in last_turns(name)[:4]:
            assert set(choices(f"{text},level={level}", position, 3)) <= wins_in_one(position)


def test_a_brain_that_would_miss_a_win_takes_it_at_a_level(tmp_path):
    (path := tmp_path / "flat.toml").write_text(
        'format = 1\ngame = "gomoku"\nbrain = "script"\nattack = ""\ndefence = ""\ncombine = ""\n'
    )
    position = play_moves(load_game("gomoku").position(), "a1 h8 a2 h10 a3 j8 a4 j10")
    assert len(choices(str(path), position, 10)) > 1
    assert set(choices(f"{path},level=10", position, 10)) == {"a5"}


@pytest.mark.parametrize("text", ["classic", "mcts", "mcts,search=pimc"])
def test_with_hidden_cards_it_takes_only_a_win_that_is_sure(text):
    """With the queen, a call wins in half of the guesses."""
    start = load_game("kuhn-poker").position()
    assert set(choices(f"{text},level=1", play_moves(start, "J K bet"), 40)) == {"bet"}
    hopeful, hopeless = (play_moves(start, f"{it} Q bet") for it in "JK")
    assert choices(f"{text},level=1", hopeful, 40) == choices(f"{text},level=1", hopeless, 40)
    assert len(choices(f"{text},level=1", hopeful, 40)) == 2


@pytest.mark.parametrize("text", ["classic", "mcts"])
@pytest.mark.parametrize("level", [1, 5, 10])
def test_equal_moves_are_equally_likely(text, level):
    counts = choices(f"{text},level={level},hash=1", load_game(Doors).position(), 100)
    assert len(counts) == 5 and max(counts.values()) < 35


def test_the_weakest_level_mostly_plays_what_looks_good_but_misses_replies():
    start = load_game("chess").position()
    free = choices("classic,level=1", play_moves(start, "e4 e5 Nf3 Qh4"), 100)
    assert 75 < free["f3h4"] < 100
    guarded = play_moves(start, "e4 e5 Qh5 Nc6")
    grabs = [choices(f"classic,level={it}", guarded, 40) for it in (1, 8)]
    weak, strong = (sum(it[move] for move in ("h5e5", "h5f7", "h5h7")) for it in grabs)
    assert weak > 10 and strong < 3


def test_a_script_that_guides_a_search_gives_its_first_impressions():
    position = play_moves(load_game("gomoku").position(), "h8 a1 i8 a15 j8")
    counts = choices("reference,search=mcts,level=1", position, 20)
    assert counts["g8"] + counts["k8"] >= 12


def test_a_brain_without_search_is_weaker_at_a_low_level():
    game = load_game("gomoku")
    result = plybreed.match(game, "reference,level=10", "reference,level=1", games=60, workers=1)
    assert result.score > 0.75


def test_a_brain_that_does_not_search_learns_nothing_hidden_from_a_level(tmp_path):
    game = load_game("kuhn-poker")
    path = tmp_path / "td.safetensors"
    write_player(path, game, random_brain(game, 16, False).under("none"))
    first, second = (play_moves(game.position(), f"{it} Q bet") for it in "JK")
    assert choices(f"{path},level=1", first, 40) == choices(f"{path},level=1", second, 40)


def test_a_stored_ladder_is_used_under_its_own_search_and_changes_no_id(tmp_path):
    game, path = load_game("checkers"), STORED / "ladder.toml"
    player = plybreed.load_player(f"{path},level=4", game)
    assert (player.strategy.limits.nodes, player.strategy.limits.oversight) == (30, 0.47)
    plain = plybreed.load_player(STORED / "weights.toml", game)
    assert player.brain.identity() == plain.brain.identity()
    assert plybreed.load_player(f"{path},level=4,search=mcts", game).strategy.limits.nodes == 74
    copy = plybreed.load_player(player.save(tmp_path / "copy.toml"), game)
    assert copy.brain.ladder == player.brain.ladder
    assert player.with_weights([1, 1]).brain.ladder is None


def test_a_ladder_that_ends_short_takes_nothing_from_full_strength():
    def nodes(options):
        player = plybreed.load_player(f"{STORED / 'ladder.toml'},{options}", load_game("checkers"))
        return player.strategy.limits.nodes

    assert (nodes("level=10"), nodes("level=10,nodes=90000")) == (40_000, 90_000)
    assert nodes("level=9,time=5") == 9000 and nodes("level=9.99,time=5") > 190_000


def test_show_gives_only_the_steps_that_were_measured(cli):
    assert "Elo gained 180 180 190 180 170 160 ? ? ?" in " ".join(
        cli("show", STORED / "ladder.toml").out.split()
    )


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("40000]", "400000]", "nodes must be a whole number from 1 to 200,000"),
        ("[2, 5,", "[5,", "nodes is a list of 10 numbers"),
        ("[0.8,", "[nan,", "oversight is from 0 to 1"),
        ("[180,", '["a",', "steps is a list of up to 9 numbers"),
        ("steps", "stops", "Did you mean 'steps'"),
    ],
)
def test_a_bad_ladder_is_refused(tmp_path, old, new, complaint):
    (path := tmp_path / "bad.toml").write_text(
        (STORED / "ladder.toml").read_text().replace(old, new)
    )
    with pytest.raises(plybreed.InputError, match=complaint):
        plybreed.load_player(path, load_game("checkers"))
