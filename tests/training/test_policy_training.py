import io
import shutil
import sys
from pathlib import Path

import chess
import numpy as np
import pytest

import plybreed
from plybreed import InputError
from plybreed.games.position import Position
from plybreed.training.folder import RunFolder
from plybreed.training.policy import starts
from plybreed.training.policy.episodes import Episode, gather_turns, in_each_sides_order
from plybreed.training.policy.recipe import Rewards
from tests.helpers import ROOT, load_game, play_moves

CHESS = load_game("chess")
STORED = ROOT / "tests/stored/format-1/policy-run"
QUICK = {"games": 14, "max_plies": 40, "measure.games": 2, "measure.retest_games": 2}


def train(recipe, out, generations, workers=1, **settings):
    return plybreed.train(
        recipe, out=out, generations=generations, workers=workers, settings=QUICK | settings
    )


@pytest.mark.parametrize("recipe", ["chess-policy-classic", "chess-policy"])
def test_workers_and_resumptions_change_nothing(tmp_path, recipe):
    whole = train(recipe, tmp_path / "a", 5)
    train(recipe, tmp_path / "b", 3, workers=3)
    resumed = plybreed.train(tmp_path / "b", generations=5, workers=2)
    assert (resumed.resumed_from, resumed.champion_id) == (3, whole.champion_id)
    assert [it | {"seconds": 0} for it in resumed.metrics] == [
        it | {"seconds": 0} for it in whole.metrics
    ]


def test_a_stored_run_resumes(tmp_path):
    shutil.copytree(STORED, tmp_path / "run")
    assert plybreed.train(tmp_path / "run", generations=2).resumed_from == 1


def test_the_cures_find_mates_and_the_report_charts_each_failure(cli):
    options = ["--set=games=100", "--set=teacher.nodes=150", "--set=measure.retest_games=100"]
    run = cli(
        "train",
        "chess-policy",
        "--generations=5",
        *options,
        "--set",
        "measure.opponents=['random']",
        "--json",
    ).json
    assert run["retest"]["random"]["score"] > 0.8  # with no learning it is about 0.5
    page = Path(cli("report", run["folder"], "--json").json["report"]).read_text()
    for title in ("end by repetition", "Mates in one found", "two mates in one", "Entropy"):
        assert title in page


def mates_in_one(board):
    def is_mate(move):
        after = board.copy(stack=False)
        after.push(move)
        return after.is_checkmate()

    return sum(map(is_mate, board.legal_moves))


def successors(board):
    for move in board.legal_moves:
        (after := board.copy(stack=False)).push(move)
        yield after


def test_starts_have_the_mates_that_python_chess_finds():
    kinds = np.repeat([starts.MATE_IN_ONE, starts.TWO_MATES_IN_ONE, starts.MATE_IN_TWO], 4)
    boards = [chess.Board(str(Position(CHESS, it))) for it in starts.find_starts(CHESS, kinds, 1)]
    assert list(map(mates_in_one, boards)) == [1] * 4 + [2] * 4 + [0] * 4
    assert len({board.fen() for board in boards}) == 12
    for board in boards[8:]:
        assert any(
            not after.is_stalemate() and all(map(mates_in_one, successors(after)))
            for after in successors(board)
        )


def episode(moves, winner, repeated=False):
    codes = np.array([it.last_move for it in play_moves(CHESS.position(), moves).past()[1:]])
    return Episode(CHESS.position().state(), codes, codes * 0 - 1, codes * 0, winner, repeated)


def test_rewards_reach_back_through_the_game():
    rewards = Rewards(
        win=4, loss=-2, draw=1, repetition=-9, discount=0.5, capture=8, capture_discount=0.25
    )
    games = [episode("e4 d5 exd5 Nf6", 1), episode("Nf3 Nf6", None, repeated=True)]
    turns = gather_turns(CHESS, games, rewards)
    assert turns.returns.tolist() == [-0.25 + 0.5, 1 - 2, -1 + 8, 4, -4, -8]
    assert in_each_sides_order(turns, np.arange(6)).tolist() == [0, 2, 1, 3, 4, 5]
    later = rewards.model_copy(update={"capture_generations": 3, "baseline": True})
    assert later.in_generation(3).capture == 8
    plain = np.array([-0.25, 1, -1, 4, -4, -8])
    assert gather_turns(CHESS, games, later.in_generation(4)).returns == pytest.approx(
        plain - plain.mean()
    )


def test_a_person_s_win_teaches_a_copy(cli, monkeypatch):
    opening, before = "e4 e5 Bc4 Nc6 Qh5 Nf6", (STORED / "champion.safetensors").read_bytes()
    monkeypatch.setattr(sys, "stdin", io.StringIO("Qxf7\n"))
    copy = cli("play", "chess", STORED, "--moves", opening, "--learn", "--json").json["learned"]
    position = play_moves(CHESS.position(), opening)
    old, new = (
        plybreed.load_player(it, CHESS).analyse(position, all_moves=True).moves["h5f7"]
        for it in (STORED, copy)
    )
    assert new > old and (STORED / "champion.safetensors").read_bytes() == before
    assert cli("play", "chess", STORED, "--learn", "--json").json["learned"] is None
    assert "classic is none" in cli("play", "chess", "classic", "--learn").refusal


def test_a_run_that_diverges_stops(tmp_path):
    with pytest.raises(InputError, match="diverged in generation 1"):
        train("chess-policy", tmp_path, 3, **{"learning.learning_rate": 100.0})


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("game=checkers", "cannot play checkers"),
        ("design.encoding=move", "Did you mean 'moves'"),
        ("design.width=20", "multiple of 16"),
        ("starts.mates=0.9", "add up to 1"),
        ("teacher.player=random", "must search"),
        ("games=100000", "2,000,000 plies"),
    ],
)
def test_bad_settings(cli, setting, said):
    assert said in cli("train", "chess-policy", "--set", setting).refusal


def test_a_rate_ratio_slows_each_further_network_of_the_league(tmp_path):
    def matrices(generations):
        run = train("chess-policy-classic", tmp_path / "run", generations, **settings)
        networks = RunFolder(run.folder).load_checkpoint()["league"]["networks"]
        return np.array([it["matrix"] for it in networks])

    settings = {"league": 3, "learning.league_rate_ratio": 0.01}
    first, second, third = np.abs(matrices(1) - matrices(2)).mean(axis=(1, 2))
    assert first > 10 * second > 100 * third > 0
