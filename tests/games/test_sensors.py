"""The sensors that come from the board and the rules, against plain calculations."""

from itertools import product, takewhile
from random import Random

import numpy as np
import pytest

import plybreed
from benchmarks.exports.brains import every_useful_sensor
from plybreed import InputError
from plybreed.brains.scripts.parser import parse_script
from plybreed.brains.scripts.reading import read_readable, write_readable
from plybreed.brains.scripts.syntax import print_script
from plybreed.games.rules import CHANCE
from plybreed.games.senses import sensor_code
from plybreed.games.sensors.catalogue import probes_of
from tests.helpers import ROOT, load_game, play_moves, script_player

AXES = (1, 0), (0, 1), (1, 1), (1, -1)
HEX_RING = (1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)
NIM = f"{ROOT}/tests/cases/class_games.py:Nim"


def scores(position, attack="", defence=""):
    player = script_player(position.game, attack, defence, "A=U+O;")
    found = player.brain.policy(position.game)(position)
    return dict(zip(position.legal_moves(), found, strict=True))


def choices(game, seed, apart=1):
    """Every so many positions of a random game in which a side has a choice."""
    position, random, found = game.position(seed=seed), Random(seed), []
    while not position.outcome:
        if position.mover != CHANCE and len(position.legal_moves()) > 1:
            found.append(position)
        position = position.play(random.choice(position.legal_moves()))
    return found[::-apart]


def owners(position):
    return {at: piece.side for at, piece in position.board().pieces.items()}


def plain_readings(before, move, side):
    """Of a game on squares, in which a move fills one empty cell."""
    after, board = before.play(move), before.board()
    old, new = owners(before), owners(after)
    cells = set(product(range(board.width), range(board.height)))
    [(x, y)] = new.keys() - old.keys()
    own = {at for at, who in new.items() if who == side}

    def windows(held):
        lines = ([(a + n * dx, b + n * dy) for n in range(4)] for a, b in cells for dx, dy in AXES)
        return [it for it in lines if all(at in cells and held.get(at, side) == side for at in it)]

    def line(x, y):
        def run(dx, dy):
            return next(n for n in range(30) if (x + (n + 1) * dx, y + (n + 1) * dy) not in own)

        return max(1 + run(dx, dy) + run(-dx, -dy) for dx, dy in AXES)

    def around(x, y):
        return {(x + dx, y + dy) for dx, dy in product((-1, 0, 1), repeat=2)} & cells - {(x, y)}

    replies = after.legal_moves() if after.mover == side and not after.outcome else []
    ends = [after.play(it) for it in replies]
    through = [it for it in windows(new | {(x, y): side}) if (x, y) in it]
    rivals = [sum(who != side for who in owners(it).values()) for it in (before, after, *ends)]
    return {
        "[line]": line(x, y),
        "[lines]4,2)": sum(len(own & {*it} - {(x, y)}) == 2 for it in through),
        "[all_lines]4,2)": sum(len(own & {*it}) == 2 for it in windows(new)),
        "[threats]3)": sum(line(*at) >= 3 for at in cells - new.keys()),
        "[neighbours]": len(own & around(x, y)),
        "[frontier]": sum(bool(around(*at) - new.keys()) for at in own),
        "[edge_distance]": min(x, y, board.width - 1 - x, board.height - 1 - y),
        "[material]": len(own),
        "[takes]": rivals[0] - rivals[1],
        "[can_take]": rivals[1] - min(rivals[2:] or rivals[1:]),
        "[wins]": after.outcome.returns[side] if after.outcome else 0,
        "[replies]": len(replies),
        "[can_win]": max((it.outcome.returns[side] if it.outcome else 0 for it in ends), default=0),
    }


@pytest.mark.parametrize("name", ["connect-four", "othello", "mnk,m=5,n=4,k=4"])
def test_they_agree_with_plain_calculations(name):
    for position in choices(load_game(name), seed=3, apart=17):
        for role, side in (("attack", position.mover), ("defence", 1 - position.mover)):
            plain = {it: plain_readings(position, it, side) for it in position.legal_moves()}
            for call in next(iter(plain.values())):
                expected = {move: readings[call] for move, readings in plain.items()}
                assert scores(position, **{role: f"A={call};"}) == expected, (call, role, position)


