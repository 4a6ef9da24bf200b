import json
import tracemalloc
from itertools import pairwise
from pathlib import Path

import chess.pgn
import numpy as np
import pandas as pd
import pyarrow.parquet
import pytest

import plybreed
from plybreed.games.actions import action_count, legal_actions
from plybreed.records.game_files import GameFile
from tests.helpers import BLUFF, load_game

GAMES = """[Result "0-1"]

1. f3 e5 2. g4 Qh4# 0-1

[Result "1-0"]

1. e4 e5 2. Ke3 1-0

[Result "*"]

1. d4 -- 2. c4 *
"""


def test_a_files_rows_agree_with_python_chess(cli):
    plybreed.match("chess", "classic,depth=1", "random", games=6, save="games.pgn")
    facts = cli("dataset", "chess", "out.npz", "games.pgn", "--json").json
    expected = []
    with Path("games.pgn").open() as file:
        while record := chess.pgn.read_game(file):
            board, white = record.board(), {"1-0": 1, "0-1": 0}.get(record.headers["Result"], 0.5)
            for move in record.mainline_moves():
                expected.append((board.fen(), move.uci(), white if board.turn else 1 - white))
                board.push(move)
    data = dict(np.load("out.npz"))
    assert list(zip(data["texts"], data["moves"], data["results"], strict=True)) == expected
    assert (facts["games"], facts["positions"]) == (6, len(expected))
    arrays = [load_game("chess").position(text).to_array() for text in data["texts"]]
    assert np.array_equal(data["positions"], arrays) and np.isnan(data["scores"]).all()


def test_a_broken_game_is_left_out_and_a_player_scores_the_rest(cli, caplog):
    Path("games.pgn").write_text(GAMES.replace("\n", "\r\n"), "utf-8-sig")
    facts = cli(
        "dataset", "chess", "out.npz", "games.pgn", "--player=classic,depth=2", "--json"
    ).json
    data = np.load("out.npz")
    assert (facts["games"], facts["skipped"]) == (2, 1) and "Game 2" in caplog.text
    assert data["moves"].tolist() == ["f2f3", "e7e5", "g2g4", "d8h4", "d2d4", "c2c4"]
    np.testing.assert_array_equal(data["results"], [0, 1, 0, 1, np.nan, np.nan])
    assert data["scores"][3] > 900_000 and np.abs(np.delete(data["scores"], 3)).max() < 3


@pytest.mark.parametrize("name", ["checkers", "einstein", "kalah", "schnapsen", BLUFF])
def test_self_play_repeats_and_both_formats_hold_the_same(name, tmp_path, monkeypatch):
    monkeypatch.setattr("plybreed.interop.datasets.rows.MOST_ROWS", 17)
    game, options = load_game(name), {"player": "classic,nodes=200", "games": 8}
    done = plybreed.dataset(game, tmp_path / "a.npz", workers=1, **options)
    plybreed.dataset(game, tmp_path / "a.parquet", workers=3, **options)
    data, table = np.load(done.file), pd.read_parquet(tmp_path / "a.parquet")
    about = json.loads(pyarrow.parquet.read_schema(tmp_path / "a.parquet").metadata[b"plybreed"])
    for column in data:
        assert np.array_equal(
            np.stack(table[column]).ravel(), data[column].ravel(), column == "scores"
        )
    assert data["positions"].shape == (done.positions, *about["shape"]) and done.games == 8
    assert table.groupby("games").moves.agg(tuple).nunique() > 2 and table.scores.notna().any()
    firsts = table.results.where(table.movers == 0, 1 - table.results)
    assert firsts.groupby(table.games).nunique().max() == 1


def test_a_python_players_scores_are_kept(tmp_path):
    player = plybreed.make_player("connect-four", evaluate=lambda position: 0.25, depth=1)
    data = np.load(
        plybreed.dataset("connect-four", tmp_path / "a.npz", player=player, games=2).file
    )
    assert (
        data["scores"][0] == -0.25 and data["plies"][0] == load_game("connect-four").opening_plies
    )
    assert [*map("abcdefg".index, data["moves"])] == data["actions"].tolist()


def test_memory_does_not_grow_with_the_games(tmp_path, monkeypatch):
    monkeypatch.setattr("plybreed.interop.datasets.rows.MOST_ROWS", 200)
    monkeypatch.setattr("plybreed.interop.datasets.self_play.PLIES_AT_ONCE", 1000)
    monkeypatch.setattr("plybreed.interop.datasets.repeats.MOST_IN_MEMORY", 400)

    def peak(games):
        tracemalloc.start()
        plybreed.dataset("gomoku,size=8", tmp_path / f"{games}.npz", player="random", games=games)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    plybreed.dataset("gomoku,size=8", tmp_path / "a.npz", player="random", games=1)  # it compiles
    assert peak(400) < 1.5 * peak(40)


@pytest.mark.parametrize("name", ["chess", "draughts", "einstein", "schnapsen", BLUFF])
def test_each_row_is_what_its_position_gives_alone(name, tmp_path):
    game = load_game(name)
    plybreed.match(game, "random", "random", games=6, save=(path := tmp_path / "a.pgn"))
    data = dict(np.load(plybreed.dataset(game, tmp_path / "a.npz", [path]).file))
    records = {
        it.course.moves.tobytes() + it.course.start.tobytes(): it for it in GameFile(path, game)
    }
    steps = (step for it in records.values() for step in pairwise(it.positions()))
    turns = [(before.played_on(), after) for before, after in steps if before.mover >= 0]
    assert data["texts"].tolist() == [it.view(it.mover) for it, _ in turns]
    assert data["moves"].tolist() == [after.last_move_name for _, after in turns]
    assert np.array_equal(data["positions"], [it.to_array() for it, _ in turns])
    for (position, after), action in zip(turns, data["actions"].tolist(), strict=True):
        assert legal_actions(position, action_count(game))[action] == after.last_move


def test_captures_with_the_same_ends_keep_their_own_names_and_actions(tmp_path):
    text = '[GameType "20"] [FEN "W:WK4:B13,20,32,37"] 1. 4x{}x15 *\n'
    (path := tmp_path / "a.pdn").write_text(text.format(27) + text.format(31))
    data = np.load(plybreed.dataset("draughts", tmp_path / "a.npz", [path]).file)
    assert len(set(data["moves"])) == len(set(data["actions"])) == 2


def test_refusals_leave_every_file_as_it_was(cli):
    Path("old.npz").write_text("mine")
    Path("bad.pgn").write_text("1. e5 *")
    for arguments, message in [
        (["old.npz"], "--force"),
        (["new.csv"], ".npz or .parquet"),
        (["new.npz", "--games=0"], "from 1"),
        (["new.npz", "missing.pgn"], "missing.pgn"),
        (["old.npz", "bad.pgn", "--force"], "nothing is written"),
    ]:
        assert message in cli("dataset", "chess", *arguments).refusal
    assert sorted(it.name for it in Path().iterdir()) == ["bad.pgn", "old.npz"]
    assert Path("old.npz").read_text() == "mine"
