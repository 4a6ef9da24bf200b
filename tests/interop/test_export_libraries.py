"""A bot as a C library and as a Python file. One game serves, since each costs three compiles."""

import ctypes
import json
import runpy
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import plybreed
from plybreed import CHANCE
from plybreed.interop.export.libraries import prefix_for
from plybreed.native.shipping import library_target
from plybreed.support.errors import InputError
from tests.helpers import load_game, peer, random_line

NAME = 'a "b" */ ??/ \\ \n#error \N{BLACK STAR} $licences bot_'
PLAYER = "mcts,nodes=300"


@pytest.fixture(scope="module")
def player():
    return plybreed.load_player(PLAYER, load_game("pig"))


@pytest.fixture(scope="module")
def library(player, tmp_path_factory):
    path = tmp_path_factory.mktemp("library") / f"bot{library_target().suffix}"
    return plybreed.export(replace(player, name=NAME), path)


@pytest.fixture(scope="module")
def python_file(player, tmp_path_factory):
    return plybreed.export(replace(player, name=NAME), tmp_path_factory.mktemp("py") / "bot.py")


@pytest.fixture(scope="module", params=["library", "wasm"])
def bot(python_file, request):
    names = runpy.run_path(python_file)["choose"].__globals__
    if request.param == "wasm":
        names["FACTS"]["system"] = "another"
    assert type(names["_machine"]()).__name__.lower().startswith(request.param)
    return type("Module", (), names)


@pytest.mark.process
@pytest.mark.skipif(sys.platform == "win32", reason="the program uses POSIX threads")
def test_a_c_program_plays_the_players_game_on_several_threads(player, library):
    source, program = Path(__file__).with_name("plays.c"), library.with_name("plays")
    flags = "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-pthread"
    where = f"-I{library.parent}", f"-Wl,-rpath,{library.parent}"
    subprocess.run([peer("cc"), *flags, *where, source, library, "-o", program], check=True)
    run = subprocess.run([program], capture_output=True, encoding="utf-8", timeout=120)
    assert run.returncode == 0, run.stdout
    assert run.stdout.startswith(f"{NAME}\nThat move is not legal here.\n6 0.1667\n")
    moves, ending, *others = run.stdout.splitlines()[4:]
    assert others == [moves, ending] * 2
    position = player.game.position()
    for ply, move in enumerate(moves.split()):
        assert position.mover == CHANCE or move == player.analyse(position, seed=ply).best
        position = position.play(move)
    assert list(map(float, ending.split())) == [position.outcome.winner, *position.outcome.returns]


def test_a_library_tells_its_facts_and_licences_and_shows_nothing_else(library):
    loaded = ctypes.CDLL(str(library))
    loaded.bot_facts.restype = loaded.bot_licences.restype = ctypes.c_char_p
    assert json.loads(loaded.bot_facts())["player"] == NAME
    assert b"Numba" in loaded.bot_licences()
    assert loaded.bot_licences().decode() in library.with_suffix(".h").read_text()
    assert not any(hasattr(loaded, it) for it in ("call_entry", "NRT_Allocate", "running"))
    if sys.platform == "linux":  # where a second library would bind to the first one's
        assert b"kernel_" not in library.read_bytes()


@pytest.mark.parametrize(
    ("name", "prefix"),
    [("libgo.so", "go"), ("libgo.dll", "libgo"), ("My Bot-2.dylib", "my_bot_2"), ("é.so", "bot")],
)
def test_a_librarys_name_begins_its_functions(name, prefix):
    assert prefix_for(Path(name)) == prefix
    assert prefix_for(Path("2048.so")) == "bot_2048"


def test_a_target_is_named_or_follows_from_the_suffix():
    assert library_target("aarch64-Linux", ".so").name == "linux-arm64"
    assert library_target("windows-x86-64").name == "windows-x86_64"
    assert library_target(None, ".dll").system == "windows"
    with pytest.raises(InputError, match=r"so file. Choose from: linux-x86_64, linux-arm64"):
        library_target("macos-arm64", ".so")


def test_a_python_file_has_the_rules_and_the_players_moves(bot, player):
    line, own = random_line(player.game, Random(1)), bot.start()
    for ply, position in enumerate(line):
        own = own.play(position.last_move_name) if ply else own
        assert (own.mover, own.over) == (position.mover, bool(position.outcome))
        assert (own.legal_moves(), own.chances()) == (position.legal_moves(), position.chances())
        assert own.extra.tolist() == bot.read_position(str(position)).extra.tolist()
        if ply % 10 == 0 and position.mover != CHANCE and not position.outcome:
            choices = {bot.choose(it, seed=ply) for it in (own, position, str(position))}
            assert choices == {player.analyse(position, seed=ply).best}
    assert (own.winner, own.returns) == (position.outcome.winner, position.outcome.returns)
    assert own.picture(0) == position.board().picture


def test_a_python_file_refuses_what_is_wrong_and_goes_on(bot):
    start = bot.start()
    for mistake, message in [
        (lambda: start.play("hold"), "The moves are: roll"),
        (lambda: bot.choose(start.play("roll")), "Chance is to move"),
        (lambda: bot.choose(". X 1 2"), "A position is the mover"),
        (lambda: bot.choose("what"), "is no position of pig"),
        (lambda: bot.choose(load_game("tictactoe").position()), "plays pig, and not tictactoe"),
        (lambda: bot.choose(start, level=11), "from 1 to 10"),
        (lambda: bot.choose(start, nodes=2**64 + 1), "nodes must be"),
        (lambda: bot.choose(start, seconds=float("nan")), "seconds must be"),
    ]:
        with pytest.raises(ValueError, match=message):
            mistake()
    assert bot.choose(start.play("roll").play("2"), 0.01) in ("roll", "hold")


@pytest.mark.process
def test_a_python_file_plays_with_python_alone(python_file):
    command = [sys.executable, "-S", "-I", python_file, "--watch", "--level", "1"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.stdout.endswith("wins.\n"), done.stderr


@pytest.mark.process
def test_a_python_file_is_a_player(python_file, cli):
    assert cli("match", "pig", python_file, "random", "--games=2", "--workers=1").code == 0
