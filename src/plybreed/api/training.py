"""Training, with the caller's own operators, opponents and callback."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from os import PathLike, fspath
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from plybreed.api.arguments import AnyGame, AnyPlayer, listed, load_game, load_player
from plybreed.api.notebooks import Run, progress_bar
from plybreed.arena.events.tournaments import distinctly_named
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import Floats, working_time
from plybreed.players.objects import METHODS
from plybreed.players.player import Player
from plybreed.support.callbacks import call, check_callable, shown
from plybreed.support.errors import InputError
from plybreed.support.files import Location
from plybreed.training.recipe_files import AUTO
from plybreed.training.run_loop import Resumption
from plybreed.training.runs import Own, gather_settings, open_run

OPPONENTS = "measure.opponents"


def train(
    recipe: Location | AnyGame,
    *,
    game: AnyGame | None = None,
    out: Location | None = None,
    seed: int | None = None,
    workers: int | None = None,
    generations: int | None = None,
    minutes: float | None = None,
    settings: Mapping[str, object] | None = None,
    start_from: Location | Iterable[Location] | None = None,
    data: Location | Iterable[Location] | None = None,
    scheduler: str | None = None,
    opponents: Iterable[AnyPlayer] | None = None,
    fitness: Callable[[list[Player]], ArrayLike] | None = None,
    selection: Callable[[Floats, int, np.random.Generator], ArrayLike] | None = None,
    variation: Callable[..., ArrayLike] | None = None,
    traits: Mapping[str, Callable[[Position, str], float | None]] | None = None,
    on_generation: Callable[[dict[str, Any]], object] | None = None,
) -> Run:
    """Train a recipe into the folder `out`, resuming the run there if it holds one.

    `generations` and `minutes` are totals over all resumptions. `settings` replaces the recipe's
    own by dotted key. `scheduler` is the address of a Dask cluster to play on. `opponents` are the
    players that progress is measured against. `start_from` is a saved player to go on from, and
    `data` is files to fit to in place of playing.

    In evolution, `fitness(players)` scores a generation, `selection(scores, count, rng)` picks each
    child's parent, and `variation(weights, rng)` makes a child. For `styles`, each of `traits`
    is a function `trait(position, move)`, whose mean over a player's moves tells styles apart.
    `on_generation(record)` is given each generation's metrics, and stops the run by returning True.
    An exception or an interrupt saves the run before it is passed on.
    """
    started = working_time()
    if isinstance(recipe, type | Game) and game is None:
        recipe, game = AUTO, recipe
    if not isinstance(recipe, str | PathLike):
        raise InputError(f"recipe is a name or a path, such as 'checkers', not {shown(recipe)}.")
    if not isinstance(settings or {}, Mapping):
        raise InputError(f"settings is a dict by dotted key, not {shown(settings)}.")
    if on_generation is not None:
        check_callable(on_generation, "on_generation", "record")
    game = game if game is None or isinstance(game, str) else load_game(game)
    limits = {"seed": seed, "generations": generations, "minutes": minutes}
    plain = {str(key): _plain(it) for key, it in (settings or {}).items()}
    given = gather_settings(plain, game=game, **{key: _plain(it) for key, it in limits.items()})
    given = gather_settings(given, start_from=_paths(start_from), data=_paths(data))
    if opponents is None and _has_objects(given.get(OPPONENTS)):
        opponents = listed(given.pop(OPPONENTS), "")
    roles = {
        "fitness": fitness,
        "selection": selection,
        "variation": variation,
        "traits": traits or None,
    }
    operators = {role: it for role, it in roles.items() if it is not None}
    own = Own(operators, None if opponents is None else partial(_load_opponents, opponents))
    with open_run(recipe, out, given, workers, scheduler, own) as resumption:
        resumption.count_from(started)
        try:
            return _train(resumption, on_generation)
        except (Exception, KeyboardInterrupt) as error:
            resumption.save()
            error.add_note(
                f"The run is saved at generation {resumption.generation:,}. To resume it, train "
                f"again with out={str(resumption.folder.path)!r}."
            )
            raise


def _train(resumption: Resumption, on_generation: Callable[..., object] | None) -> Run:
    progress, score = resumption.arena.progress, ""
    with progress_bar() as show:
        progress.listener = lambda: progress.is_slow and show(resumption.share_done, str(progress))
        resumption.warm_up()
        for record in resumption.generations():
            if record["benchmark_score"] is not None:
                score = resumption.describe_score(record["benchmark_score"])
            show(resumption.share_done, f"Generation {resumption.generation:,}: {score}")
            answer = on_generation and call(on_generation, dict(record))
            if answer is True or answer is np.True_:
                break
        return Run(**vars(resumption.finish()))


def _load_opponents(given: Iterable[AnyPlayer], game: Game) -> Sequence[Player]:
    players = listed(given, "opponents must be a list of players")
    return distinctly_named([load_player(each, game) for each in players])


def _has_objects(opponents: object) -> bool:
    """A setting's texts name built-in players alone, as a recipe's do."""
    return isinstance(opponents, list) and any(
        isinstance(it, Player) or callable(it) or any(hasattr(it, name) for name in METHODS)
        for it in opponents
    )


def _paths(given: Location | Iterable[Location] | None) -> list[str] | None:
    if given is None:
        return None
    paths = (
        listed(given, "") if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    )
    for path in paths:
        if not isinstance(path, str | PathLike):
            raise InputError(f"start_from and data take paths, not {shown(path)}. Save it first.")
    return [fspath(path) for path in paths]


def _plain(value: object) -> object:
    """A loop over `np.arange` gives NumPy's numbers, which no recipe holds."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value
