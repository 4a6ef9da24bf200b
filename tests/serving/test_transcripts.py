import io
import json
import re
from random import Random

import pytest

from plybreed.serving.service import MAX_LINE_BYTES, Service
from tests.helpers import CONNECT_FOUR, load_game

CHATTER = ("MESSAGE", "info depth", '{"event": "info"')
HUB_START = "W" + "b" * 20 + "e" * 10 + "w" * 20


def talk(game, text, player="classic,depth=2", protocol=None):
    rules, answers = load_game(game), io.BytesIO()
    service = Service(rules, player, protocol or rules.protocol, seed=1)
    service.converse(io.BytesIO(text.encode()), answers)
    return [
        line for line in answers.getvalue().decode().splitlines() if not line.startswith(CHATTER)
    ]


def check(game, transcript, **options):
    """Lines with `>` are sent, and those with `<` are the answers, as regular expressions."""
    lines = [line.strip().split(" ", 1) for line in transcript.strip().splitlines()]
    answers = talk(game, "".join(f"{text}\r\n" for mark, text in lines if mark == ">"), **options)
    expected = [text for mark, text in lines if mark == "<"]
    assert len(answers) == len(expected), answers
    for pattern, answer in zip(expected, answers, strict=True):
        assert re.fullmatch(pattern, answer), answers


def test_gomocup():
    check(
        "gomoku",
        r"""
        > INFO timeout_turn 30000
        > INFO some_future_key 7
        > BEGIN
        < ERROR START must come first.
        > ABOUT
        < name="plybreed classic,depth=2", version="0.1.0", author="[^"]+"
        > START 21
        < ERROR .* from 5 to 20.*
        > RECTSTART 15,20
        < ERROR The board must be square.
        > START 20
        < OK
        > TURN 19,19
        < \d+,\d+
        > TURN 19,19
        < ERROR 19,19 is taken.
        > TURN 20,0
        < ERROR .* from 0 to 19.
        > TAKEBACK 19,19
        < OK
        > SWAP2BOARD
        > DONE
        < UNKNOWN .*
        > DANCE
        < UNKNOWN .*
        > RESTART
        < OK
        > BEGIN
        < \d+,\d+
        > END
        > ABOUT
        """,
    )


FOUR = "\n".join(f"> {x},3,1\n> {2 * x},9,2" for x in range(4))
GAP_TO_SIX = "\n".join(f"> {x},3,1\n> {2 * x},9,2" for x in (0, 1, 2, 4, 5))


def test_gomocup_takes_either_case_and_a_board_in_any_order():
    check("gomoku", f"> start 15\n< OK\n> info rule 0\n> board\n> 14,14,2\n{FOUR}\n> done\n< 4,3")


def test_gomocup_rules():
    board = f"> BOARD\n{GAP_TO_SIX}\n> DONE"
    check(
        "gomoku",
        f"""> START 15\n< OK\n{board}\n< 3,3
        > INFO rule 1\n{board}\n< (?!3,3)\\d+,\\d+
        > INFO rule 4\n> RESTART\n< OK\n> BEGIN\n< ERROR Rule 4 is not supported.*
        > INFO rule 0\n> BOARD\n> 1,1,1\n> DONE\n< ERROR It cannot be my turn.*""",
    )


def test_gomocup_keeps_its_own_rule_unless_told_another():
    check("gomoku,exact=true", f"> START 15\n< OK\n> BOARD\n{GAP_TO_SIX}\n> DONE\n< (?!3,3).*")


def test_uci():
    check(
        "chess",
        r"""
        > joho isready
        < readyok
        > setoption name hash value 0
        < info string The table must be .*
        > position startpos moves e2e4 e7e5 f1c4 b8c6 d1h5 g8f6
        > go wtime -5 btime 1000 depth 1 nodes 1
        < bestmove \w+
        > go depth 2
        < bestmove h5f7
        > go ponder wtime 100000 btime 100000
        > ponderhit
        < bestmove h5f7
        > ucinewgame
        > position startpos moves e2e5
        < info string e2e5 is not legal here.
        > go
        < info string The last position could not be read.
        < bestmove 0000
        > position fen 7k/5Q2/6K1/8/8/8/8/8 b - - 0 1
        > go infinite
        > isready
        < readyok
        > stop
        < bestmove 0000
        > position fen 7k/8/8/8/8/8/P7/K7 w - - 900 500 moves a1b1 h8g8
        > go depth 2
        < bestmove a2a[34].*
        """,
    )


