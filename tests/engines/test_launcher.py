import subprocess
import sys

import pytest

# Kernels that come from the cache count too, so this holds however warm that is.
LATE_KERNELS = """
import io, sys
import plybreed
from plybreed.engines.launcher import compile_engine
from plybreed.engines.service import Service
from plybreed.native.supply import _linked

game, player, answers = plybreed.load_game(sys.argv[1]), sys.argv[2], io.BytesIO()
compile_engine(game, player)
ready = set(_linked)
Service(game, player, game.protocol).converse(sys.stdin.buffer, answers)
print(answers.getvalue().decode().lower().count(sys.argv[3]), *_linked.keys() - ready)
"""
UCI = """setoption name Threads value 4
position startpos moves e2e4
go depth 3
setoption name MultiPV value 3
setoption name UCI_ShowWDL value true
go mate 1
setoption name UCI_LimitStrength value true
go nodes 100 searchmoves e7e5
"""
HUB = "init\nlevel depth=2\ngo think\nset-param name=level value=2\ngo think\n"
GOMOCUP = "INFO max_depth 2\nSTART 20\nBEGIN\nINFO rule 1\nINFO level 1\nSTART 9\nTURN 4,4\n"


@pytest.mark.parametrize(
    ("game", "player", "commands", "answer", "count"),
    [
        ("chess", "classic", UCI, "bestmove", 3),
        pytest.param("chess", "champion", UCI, "bestmove", 3, marks=pytest.mark.long),
        pytest.param("chess", "classic,search=mcts", UCI, "bestmove", 3, marks=pytest.mark.long),
        pytest.param("draughts", "champion", HUB, "done move", 2, marks=pytest.mark.long),
        ("gomoku", "champion", GOMOCUP, "ok\r", 2),
    ],
    ids=lambda it: str(it)[:8],
)
def test_no_option_leaves_anything_to_compile(game, player, commands, answer, count):
    command = [sys.executable, "-c", LATE_KERNELS, game, player, answer]
    done = subprocess.run(command, input=commands, capture_output=True, text=True, timeout=600)
    assert done.stdout.split() == [str(count)], done.stderr
