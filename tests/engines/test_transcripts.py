import io
import json
import re
import time
from random import Random

import chess
import pytest

from plybreed.engines import session
from plybreed.engines.connection import MAX_LINE_BYTES
from plybreed.engines.service import Service
from tests.helpers import CONNECT_FOUR, load_game

CHATTER = ("MESSAGE", "info depth", "info string thinking", '{"event": "info"')
HUB_START = "W" + "b" * 20 + "e" * 10 + "w" * 20


def all_lines(game, text, player="classic,depth=2", protocol=None, log=None):
    rules, answers = load_game(game), io.BytesIO()
    service = Service(rules, player, protocol or rules.protocol, seed=1, log=log)
    service.converse(io.BytesIO(text.encode()), answers)
    return [line.strip() for line in answers.getvalue().decode().splitlines()]


def talk(*arguments, **options):
    return [line for line in all_lines(*arguments, **options) if not line.startswith(CHATTER)]


@pytest.fixture
def requests(monkeypatch):
    """What the player is asked for. It answers from one ply."""
    heard, choose = [], session.Session._choose

    def record(self, host, job):
        heard.append(job.request)
        return choose(self, host, job._replace(request=job.request._replace(depth=1)))

    monkeypatch.setattr(session.Session, "_choose", record)
    return heard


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
        < info string Hash must be .*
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
        < info string The last position could not be read. e2e5 is not legal here.
        < bestmove \(none\)
        > go infinite
        > isready
        < readyok
        > stop
        < info string The last position could not be read. .*
        < bestmove \(none\)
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


@pytest.mark.parametrize(
    ("position", "go", "best"),
    [
        ("6k1/5ppp/8/8/8/8/8/R5K1 w KQkq - 0 1", "", "a1a8"),
        ("r3k2r/8/8/8/8/8/8/R3K2R w HAha - 0 1", "searchmoves e1h1", "e1g1"),
        ("r3k2r/8/8/8/8/8/8/R3K2R w HAha - 0 1 moves e1h1 e8a8", "searchmoves f1f8", "f1f8"),
        ("6k1/5ppp/8/8/8/8/8/R5K1 w - - moves", "", "a1a8"),
    ],
)
def test_uci_reads_positions_as_guis_write_them(position, go, best):
    [answer] = talk("chess", f"position fen {position}\ngo {go} depth 2")
    assert answer.split()[:2] == ["bestmove", best]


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
        > go think
        < error message="The last position could not be read. .*"
        < done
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


@pytest.mark.parametrize(
    ("game", "text", "protocol", "limit"),
    [
        ("chess", "go depth 64", None, ("depth", 64)),
        ("chess", "go depth 245", None, ("depth", 245)),
        ("chess", "go mate 40", None, ("depth", 82)),
        ("chess", f"go nodes {2**64 - 1}", None, ("nodes", 10**15)),
        ("chess", "go wtime 0 btime 0 depth 5", None, ("depth", 5)),
        ("chess", "go nodes many depth 5", None, ("depth", 5)),
        ("draughts", "level depth=64\ngo think", None, ("depth", 64)),
        ("gomoku", "START 15\nINFO max_depth 64\nINFO max_node -1\nBEGIN", None, ("depth", 64)),
        ("gomoku", "START 15\nINFO MAX_NODE 900\nINFO max_depth 0\nBEGIN", None, ("nodes", 900)),
        ("gomoku", '{"command": "go", "depth": 64}', "json", ("depth", 64)),
    ],
)
def test_a_limit_however_large_is_the_only_one(requests, game, text, protocol, limit):
    talk(game, text, "classic", protocol)
    assert [it._replace(mate=0) for it in requests] == [session.Request(**dict([limit]))]


def test_gomocup_searches_to_its_limits():
    def last(setting, key):
        text = f"START 15\nINFO timeout_turn 600000\nINFO {setting}\nTURN 7,7"
        words = all_lines("gomoku", text, "classic")[-2].split()
        return int(words[words.index(key) + 1])

    assert last("max_depth 3", "depth") == 3
    assert last("max_node 500", "nodes") == pytest.approx(500, abs=2)