def test_hub():
    check(
        "draughts",
        rf"""
        > hub
        < id name="plybreed a 'b' c" version=0.1.0 author=".*"
        < param name=variant .*
        < param name=hash .*
        < param name=level .*
        < wait
        > set-param name=unknown value=1
        > set-param name=variant value=frisian
        < error message=".*frisian.*"
        > init
        < ready
        > dance
        > pos pos={HUB_START} moves="32-28 19-23"
        > level time=10 inc=1
        > go think
        < done move=28x19x23
        > new-game
        > pos pos={HUB_START} moves="32-28 19-23 28x19x23"
        > level infinite
        > go ponder
        > ping
        < pong
        > stop
        < done move=1[34]x2[34]x19.*
        > pos pos=Wxyz
        < error message=".*"
        > pos pos=W{"e" * 49}b
        < error message=".*king.*"
        > pos pos=Wb{"e" * 49}
        > go think
        < done
        """,
        player='classic,depth=2,name=a "b"=c',
    )


@pytest.mark.parametrize("player", ["random", "classic", "classic,search=minimax,depth=30"])
def test_any_player_obeys_the_time(player):
    assert re.fullmatch(r"bestmove \w+.*", *talk("chess", "go movetime 50\n", player))


def test_json_lines_serve_a_user_s_game():
    messages = [
        {"command": "hello"},
        {"command": "new", "level": 9},
        {"command": "look", "moves": ["a"]},
        {"command": "go", "moves": ["z"]},
        {"command": "go", "depht": 2},
        [],
        {"command": "go", "moves": list("ababab"), "time": 30},
    ]
    names = load_game(CONNECT_FOUR).position().legal_moves()
    text = "".join(f"{json.dumps(it)}\n" for it in messages)
    text = text.replace('"a"', f'"{names[0]}"').replace('"b"', f'"{names[1]}"')
    events = list(map(json.loads, talk(CONNECT_FOUR, text)))
    assert [it["event"] for it in events] == ["hello", "ready", "position", *["error"] * 3, "move"]
    assert (events[2]["mover"], events[2]["legal_moves"]) == (1, names)
    assert "Did you mean 'depth'" in events[4]["message"] and events[-1]["move"] == names[0]


def test_a_name_stays_on_its_line_and_a_long_line_is_refused():
    answers = talk("chess", f"uci\n{'x' * 3 * MAX_LINE_BYTES}\nisready\n", "random,name=a\nuciok")
    assert answers[0] == r"id name plybreed 0.1.0 a\nuciok"
    assert answers[-3:] == ["uciok", "info string A line has at most 200,000 bytes.", "readyok"]


VOCABULARY = {
    "chess": "position startpos fen moves e2e4 0000 go depth mate wtime winc movestogo searchmoves "
    "ponder ponderhit stop setoption name value Hash MultiPV Level ucinewgame",
    "draughts": f'pos pos={HUB_START} moves="32-28" moves=1x2x3 level time=1 inc=x depth=-1 go '
    'ponder ponder-hit stop set-param name=hash value=1 " = new-game',
    "gomoku": "START RESTART BEGIN TURN BOARD DONE TAKEBACK INFO rule time_left level 7,7 1,1,1 6",
}


@pytest.mark.parametrize("game", VOCABULARY)
def test_nonsense_never_ends_the_engine(game):
    random, words = Random(1), [*VOCABULARY[game].split(), "-1", "2", "nan", "1e999", "9" * 30, "é"]
    lines = (" ".join(random.choices(words, k=random.randint(1, 4))) for _ in range(1500))
    last = {"chess": "stop\nisready", "draughts": "stop\nping", "gomoku": "DONE\nSTART 15"}[game]
    answers = talk(game, "\n".join([*lines, last]), "classic,depth=1")
    assert answers[-1] in ("readyok", "pong", "OK")


def test_any_white_space_may_surround_a_stone_s_owner():
    answers = talk("gomoku", "START 15\nBOARD\n7,7, \x1f2\nDONE\n")
    assert answers == talk("gomoku", "START 15\nBOARD\n7,7,2\nDONE\n") and len(answers) == 2
