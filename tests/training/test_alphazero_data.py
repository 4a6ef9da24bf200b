"""AlphaZero runs that begin with recorded games."""

from pathlib import Path

import numpy as np
import pytest

import plybreed
from plybreed.arena.play.progress import Progress
from plybreed.training.alphazero import recorded, trainer
from plybreed.training.supervised.sources import finished_games
from tests.brains.test_resnet import CASES
from tests.helpers import load_game
from tests.training.test_alphazero import FLAGS, train

# X takes the a-file. In the second game O takes the b-file.
GAMES = "1. a1 b1 2. a2 b2 3. a3 1-0\n\n1. a1 b1 2. a2 b2 3. c3 b3 0-1\n\n1. b2 *\n"


def read(path, game, megabytes=200):
    return recorded.read_recorded([Path(path)], load_game(game), 2.0, megabytes, Progress())


def test_targets_are_the_moves_played_and_the_mover_s_result(tmp_path, caplog):
    (tmp_path / "a.pgn").write_text(GAMES)
    shard = read(tmp_path / "a.pgn", "tictactoe")
    assert shard.values.tolist() == [1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1]
    assert shard.move_counts.tolist() == [9, 8, 7, 6, 5, 9, 8, 7, 6, 5, 4]
    position = load_game("tictactoe").position().play("a1")
    assert shard.policies[9:17].tolist() == [it == "b1" for it in position.legal_moves()]
    assert "1 with no result" in caplog.text


def test_with_scores_the_targets_are_the_points_to_come_from_the_mover_on(cli):
    game = load_game(name := str(CASES / "three_claims.py"))
    assert cli("match", name, "random", "random", "--games=3", "--save=a.pgn").code == 0
    expected = []
    for record, returns in finished_games(Path("a.pgn"), game):
        for position in record.positions()[:-1]:
            game.rules.stakes.scores(position.state(), scores := np.zeros(3))
            expected.append(np.roll(returns - scores, -position.mover) / 2)
    assert np.any(expected)
    assert read("a.pgn", name).values == pytest.approx(np.array(expected))


def test_a_data_set_teaches_what_its_games_do(cli):
    Path("a.pgn").write_text(GAMES.removesuffix("1. b2 *\n"))
    assert cli("dataset", "tictactoe", "a.npz", "a.pgn").code == 0
    for ours, theirs in zip(read("a.npz", "tictactoe"), read("a.pgn", "tictactoe"), strict=True):
        assert np.array_equal(ours, theirs)


def test_data_beyond_the_replay_buffer_is_left_out_with_a_note(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(recorded, "CHUNK", 4)
    (tmp_path / "a.pgn").write_text(GAMES)
    assert len(read(tmp_path / "a.pgn", "tictactoe", megabytes=0).values) == 4
    assert "first 4 positions" in caplog.text


def test_the_policy_learns_the_recorded_opening_before_any_game_is_played(tmp_path):
    (tmp_path / "a.pgn").write_text("1. b2 a1 2. b1 a2 3. b3 1-0\n\n" * 150)
    run = train("tictactoe", tmp_path / "run", 1, data=[str(tmp_path / "a.pgn")])
    assert run.metrics[0]["positions"] == 750 and "plies" not in run.metrics[0]
    assert run.started_from == ["the data in a.pgn"]
    player = plybreed.load_player(f"{run.folder},search=none", game := load_game("tictactoe"))
    assert player.brain.policy(game)(game.position())[4] > 0.8


@pytest.mark.parametrize("game", ["schnapsen", "openspiel:tic_tac_toe"])
def test_a_run_resumes_in_mid_pretraining_without_its_file(cli, monkeypatch, game):
    monkeypatch.setattr(trainer, "PRETRAINING_POSITIONS", 64)
    assert cli("match", game, "random", "random", "--games=4", "--save=a.pgn").code == 0
    command = "train", "alphazero", "--game", game, *FLAGS, "--data=a.pgn", "--json"
    whole = cli(*command, "--generations=7", "--out=whole").json
    assert cli(*command, "--generations=1", "--out=parts").code == 0
    Path("a.pgn").unlink()
    resumed = cli("train", "parts", "--generations=7", "--json").json
    assert resumed["champion_id"] == whole["champion_id"]
    assert cli("report", "parts").code == 0


@pytest.mark.parametrize(
    ("game", "data", "said"),
    [
        ("tictactoe", "missing.pgn", "is no file"),
        ("tictactoe", "open.pgn", "no position with a move to make and a result"),
        ("tictactoe", ".", "is a folder"),
        (str(CASES / "three_claims.py"), "lines.txt", "each side's return"),
    ],
)
def test_refusals(cli, game, data, said):
    Path("open.pgn").write_text("1. b2 *")
    Path("lines.txt").write_text("")
    assert said in cli("train", "alphazero", "--game", game, *FLAGS, "--data", data).err
