"""Routes that look inside a player: its scores, terms, tables, scripts and search tree."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from plybreed.brains.brain import Offer
from plybreed.brains.scripts.brain import ScriptBrain
from plybreed.brains.scripts.interpreter import follow_move
from plybreed.brains.scripts.pseudocode import write_line
from plybreed.brains.scripts.syntax import ROLES, VARIABLES, print_line
from plybreed.errors import InputError
from plybreed.games.board import Square
from plybreed.games.dice import awaits_roll
from plybreed.games.game import Position
from plybreed.players.player import Player
from plybreed.players.teaching import TeachingSearch, trace_textbook_tree
from plybreed.reports.tree_steps import tell_search
from plybreed.search.analysis import moves_to_mate
from plybreed.search.limits import Limits
from plybreed.search.teaching.minimax import count_nodes
from plybreed.search.teaching.trees import DiceTree, GameTree
from plybreed.web.choices import SEARCHED, Choice, save_player
from plybreed.web.lines import Body, Data, Text
from plybreed.web.playing import Question, position_of
from plybreed.web.workshop import Shop

MAX_TREE_NODES, MAX_TREE_DEPTH = 1000, 9
HANDY_SIZES = range(1, 100)  # nodes

routes = APIRouter()


class Subject(Body):
    game: Text
    player: Choice


class ScriptQuestion(Question):
    move: Text


class TreeQuestion(Question):
    depth: int | None = Field(default=None, ge=1, le=MAX_TREE_DEPTH)
    """Unless given, the deepest whose whole tree is easy to take in."""
    pruning: bool
    ordering: bool = False


class TextbookQuestion(Body):
    tree: str = Field(max_length=10_000)
    pruning: bool


@routes.post("/scores")
def score_moves(shop: Shop, question: Question) -> Data:
    position = position_of(shop, question)
    player = question.player.player(shop, position.game)
    if question.hides_mover(position) or awaits_roll(position):
        chances = {} if question.hides_mover(position) else position.chances()
        outcomes = [_show_move(position, move, f"{it:.1%}", 0.5) for move, it in chances.items()]
        return {"moves": outcomes, "depth": None, "terms": [], "total": None}
    with shop.search_slot():
        found = player.analyse(position, all_moves=True)
    scores, searched = found.moves or {}, bool(player.brain and player.brain.offers & SEARCHED)
    as_chances = found.samples or found.chances
    ranked = sorted(scores.values())
    moves = [
        _show_move(
            position,
            move,
            f"{score:.0%}" if as_chances else _show_score(position, score, searched),
            (bisect_left(ranked, score) + bisect_right(ranked, score)) / 2 / len(ranked),
        )
        for move, score in scores.items()
    ]
    terms = player.terms(position)
    return {
        "moves": moves,
        "depth": found.depth if searched else None,
        "terms": [term._asdict() for term in terms if term.lead],
        "total": sum(term.score for term in terms) if terms else None,
    }


def _show_move(position: Position, move: str, text: str, heat: float) -> Data:
    label, path = position.describe(move), position.path(move)
    return {"move": move, "label": label, "path": path, "text": text, "heat": heat}


def _show_score(position: Position, score: float, searched: bool) -> str:
    if searched and (mate := moves_to_mate(position, [], score)):
        return f"#{mate}"
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(score) >= size:
            return f"{score / size:.3g}{letter}"
    return f"{round(score, 2):z.3g}"


@routes.post("/brain")
def explain(shop: Shop, subject: Subject) -> Data:
    game = shop.game(subject.game)
    brain = subject.player.brain(shop, game)
    explanation = brain.explain(game)
    return {
        "kind": brain.kind,
        "text": "\n\n".join([explanation.text, *explanation.sketches]),
        "maps": {title: _show_map(values) for title, values in explanation.maps.items()},
        "editable": brain.editable(),
    }


def _show_map(values: Mapping[Square, float]) -> list[Data]:
    largest = max(map(abs, values.values())) or 1
    return [
        {"at": at, "text": f"{value:+z.2f}", "heat": (1 + value / largest) / 2}
        for at, value in values.items()
    ]


@routes.post("/script")
def follow_script(shop: Shop, question: ScriptQuestion) -> Data:
    position = position_of(shop, question)
    brain, sensors = question.player.brain(shop, position.game), position.game.sensors
    position.game.require_perfect_information("Following a script")
    if not isinstance(brain, ScriptBrain):
        raise InputError("This player has no scripts.")
    index = position.move_codes().tolist().index(position.read_move(question.move))
    steps: list[dict[str, Any]] = []
    for role, number, passed, variables in follow_move(brain.parameters(), position, index):
        script = brain.scripts[role]
        steps.append(
            {
                "role": ROLES[role],
                "code": print_line(script[number]),
                "meaning": write_line(script[number], len(script), sensors),
                "passed": bool(passed),
                "variables": dict(zip(VARIABLES, variables, strict=True)),
            }
        )
    return {"steps": steps}


@routes.post("/save-edit")
def save_edit(shop: Shop, subject: Subject) -> Data:
    game = shop.game(subject.game)
    brain = subject.player.brain(shop, game)
    return {"source": save_player(shop, f"{game.name.removesuffix('.py')}-edit", game, brain)}


@routes.post("/tree")
def search_tree(shop: Shop, question: TreeQuestion) -> Data:
    position = position_of(shop, question)
    brain, game = question.player.brain(shop, position.game), position.game
    if Offer.VALUE not in brain.offers:
        raise InputError(
            "This player has no evaluation to search with. Choose one, such as classic."
        )
    game.require_perfect_information("A search tree")
    depth = question.depth or _handy_depth(position)
    search = TeachingSearch(brain, Limits(depth, ordering=question.ordering), question.pruning)
    with shop.search_slot():
        return tell_search(Player("", game, brain, search).trace(position, 1, MAX_TREE_NODES))


def _handy_depth(position: Position) -> int:
    kind = DiceTree if position.game.has_chance else GameTree
    tree, depth = kind(position.mover, lambda _: 0), 1
    while depth < MAX_TREE_DEPTH and (count_nodes(tree, position, depth + 1) or 0) in HANDY_SIZES:
        depth += 1
    return depth


@routes.post("/textbook-tree")
def textbook_tree(question: TextbookQuestion) -> Data:
    if not question.tree.lstrip().startswith("["):
        raise InputError("A textbook tree is nested lists of numbers, such as [[3,12,8],[2,4,6]].")
    return tell_search(trace_textbook_tree(question.tree, question.pruning, MAX_TREE_NODES))
