"""`plybreed analyse`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from plybreed.cli.common import (
    PLAYER_HELP,
    AsJson,
    Force,
    Moves,
    PositionText,
    Seed,
    read_position,
    report,
)
from plybreed.games.titles import names_own_game
from plybreed.support.errors import InputError, known_name
from plybreed.support.writing import check_new_file, write_safely

if TYPE_CHECKING:
    from plybreed.games.position import Position
    from plybreed.players.strategy import Trace


def analyse(
    game: Annotated[
        str, Argument(metavar="GAME", help="A game, or a textbook tree such as [[3,12,8],[2,4,6]].")
    ],
    player: Annotated[
        str,
        Argument(
            metavar="PLAYER", help=f"{PLAYER_HELP} For a textbook tree: alphabeta or minimax."
        ),
    ] = "",
    position: PositionText = None,
    moves: Moves = "",
    all_moves: Annotated[bool, Option("--all", help="Score every legal move.")] = False,
    tree: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the teaching search's tree, as .svg or .json."),
    ] = None,
    force: Force = False,
    seed: Seed = 1,
    as_json: AsJson = False,
) -> None:
    """Ask a player for its move in a position, and why."""
    if tree:
        known_name(tree.suffix, (".svg", ".json"), "kind of tree file")
        check_new_file(tree, force)
    if game.lstrip().startswith("[") and not names_own_game(game):
        if position or moves or all_moves:
            raise InputError("A textbook tree takes no --position, --moves or --all.")
        _analyse_textbook_tree(game, player, tree, as_json)
        return

    from plybreed.brains.blindness import blindness_of
    from plybreed.cli import analysis_view
    from plybreed.games.catalogue import load_game
    from plybreed.players.loading import load_with_defaults

    rules = load_game(game)
    defaults = {"search": "alphabeta"} if tree else {}
    analyst = load_with_defaults(player or "classic", rules, defaults)
    start = read_position(rules, position, moves)
    _refuse_chance(start, moves, seed)
    trace = analyst.trace(start, seed, _most_nodes(tree)) if tree else None
    analysis = (
        trace.analysis
        if trace and not all_moves
        else analyst.analyse(start, all_moves=all_moves, seed=seed)
    )
    terms = analyst.terms(start)
    data = analysis.as_data() | ({"terms": [term._asdict() for term in terms]} if terms else {})
    blocks = analysis_view.describe(start, analyst.name, analysis, terms)
    if warning := blindness_of(analyst.brain, rules) if analyst.brain else "":
        blocks.append(warning)
    if trace:
        data["nodes_saved"] = trace.nodes_saved
        blocks.append(_write_tree(trace, tree, warning))
    if not as_json:
        analysis_view.draw(start, analysis.best)
    report(as_json, data, "\n\n".join(blocks))


def _refuse_chance(start: Position, moves: str, seed: int) -> None:
    from plybreed.games.dice import require_player_to_move

    rolls = [it.last_move_name for it in start.rolled(seed).past()[len(start.past()) :]]
    example = " ".join([*moves.split(), *rolls])
    require_player_to_move(start, f'Name each roll as a move, as in --moves "{example}".')


def _analyse_textbook_tree(text: str, search: str, tree: Path | None, as_json: bool) -> None:
    from plybreed.players.teaching import trace_textbook_tree

    search = known_name(
        search.lower().removeprefix("search=") or "alphabeta", ("alphabeta", "minimax"), "search"
    )
    trace = trace_textbook_tree(text, search == "alphabeta", _most_nodes(tree))
    value = trace.root.value_name(trace.root.value)
    found = f"Max takes branch {trace.analysis.best}, for a value of {value}."
    data = trace.analysis.as_data() | {"nodes_saved": trace.nodes_saved}
    report(as_json, data, f"{found}\n{_write_tree(trace, tree)}")


def _most_nodes(path: Path | None) -> int:
    from plybreed.reports.tree import MAX_DRAWN_NODES
    from plybreed.search.teaching.minimax import MAX_RECORDED_NODES

    return MAX_DRAWN_NODES if path and path.suffix.lower() == ".svg" else MAX_RECORDED_NODES


def _write_tree(trace: Trace, path: Path | None, warning: str = "") -> str:
    from plybreed.reports.tree import describe_saving, tree_json, tree_svg

    if path is None:
        return describe_saving(trace)
    is_drawing = path.suffix.lower() == ".svg"
    write_safely(path, tree_svg(trace, warning) if is_drawing else tree_json(trace))
    return f"{describe_saving(trace)}\nThe tree is in {path}."
