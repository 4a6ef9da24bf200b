"""As plain Python, each search gives what it gives compiled, and nothing overflows."""

import json
import os
import subprocess
import sys
from random import Random

import pytest

import plybreed
from plybreed import CHANCE
from tests.helpers import ROOT, load_game, random_line

QUICK = {
    "tictactoe": [
        "mcts,nodes=300",
        "classic,search=mcts,nodes=100,playouts=0.5",
        "classic,depth=9",
    ],
    "schnapsen": ["mcts,nodes=60", "classic,nodes=300"],
    "einstein": ["mcts,nodes=60", "material,depth=2"],
    "chess": ["classic,nodes=600"],
    "gomoku": ["classic,nodes=150"],
}
MORE = {
    "tictactoe": ["mcts,nodes=20000,solver=false,hash=1", "mcts,nodes=300,rave=false", "champion"],
    "connect-four": ["mcts,nodes=40", "classic,depth=4"],
    "kalah": ["mcts,nodes=60", "classic,depth=4"],
    "pig": ["mcts,nodes=20", "classic,depth=3"],
    "chess": ["champion,nodes=2000", "champion,level=2", "classic,search=mcts,nodes=60"],
    "checkers": ["champion,nodes=2000", "mcts,nodes=20"],
    "draughts": ["champion,nodes=2000"],
    "gomoku": ["champion,nodes=500"],
}


def analyses(players):
    """Early in a random game, late, and just before its end."""
    for name, texts in players.items():
        game = load_game(name)
        line = [it for it in random_line(game, Random(3))[:-1] if it.mover != CHANCE]
        for text in texts:
            for position in line[len(line) // 3], line[-4], line[-1]:
                found = plybreed.load_player(text, game).analyse(position)
                yield found.as_data() | {"seconds": 0, "of": [name, text]}


def run_uncompiled(*arguments):
    command = [sys.executable, "-W", "error::RuntimeWarning", "-m", *arguments]
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, cwd=ROOT)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("players", [QUICK, pytest.param(MORE, marks=pytest.mark.long)])
def test_every_searcher_gives_the_same(players):
    assert run_uncompiled("tests.search.test_without_jit", json.dumps(players)) == list(
        analyses(players)
    )


def test_the_command_scores_a_proven_win():
    arguments = "analyse", "tictactoe", "mcts,nodes=300", "--moves", "a1 b1 a2 b2", "--json"
    found = run_uncompiled("plybreed", *arguments)
    assert (found["best"], found["score"], found["mate"]) == ("a3", 999_999, 1)


if __name__ == "__main__":
    print(json.dumps(list(analyses(json.loads(sys.argv[1])))))
