"""`plybreed list`"""

from collections.abc import Mapping

from plybreed.cli.common import AsJson, report


def list_names(as_json: AsJson = False) -> None:
    """List the games, built-in players and recipes."""
    from plybreed.games.catalogue import GAMES
    from plybreed.players.built_in import BUILT_IN
    from plybreed.training.recipe_files import SHIPPED, read_recipe_table

    sections = {
        "games": {name: kind.summary + _defaults(kind.defaults) for name, kind in GAMES.items()},
        "players": BUILT_IN,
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


def _defaults(options: Mapping[str, object]) -> str:
    text = ",".join(f"{key}={value}".lower() for key, value in options.items())
    return f" ({text})" if text else ""
