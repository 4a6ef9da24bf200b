from collections import Counter
from random import Random

import dame
import draughts
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plybreed
from plybreed import AmbiguousMoveError, IllegalMoveError, InputError, MalformedMoveError
from plybreed.games.draughts.layout import MAX_MOVES, number_of, taken_by
from tests.helpers import load_game, play_moves, random_line, script_player, shared_data

DRAUGHTS, CHECKERS = load_game("draughts"), load_game("checkers")


def essentials(position):
    """Each legal move as its start, its end and its victims, however it is written."""
    size, found = position.game.variant.size, {}
    for name, code in zip(position.legal_moves(), position.move_codes().tolist(), strict=True):
        squares = list(map(int, name.replace("-", "x").split("x")))
        victims = [number_of(size, bit) for bit in range(64) if taken_by(code) >> bit & 1]
        found[name] = (squares[0], squares[-1], tuple(victims))
    return found


def random_fen(random, game, kings, most):
    size = game.variant.size
    squares = random.sample(range(1, size * size // 2 + 1), 2 * most)
    inner = range(size // 2 + 1, size * size // 2 - size // 2 + 1)
    white, black = (
        ",".join(f"{'K' * (at not in inner or random.random() < kings)}{at}" for at in part)
        for part in (squares[: random.randint(1, most)], squares[-random.randint(1, most) :])
    )
    return f"{random.choice('WB')}:W{white}:B{black}"


def test_random_games_agree_with_dame():
    reasons = Counter()
    for seed in range(150):
        random = Random(seed)
        fen = random_fen(random, DRAUGHTS, 0.6, random.choice([2, 3, 12])) if seed % 4 else None
        position, board = DRAUGHTS.position(fen), dame.Board(fen)
        while not position.outcome:
            ours = essentials(position)
            theirs = {
                (it.from_square, it.to_square, tuple(it.captured)): it for it in board.legal_moves
            }
            assert sorted(ours.values()) == sorted(theirs), (fen, board.move_stack)
            tries = random.choices(sorted(ours), k=1 + seed % 3 * 2)  # care leads to the draws
            move = min(tries, key=lambda it: "x" in "".join(position.play(it).legal_moves()))
            position = position.play(move)
            board.push(theirs[ours[move]])
        outcome = board.outcome()
        if outcome is None:  # dame restarts the five moves at a capture, and lidraughts does not
            assert position.outcome.reason == "5 moves against a lone king"
            assert any(move.is_capture for move in board.move_stack[-10:])
            assert len(board.piece_map()) == 2
            continue
        assert position.outcome.winner == {dame.WHITE: 0, dame.BLACK: 1, None: None}[outcome.winner]
        assert position == DRAUGHTS.position(board.fen())
        reasons[str(outcome.termination)] += 1
    assert len(reasons) >= 4, reasons


@pytest.mark.parametrize(("game", "variant"), [(CHECKERS, "english"), (DRAUGHTS, "standard")])
def test_random_games_agree_with_pydraughts(game, variant):
    for seed in range(8):
        random = Random(seed)
        position = game.position(random_fen(random, game, 0.4, 10) if seed else None)
        board = draughts.Board(variant, str(position))
        for _ in range(40 if seed else 200):
            if position.outcome:
                break
            ours = essentials(position)
            theirs = {
                (it.steps_move[0], it.steps_move[-1], tuple(sorted(filter(None, it.captures)))): it
                for it in board.legal_moves()
            }
            assert set(ours.values()) == set(theirs), str(position)
            move = random.choice(sorted(ours))
            position = position.play(move)
            board.push(theirs[ours[move]])
            assert position == game.position(board.fen)


def test_the_shared_move_lists():
    lines = shared_data("draughts-legal-moves.txt").read_text().splitlines()
    cases = [line.split(";") for line in lines if not line.startswith("#")]
    for fen, _, hub, *_ in cases:
        expected = [list(map(int, move.replace("-", "x").split("x"))) for move in hub.split()[1:]]
        found = [
            [start, end, *taken]
            for start, end, taken in essentials(DRAUGHTS.position(fen)).values()
        ]
        assert sorted(found) == sorted(expected), fen
    assert len(cases) > 20


def test_an_ambiguous_capture_must_be_written_in_full():
    position = DRAUGHTS.position("W:WK4:B13,20,32,37")
    assert sorted(position.legal_moves()) == ["4x27x38x15", "4x31x42x15"]
    with pytest.raises(AmbiguousMoveError, match="4x27x38x15 or 4x31x42x15"):
        position.play("4x15")
    assert str(position.play("04 x 31 x 42 x 15")) == "B:WK15:B32"


def test_a_capture_may_name_some_of_its_landing_squares():
    position = DRAUGHTS.position("W:WK4:B13,20,32,37")
    meant = [position.describe(move) for move in ("4x27x15", "4x38x15", "4x42x15")]
    assert meant == ["4x27x38x15", "4x27x38x15", "4x31x42x15"]
    with pytest.raises(IllegalMoveError):
        position.play("4x38x27x15")
    ring = CHECKERS.position("B:W6,7,14,15,29,32:BK2,4")
    assert ring.describe("2x11x9x2") == "2x11x18x9x2"
    with pytest.raises(AmbiguousMoveError):
        ring.play("2x18x2")


def test_each_way_round_a_ring_is_a_move_in_checkers():
    position = CHECKERS.position("B:W6,7,14,15,29,32:BK2,4")
    assert sorted(position.legal_moves()) == ["2x11x18x9x2", "2x9x18x11x2"]
    assert position.play("2x9x18x11x2") == CHECKERS.position("W:W29,32:BK2,4")


def test_a_stale_move_fails_and_changes_nothing():
    position = DRAUGHTS.position("W:WK2,25:B14,15,16").play("25-20")
    with pytest.raises(IllegalMoveError, match="compulsory"):
        position.play("25-20")
    assert str(position) == "B:WK2,20:B14,15,16"
    with pytest.raises(MalformedMoveError):
        position.play("e2e4")


def test_a_side_with_no_pieces_reads_back():
    text = str(DRAUGHTS.position("W:W39:B44").play("39x50"))
    position = DRAUGHTS.position(text)
    assert (text, position.outcome.winner, position.pieces(0)) == ("B:W50:B", 0, {"50": "w"})


def test_a_blocked_side_loses_from_either_seat():
    assert CHECKERS.position("W:W29:B22,25").outcome == (0, "White has no move left")
    player = plybreed.load_player("material", CHECKERS)
    analysis = player.analyse(CHECKERS.position("B:W29:B18,25"))
    assert (analysis.best, analysis.mate) == ("18-22", 1)
    result = plybreed.match(CHECKERS, player, plybreed.load_player("random", CHECKERS), games=60)
    assert result.losses == 0


def wander(position, plies, seen=frozenset()):
    """The position after so many quiet king moves that repeat nothing and end no game early."""
    if plies == 0:
        return position
    kings = {at for at, it in position.pieces(position.mover).items() if it.isupper()}
    for move in position.legal_moves():
        after = position.play(move)
        calm = "x" not in move + "".join(after.legal_moves())
        if calm and move.split("-")[0] in kings and after not in seen:
            assert after.outcome is None or plies == 1
            if found := wander(after, plies - 1, seen | {after}):
                return found
    return None


@pytest.mark.parametrize(
    ("game", "fen", "plies", "reason"),
    [
        (DRAUGHTS, "W:WK47,K48,36:BK3,K4,15", 50, "25 moves without"),
        (DRAUGHTS, "W:WK47,K48,36:BK3", 32, "16 moves against"),
        (DRAUGHTS, "W:WK47,K48:BK3", 10, "5 moves against"),
        (DRAUGHTS, "W:WK47:BK3", 10, "5 moves against"),
        (CHECKERS, "B:WK30,K31:BK2,K3", 80, "40 moves without"),
    ],
)
def test_each_count_draws_on_its_last_ply(game, fen, plies, reason):
    outcome = wander(game.position(fen), plies).outcome
    assert outcome.winner is None
    assert reason in outcome.reason


def test_a_mans_move_restarts_only_the_kings_count():
    position = DRAUGHTS.position("W:WK47,K48,45:BK3,K4,6:H49")
    assert position.play("47-42").outcome.winner is None
    assert wander(position.play("45-40"), 49).outcome is None
    against_lone_king = DRAUGHTS.position("W:WK47,45:BK3").play("45-40")
    assert "5 moves" in wander(against_lone_king, 9).outcome.reason


def test_a_capture_into_the_five_move_rule_starts_afresh():
    position = play_moves(DRAUGHTS.position("W:WK47,K48,28:BK3"), "47-42 3-9 28-22 9x27")
    assert "5 moves" in wander(position, 10).outcome.reason


def test_the_third_occurrence_draws():
    position = play_moves(CHECKERS.position("B:WK32:BK1"), "1-5 32-28 5-1 28-32 1-5 32-28 5-1")
    assert position.outcome is None
    assert position.play("28-32").outcome == (None, "threefold repetition")


@pytest.mark.parametrize(
    "text",
    ["W:W31\u201350:B1-20", " w : b 01-20 : w31-49, 50.\r\n", '[FEN "?:W31-50:B1-20:H0:F1"]'],
)
def test_positions_as_people_write_them(text):
    assert DRAUGHTS.position(text) == DRAUGHTS.position()


@pytest.mark.parametrize(
    ("fen", "fault"),
    [
        ("W:W31,31:B1", "31 is given twice"),
        ("W:W31:B31", "31 is given twice"),
        ("W:W51:B1", "no square 51"),
        ("W:W21-50:B1", "30 pieces"),
        ("W:W:B", "no pieces"),
        ("W:W40-31:B1", "no square or range"),
        ("W:X31", "starts with W or B"),
        ("hello", "not a position"),
    ],
)
def test_impossible_positions_name_the_fault(fen, fault):
    with pytest.raises(InputError, match=fault):
        DRAUGHTS.position(fen)


@given(st.text("WBK:,-0123 H", max_size=14))
def test_any_text_is_read_or_refused(text):
    try:
        position = CHECKERS.position("W:" + text)
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert CHECKERS.position(str(position)) == position


@pytest.mark.parametrize("game", [DRAUGHTS, CHECKERS], ids=str)
def test_crowds_of_kings_fit_every_buffer(game):
    player = plybreed.load_player("classic,nodes=2000", game)
    for seed in range(150):
        position = game.position(random_fen(Random(seed), game, 1, 12))
        assert len(set(position.legal_moves())) == len(position.move_codes()) < MAX_MOVES
        assert position.outcome or player.analyse(position).best in position.legal_moves()


def test_features_of_a_worked_position():
    position = DRAUGHTS.position("W:W28,46,K50:B3,12")
    leads = {
        term.feature: term.lead
        for term in plybreed.load_player("classic", DRAUGHTS).terms(position)
    }
    assert leads == {
        **{"kings": 1, "edge_men": 0, "middle_men": -1, "centre_men": 1},
        **{"advancement": 4 - 2, "back_row": 0, "mobility": 5 - 4},
    }
    for game, king in ((DRAUGHTS, 3), (CHECKERS, 1.5)):
        terms = plybreed.load_player("material", game).terms(game.position("W:WK22,23,24:B9"))
        assert sum(term.score for term in terms) == king + 1


@pytest.mark.parametrize(
    ("sensor", "own", "other"),
    [
        ("M", 2, 2),
        ("K", 0, 1),
        ("T", 1, 2),
        ("N", 3, 6),
        ("P", 4, 4),
        ("R", 0, 0),
        ("Z2)", 1, 1),
        ("C", 4, 4),
        ("D", 4, 4),
    ],
)
def test_sensors_read_the_position_after_the_move(sensor, own, other):
    player = script_player(CHECKERS, f"A={sensor};", f"A={sensor};", "A=U*100+O;")
    scores = player.analyse(CHECKERS.position("B:W19,28,K26:B7,10"), all_moves=True).moves
    assert scores["10-15"] == 100 * own + other


def test_a_capture_within_the_five_moves_does_not_restart_them():
    position = DRAUGHTS.position("W:WK44:BK23,K11").play("44x6")
    assert "5 moves" in wander(position, 9).outcome.reason


@pytest.mark.parametrize("name", ["draughts", "checkers"])
def test_positions_that_are_read_in_bulk_are_those_that_are_read_singly(name):
    game, random = load_game(name), Random(1)
    plain = [str(it) for it in random_line(game, random)]
    damaged = [
        it[:at] + random.choice(["", *"KWB:,-1235"]) + it[at + 1 :]
        for it in plain * 10
        for at in [random.randrange(len(it))]
    ]
    states, unread = game.read_plain_states(texts := [*plain, *damaged, "", "W:W:B"])
    assert min(unread) >= len(plain) and len(unread) > len(damaged) / 2
    for index in set(range(len(texts))) - set(unread):
        assert states[index].tolist() == game.position(texts[index]).state().tolist(), texts[index]
