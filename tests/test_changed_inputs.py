"""A run, a tournament or a tuning goes on only with the inputs that it began with."""

import re
import shutil
import sys
from pathlib import Path

import pytest

import plybreed
from plybreed import InputError
from plybreed.arena.events import folders as event_folders
from plybreed.arena.play import balanced_openings
from plybreed.players.built_in import built_in_brain
from tests.api.test_own_operators import train
from tests.helpers import ROOT, engine_text, folder_contents, load_game

STORED = ROOT / "tests/stored/format-1"
SMALL = ["--set=measure.retest_games=2", "--set=measure.games=2"]
EVOLVE = ["tictactoe-weights", *SMALL, "--set=playoff.entrants=1", "--set=search.depth=1"]
TUNE = ["mcts,nodes=5", "--vary=exploration=0..3", "--games=8"]
GAME = """
from plybreed.kit import EMPTY, ONGOING

WIDTH, HEIGHT, OPENING_PLIES = 5, 1, 1

def legal_moves(state):
    for x in range(WIDTH):
        if state.board[x, 0] == EMPTY:
            yield x

def play(state, move):
    state.board[move, 0] = state.side + 1
    return 1 - state.side

def winner(state):
    return ONGOING if state.board[2, 0] == EMPTY else state.board[2, 0] - 1
"""
REVERSED = GAME.replace("else state.board[2, 0] - 1", "else 2 - state.board[2, 0]")
REDRAWN = f"# Take the middle.\n{GAME}\ndef describe(state):\n    return str(state.board)\n"


def refused(cli, *command):
    """The message, provided that nothing was touched."""
    before = folder_contents(".")
    message = " ".join(cli(*command).refusal.split())
    assert folder_contents(".") == before
    return message


@pytest.mark.parametrize(
    "command",
    [
        ["train", *EVOLVE, "--game=GAME", "--generations=2"],
        ["sweep", *EVOLVE, "--game=GAME", "--generations=2", "--seeds=1"],
        ["tournament", "GAME", "random", "mcts,nodes=5", "--games=2"],
        ["tune", "GAME", *TUNE],
    ],
    ids=lambda it: it[0],
)
def test_other_rules_are_refused_and_a_comment_a_picture_or_a_move_is_not(
    cli, tmp_path, caplog, command
):
    def within(folder):
        game, out = (str(tmp_path / folder / name) for name in ("game.py", "out"))
        return [*(it.replace("GAME", game) for it in command), "--out", out, "--json"]

    Path("here").mkdir()
    Path("here/game.py").write_text(GAME)
    assert cli(*within("here")).code == 0
    Path("here").rename("there")
    Path("there/game.py").write_text(REVERSED)
    assert "The rules in game.py changed after" in refused(cli, *within("there"))
    Path("there/game.py").write_text(REDRAWN)
    caplog.clear()
    resumed = cli(*within("there"))
    assert resumed.json.get("runs", [resumed.json])[0]["resumed_from"] and "Note" not in caplog.text


def test_the_cure_works_and_a_player_for_other_rules_loads_with_a_note(cli, caplog):
    Path("game.py").write_text(GAME)
    command = "train", *EVOLVE, "--game=game.py", "--generations=2", "--json"
    old = cli(*command, "--out=old").json
    match = "match", "game.py", "old", "old", "--games=2"
    assert cli(*match).code == 0 and "Note" not in caplog.text
    Path("game.py").write_text(REVERSED)
    assert cli(*match).code == 0 and caplog.text.count("was made for other rules") == 1
    assert plybreed.load_player("old", "game.py").brain.identity() == old["champion_id"]
    for again in (command, ("train", "old", "--game=game.py", "--json")):
        player = re.search(r"--from (\S+)\. ", refused(cli, *again, "--out=old"))[1]
        new = cli(*again, f"--out=new-{len(again)}", "--from", player).json
        assert old["champion_id"] in new["started_from"][0]
    Path("old/champion.toml").unlink()  # as if it had been stopped
    assert "--from old/hall/generation-000002" in refused(cli, *command, "--out=old")
    Path("game.py").write_text(GAME.replace("= 5, 1", "= 4, 1"))  # which its weights do not fit
    assert "start afresh" in refused(cli, *command, "--out=old")
    Path("game.py").write_text(REVERSED)
    Path("old/inputs.json").unlink()
    assert cli(*command, "--out=old").json["resumed_from"] == 2


def test_a_sweep_takes_no_further_seed_under_other_rules(cli):
    Path("game.py").write_text(GAME)
    command = "sweep", *EVOLVE, "--game=game.py", "--generations=1", "--out=sweep"
    assert cli(*command, "--seeds=1").code == 0
    Path("game.py").write_text(REVERSED)
    assert "start the sweep afresh" in refused(cli, *command, "--seeds=2")


def test_a_stored_run_is_still_known_by_its_fingerprints(cli, caplog):
    shutil.copytree(STORED / "inputs-run", ".", dirs_exist_ok=True)
    assert cli("match", "game.py", "run", "random", "--games=2").code == 0
    assert "Note" not in caplog.text
    assert cli("train", "run", "--game=game.py", "--json").json["resumed_from"] == 1
    Path("game.py").write_text(REVERSED)
    assert "The rules in game.py changed" in refused(cli, "train", "run", "--game=game.py")


def by_weight(sign, calls):
    def fitness(players):
        calls.append(len(players))
        return [sign * player.weights[1] for player in players]

    return fitness


