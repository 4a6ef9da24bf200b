import io
import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

GOMOKU = "gomoku,size=10"
SMALL = ["--generations=3", "--set=population=16", "--set", "measure.retest_games = 20"]


def test_match_reports_the_agreed_keys(cli):
    result = cli("MATCH", GOMOKU, "Reference", "random", "--games=40", "--json").json
    assert (result["games"], result["wins"], result["draws"], result["losses"]) == (40, 40, 0, 0)
    assert (result["score"], result["elo"], result["elo_high"], result["forfeits"]) == (
        1,
        None,
        None,
        0,
    )
    assert result["elo_low"] > 200
    text = cli("match", GOMOKU, "random", "reference,name=[bold]Ada", "--games=40").out
    assert "or less" in text
    assert "[bold]Ada is stronger than random" in text


def test_analyse_reads_moves_text_and_files(cli):
    moves = "a1 a5 b1 b5 c1 c5 d1 d5"
    result = cli("analyse", GOMOKU, "reference", "--moves", moves, "--all", "--json").json
    assert (result["best"], result["pv"], result["mate"], result["score"]) == ("e1", ["e1"], 1, 101)
    assert (len(result["moves"]), result["moves"]["e5"]) == (92, 51)
    position = "10/10/10/10/10/oooo6/10/10/10/xxxx6 x"
    Path("saved.txt").write_bytes(position.replace("/", "\r\n").encode("utf-8-sig"))
    for given in (position, "saved.txt"):
        assert "X  X  X  X <.>" in cli("analyse", GOMOKU, "reference", "--position", given).out


def test_perft(cli):
    assert cli("perft", "tictactoe", 2, "--position", "3/1x1/3", "--json").json["nodes"] == 56


def test_list_names_what_show_can_show(cli):
    listed = cli("list", "--json").json
    assert {"tictactoe", "gomoku", "mnk"} <= listed["games"].keys()
    for name in ["random", "reference", *listed["recipes"]]:
        show = "show", name, "--games=2"
        assert cli(*show, "--json").json["text"] in cli(*show).out
    assert "Add --game with one of: checkers, draughts" in cli("show", "zones").refusal
    assert "pawns                  1  pawns" in cli("show", "lecture", "--game=chess").out


def test_analyse_explains_a_chess_position_in_san(cli):
    command = ["analyse", "chess", "lecture,depth=3", "--moves", "e4 e5 Bc4 Nc6 Qh5 Nf6"]
    assert "plays Qxf7# (wins in 1)" in cli(*command).out
    result = cli(*command, "--json").json
    assert (result["best"], result["mate"]) == ("h5f7", 1)
    assert {"feature": "attacked_pieces", "lead": 1, "weight": 3, "score": 3} in result["terms"]


def test_trees_are_written_and_never_over_a_file(cli):
    result = cli("analyse", "[[3,12,8],[2,4,6]]", "--tree=t.svg", "--json").json
    assert (result["best"], result["score"], result["nodes"], result["nodes_saved"]) == (
        "1",
        3,
        7,
        2,
    )
    command, before = (
        ["analyse", "tictactoe", "lecture,depth=2", "--tree=t.svg"],
        Path("t.svg").read_bytes(),
    )
    assert "--force" in cli(*command).refusal
    assert Path("t.svg").read_bytes() == before
    assert "of 82 nodes" in cli(*command, "--force").out
    assert (
        cli("analyse", "chess", "classic,depth=2,search=minimax", "--tree=t.JSON", "--json").json[
            "nodes"
        ]
        == 421
    )
    assert json.loads(Path("t.JSON").read_text())["root"]["children"][0]["move"] == "Na3"


def test_black_sees_the_board_from_its_own_side(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("Ke7\ne7-e5\nmoves\n"))
    done = cli("play", "chess", "classic,depth=1", "--side=second", "--moves=Nf3")
    assert "h  g  f  e  d  c  b  a\n  1  R" in done.out
    assert "Ke7 is not legal" in done.out


