import os
import re
import shlex
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

import plybreed
from plybreed.arena.play.batches import Worker
from plybreed.arena.play.hosting import Conditions
from plybreed.brains.scripts.brain import ScriptBrain
from plybreed.games.catalogue import GAMES
from plybreed.players.player import Player
from plybreed.players.searchers import strategy_for
from plybreed.support.cancellation import Cancellation

ROOT = Path(__file__).parents[1]
PLYBREED = [sys.executable, "-m", "plybreed"]
EXAMPLES = CONNECT_FOUR, OTHELLO = [
    str(ROOT / "examples" / f"{name}.py") for name in ("connect_four", "othello")
]
BLUFF = str(ROOT / "examples" / "bluff.py")

load_game = cache(plybreed.load_game)  # a user's file is run each time that it is loaded


def script_player(game, attack="", defence="", combine=""):
    fields = {"attack": attack, "defence": defence, "combine": combine}
    brain = ScriptBrain.from_fields(fields, game)
    return Player("scripts", game, brain, strategy_for(brain, game))


def play_batch(game, matchups):
    return Worker(game, Cancellation(), Conditions()).play(matchups).results


def play_moves(position, moves):
    for move in moves.split():
        position = position.play(move)
    return position


def open_games():
    """The built-in ones that hide nothing."""
    return [name for name in GAMES if not load_game(name).hides_information]


def random_line(game, random):
    """The positions of one random game, from the start to the end."""
    positions = [game.position()]
    while moves := positions[-1].legal_moves():
        positions.append(positions[-1].play(random.choice(moves)))
    return positions


def run_process(*arguments, **environment):
    command = [*PLYBREED, *map(str, arguments)]
    environment = os.environ | {key: str(value) for key, value in environment.items()}
    return subprocess.run(command, capture_output=True, text=True, env=environment, timeout=600)


def folder_contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def shared_data(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"{name} belongs to others and is read from ../shared/data, which is absent")
    return path


def peer(name):
    """The path of another maker's program. CI installs them all, so there none may be missing."""
    places = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"], "/usr/games"])
    if (path := shutil.which(name, path=places)) is None:
        give_up = pytest.fail if os.environ.get("PEERS_REQUIRED") else pytest.skip
        give_up(f"{name} is not installed")
    return path


def engine_text(protocol, *command):
    return f"{protocol}:{shlex.join(map(str, command))}"


def code_blocks(page):
    """Each one's language, title and text."""
    block = r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```'
    return re.findall(block, page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
