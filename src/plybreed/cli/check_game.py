"""`plybreed check-game`"""

from pathlib import Path
from statistics import fmean
from typing import Annotated

from typer import Argument, Option

from plybreed.cli.common import AsJson, command_line, report, tell
from plybreed.support.errors import InputError, check_range
from plybreed.support.files import find_path


def check_game(
    file: Annotated[str, Argument(metavar="FILE", help="The game's Python file.")],
    games: Annotated[int, Option(metavar="N", help="How many random games to check.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Test a game that you wrote, as plain Python and compiled."""
    from plybreed.games.catalogue import load_game
    from plybreed.games.user.checking import check_symmetries, compare_compiled, play_uncompiled
    from plybreed.games.user.game import UserGame, load_user_game
    from plybreed.games.user.secrecy import check_secrecy

    count = check_range("--games", games, 1, 10_000)
    game = load_user_game(file) if find_path(file) and not Path(file).is_dir() else load_game(file)
    if not isinstance(game, UserGame):
        raise InputError(f"{game} is built in. Name the Python file of a game that you wrote.")
    tell(f"Checking {count} random games as plain Python, and then compiled.")
    played = play_uncompiled(game, count)
    compare_compiled(game, played)
    check_symmetries(game)
    for side in check_secrecy(game) if game.hides_information else ():
        tell(f"Note: hide never hid anything from {game.side_names[side]}. Is that the rule?")
    first, second, draws = ([each.winner for each in played].count(side) for side in (0, 1, None))
    plies = fmean(len(each.moves) for each in played)
    text = (
        f"{game} passed. In {count} random games of {plies:.0f} plies on average, "
        f"{game.side_names[0]} won {first}, {game.side_names[1]} won {second} "
        f"and {draws} were drawn.\n"
        f"Play it:     {command_line('play', game, 'mcts')}\n"
        f"Train a bot: {command_line('train', game)}"
    )
    report(
        as_json,
        {"games": count, "wins": [first, second], "draws": draws, "mean_plies": plies},
        text,
    )
