"""`plybreed check-game`"""

import math
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from plybreed.cli.common import AsJson, command_line, report, tell
from plybreed.support.errors import InputError, check_range
from plybreed.support.files import find_path, names_python_file

if TYPE_CHECKING:
    from plybreed.games.conformance import Playthrough
    from plybreed.games.game import Game
    from plybreed.games.user.game import UserGame
    from plybreed.games.user.obstacles import Obstacle

USUAL_GAMES, USUAL_SECONDS = 20, 3.0
COMPILED_SECONDS = 15.0  # rules that compile get longer, since compiled code names no line


def check_game(
    file: Annotated[str, Argument(metavar="FILE", help="The game's Python file.")],
    games: Annotated[
        int | None,
        Option(
            metavar="N",
            help=f"How many random games to check: {USUAL_GAMES} unless given, or fewer if the "
            "rules are slow as plain Python.",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Test a game that you wrote, and list all that stops it from compiling."""
    from plybreed.games.catalogue import load_game
    from plybreed.games.python.checking import play_checked
    from plybreed.games.python.game import PythonGame
    from plybreed.games.user.game import UserGame, load_user_game

    count = check_range("--games", USUAL_GAMES if games is None else games, 1, 10_000)
    is_misnamed = find_path(file) and not (Path(file).is_dir() or names_python_file(file))
    game = load_user_game(file) if is_misnamed else load_game(file)
    if isinstance(game, PythonGame):
        seconds = USUAL_SECONDS if games is None else math.inf
        _report(game, play_checked(game, count, seconds), [], as_json)
    elif isinstance(game, UserGame):
        _check_file(game, count, games is None, as_json)
    else:
        raise InputError(f"{game} is built in. Name the Python file of a game that you wrote.")


def _check_file(game: "UserGame", count: int, may_stop_early: bool, as_json: bool) -> None:
    from plybreed.games.user import checking
    from plybreed.games.user.obstacles import Survey
    from plybreed.games.user.secrecy import check_secrecy

    game.binder.is_quiet = True
    if obstacles := Survey(game).obstacles():
        _list_obstacles(game, obstacles, as_json)
    tell("Checking random games as plain Python" + ("." if obstacles else ", and then compiled."))
    seconds = USUAL_SECONDS if obstacles else COMPILED_SECONDS
    played = checking.play_uncompiled(game, count, seconds if may_stop_early else math.inf)
    checking.compare_compiled(game, played)
    checking.check_symmetries(game)
    for remark in checking.check_look(game, played):
        tell(f"Note: {remark}")
    for side in check_secrecy(game) if game.hides_information else ():
        tell(f"Note: hide never hid anything from {game.side_names[side]}. Is that the rule?")
    _report(game, played, obstacles, as_json)


def _list_obstacles(game: "Game", obstacles: list["Obstacle"], as_json: bool) -> None:
    count = f"{len(obstacles)} things stop" if len(obstacles) > 1 else "One thing stops"
    text = "\n\n".join([f"{count} {game} from compiling:", *map(str, obstacles)]) + "\n"
    if as_json:
        tell(text)
    else:
        print(text, flush=True)


def _report(
    game: "Game", played: list["Playthrough"], obstacles: list["Obstacle"], as_json: bool
) -> None:
    from plybreed.games.user.binding import SLOWDOWN

    sides, winners = range(game.players), [it.winner for it in played]
    wins = [sum(it is not None and game.teams[it] == team for it in winners) for team in game.teams]
    returns = [fmean(it.returns[side] for it in played) for side in sides]
    plies, draws = fmean(len(it.moves) for it in played), winners.count(None)
    if game.has_scores:
        scores = ", ".join(f"{game.side_names[side]} {returns[side]:,.1f}" for side in sides)
        results = f"the mean score was: {scores}"
    else:
        won = ", ".join(f"{game.side_names[side]} won {wins[side]}" for side in sides)
        results = f"{won} and {draws} were {'lost' if game.players == 1 else 'drawn'}"
    sample = f"{len(played)} random games" if len(played) > 1 else "1 random game"
    lines = [f"{game} passed. In {sample} of {plies:.0f} plies on average, {results}."]
    if obstacles:
        lines.append(f"It runs as it is. What does not compile runs as plain Python, {SLOWDOWN}.")
    lines.append(f"Play it:     {command_line('play', game, 'mcts')}")
    lines.append(f"Train a bot: {command_line('train', game)}")
    data = {"games": len(played), "wins": wins, "draws": draws, "mean_plies": plies}
    listed = [it._asdict() | {"file": str(it.file)} for it in obstacles]
    more = {
        "returns": returns,
        "compiled": not (obstacles or game.is_interpreted),
        "obstacles": listed,
    }
    report(as_json, data | more, "\n".join(lines))
