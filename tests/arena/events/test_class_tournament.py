import csv
import errno
import shutil
from pathlib import Path

import pytest

from plybreed.arena.events.logbook import Logbook
from tests.helpers import ROOT

WORKING = "import random\ndef choose(position):\n    return random.choice(position.legal_moves())\n"
BROKEN = {
    "colon.py": ("def choose(position)\n    pass", "line 1: SyntaxError"),
    "random.py": ("def chose(position): pass", "must define evaluate"),
    "loop.py": ("def choose(position):\n    while True: pass", "line 2: it ran out of time"),
    "loop2.py": ("def evaluate(position):\n    while True: pass", "line 2: it ran out of time"),
    "quits.py": ("import sys\ndef choose(position):\n    sys.exit()", "line 3: SystemExit"),
    "weights.toml": ("format = 1\ngame = tictactoe", "not valid TOML"),
}


@pytest.fixture
def folder(cli):
    Path("class/__pycache__").mkdir(parents=True)
    files = {name: source for name, (source, _) in BROKEN.items()} | {
        "=cmd().py": WORKING,
        "José K.PY": "from tools import worth\ndef evaluate(position): return worth(position)",
        "tools.py": "def worth(position): return len(position.pieces(position.mover))",
        "report.pdf": "",
        "._loop.py": "",
    }
    for name, source in files.items():
        Path("class", name).write_text(source, "utf-8")
    return "class,timeout=0.6,depth=1,search=minimax"


def test_one_command_grades_a_folder(cli, caplog, folder):
    command = "tournament", "tictactoe", folder, "random", "--games=4", "--csv=marks.csv"
    result = cli(*command, "--save=games.pgn", "--json").json
    standings = {it["name"]: it for it in result["standings"]}
    assert set(standings) == {*BROKEN, "=cmd().py", "José K.PY", "random"}
    assert set(list(standings)[:3]).isdisjoint(BROKEN)
    for name, it in standings.items():
        assert (BROKEN[name][1] in it["forfeit_reason"]) if name in BROKEN else not it["forfeits"]
    for name in ("colon.py", "random.py", "weights.toml"):
        assert [standings[name][key] for key in ("forfeits", "losses", "points")] == [32, 32, 0]
    assert "report.pdf" in caplog.text and "tools.py is no player" in caplog.text
    with Path("marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in rows] == [it.replace("=", "'=") for it in standings]
    assert [int(row["wins"]) for row in rows] == [it["wins"] for it in standings.values()]
    assert cli("replay", "games.pgn").code == 0
    assert "marks.csv exists" in cli(*command).refusal


def test_a_withdrawal_survives_a_resumption(cli, folder):
    command = (
        "tournament",
        "tictactoe",
        "class/loop.py,timeout=0.2",
        "random",
        "lecture",
        "--games=2",
    )
    whole = cli(*command, "--out=event", "--json").json
    lines = Path("event/games.jsonl").read_text().splitlines(keepends=True)
    for kept in (2, 3):
        Path("event/games.jsonl").write_text("".join(lines[:kept]))
        resumed = cli(*command, "--out=event", "--json").json
        assert resumed["forfeit_reasons"] == whole["forfeit_reasons"]
    assert ["withdrawn" in it for it in whole["forfeit_reasons"]] == [False] * 3 + [True]


@pytest.mark.parametrize("edited", ["class/José K.PY", "class/tools.py", "class/colon.py"])
def test_an_edited_player_is_refused_on_resuming(cli, folder, edited):
    command = "tournament", "tictactoe", "class/José K.PY", "class/colon.py", "--games=2", "--out=e"
    assert cli(*command).code == 0
    Path(edited).write_bytes(Path(edited).read_bytes().replace(b"\n", b"\r\n"))
    assert cli(*command, "--json").json["resumed_from"] == 2
    Path(edited).write_text(Path(edited).read_text() + "\nBETTER = True\n")
    assert f"{Path(edited).name} in player" in cli(*command).refusal


def test_an_edited_game_is_refused_on_resuming(cli):
    shutil.copy(ROOT / "tests/games/extra_turns.py", "game.py")
    command = "tournament", "game.py", "random", "random", "--games=2", "--out=event"
    assert cli(*command).code == 0
    Path("game.py").write_text(Path("game.py").read_text() + "OPENING_PLIES = 1\n")
    assert "game.py changed after" in cli(*command).refusal


@pytest.mark.parametrize(
    ("player", "said"),
    [("class/__pycache__", "holds no player"), ("class,name=x", "no 'name'"), ("a.py", "no file")],
)
def test_a_mistake_in_the_command_is_no_forfeit(cli, folder, player, said):
    assert said in cli("tournament", "tictactoe", player, "random").refusal


@pytest.mark.parametrize("command", ["match", "tournament"])
def test_a_full_disk_is_named_and_the_score_is_still_printed(cli, command):
    Path("games.pgn").symlink_to("/dev/full")
    done = cli(
        command, "tictactoe", "random", "lecture", "--games=6", "--save=games.pgn", "--force"
    )
    assert done.code == 1 and "6 games" in done.out and "games.pgn: No space left" in done.err


def test_a_logbook_that_cannot_be_written_ends_the_event_with_its_standings(cli, monkeypatch):
    def add(logbook, entry, add=Logbook.add):
        if entry.number == 3:
            raise OSError(errno.ENOSPC, "No space left on device")
        add(logbook, entry)

    monkeypatch.setattr(Logbook, "add", add)
    done = cli("tournament", "tictactoe", "random", "lecture", "--out=event")
    assert done.code == 1 and "After 3 games" in done.err and "games.jsonl: No space" in done.err
