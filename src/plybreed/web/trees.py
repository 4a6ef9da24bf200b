"""Routes for the Search tree view: minimax, alpha-beta and tree search, step by step."""

from fastapi import APIRouter
from pydantic import Field

from plybreed.brains.blindness import blindness_of
from plybreed.brains.brain import Offer
from plybreed.games.dice import require_player_to_move
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.players.player import Player
from plybreed.players.teaching import TeachingSearch, trace_textbook_tree
from plybreed.reports.growth_steps import tell_growth
from plybreed.reports.tree_steps import tell_search
from plybreed.search.limits import Limits
from plybreed.search.mcts.growth import simulations
from plybreed.search.teaching.minimax import count_nodes
from plybreed.search.teaching.trees import DiceTree, GameTree
from plybreed.support.errors import InputError
from plybreed.web.choices import SEARCHED
from plybreed.web.lines import Body, Data
from plybreed.web.playing import Question, position_of
from plybreed.web.workspace import Served

MAX_TREE_NODES, MAX_TREE_DEPTH, MAX_SIMULATIONS = 50_000, 9, 1000
HANDY_SIZES = range(1, 100)  # nodes

routes = APIRouter()


class TreeQuestion(Question):
    depth: int | None = Field(default=None, ge=1, le=MAX_TREE_DEPTH)
    """Unless given, the deepest whose whole tree is easy to take in."""
    pruning: bool
    ordering: bool = False


class GrowthQuestion(Question):
    simulations: int = Field(ge=1, le=MAX_SIMULATIONS)


class TextbookQuestion(Body):
    tree: str = Field(max_length=10_000)
    pruning: bool


@routes.post("/tree")
def search_tree(workspace: Served, question: TreeQuestion) -> Data:
    position = position_of(workspace, question)
    brain, game = question.player.brain(workspace, position.game), position.game
    if Offer.VALUE not in brain.offers:
        raise InputError(
            "This player has no evaluation to search with. Choose one, such as classic."
        )
    _check_root(position)
    game.require_duel("A minimax tree", "Choose Monte Carlo tree search.")
    depth = question.depth or _handy_depth(position)
    search = TeachingSearch(brain, Limits(depth, ordering=question.ordering), question.pruning)
    with workspace.search_slot():
        story = tell_search(Player("", game, brain, search).trace(position, 1, MAX_TREE_NODES))
    return story | {"warning": blindness_of(brain, game), "unit": _unit_of(game)}


def _unit_of(game: Game) -> str:
    if game.has_scores:
        return "A value is half of Max's lead in points."
    return "A value is Max's chance to win." * game.has_chance


@routes.post("/growing-tree")
def growing_tree(workspace: Served, question: GrowthQuestion) -> Data:
    position = position_of(workspace, question)
    brain = question.player.brain(workspace, position.game)
    if not brain.offers & SEARCHED:
        raise InputError("This player cannot guide a tree search. Choose mcts.")
    _check_root(position)
    with workspace.search_slot():
        made = list(simulations(brain, position, question.simulations, question.seed or 1))
    return tell_growth(position, made, plays_out=Offer.VALUE not in brain.offers)


@routes.post("/textbook-tree")
def textbook_tree(question: TextbookQuestion) -> Data:
    if not question.tree.lstrip().startswith("["):
        raise InputError("A textbook tree is nested lists of numbers, such as [[3,12,8],[2,4,6]].")
    trace = trace_textbook_tree(question.tree, question.pruning, MAX_TREE_NODES)
    return tell_search(trace, is_textbook=True)


def _check_root(position: Position) -> None:
    position.game.require_perfect_information("A search tree")
    if outcome := position.outcome:
        raise InputError(f"There is nothing to search: the game is over ({outcome.reason}).")
    require_player_to_move(position, "Roll first.")


def _handy_depth(position: Position) -> int:
    kind = DiceTree if position.game.has_chance else GameTree
    tree, depth = kind(position.mover, lambda _: 0), 1
    while depth < MAX_TREE_DEPTH and (count_nodes(tree, position, depth + 1) or 0) in HANDY_SIZES:
        depth += 1
    return depth