def plain_crossing(held, side, rank, size=9):
    """The empty cells that a side still needs in Hex, if each step is its best or second best."""
    empty = set(product(range(size), repeat=2)) - held.keys()

    def reach(start):
        """All that it touches, directly or through the side's groups."""
        found, todo = {start}, [start]
        for x, y in todo:
            new = {(x + dx, y + dy) for dx, dy in HEX_RING} - found
            found, todo[len(todo) :] = found | new, [at for at in new if held.get(at) == side]
        return found - {start}, todo

    def steps_from(edge):
        steps = {at: 1 if any(it[1 - side] == edge for it in near[at][1]) else 99 for at in empty}
        for _, at in product(range(2 * size), empty):
            ranked = sorted([99, 99, *(steps[it] for it in near[at][0] & empty)])
            steps[at] = min(steps[at], 1 + ranked[rank])
        return steps

    near = {at: reach(at) for at in empty}
    first, last = steps_from(0), steps_from(size - 1)
    return min([2 * size, *(first[at] + last[at] - 1 for at in empty)])


def plain_distances(board, side, slides):
    """In moves, from the side's pieces of the first kind to each empty cell that they can reach."""
    empty = set(product(range(board.width), range(board.height))) - board.pieces.keys()
    queue = [(at, 0) for at, piece in board.pieces.items() if piece.symbol == "XO"[side]]
    found = {}
    for (x, y), moves in queue:
        for (dx, dy), sign in product(AXES, (1, -1)):
            ray = ((x + sign * it * dx, y + sign * it * dy) for it in range(1, 30 if slides else 2))
            for at in takewhile(empty.__contains__, ray):
                if at not in found:
                    found[at] = moves + 1
                    queue.append((at, moves + 1))
    return found


