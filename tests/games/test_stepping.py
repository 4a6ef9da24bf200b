"""A position's methods have shortcuts in machine code, which must be as the methods themselves."""

import gc
import inspect
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from random import Random

import numpy as np
import pytest

import plybreed
from plybreed import InputError, MalformedMoveError, Position
from plybreed.games import stepping
from plybreed.games.position import take_shortcuts
from plybreed.games.rules import HISTORY_LENGTH, ONGOING, judge
from plybreed.games.templates import GAP, Bits, Field, new_template
from tests.cases.class_games import Nim


@pytest.fixture(autouse=True)
def _with_shortcuts():
    take_shortcuts()


def check_a_game(game, seed):
    """Beside the rules themselves, played in place."""
    random, position, rules = Random(seed), game.position(seed=seed), game.rules
    state, history, room = (
        np.zeros(it, np.int64) for it in (game.state_size, HISTORY_LENGTH, game.max_moves)
    )
    rules.start(state, seed)
    while True:
        moves = room[: rules.legal_moves(state, room)].tolist()
        is_over = judge(rules, state, history, len(moves)) != ONGOING
        assert position.state().tolist() == state.tolist() and position.mover == state[0]
        assert bool(position.outcome) == is_over
        assert str(position) == game.write_state(state)
        if is_over:
            assert position.legal_moves() == []
            return
        names = game.write_moves(state, moves)
        assert position.legal_moves() == names
        index = random.randrange(len(moves))
        before, position = position, position.play(position.legal_moves()[index])
        assert position.previous is before and position.last_move_name == names[index]
        rules.play(state, moves[names.index(names[index])])


@pytest.mark.parametrize("name", ["tictactoe", "chess", "checkers", "schnapsen", "pig", Nim])
def test_positions_follow_the_rules_on_any_thread(name):
    game = plybreed.load_game(name)
    with ThreadPoolExecutor(1 if game.is_interpreted else 3) as pool:
        list(pool.map(check_a_game, [game] * 6, range(6)))


def test_moves_whose_codes_share_a_slot_keep_their_own_names():
    game = plybreed.load_game("tictactoe")
    sizes = game.state_size, game.max_moves
    stepper = stepping.Stepper(game.rules, *sizes, game.text_template(), compiled=True)
    start = game.position()
    codes, names = start.move_codes().tolist(), start.legal_moves()
    rivals = [it + way * stepping.NAME_SLOTS for it in codes for way in (1, -1)]
    stepper.learn(rivals, lambda new: ["rival"] * len(new))
    stepper.learn(codes, lambda _: names)
    start._kernels = stepper.kernels
    assert start.legal_moves() == names
    assert [start.play(it).last_move for it in names] == codes


def test_a_move_may_be_given_in_any_way():
    start = plybreed.load_game("tictactoe").position()
    name, code = start.legal_moves()[4], start.move_codes()[4]
    ways = start.play(move=name), start.play("".join(list(name))), start.play(np.str_(name))
    assert {*ways, start.after(code), start.after(int(code))} == {start.play(name)}
    assert list(inspect.signature(Position.play).parameters) == ["self", "move"]
    assert Position.play.__doc__.startswith("The position after")
    with pytest.raises(MalformedMoveError):
        start.play(id(name))
    for call in (start.play, lambda: start.play(name, name), lambda: start.legal_moves(1)):
        with pytest.raises(TypeError):
            call()


@pytest.mark.parametrize("seed", [-1, 2**63, True, 1.0, None])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(InputError, match="The seed must be"):
        plybreed.load_game("tictactoe").position(seed=seed)


def test_stepping_keeps_nothing_that_it_should_not():
    game = plybreed.load_game("tictactoe")
    start = game.position()
    name = start.legal_moves()[0]
    gc.collect()
    before = [sys.getrefcount(it) for it in (start, name, game, start._kernels)]
    for _ in range(100):
        last = weakref.ref(start.play(start.legal_moves()[0]).play(move="b2"))
        start.legal_moves().clear()
    assert [sys.getrefcount(it) for it in (start, name, game, start._kernels)] == before
    assert last() is None and len(start.legal_moves()) == 9


def test_a_template_writes_any_number_and_any_run_of_gaps():
    numbers = [0, 7, -10, 99, 2**63 - 1, -(2**63), 12]
    cells = [Field((GAP, "é"), tests=[Bits(0, 1 << it)]) for it in range(14)]
    template = new_template([*cells, " ", Field(word=1), Field(("",), 2)], unseen=12)
    stepper = stepping.Stepper(plybreed.load_game("tictactoe").rules, 3, 9, template, True)
    states = np.array([[1 << 11, it, 0] for it in numbers])
    assert stepper.write(states) == [f"11é2 {it}" for it in [*numbers[:-1], "?"]]
    assert stepper.write(np.array([[0, 0, 0], [0, 0, 1]])) is None


def test_the_positions_of_a_class_are_written_rightly_in_any_order():
    game, random, lines = plybreed.load_game(Nim, stones=90), Random(1), {}
    for _ in range(4):
        position, text = game.position(), "start"
        while moves := position.legal_moves():
            position = position.play(move := random.choice(moves))
            lines[text := f"{text} {move}"] = position
    for text in [*lines, *random.choices(list(lines), k=500)]:
        assert str(lines[text]) == text
