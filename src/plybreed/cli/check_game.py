"""`plybreed check-game`"""

from statistics import fmean
from typing import Annotated

from typer import Argument, Option

from plybreed.cli.common import AsJson, command_line, report, tell
from plybreed.errors import check_range


def check_game(
    file: Annotated[str, Argument(metavar="FILE", help="The game's Python file.")],
    games: Annotated[int, Option(metavar="N", help="How many random games to check.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Test a game that you wrote, as plain Python and compiled."""
    from plybreed.games.user.checking import compare_compiled, play_uncompiled
    from plybreed.games.user.game import load_user_game

    count, game = check_range("--games", games, 1, 10_000), load_user_game(file)
    tell(f"Checking {count} random games as plain Python, and then compiled.")
    played = play_uncompiled(game, count)
    compare_compiled(game, played)
    first, second, draws = ([each.winner for each in played].count(side) for side in (0, 1, None))
    plies = fmean(len(each.moves) for each in played)
    text = (
        f"{game} passed. In {count} random games of {plies:.0f} plies on average, "
        f"{game.side_names[0]} won {first}, {game.side_names[1]} won {second} "
        f"and {draws} were drawn.\n"
        f"Play it:     {command_line('play', game, 'classic,time=1')}\n"
        f"Train a bot: {command_line('train', game)}"
    )
    report(
        as_json,
        {"games": count, "wins": [first, second], "draws": draws, "mean_plies": plies},
        text,
    )