def test_territory_is_what_a_side_reaches_first():
    game, random = load_game(f"{ROOT}/tests/cases/dots.py"), Random(1)
    for walls in range(0, 40, 2):
        cells = random.sample("XXOO" + "xo" * (walls // 2) + "." * (45 - walls), 49)
        position = game.position(
            "/".join(map("".join, zip(*[iter(cells)] * 7, strict=True))) + " X"
        )
        count, counts = game.feature_sets["territory"].own_counter(), np.zeros(2)
        for side, slides in product((0, 1), repeat=2):
            own, other = (plain_distances(position.board(), it, slides) for it in (side, 1 - side))
            count(position.state(), side, counts)
            assert counts[slides] == sum(it < other.get(at, 99) for at, it in own.items())


def test_paths_across_a_hex_board():
    game = load_game("hex")
    for position in choices(game, seed=1)[8::12]:
        move = position.legal_moves()[0]
        held = owners(position.play(move))
        for role, side in (("attack", position.mover), ("defence", 1 - position.mover)):
            for rank, call in enumerate(("A=[crossing]0);", "A=[safe_crossing]0);")):
                assert scores(position, **{role: call})[move] == plain_crossing(held, side, rank)
    linked = play_moves(game.position(), "e5 a1")
    assert {it for it, count in scores(linked, "A=[bridges];").items() if count} == {
        *("f6", "d7", "c6", "d4", "f3", "g4")
    }
    detours = scores(linked, "A=[detour]0);")
    assert (detours["e6"], detours["d7"], detours["i9"]) == (0, 0, 1)


def test_each_side_sees_counts_and_progress_from_its_own_end():
    for moves in ("", "b1"):
        position = play_moves(load_game("kalah").position(), moves)
        stored = scores(position, "A=[count_gained]7,0)*10+[moves_next];")
        assert sorted(stored.values()) == [0, 0, 10, 10, 10, 11]
    start = load_game("checkers").position()
    for position in (start, start.play(start.legal_moves()[0])):
        assert set(scores(position, "A=[progress]*10+[stride];").values()) == {31}


def test_a_reply_after_dice_is_the_mean_over_the_rolls():
    position = choices(load_game("einstein"), seed=2)[1]
    expected = {}
    for move in position.legal_moves():
        after, expected[move] = position.play(move), 0
        for roll, odds in after.chances().items() if after.mover == CHANCE else ():
            rolled, own = after.play(roll), [*owners(after).values()].count(position.mover)
            ends = (owners(rolled.play(it)).values() for it in rolled.legal_moves())
            expected[move] += 100 * odds * (own - min([*it].count(position.mover) for it in ends))
    assert scores(position, defence="A=[can_take];") == pytest.approx(expected, abs=0.5)


def test_a_game_s_features_have_their_own_names():
    game = load_game("othello")
    script = parse_script("A={Corners}*9-[corners]+{mobility}+[lines]4,B);", game.sensors)
    text = write_readable(script, game.sensors)
    assert text == "A = corners * 9 - general_corners + mobility + lines(4, B)"
    assert read_readable(text, game.sensors) == script
    assert parse_script(print_script(script), game.sensors) == script
    assert set(scores(game.position(), "A={discs};", "A={discs}*10;").values()) == {14}
    with pytest.raises(InputError, match=r"no sensor '\[corner_\]'. Did you mean '\[corner"):
        parse_script("A=[corner_];", game.sensors)


def test_a_script_pays_only_for_the_sensors_that_it_reads():
    position = load_game("connect-four").position()

    def work(attack):
        brain = script_player(position.game, attack, "", "A=U;").brain
        seat = brain.seat(position.game, len(brain.parameters()))
        seat.begin(brain.parameters())
        seat.choose(position.state(), position.history(), position.move_codes(), 0)
        return seat.work[0]

    plain, near, far = map(work, ("A=1;", "A=[line];", "A=[can_win]+[takes];"))
    assert plain == work("IA>0)A=[line];A=1;") - 2 * 7 < near < far


@pytest.mark.parametrize("name", ["connect-four", "kalah", "pig", "chess", NIM])
def test_any_arguments_and_any_part_of_the_moves_are_safe(name):
    game = load_game(name)
    position, senses, random = choices(game, 5)[-1], game.new_senses(lettered=False), Random(1)
    moves, numbers = position.move_codes(), [0, 1, 3, 4, -1, 40, 2**31 - 1, -(2**31)]
    for key, side in product(probes_of(game), (0, 1)):
        arguments = np.array([random.choices(numbers, k=len(moves)) for _ in range(4)], np.int32)
        together, alone = np.zeros((2, len(moves)), np.int32)
        senses.observe(position.state(), moves)
        senses.sense(sensor_code(key), side, moves, arguments, together)
        for at in range(len(moves)):
            senses.observe(position.state(), one := moves[at : at + 1])
            senses.sense(sensor_code(key), side, one, arguments[:, at : at + 1].copy(), alone[at:])
        assert together.tolist() == alone.tolist(), key


@pytest.mark.parametrize("name", ["leduc-poker", "goofspiel", "openspiel:kuhn_poker"])
def test_what_is_hidden_changes_no_score(name):
    game, by_view, compared = load_game(name), {}, 0
    player = script_player(game, *every_useful_sensor(game).fields().values())
    for seed in range(12 if game.is_simultaneous else 40):
        for position in choices(game, seed):
            found = player.analyse(position, all_moves=True, seed=1)
            truth, first = by_view.setdefault(position.information_key(), (str(position), found))
            compared += truth != str(position)
            assert (found.best, found.moves) == (first.best, first.moves)
    assert compared > 3


@pytest.mark.parametrize(("name", "generations"), [("connect-four", 8), ("pig", 12)])
def test_the_general_recipe_learns(tmp_path, name, generations):
    brief = {"population": 32, "playoff.entrants": 3, "playoff.games": 10}
    run = plybreed.train(
        "scripts", game=name, out=tmp_path, generations=generations, settings=brief
    )
    assert run.retest["random"].score > 0.8


def test_classic_is_fitted_where_a_game_has_no_features(tmp_path):
    game = load_game("hex")
    classic = plybreed.load_player("classic,depth=1", game)
    assert classic.brain.editable()["crossing_0"] < 0
    assert plybreed.match(game, classic, "material,depth=2", games=10).score >= 0.9
    stored = 'format = 1\ngame = "hex"\nbrain = "weights"\nevaluation = "classic"\n'
    (tmp_path / "old.toml").write_text(stored + "[weights]\npiece_1 = 2.0\n")
    brain = plybreed.load_player(tmp_path / "old.toml", game).brain
    assert brain.value_function(game)(game.position().play("a1")) == -2


def test_weights_of_sensors_are_leads_and_can_be_bred(tmp_path):
    game = load_game("connect-four")
    position = choices(game, seed=3)[2]
    before, move = position.previous, position.last_move_name
    own, other = (plain_readings(before, move, it) for it in (position.mover, 1 - position.mover))
    features = position.features("sensors")
    assert features["threats_3"] == own["[threats]3)"] - other["[threats]3)"]
    assert position.features().items() <= features.items()
    brief = {"population": 10, "playoff.entrants": 1, "measure.retest_games": 10, "search.depth": 1}
    run = plybreed.train("weights", game=game, out=tmp_path, generations=1, settings=brief)
    assert {"centre", "threes"} < plybreed.load_player(run.champion, game).brain.editable().keys()
    assert run.retest["random"].score > 0.8