@pytest.mark.parametrize(
    ("turn", "setting", "at_first_move", "at_restart"),
    [
        (1000, "max_memory 83886080", [], [10]),
        (9000, "max_memory 83886080", [10], []),
        (1000, "rule 1", [32], []),
    ],
)
def test_gomocup_reloads_within_the_move_s_time(
    monkeypatch, requests, turn, setting, at_first_move, at_restart
):
    sizes, load = [], session.Session._load

    def load_slowly(self):
        sizes.append(self.hash_megabytes)
        time.sleep(0.3 * (len(sizes) > 1))
        return load(self)

    monkeypatch.setattr(session.Session, "_load", load_slowly)
    first_move = f"START 15\nINFO timeout_turn {turn}\nINFO {setting}\nBEGIN"
    talk("gomoku", first_move)
    assert sizes == [32, *at_first_move]
    assert requests[0].seconds < 0.9 * turn / 1000 - 0.3 * len(at_first_move)
    sizes.clear()
    talk("gomoku", f"{first_move}\nRESTART")
    assert sizes == [32, *at_first_move, *at_restart]


HANGING_QUEEN = "position fen 4k3/8/8/3q4/4P3/8/PPP3PP/RN2K3 w - - 0 1"


@pytest.mark.parametrize(
    "go",
    [
        "go wtime 0 btime 0",
        "go wtime -300 btime 5 movestogo 0",
        "go wtime 1 btime 1 winc 1000 binc 1000",
        "go wtime 50 btime 50 movestogo -1",
        f"go wtime {2**63 - 1} btime 1e99 depth 2",
        "go movetime 0",
        "go infinite\nstop",
    ],
)
def test_no_clock_is_too_short_to_see_one_ply(go):
    answer = talk("chess", f"{HANGING_QUEEN}\n{go}", "classic")
    assert [line.split()[1] for line in answer] == ["e4d5"]


@pytest.mark.parametrize("go", ["wtime 0 btime 0 winc 1000 binc 1000", "winc 1000 binc 1000"])
def test_an_increment_alone_is_time_to_think(requests, go):
    talk("chess", f"go {go}", "classic")
    assert 0.3 < requests[0].budget().hard < 0.5


def test_move_overhead_comes_off_the_clock(requests):
    go = "go wtime 2000 btime 2000 movestogo 1"
    talk("chess", f"{go}\nsetoption name Move Overhead value 1500\n{go}")
    assert [it.budget().hard for it in requests] == pytest.approx([0.78, 0.18])


def test_options_without_effect_say_so():
    check(
        "chess",
        """
        > setoption name Threads value 1
        > setoption name SyzygyPath value <empty>
        > setoption name UCI_ShowWDL value false
        > setoption name Threads value 4
        > setoption name SyzygyPath value C:/my tables
        < info string SyzygyPath has no effect: .*
        > setoption name UCI_ShowWDL value true
        """,
    )


@pytest.mark.parametrize("seed", range(6))
def test_multipv_lines_are_ranked_and_the_first_is_played(seed):
    random, board = Random(seed), chess.Board()
    for _ in range(12):
        board.push(random.choice(list(board.legal_moves)))
    text = f"setoption name MultiPV value 5\nposition fen {board.fen()}\ngo nodes 60000"
    *infos, best = map(str.split, all_lines("chess", text, "classic"))
    count = min(board.legal_moves.count(), 5)
    assert infos and len(infos) % count == 0
    for start in range(0, len(infos), count):
        lines = infos[start : start + count]
        assert [(it[2], int(it[4])) for it in lines] == [(lines[0][2], n + 1) for n in range(count)]
        scores = [int(it[7]) if it[6] == "cp" else 1e9 / int(it[7]) for it in lines]
        moves = [it[it.index("pv") + 1] for it in lines]
        assert scores == sorted(scores, reverse=True) and len(set(moves)) == count
    assert best[1] == moves[0]


@pytest.mark.parametrize(
    ("player", "said"),
    [("classic", r"depth [1-9]\d* multipv 1 score cp -\d+"), ("random", "depth 0 multipv 1")],
)
def test_a_forced_move_has_its_info(player, said):
    text = "position fen 7k/8/8/8/8/8/r7/K6r w - - 0 1\ngo wtime 900000 btime 900000"
    *_, info, best = all_lines("chess", text, player)
    assert re.fullmatch(rf"info {said} nodes \d{{1,4}} .* pv a1a2.*", info)
    assert best.startswith("bestmove a1a2")


@pytest.mark.parametrize("name", ["no/such/folder.log", ".", "/dev/full"])
def test_a_log_that_cannot_be_written_costs_one_note(tmp_path, caplog, name):
    assert talk("chess", "isready\nisready", log=tmp_path / name) == ["readyok"] * 2
    assert caplog.text.count("cannot write the log") == 1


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
