"""Whatever is pressed, no game vanishes, no chance is impossible, and no raw error shows.

For a longer walk with other seeds, set WALK_SEEDS to a list such as 5,6,7 and run the long test.
"""

import os
import shutil

import pytest

from tests.helpers import ROOT
from tests.web.pages import visiting
from tests.web.walk import Walk

pytestmark = pytest.mark.process
SEEDS = [int(it) for it in os.environ.get("WALK_SEEDS", "2").split(",")]
OWN_GAMES = ("class_games.py:Wager", "odd_one_out.py", "knapsack.py")
LONG_WORK = "(Start$|Resume|Train|Finish now|Match it|Measure its|Rate it|.*: strength$)"


@pytest.fixture
def server(serving, tmp_path):
    """A folder of its own, since the walk deletes runs and saves players."""
    shutil.copytree(ROOT / "tests/stored/format-1/run", tmp_path / "stored")
    games = (f"--game={ROOT / 'tests' / 'cases' / name}" for name in OWN_GAMES)
    with serving(tmp_path, "--game=tictactoe", *games) as running:
        yield running


def walk(context, server, steps, **plan):
    with visiting(context, server.address) as first, visiting(context, server.address) as second:
        (walk := Walk([first, second], **plan)).run(steps)
    assert any(it.startswith("move") for it in walk.steps)


def test_a_short_walk(context, server):
    games = {"tictactoe", "pig", "schnapsen"}
    walk(context, server, 100, seed=1, games=games, avoided=LONG_WORK)


@pytest.mark.long
@pytest.mark.parametrize("seed", SEEDS)
def test_a_long_walk_that_also_trains_and_holds_events(context, server, seed):
    games = {"tictactoe", "pig", "schnapsen", "chess", "einstein", "kuhn-poker", *OWN_GAMES}
    walk(context, server, 300, seed=seed, games=games)
