"""Declaring a look, and what is refused. The drawing itself is tested in tests/web."""

import io
import re
import sys
from pathlib import Path
from random import Random

import pytest

import plybreed
from plybreed import InputError
from plybreed.games.examples import EXAMPLES, example_file
from plybreed.games.looks.checking import fault_in
from plybreed.games.looks.pictures import harmless_svg
from plybreed.games.looks.readings import Reader, as_data
from plybreed.games.user.checking import check_look, play_uncompiled
from plybreed.games.user.game import UserGame
from plybreed.look import Cards, Look, Note, board, extra, pick, total, when

RULES = """
from plybreed.kit import ONGOING, square_name
from plybreed.look import *
WIDTH, HEIGHT, EXTRA = 3, 2, 2
def legal_moves(state):
    return [it for it in range(6) if not state.board.flat[it]]
def play(state, move):
    state.board[divmod(move, 2)] = state.side + 1
    return 1 - state.side
def winner(state):
    return 0 if state.board.all() else ONGOING
def move_name(move):
    return square_name(*divmod(move, 2))
"""
LAYOUT = {"extra": 0, "extras": 3, "cells": 3, "width": 1, "height": 1, "unseen": "99"}


def game_with(text):
    return UserGame(Path("mine.py"), RULES + text, compiled=False)


def read(reading, words):
    return Reader(LAYOUT, words, 0)(as_data(reading))


def test_readings_give_what_python_would():
    sums = [
        lambda a, b: (a + b) * 3 - 7 // (b | 1) + a % 5,
        lambda a, b: (a >> 3 & 0xFF) ^ (1 << (b & 7)) - -a,
        lambda a, b: (a < b) + 2 * (a >= b) + 4 * (a != 3) + 8 * (5 > b) + 2 ** (a & 3),  # noqa: SIM300
        lambda a, b: sum(a >> it % 60 & b for it in range(1500)),
        lambda a, b: f"{a} of {b + 2**60}",
    ]
    random = Random(1)
    for _ in range(10):
        a, b = random.randrange(-(2**63), 2**63), random.randrange(-9, 9)
        assert [read(it(extra(0), extra(1)), [a, b]) for it in sums] == [it(a, b) for it in sums]


def test_what_is_hidden_stays_unknown():
    hidden, words = extra(1), [4, 99, 0, 2]
    assert read(total([extra(0), board(0, 0)]), words) == 6
    counts = [total(board(x, 0) == it for x in (0, 0, 50)) for it in (2, 0)]
    assert [read(it, words) for it in counts] == [2, 0] and read(counts[0], [4, 0, 0, 99]) == 0
    assert [read(it, words) for it in (hidden * 0, pick(hidden, "ab"), f"{hidden}")] == [None] * 3
    assert [read(it, words) for it in (hidden == 99, hidden != 1, when(hidden, 1, 0))] == [0] * 3
    assert read(f"has {hidden}", words) == "has ?"


@pytest.mark.parametrize(
    ("look", "message"),
    [
        ("Look(Line((0, 0)))", "line 14.*two points or more"),
        ("Look(Line((0, 0), (1, 'a')))", "an x and a y"),
        ("Look(Grid(shape='hexgon'))", "Did you mean 'hexagon'"),
        ("Look(Grid(colour='rad'))", "'rad' is no colour"),
        ("Look(Grid(colour=when(extra(0), 'url(#a)')))", "is no colour"),
        ("Look(Grid(size=0))", "above 0"),
        ("Look(Grid(without=[(3, 0)]))", r"cell \(3, 0\), but the board is 3 by 2"),
        ("Look(Note(extra(2)))", r"extra\(2\), but EXTRA is 2"),
        ("Look(won=f'{board(0, 2)}')", "not on the board"),
        ("Look(Note('a' if extra(0) else 'b'))", "Use when"),
        ("Look(Note(['a', 'b'][extra(0)]))", "write pick"),
        ("Look(Note(extra(0) + ' left'))", "f-string"),
        ("Look(Note(extra(0) * 0.5))", "whole numbers and text"),
        ("Look(Note('a', side=2))", "names side 2"),
        ("Look(Cards('AS'))", "is a list"),
        ("Look(sides=['A', 'B', 'C'])", "3 sides, but the game has 2"),
        ("Look(sides=['A', 'A'])", "name of its own"),
        ("Look(pieces={'K': 'King'})", "'K', which is not in PIECES"),
        ("Look(goal=f'Get {extra(0)}')", "the same in every position"),
        ("Look('a goal')", "cannot draw 'a goal'"),
        ("Look(gaol='Win')", "gaol"),
    ],
)
def test_a_wrong_look_is_refused_as_the_file_loads(look, message, tmp_path):
    (path := tmp_path / "mine.py").write_text(f"{RULES}LOOK = {look}")
    with pytest.raises(InputError, match=f"mine.py.*{message}"):
        plybreed.load_game(path)


