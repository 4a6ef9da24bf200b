"""`plybreed list`"""

from inspect import getdoc

from plybreed.cli.common import AsJson, report


def list_names(as_json: AsJson = False) -> None:
    """List the games, example games, built-in players, searchers and recipes."""
    from plybreed.games.catalogue import GAMES, describe_game
    from plybreed.games.examples import EXAMPLES
    from plybreed.players.built_in import BUILT_IN
    from plybreed.players.searchers import SEARCHERS
    from plybreed.training.recipe_files import SHIPPED, read_recipe_table

    sections = {
        "games": {name: describe_game(name) for name in GAMES},
        "examples": {name: describe_game(name) for name in EXAMPLES},
        "players": BUILT_IN,
        "searchers": {
            name: (getdoc(it) or "").partition("\n")[0] for name, it in SEARCHERS.items()
        },
        "recipes": {name: read_recipe_table(path)["summary"] for name, path in SHIPPED.items()},
    }
    width = max(len(name) for section in sections.values() for name in section)
    blocks = [
        "\n".join(
            [title.capitalize(), *(f"  {name:{width}}  {about}" for name, about in section.items())]
        )
        for title, section in sections.items()
    ]
    report(as_json, sections, "\n\n".join(blocks))
