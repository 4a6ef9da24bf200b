"""What can be worked out exactly, in a small game."""

from pathlib import Path

from plybreed.api.arguments import AnyGame, AnyPlayer, load_game, load_player
from plybreed.api.notebooks import progress_bar
from plybreed.arena.events.exploitability import Exploitability, measure_exploitability
from plybreed.arena.play.progress import Progress
from plybreed.games.position import Position
from plybreed.players.solved import solve_and_save
from plybreed.reports.solutions import describe_progress
from plybreed.search.solving.solution import USUAL_MEGABYTES, Solution
from plybreed.support.callbacks import shown
from plybreed.support.errors import InputError
from plybreed.support.files import Location


def solve(
    game: AnyGame,
    position: Position | str | None = None,
    *,
    minutes: float = 10,
    memory: int = USUAL_MEGABYTES,
    out: Location | None = None,
) -> Solution:
    """Work out each side's `returns` under best play, and the mover's after each of its `moves`.

    If it is not `solved` within the `minutes`, and the `memory` in MB, `returns` is None and
    `bounds` has what is proved. `out` names a new .safetensors file for a perfect player.
    """
    game = load_game(game)
    start = game.position(position) if isinstance(position, str) else position
    if not (start is None or (isinstance(start, Position) and start.game == game)):
        raise InputError(f"{shown(position)} is no position of {game}, and no text of one.")
    path = None if out is None else Path(out).expanduser()
    with progress_bar() as show:
        return solve_and_save(
            game, start, minutes, memory, path, False, lambda it: show(0, describe_progress(it))
        )


def exploitability(
    game: AnyGame, player: AnyPlayer, *, samples: int | None = None, seed: int = 1
) -> Exploitability:
    """What a best response gains against the player, as a mean over the sides.

    A player that states no probabilities is asked for its move `samples` times in each information
    set, which is 20 unless given.
    """
    loaded, progress = load_player(player, game), Progress()
    with progress_bar() as show:
        progress.listener = lambda: show(progress.share or 0, str(progress))
        return measure_exploitability(loaded, samples, seed, progress)