@pytest.mark.parametrize(
    ("look", "message"),
    [
        ("Look(Grid(without=[(0, 0)]))", r"leaves out the cell \(0, 0\)"),
        ("Look(touches={'b1': ['z9']})", "touch 'z9'"),
        ("Look(Note(extra(board(0, 0) + 1)))", "cannot work out its text"),
        ("Look(Cell(0, 0, holds=5))", "holds 5 as a piece"),
        ("Look(Cell(0, 0, colour=board(0, 0) + 4))", "side 5"),
    ],
)
def test_other_faults_show_in_play(look, message):
    position = game_with(f"LOOK = {look}").position().play("a1")
    fault = fault_in(position.game.look, position.state(), position.legal_moves())
    assert re.search(message, fault)


def test_check_game_tries_the_look_and_misses_none():
    game = game_with("LOOK = Look(Grid(without=[(2, 1)]))")
    with pytest.raises(InputError, match=r"leaves out the cell \(2, 1\).*\n.*in the position"):
        check_look(game, play_uncompiled(game, 1))
    assert check_look(game_with("look = Look()"), []) == ["`look` is not used. Call it LOOK."]


@pytest.mark.parametrize("own", ["LOOK = 3", "LOOK = {'goal': 1}", "def LOOK(state): pass"])
def test_a_file_may_use_the_name_for_its_own_ends(own):
    assert game_with(own).look.names == ["X", "O"]


def test_a_look_is_no_part_of_what_players_and_runs_depend_on():
    plain, dressed = game_with(""), game_with("LOOK = Look(Note(extra(0)), sides=['A', 'B'])")
    assert (plain.fingerprints, str(plain.position())) == (
        dressed.fingerprints,
        str(dressed.position()),
    )


@pytest.mark.parametrize("name", sorted(EXAMPLES.keys() - {"no-thanks"}))
def test_an_example_s_look_holds_through_a_game(name):
    game, random = plybreed.load_game(name), Random(2)
    position = game.position(seed=1).rolled(0)
    while not position.outcome:
        assert not fault_in(game.look, position.state(), position.legal_moves())
        position = position.play(random.choice(position.legal_moves())).rolled(random.randrange(99))
    assert game.look.goal and not re.search(r"rules|\?", position.outcome.reason)
    assert "LOOK = Look(" in example_file(name).read_text("utf-8")


def test_pig_ends_with_the_true_total():
    end = plybreed.load_game("pig").position("1 chance 90 40 6 0").play("5")
    assert end.outcome.reason == "101 points, with a target of 100"
    assert end.board().picture.startswith("X has 101 and O has 40.")


def test_the_terminal_shows_what_it_can(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    said = cli("play", "morris", "random", "--side=White", "--moves=a1 d2").out
    assert "You are White (W)" in said and "Three in a line" in said
    assert "  1  W        .        .  1" in said and "Black: 8 to place" in said
    said = cli("play", "einstein", "random").out
    assert all(f"{side}{number}" in said for side in "RB" for number in range(1, 7))
    assert "The cubes are dealt." in said and "deal-" not in said


class Secret:
    """Each side has a number, and the first to move wins."""

    def __init__(self):
        self.numbers, self.mover = (1234, 5678), 0

    def legal_moves(self):
        return ["go"]

    def play(self, move):
        self.mover = 1

    def is_over(self):
        return self.mover == 1

    def scores(self):
        return 1, -1

    def observation(self, side):
        return f"{self.numbers[side]} {self.mover}"


def test_a_class_draws_for_its_viewer_or_not_at_all():
    class Careful(Secret):
        def look(self, side):
            hand = [] if side is None else Cards([self.numbers[side]], side=side)
            return Look(hand, Note("a note"), sides=["Ann", "Bo"], won="it went first")

        def svg(self):
            return f"<svg><text>{self.numbers}</text></svg>"

    game = plybreed.load_game(Careful)
    seen = game.position().seen_by(1)
    assert game.look_at(seen).things[0]["cards"] == [5678] and game.look.names == ["Ann", "Bo"]
    assert game.own_svg(seen) == "" and "1234" in game.own_svg(game.position().state())
    assert game.position().play("go").outcome.reason == "it went first"


def test_a_class_may_have_those_methods_for_its_own_ends():
    class Own(Secret):
        def look(self, direction):
            raise AssertionError

        def svg(self, path):
            raise AssertionError

    game = plybreed.load_game(Own)
    assert game.look.shows_text and game.own_svg(game.position().state()) == ""


def test_a_class_s_svg_keeps_only_what_draws():
    drawn = harmless_svg(
        """<svg xmlns:x="http://www.w3.org/1999/xlink" onload="a()">
        <script>a()</script><image href="/pixel"/><a href="/away"><text>a</text></a>
        <foreignObject><p>a</p></foreignObject><style>@import "/sheet";</style>
        <set attributeName="href" to="/away"/><use x:href="/other#a"/><use x:href="#own"/>
        <rect fill="url(#own)" style="fill: URL( /paint)" onClick="a()"/></svg>"""
    )
    assert re.sub(r">\s+<", "><", drawn) == (
        '<svg xmlns="http://www.w3.org/2000/svg"><use /><use href="#own" />'
        '<rect fill="url(#own)" /></svg>'
    )
    for wrong in ("<svg>", "<p/>", 3, '<!DOCTYPE a [<!ENTITY b "c">]><svg/>'):
        with pytest.raises(ValueError, match=r"."):
            harmless_svg(wrong)