def test_a_shown_recipe_trains_like_the_shipped_one(cli):
    Path("copy.toml").write_text(cli("show", "gomoku-scripts").out)
    shipped, copy = (
        cli("train", name, *SMALL, "--json").json for name in ("gomoku-scripts", "copy.toml")
    )
    assert shipped["champion_id"] == copy["champion_id"]
    assert (copy["generations"], copy["resumed_from"]) == (3, 0)
    assert Path(copy["champion"]) == Path("runs/copy/champion.toml")
    assert cli("train", "copy.toml", *SMALL, "--json").json["folder"] == str(Path("runs/copy-2"))


@pytest.mark.parametrize("out", ["random", "it's a run; ok"])
def test_the_commands_that_train_offers_work(cli, monkeypatch, out):
    *_, read, play = cli("train", "gomoku-scripts", *SMALL, "--out", out).out.splitlines()
    assert "combine, for the mover's side" in cli(*shlex.split(read.partition(":")[2])[1:]).out
    monkeypatch.setattr(sys, "stdin", io.StringIO("e5\n"))
    assert " plays " in cli(*shlex.split(play.partition(":")[2])[1:]).out


def test_play_with_mistakes_undo_and_a_hint(cli, monkeypatch):
    typed = "undo\nzz\nundoo\na1\nj10\nUNDO\nhint\n\nE1\n"
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    done = cli("play", GOMOKU, "reference", "--moves=a1 a5 b1 b5 c1 c5 d1 j1", "--json")
    assert (done.json["moves"], done.json["winner"]) == (["e1"], 0)
    for said in ("no move of yours", "'zz' is not a move", "did you mean 'undo'", "a1 is taken"):
        assert said in done.err
    for said in ("reference plays e1", "taken back", "would play e1", "[X]", "You win: 5 in a row"):
        assert said in done.err


def test_playing_second_and_running_out_of_input(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO(""))
    result = cli("play", "tictactoe", "random", "--side=second", "--json").json
    assert (len(result["moves"]), result["reason"]) == (1, "unfinished")


def test_bench_measures_each_figure(cli):
    figures = cli("bench", "--seconds=0.02", "--workers=2", "--json").json
    assert {"random_games_per_second", "reference_speedup", "train_speedup"} <= figures.keys()
    assert min(figures.values()) > 0


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("trian", "Did you mean 'train'"),
        ("train gomoku-script", "Did you mean 'gomoku-scripts'"),
        ("train gomoku-scripts --set population", "KEY=VALUE"),
        ("train gomoku-scripts --seed 1 --set seed=2", "twice"),
        ("train gomoku-scripts --minutes nan", "finite"),
        ("train gomoku-scripts --generations 0", "at least 1"),
        ("train gomoku-scripts --workers 0", "workers"),
        ("match gomoku random random --games many", "--games"),
        ("analyse gomoku random --moves 'h8 h8'", "Move 2 of --moves: h8 is taken"),
        ("analyse tictactoe random --position xxx/oo1/3", "game is over"),
        ("analyse tictactoe random --position lost.txt", "none at lost.txt"),
        ("play tictactoe random --side third", "Unknown side"),
        ("analyse chess random --tree t.svg", "no tree to show"),
        ("analyse chess classic,search=engine --tree t.svg", "no tree to show"),
        ("analyse chess classic --tree t.png", "kind of tree file"),
        ("analyse chess classic,depth=3,search=minimax --tree t.svg", "over 3,000 nodes"),
        ("analyse chess classic --tree no/t.svg", "folder that exists"),
        ("check-game lost.py", "no file lost.py"),
        ("perft tictactoe 999", "depth"),
        ("show referense", "Did you mean 'reference'"),
        ("bench --seconds 0", "above 0"),
    ],
)
def test_mistakes_exit_with_2_and_write_nothing(cli, command, cause):
    assert cause in cli(*shlex.split(command)).refusal
    assert not list(Path().iterdir())


@pytest.mark.process
def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "plybreed", "train", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--generations" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numba", "numpy"}
