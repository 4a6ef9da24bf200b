import json
import subprocess
from functools import cache
from pathlib import Path

import chess.pgn
import pytest

import plybreed
from tests.helpers import BLUFF, engine_text, load_game, peer

SCHOLAR = """[Event "Club night"]
[Date "2001.02.03"]
[White "Zoë {A}"]
[Black "B"]
[Result "1-0"]
[ECO "C23"]

1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0
"""


@pytest.mark.parametrize("judge", ["classic,depth=4", "champion,nodes=3000", "stockfish"])
def test_a_blunder_is_marked_in_a_file_that_other_programs_read(cli, judge):
    Path("in.pgn").write_text(SCHOLAR, "utf-8")
    judge = engine_text("uci", peer(judge)) + ",depth=8" if judge == "stockfish" else judge
    [game] = cli("review", "in.pgn", "--player", judge, "--out", "out.pgn", "--json").json["games"]
    assert [it["move"] for it in game["moves"] if it["judgement"] == "blunder"] == ["g8f6"]
    assert game["moves"][5]["loss"] > 0.4 and game["moves"][6]["loss"] == 0
    with Path("out.pgn").open(encoding="utf-8") as file:
        copy = chess.pgn.read_game(file)
    blunder = list(copy.mainline())[5]
    assert not copy.errors and blunder.nags == {chess.pgn.NAG_BLUNDER}
    assert [copy.headers[it] for it in ("Date", "White", "ECO", "Result")] == [
        "2001.02.03",
        "Zoë {A}",
        "C23",
        "1-0",
    ]
    checked = subprocess.run([peer("pgn-extract"), "-s", "out.pgn"], capture_output=True, text=True)
    assert checked.stderr == "" and "was best" in " ".join(checked.stdout.split())
    assert "3... Nf6??" in cli("review", "in.pgn", "--player", judge).out


def test_losses_in_tic_tac_toe_are_those_of_perfect_play(cli):
    @cache
    def value(position):
        if position.outcome:
            return 0.5 if position.outcome.winner is None else 0.0
        return max(1 - value(position.play(move)) for move in position.legal_moves())

    plybreed.match("tictactoe", "random", "random", games=10, save="in.pgn")
    games = cli("review", "in.pgn", "--player", "classic,depth=9", "--json").json["games"]
    for game in games:
        position = load_game("tictactoe").position()
        for it in game["moves"]:
            before, position = value(position), position.play(it["move"])
            assert it["loss"] == before - (1 - value(position))
    assert any(it["judgement"] for game in games for it in game["moves"])


@pytest.mark.parametrize(
    ("name", "source", "copy"),
    [
        ("checkers", "in.pdn", "out.pdn"),
        ("gomoku,size=8", "in.psq", "out.pgn"),
        ("kalah", "in.pgn", "out.pgn"),
        ("einstein", "in.pgn", "out.pgn"),
        ("schnapsen", "in.pgn", "out.pgn"),
        (BLUFF, "in.pgn", "out.pgn"),
    ],
)
def test_in_every_kind_of_game_random_play_loses_more_than_a_search(cli, name, source, copy):
    strong = "mcts,nodes=3000" if name in ("kalah", "einstein") else "classic,nodes=50000"
    cli("match", name, strong, "random", "--games=1", "--openings=none", "--save", source)
    [game] = cli(
        "review", source, "--game", name, "--player", strong, "--out", copy, "--json"
    ).json["games"]
    first, second = (
        sum(it["loss"] for it in game["moves"] if it["side"] == side) for side in (0, 1)
    )
    assert first <= second and all(0 <= it["loss"] <= 1 for it in game["moves"]) and game["moves"]
    [ours], [theirs] = (
        cli("replay", it, "--game", name, "--json").json["games"] for it in (copy, source)
    )
    assert (ours["position"], ours["result"]) == (theirs["position"], theirs["result"])


def test_a_broken_game_is_reviewed_as_far_as_it_goes(cli):
    Path("in.pgn").write_text(f"1. f3 e5 2. g4 Ke3 *\n\n1. e4 -- 2. d4 *\n\n{SCHOLAR}", "utf-8")
    done = cli("review", "in.pgn", "--player=classic,depth=3", "--out=out.pgn", "--json")
    broken, skipping, whole = json.loads(done.out)["games"]
    assert (done.code, broken["moves"][2]["judgement"], whole["error"]) == (1, "blunder", None)
    assert "Ke3" in broken["error"] and "skips" in skipping["error"]
    assert Path("out.pgn").read_text("utf-8").count("[Event") == 1


def test_refusals_change_no_file(cli):
    Path("in.pgn").write_text(SCHOLAR, "utf-8")
    Path("old.pgn").write_text("mine")
    for arguments, message in [
        (["--out=in.pgn", "--force"], "another file"),
        (["--out=old.pgn"], "--force"),
        (["--out=new.pdn"], ".pgn"),
        (["--player=random", "--out=old.pgn", "--force"], "cannot judge"),
    ]:
        assert message in cli("review", "in.pgn", *arguments).refusal
    assert (Path("old.pgn").read_text(), Path("in.pgn").read_text("utf-8")) == ("mine", SCHOLAR)
