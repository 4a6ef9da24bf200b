"""`plybreed list`"""

from inspect import getdoc
from typing import Annotated

from typer import Option

from plybreed.cli.common import AsJson, report


def list_names(
    game: Annotated[
        str | None,
        Option("--game", metavar="GAME", help="Only its players, and its recipes, best first."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the games, example games, built-in players, searchers and recipes."""
    sections = _for_game(game) if game else _everything()
    width = max(len(name) for section in sections.values() for name in section)
    blocks = [
        "\n".join(
            [title.capitalize(), *(f"  {name:{width}}  {about}" for name, about in section.items())]
        )
        for title, section in sections.items()
    ]
    report(as_json, sections, "\n\n".join(blocks))


def _for_game(text: str) -> dict[str, dict[str, str]]:
    from plybreed.games.catalogue import load_game
    from plybreed.players.built_in import BUILT_IN, built_in_for
    from plybreed.training.suitability import suitable_recipes

    game = load_game(text)
    return {
        "players": {name: BUILT_IN[name] for name in built_in_for(game)},
        "recipes": {name: it.summary for name, it in suitable_recipes(game).items()},
    }


def _everything() -> dict[str, dict[str, str]]:
    from plybreed.games.catalogue import GAMES, describe_game
    from plybreed.games.examples import EXAMPLES
    from plybreed.players.built_in import BUILT_IN
    from plybreed.players.searchers import SEARCHERS
    from plybreed.support.files import read_toml
    from plybreed.training.shipped import SHIPPED

    return {
        "games": {name: describe_game(name) for name in GAMES},
        "examples": {name: describe_game(name) for name in EXAMPLES},
        "players": BUILT_IN,
        "searchers": {
            name: (getdoc(it) or "").partition("\n")[0] for name, it in SEARCHERS.items()
        },
        "recipes": {name: read_toml(path)["summary"] for name, path in SHIPPED.items()},
    }
