"""Which shipped recipes suit a game. Each method answers for itself, as its recipe's `fit`."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from plybreed.games.caching import kept_for_each_game
from plybreed.games.game import Game
from plybreed.support.errors import InputError
from plybreed.training.recipe import Fit, Recipe
from plybreed.training.recipe_files import (
    ANY_GAME,
    AUTO,
    Table,
    read_recipe_table,
    resolve,
    usual_recipe,
)
from plybreed.training.shipped import SHIPPED

FOR_ANY_GAME = (ANY_GAME, "weights", "scripts")


def is_for_any_game(name: str, table: Table) -> bool:
    """As is each that is named after its trainer. The rest were made for their own game."""
    return name in (*FOR_ANY_GAME, table["trainer"])


@kept_for_each_game
def suitable_recipes(game: Game) -> dict[str, Recipe]:
    """By name, as they are once fitted to the game, and best first.

    One that was made for another game is left out, even if it would run.
    """
    ranks, recipes = {}, {}
    for name, path in SHIPPED.items():
        table = read_recipe_table(path)
        is_general = is_for_any_game(name, table)
        if not is_general and table["game"].partition(",")[0] != game.name:
            continue
        with suppress(InputError):
            recipe = _fitted(name, game)
            if recipe.trainer in (table["trainer"], "islands") and (fit := recipe.fit(game)):
                is_usual = name == usual_recipe(game.name)
                ranks[name] = fit < Fit.BEST, not is_usual, -fit, is_general, name != AUTO, name
                recipes[name] = recipe
    return {name: recipes[name] for name in sorted(ranks, key=ranks.__getitem__)}


@contextmanager
def naming_alternatives(name: str, game: Game) -> Iterator[None]:
    """If the game is why that shipped recipe fails in this block, the error names better ones."""
    try:
        yield
    except InputError as error:
        if str(error) != _obstacle(name, game) or not (names := suitable_recipes(game)):
            raise
        raise InputError(
            f"{error} The recipes that suit {game} are, best first: {', '.join(names)}."
        ) from None


def _fitted(name: str, game: Game) -> Recipe:
    return resolve(read_recipe_table(SHIPPED[name]), {"game": game.title}, name, game)


def _obstacle(name: str, game: Game) -> str | None:
    try:
        _fitted(name, game)
    except InputError as error:
        return str(error)
    return None
