from pathlib import Path

import chess
import pytest

from plybreed.records.epd import read_problems
from tests.helpers import engine_text, load_game, peer, shared_data

SUITE = """\
# Two that it solves, two that it cannot, and a mate by another move than the file's.
6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; id "back rank; easy";
rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq - 0 2 am g4; c0 "bm g4"

6k1/5ppp/8/8/8/8/8/R3K3 w - - am Ra8#; id "avoid";
rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq c6 dm 1;
6k1/5ppp/8/8/8/8/8/RR2K3 w - - bm Ke2, Kd2; dm 1; id cook;
"""


@pytest.mark.parametrize("name", ["wac.epd", "mate-in-2.epd"])
def test_published_suites_read_as_python_chess_reads_them(name):
    path = shared_data(f"tactics/{name}")
    lines = path.read_text().splitlines()
    for problem, line in zip(read_problems(path, load_game("chess")), lines, strict=True):
        board, operations = chess.Board.from_epd(line)
        assert (str(problem.position), problem.id) == (board.fen(), operations["id"])
        assert (problem.best, problem.mate) == (
            [it.uci() for it in operations["bm"]],
            operations.get("dm"),
        )


@pytest.mark.parametrize("player", ["classic,depth=3", "stockfish"])
def test_bm_am_and_dm(cli, player):
    Path("s.epd").write_text(SUITE.replace("\n", "\r\n"), "utf-8-sig")
    player = engine_text("uci", peer(player)) + ",depth=5" if player == "stockfish" else player
    facts = cli("suite", "chess", player, "s.epd", "--json").json
    assert (facts["positions"], facts["solved"], facts["failed"]) == (5, 3, ["avoid", "line 6"])
    assert (
        "avoid: played Ra8#, which is to be avoided" in cli("suite", "chess", player, "s.epd").out
    )


def test_a_longer_mate_counts_by_its_length_and_other_games_have_suites(cli):
    line = "r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq - dm {0}; id {0}\n"
    Path("s.epd").write_text("".join(map(line.format, (1, 2, 3))))
    assert cli("suite", "chess", "classic,depth=6", "s.epd", "--json").json["failed"] == ["1"]
    Path("s.txt").write_text("7/7/7/7/OOO4/XXX4 X bm d; id win;\n7/7/7/7/OOO4/XXX4 X bm g; id no;")
    assert cli("suite", "connect-four", "mcts,nodes=99", "s.txt", "--json").json["failed"] == ["no"]


MATES = {
    "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm #1; ep; 00:00;": (1, True),
    "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm #+2; dm 2; PV: a1a8;": (2, True),
    "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm #-1;": (-1, False),
    "k7/8/1K6/8/8/8/8/7R b - - bm #-1; Defence;": (-1, True),  # with its only move
    "k7/8/1K6/8/8/8/8/7R b - - 0 1 bm #1;": (1, False),
    "k7/7p/2K5/8/8/8/8/6Q1 b - - dm -3": (-3, True),
    "k7/7p/2K5/8/8/8/8/6Q1 b - - dm -1": (-1, False),
}


@pytest.mark.parametrize("player", ["classic,depth=8", "stockfish"])
def test_a_mate_suite_has_mates_for_and_against_the_mover(cli, player):
    Path("s.epd").write_text("\n".join(MATES))
    lengths, solved = zip(*MATES.values(), strict=True)
    assert tuple(it.mate for it in read_problems(Path("s.epd"), load_game("chess"))) == lengths
    player = engine_text("uci", peer(player)) + ",depth=12" if player == "stockfish" else player
    failures = cli("suite", "chess", player, "s.epd").out.splitlines()[:-1]
    assert [it[:6] for it in failures] == [f"line {n}" for n, it in enumerate(solved, 1) if not it]
    assert failures[0] == "line 3: played Ra8#, and did not see that it is mated in 1"


def test_an_operation_that_occurs_twice_counts_both_times(tmp_path):
    (path := tmp_path / "s.epd").write_text(
        "7k/8/8/8/8/8/8/R3K3 w - - bm Ra8+; am Ra2; bm Ra7; am Ra3"
    )
    [problem] = read_problems(path, load_game("chess"))
    assert (problem.best, problem.avoid) == (["a1a8", "a1a7"], ["a1a2", "a1a3"])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("6k1/8/8/8/8/8/8/R3K3 w - - bm Rb8;", "not legal"),
        ("6k1/8/8/8/8/8/8/R3K3 w - - id x;", "needs bm, am or dm"),
        ("6k1/8/8/8/8/8/8/R3K3 w - - dm two;", "dm is"),
        ("6k1/8/8/8/8/8/8/R3K3 w - - bm #0;", "dm is"),
        ("6k1/8/8/8/8/8/8/R3K3 w - - bm #2; dm 3;", "not '3 #2'"),
        ("6k1/8/8/8/8/8/R3K3 w - - bm Ra8;", ""),
        ("R5k1/5ppp/8/8/8/8/8/4K3 b - - bm Kh8;", "No player"),
    ],
)
def test_a_bad_line_is_named(cli, line, message):
    Path("s.epd").write_text(SUITE + line)
    refusal = cli("suite", "chess", "random", "s.epd").refusal
    assert "s.epd, line 8" in refusal and message in refusal
