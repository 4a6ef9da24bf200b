"""A data set or a book has each game once, keeps its games at a stop, and has one writer."""

import itertools
import signal
import subprocess
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import plybreed
from plybreed.arena.play.arena import Arena
from plybreed.records.books import BookBuilder, open_book
from tests.helpers import PLYBREED, load_game


def games_in(path):
    """Each game's rows."""
    columns = ["games", "texts", "moves", "results"]
    if Path(path).suffix == ".npz":
        with np.load(path) as data:
            table = pd.DataFrame({it: data[it] for it in columns})
    else:
        table = pd.read_parquet(path, columns=columns)
    assert table.games.unique().tolist() == list(range(table.games.nunique()))
    return [tuple(rows[columns[1:]].itertuples(index=False)) for _, rows in table.groupby("games")]


def first_move(position):
    return position.legal_moves()[0]


@pytest.mark.parametrize(
    ("game", "player", "games"),
    [
        ("connect-four", "classic,depth=1", 1200),
        ("tictactoe", "classic", 400),
        ("tictactoe", first_move, 300),
    ],
)
def test_no_game_repeats_another_or_its_end(tmp_path, monkeypatch, game, player, games):
    monkeypatch.setattr("plybreed.interop.datasets.repeats.MOST_IN_MEMORY", 500)
    done = plybreed.dataset(game, tmp_path / "a.npz", player=player, games=games)
    found = games_in(done.file)
    assert done.games == len(set(found)) == games and done.repeats > 0
    ends = set()
    for rows in found:
        assert rows not in ends
        ends |= {rows[at:] for at in range(len(rows))}


def test_a_tiny_game_ends_with_all_its_play_and_says_so(cli, caplog):
    game = load_game("mnk,m=2,n=2,k=2")
    facts = cli("dataset", game, "a.npz", "--player=random", "--json").json
    assert len(set(found := games_in("a.npz"))) == facts["games"] <= 24
    assert f"only {facts['games']} distinct games were found, of the 1,000" in caplog.text
    level, expected = [game.position()], set()
    while steps := [(it, move) for it in level for move in it.legal_moves()]:
        level = [it.play(move) for it, move in steps]
        expected = {(str(it), move) for it, move in steps}
    assert expected <= {row[:2] for rows in found for row in rows}


def test_a_files_repeats_are_left_out_and_counted(cli):
    Path("a.pgn").write_text("1. e4 e5 1-0\n1. e4 e5 0-1\n1. e4 e5 1-0\n1. d4 *\n")
    said = cli("dataset", "chess", "a.npz", "a.pgn", "a.pgn").out
    assert "5 positions, from 3 games. 5 repeated" in said and len(games_in("a.npz")) == 3


def failing_after(moves, error):
    numbers = itertools.count()

    def player(position):
        if next(numbers) == moves:
            raise error
        return first_move(position)

    return player


@pytest.mark.parametrize("name", ["a.npz", "a.parquet"])
@pytest.mark.parametrize("error", [KeyboardInterrupt, ZeroDivisionError])
def test_a_stop_or_an_error_keeps_the_games_so_far(tmp_path, caplog, name, error):
    with pytest.raises(error):
        plybreed.dataset("tictactoe", tmp_path / name, player=failing_after(400, error))
    assert [it.name for it in tmp_path.iterdir()] == [name]
    kept = games_in(tmp_path / name)
    whole = plybreed.dataset("tictactoe", tmp_path / "b.npz", player=first_move, games=len(kept))
    assert kept == games_in(whole.file) and f"has the {len(kept)} games so far" in caplog.text


def test_an_error_replaces_no_file(tmp_path):
    (path := tmp_path / "a.npz").write_text("mine")
    with pytest.raises(ZeroDivisionError):
        plybreed.dataset(
            "tictactoe", path, player=failing_after(400, ZeroDivisionError), force=True
        )
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "mine"


@pytest.mark.process
@pytest.mark.parametrize(
    ("name", "number"),
    [("a.npz", signal.SIGINT), ("a.parquet", signal.SIGTERM), ("a.npz", signal.SIGHUP)],
)
def test_a_second_writer_is_refused_and_a_signal_keeps_the_games(cli, name, number):
    command = "dataset", "connect-four", name, "--player=classic,depth=1"
    inherited = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # as if without nohup
    process = subprocess.Popen([*PLYBREED, *command, "--games=10000000"], stderr=subprocess.PIPE)
    signal.signal(signal.SIGHUP, inherited)
    try:
        while not Path(f"{name}.partial").exists():
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.05)
        assert "Another plybreed is writing" in cli(*command, "--games=1", "--force").refusal
    finally:
        process.send_signal(number)
        said = process.communicate(timeout=120)[1].decode()
    assert process.returncode == 128 + number and [*map(str, Path().iterdir())] == [name]
    assert f"has the {len(games_in(name)):,} games so far" in said


@pytest.fixture
def book_games(monkeypatch):
    games, add = [], BookBuilder.add

    def add_and_keep(self, course, returns):
        if len(games) == 150:
            raise KeyboardInterrupt
        games.append(tuple(it.last_move_name for it in course.position.past()))
        add(self, course, returns)

    monkeypatch.setattr(BookBuilder, "add", add_and_keep)
    return games


def test_a_book_counts_each_game_once(cli, caplog, book_games):
    command = "book", "connect-four", "a.book", "--player=classic,depth=2", "--margin=99", "--force"
    assert cli(*command, "--plies=5", "--games=100", "--json").json["games"] == 100
    assert len(set(book_games)) == 100
    book_games.clear()
    found = cli(*command, "--plies=1", "--games=100", "--json").json["games"]
    assert 3 <= found == len(set(book_games)) < 100 and f"only {found} distinct" in caplog.text


def test_a_stopped_book_has_the_games_so_far(cli, book_games):
    done = cli("book", "connect-four", "a.book", "--player=classic,depth=2", "--margin=99")
    game = load_game("connect-four")
    assert done.code == 130 and "from the 150 games so far" in done.err
    assert open_book("a.book", game).moves(game.position()).keys() == {it[1] for it in book_games}


def test_a_stop_keeps_quick_games_that_wait_for_their_rows(tmp_path, monkeypatch):
    def three_batches(arena, matchups):
        yield from islice(stream(arena, matchups), 3)
        raise KeyboardInterrupt

    stream, player = Arena.stream, "classic,depth=1"
    plybreed.dataset("connect-four", tmp_path / "whole.npz", player=player, games=6)
    monkeypatch.setattr(Arena, "stream", three_batches)
    with pytest.raises(KeyboardInterrupt):
        plybreed.dataset("connect-four", tmp_path / "a.npz", player=player)
    assert games_in(tmp_path / "a.npz") == games_in(tmp_path / "whole.npz")
