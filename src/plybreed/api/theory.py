"""What can be worked out exactly, in a small game."""

from plybreed.api.arguments import AnyGame, AnyPlayer, load_player
from plybreed.api.notebooks import progress_bar
from plybreed.arena.events.exploitability import Exploitability, measure_exploitability
from plybreed.arena.play.progress import Progress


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
