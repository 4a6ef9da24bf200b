"""Data sets, exports and environments. Each imports its optional libraries only when it is used."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from plybreed.api.arguments import AnyGame, AnyPlayer, listed, load_game, load_player
from plybreed.api.notebooks import progress_bar
from plybreed.arena.events.event import Event
from plybreed.interop.datasets.writing import Dataset, Source, write_dataset
from plybreed.interop.export.forms import export_player
from plybreed.players.loading import home_game
from plybreed.players.player import Player
from plybreed.support.errors import InputError, require_extra
from plybreed.support.files import Location

if TYPE_CHECKING:
    from plybreed.interop.environments.many_agents import SimultaneousEnv, TurnEnv
    from plybreed.interop.environments.one_agent import OneAgentEnv
    from plybreed.interop.openspiel_bot import SpielBot


def dataset(
    game: AnyGame,
    out: Location,
    files: Iterable[Location] = (),
    *,
    player: AnyPlayer | None = None,
    games: int | None = None,
    seed: int = 1,
    workers: int | None = None,
    force: bool = False,
) -> Dataset:
    """Write positions, moves, scores and results to `out`, a `.npz` or `.parquet` file.

    They come from `games` of `player` against itself, or else from game files, whose positions any
    `player` then scores. No game occurs twice, and a stop keeps those so far. With `force` it
    replaces a file that exists.
    """
    game = load_game(game)
    paths = [Path(it).expanduser() for it in listed(files, "files must be a list of paths")]
    source = Source(paths, None if player is None else load_player(player, game), games)
    with progress_bar() as show:
        return write_dataset(
            Path(out).expanduser(), Event(game, seed, workers), source, force, show
        )


def export(
    player: AnyPlayer,
    out: Location,
    *,
    game: AnyGame | None = None,
    target: str | None = None,
    force: bool = False,
) -> Path:
    """Write a player for use without plybreed. The ending of `out` picks the form.

    That is `.html` for a page; `.mjs`, `.js` or `.wasm` for JavaScript; `.so`, `.dylib` or `.dll`
    for C, on this system or on `target`; `.py`; or `.onnx` or `.json` for the brain alone.
    A text needs `game` if it is for your own game, or names a player that several games have.
    """
    if game is None and isinstance(player, Player):
        game = player.game
    elif game is None and isinstance(source := getattr(player, "champion", player), str | PathLike):
        game = home_game(str(source))
    elif game is None:
        raise InputError("Only a player with a brain of plybreed's can be exported.")
    return export_player(load_player(player, game), Path(out).expanduser(), force, target)[0]


def pettingzoo_env(
    game: AnyGame, *, parallel: bool = False, render_mode: str | None = None
) -> "TurnEnv | SimultaneousEnv":
    """The game as a PettingZoo environment, with action masks. It needs the extra `rl`.

    It has the AEC API, or with `parallel` the one in which sides that choose at once share a step.
    """
    require_extra("rl", "A PettingZoo environment", "pettingzoo", "gymnasium")
    from plybreed.interop.environments.many_agents import SimultaneousEnv, TurnEnv

    return (SimultaneousEnv if parallel else TurnEnv)(load_game(game), render_mode)


def gymnasium_env(
    game: AnyGame,
    opponent: AnyPlayer | Sequence[AnyPlayer] = "random",
    *,
    side: int | None = None,
    render_mode: str | None = None,
) -> "OneAgentEnv":
    """The game as a Gymnasium environment. It needs the extra `rl`.

    The agent has `side`, which is 0 for the one that starts. Unless given, each episode draws it.
    `opponent` takes every other side, or is a list with a player for each.
    """
    require_extra("rl", "A Gymnasium environment", "gymnasium")
    from plybreed.interop.environments.one_agent import OneAgentEnv

    game = load_game(game)
    others = game.players - 1
    is_list = isinstance(opponent, Sequence) and not isinstance(opponent, str)
    named: Any = opponent if is_list else [opponent] * others
    if len(named) != others:
        raise InputError(f"opponent lists {len(named)} players, and {game} needs {others}.")
    return OneAgentEnv(game, [load_player(it, game) for it in named], side, render_mode)


def openspiel_bot(player: Player, *, side: int | None = None, seed: int = 1) -> "SpielBot":
    """A player of one of OpenSpiel's games as a `pyspiel.Bot`. It needs the extra `openspiel`.

    Its `step(state)` gives an action, and reads only what the mover may know. Where sides choose at
    once it must be told its `side`.
    """
    require_extra("openspiel", "A bot for OpenSpiel", "pyspiel")
    from plybreed.interop.openspiel_bot import SpielBot

    if not isinstance(player, Player):
        raise InputError("openspiel_bot takes a player, as load_player or make_player gives one.")
    return SpielBot(player, side, seed)
