"""`plybreed show`"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated, cast

from typer import Argument, Option

from plybreed.cli.common import AsJson, columns, report
from plybreed.support.errors import InputError, check_range, quote, suggest
from plybreed.support.files import find_path, names_python_file, read_text, read_toml

if TYPE_CHECKING:
    from plybreed.brains.ladders import Ladder
    from plybreed.cli.rules_view import RulesView
    from plybreed.players.player import Player


def show(
    name: Annotated[str, Argument(metavar="PLAYER|RECIPE", help="A name, a file or a run folder.")],
    game: Annotated[
        str | None, Option("--game", metavar="GAME", help="The game to explain a player for.")
    ] = None,
    games: Annotated[
        int | None,
        Option(
            metavar="N",
            help="Games to weigh each rule of a script by, or 0 for none.  "
            "[default: 1,000, or what fits in 20 seconds]",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show what a player has learned, or a recipe to copy and edit."""
    from plybreed.players.built_in import BUILT_IN
    from plybreed.players.options import split_options
    from plybreed.players.storage import TENSOR_SUFFIX
    from plybreed.training.shipped import SHIPPED

    source, _ = split_options(name)
    folded, path = source.strip().lower(), find_path(source)
    if folded in SHIPPED:
        _show_recipe(SHIPPED[folded], as_json)
    elif folded in BUILT_IN:
        _show_player(name, game, games, as_json)
    elif path is None and "," not in source:
        known = [*BUILT_IN, *SHIPPED]
        raise InputError(f"{quote(source)} is no player, recipe or file. {suggest(source, known)}")
    elif (
        path
        and not path.is_dir()
        and not names_python_file(path)
        and path.suffix.lower() != TENSOR_SUFFIX
        and read_toml(path).keys() & {"trainer", "extends"}
    ):
        _show_recipe(path, as_json)
    else:
        _show_player(name, game, games, as_json)


def _show_recipe(path: Path, as_json: bool) -> None:
    from plybreed.training.recipe_files import read_recipe_table, resolve

    recipe = resolve(read_recipe_table(path), {}, path)
    text = read_text(path).rstrip()
    report(as_json, {"settings": recipe.model_dump(exclude_none=True), "text": text}, text)


def _show_player(name: str, game: str | None, games: int | None, as_json: bool) -> None:
    from plybreed.brains.brain import describe_sources
    from plybreed.games.catalogue import load_game
    from plybreed.players.loading import home_game, load_player

    player = load_player(name, load_game(game) if game else home_game(name))
    if player.brain is None:
        raise InputError(
            f"{player.name} is Python, so it has learned nothing to show: read the file."
        )
    explanation, identity = player.brain.explain(player.game), player.brain.identity()
    facts: dict[str, object] = {
        "name": player.name,
        "game": str(player.game),
        "brain": player.brain.kind,
        "id": identity,
    }
    heading = f"{player.name}, playing {player.game} (id {identity})"
    if sources := player.brain.started_from:
        facts["started_from"], heading = sources, f"{heading}\n{describe_sources(sources)}"
    text = f"{heading}\n{explanation.text}"
    board = player.game.position().board() if explanation.maps else None
    maps = {
        title: {board.name(square): value for square, value in values.items()}
        for title, values in explanation.maps.items()
        if board
    }
    grids = [f"{title}:\n{_grid(values)}" for title, values in explanation.maps.items()]
    data = facts | explanation.data | {"text": explanation.text} | ({"maps": maps} if maps else {})
    parts = [text, *grids, *explanation.sketches]
    if (ladder := player.strategy.ladder) and ladder == player.brain.ladder:
        data, parts = data | {"ladder": ladder.fields()}, [*parts, _describe_ladder(ladder)]
    if player.brain.editable() and games != 0 and (rules := _weigh_rules(player, name, games)):
        data, parts = data | rules.data(), [*parts, rules.text()]
    report(as_json, data, "\n\n".join(parts))


def _weigh_rules(player: Player, name: str, games: int | None) -> RulesView | None:
    """Those of a script that has any. One that is already cut short keeps its source's numbers."""
    from plybreed.arena.events.event import MAX_GAMES
    from plybreed.arena.play.arena import open_arena
    from plybreed.brains.scripts.brain import ScriptBrain
    from plybreed.brains.scripts.rules import Rules
    from plybreed.cli.rules_view import RulesView
    from plybreed.players.loading import load_player
    from plybreed.players.options import split_options
    from plybreed.training.ablation import ablate

    if not isinstance(brain := player.brain, ScriptBrain):
        return None
    source, options = split_options(name)
    if kept := options.rules_kept():
        brain = cast(ScriptBrain, load_player(source, player.game).brain)
    if not (rules := Rules(brain.scripts)).numbers:
        return None
    games = None if games is None else check_range("The number of games", games, 2, MAX_GAMES)
    with open_arena(player.game) as arena:
        return RulesView(ablate(arena, rules, kept or rules.numbers, games), player.game, source)


def _describe_ladder(ladder: Ladder) -> str:
    numbers = range(1, len(ladder.levels) + 1)
    rows = [
        ["Level", *map(str, numbers)],
        ["Nodes", *(f"{it.nodes:,}" for it in ladder.levels)],
        ["Oversight", *(f"{it.oversight:.0%}" for it in ladder.levels)],
        ["Elo gained", "", *(str(round(it, -1)) for it in ladder.steps)],
    ]
    rows[-1] += ["?"] * (len(numbers) - 1 - len(ladder.steps))
    if all(it.nodes == 1 for it in ladder.levels):
        del rows[1]
    return f"Its levels, as its own games measured them:\n{indent(columns(rows, [0]), '  ')}"


def _grid(values: Mapping[tuple[int, int], float]) -> str:
    width, height = (max(each) + 1 for each in zip(*values, strict=True))
    places = 2 if max(map(abs, values.values())) < 10 else 0
    rows = [
        [f"{values[x, y]:+z.{places}f}" if (x, y) in values else "" for x in range(width)]
        for y in reversed(range(height))
    ]
    return indent(columns(rows), "  ")
