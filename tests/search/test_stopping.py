"""Each of these searches would take for ever. Ctrl-C ends it, and loses no game."""

import math
import signal
import subprocess
import time
from subprocess import PIPE

import pytest

import plybreed
from plybreed.records.game_files import GameFile
from plybreed.search.requests import Request
from plybreed.support.cancellation import Cancellation
from tests.helpers import PLYBREED, ROOT, load_game

SECRET_COIN = str(ROOT / "tests/cases/secret_coin.py")
FOR_EVER = "nodes=1000000000000"
LONG = pytest.mark.long


@pytest.mark.process
@pytest.mark.parametrize(
    ("game", "player", "move"),
    [
        (SECRET_COIN, "classic,depth=30", "24"),
        ("connect-four", f"mcts,{FOR_EVER}", "d"),
        pytest.param(SECRET_COIN, f"mcts,{FOR_EVER}", "24", marks=LONG),
        pytest.param("connect-four", "classic,depth=60,threads=2", "d", marks=LONG),
        pytest.param("connect-four", "classic,search=minimax,depth=12", "d", marks=LONG),
    ],
    ids=lambda it: it[-20:],
)
def test_ctrl_c_stops_a_search_and_saves_the_game(game, player, move, tmp_path):
    warm_up = [*PLYBREED, "analyse", game, f"{player.partition(',')[0]},nodes=10"]
    subprocess.run(warm_up, capture_output=True, timeout=600)
    command = [*PLYBREED, "play", game, player, "--save=a.pgn", f"--moves={move}"]
    with subprocess.Popen(
        command, cwd=tmp_path, text=True, stdin=PIPE, stdout=PIPE, stderr=PIPE
    ) as process:
        try:
            assert process.stdout.readline().startswith("You are")
            time.sleep(1.5)
            process.send_signal(signal.SIGINT)
            process.wait(120)
        finally:
            process.kill()
        assert (process.returncode, "Traceback" in process.stderr.read()) == (130, False)
    [record] = GameFile(tmp_path / "a.pgn", load_game(game))
    assert record.position.past()[1].last_move_name == move


def test_pimc_that_is_stopped_at_once_still_looks_one_ply_ahead():
    game, stopped = load_game(SECRET_COIN), Cancellation()
    stopped.cancel()
    host = plybreed.load_player("material,depth=30", game).strategy.host(game, stopped)
    host.begin()
    found = host.driver.search(game.position(), 1, Request())
    assert (found.depth, found.samples) == (1, 1)
    assert [*found.moves.values()] == pytest.approx([1 / (1 + math.exp(-1))] * 49)  # a stone ahead