def test_another_fitness_is_refused_and_one_that_counts_its_calls_is_not(tmp_path):
    fitness = by_weight(1, calls := [0])
    old = train(out := tmp_path / "run", 2, fitness=fitness)
    for generations in (2, 3):
        with pytest.raises(InputError, match="sign in the fitness changed after"):
            train(out, generations, fitness=by_weight(-1, calls))
    assert train(out, 3, fitness=fitness).resumed_from == 2
    assert train(out, 4, fitness=by_weight(1, [])).resumed_from == 3
    new = train(tmp_path / "new", 1, fitness=by_weight(-1, []), start_from=old.champion)
    assert new.started_from


def test_a_run_with_no_generation_may_have_its_fitness_mended(tmp_path):
    with pytest.raises(ZeroDivisionError):
        train(tmp_path, 1, fitness=lambda players: 1 / 0)
    assert train(tmp_path, 1, fitness=by_weight(1, [])).generations == 1


def test_other_opponents_are_refused(tmp_path):
    def opponents(index=0, depth=1, text="classic,depth=1"):
        level = plybreed.make_player("checkers", evaluate=lambda position: 0, depth=depth)
        return [lambda position: position.legal_moves()[index], level, text]

    train(tmp_path, 1, opponents=opponents())
    for others in (opponents(-1), opponents(depth=2), opponents(text="random"), None):
        with pytest.raises(InputError, match="he opponents changed after"):
            train(tmp_path, 1, opponents=others)
    assert train(tmp_path, 1, opponents=opponents()).resumed_from == 1


def test_overwritten_data_is_refused_and_moved_data_is_not(cli):
    def write_games(seed):
        games = "match", "tictactoe", "random", "random", "--save=games.pgn", "--force"
        assert cli(*games, "--games=40", f"--seed={seed}").code == 0

    write_games(1)
    command = "train", "tictactoe", *SMALL, "--generations=1", "--out=run", "--json", "--data"
    assert cli(*command, "games.pgn").code == 0
    Path("kept").mkdir()
    shutil.move("games.pgn", "kept")
    for again in (("train", "run", "--json"), (*command, "kept/games.pgn")):
        assert cli(*again).json["resumed_from"] == 1
    write_games(2)
    for again in (("train", "run"), (*command, "games.pgn")):
        assert "(games.pgn) changed after" in refused(cli, *again)


def test_a_starting_player_counts_only_where_it_is_named_again(cli):
    start = plybreed.load_player("classic", "checkers")
    start.save("start.toml")
    train("run", 1, start_from="start.toml")
    start.with_weights(start.weights / 2).save("start.toml")
    with pytest.raises(InputError, match=r"\(start.toml\) changed after"):
        train("run", 1, start_from="start.toml")
    assert plybreed.train("run").resumed_from == 1


EVENTS = {
    "tournament": lambda player: ["tournament", "tictactoe", player, "random", "--games=4"],
    "tune": lambda player: ["tune", "tictactoe", player, "--vary=depth=1..2", "--games=2"],
}


@pytest.mark.parametrize("event", EVENTS)
@pytest.mark.parametrize("edited", ["openings.txt", "book.jsonl", "bot.toml"])
def test_an_event_knows_its_files_wherever_they_are(cli, event, edited):
    def command(folder):
        player = f"{folder}/bot.toml,book={folder}/book.jsonl"
        return *EVENTS[event](player), f"--openings={folder}/openings.txt", "--out=out", "--json"

    Path("a").mkdir()
    Path("a/openings.txt").write_text("a1\nb2\n")
    shutil.copy(STORED / "tictactoe.book", "a/book.jsonl")
    (bot := plybreed.load_player("classic", "tictactoe")).save("a/bot.toml")
    assert cli(*command("a")).code == 0
    Path("a").rename("b")
    Path("b/openings.txt").write_text("# Two\na1\nb2\n")
    assert cli(*command("b")).json["resumed_from"]
    if edited == "bot.toml":
        bot.with_weights(-bot.weights).save("b/bot.toml")
    else:
        lines = Path("b", edited).read_text().splitlines(keepends=True)
        Path("b", edited).write_text("".join(lines[:-1]))
    named = {"openings.txt": "The openings changed", "bot.toml": "The brain in player 1 (bot.toml"}
    assert named.get(edited, f"{edited} in player 1") in refused(cli, *command("b"))


def test_a_rebuilt_engine_is_refused(cli):
    Path("engine.py").write_text(source := "from plybreed.__main__ import main\nmain()\n")
    engine = engine_text("uci", sys.executable, "engine.py", "engine", "chess", "random")
    command = "tournament", "chess", engine, "random", "--games=1", "--max-plies=2", "--out=out"
    assert cli(*command, "--openings=none").code == 0
    Path("engine.py").write_text("import os\n" + source)
    assert "engine.py in player 1" in refused(cli, *command, "--openings=none")


def test_a_tournament_keeps_its_openings_under_another_shipped_champion(cli, monkeypatch):
    def starts(out):
        players = "random", "classic,nodes=5000"  # whose games are worth a judge
        command = "tournament", "tictactoe", *players, "--games=20", "--out", out
        assert cli(*command).code == 0
        return Path(out, "games.jsonl").read_text().splitlines(keepends=True)

    whole = starts("event")
    Path("event/games.jsonl").write_text("".join(whole[:2]))
    other = built_in_brain("lecture", load_game("tictactoe"))
    for module in (balanced_openings, event_folders):
        monkeypatch.setattr(module, "usual_judge", lambda game: other)
    assert starts("event") == whole != starts("fresh")
