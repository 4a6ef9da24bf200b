"""The trees that the teaching search can walk: a game's, and a textbook's."""

import json
from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

import numpy as np

from plybreed.brains.chances import chance_of
from plybreed.brains.seats import MAX_VALUE, UNIT
from plybreed.games.position import Position
from plybreed.games.rules import CHANCE, DRAW
from plybreed.search.limits import MAX_DEPTH
from plybreed.search.scores import WIN, final_score
from plybreed.search.teaching.minimax import Tree
from plybreed.support.errors import InputError, quote

MAX_TEXTBOOK_LENGTH = 100_000
LEAST_LIKELY_CHAIN, LONGEST_CHAIN = 1 / 1000, 32  # dice that lead to more dice could do so for ever
HASTE = 1e-12


class GameTree(Tree[Position]):
    def __init__(self, max_side: int, evaluate: Callable[[Position], float]) -> None:
        """`evaluate` scores an unfinished position for its mover."""
        self.max_side, self.evaluate = max_side, evaluate

    def moves(self, node: Position) -> list[int]:
        return node.move_codes().tolist()

    def child(self, node: Position, move: int) -> Position:
        return node.after(move)

    def is_max(self, node: Position) -> bool:
        return node.mover == self.max_side

    def value(self, node: Position, ply: int) -> float:
        if outcome := node.outcome:
            return (
                final_score(DRAW if outcome.winner is None else outcome.winner, self.max_side, ply)
                / UNIT
            )
        return self.evaluate(node) if self.is_max(node) else 0 - self.evaluate(node)

    def move_name(self, node: Position, move: int) -> str:
        return node.describe(node.name(move))

    def node_name(self, node: Position) -> str:
        return str(node)

    @staticmethod
    def value_name(value: float) -> str:
        if MAX_VALUE / UNIT < abs(value) <= WIN / UNIT:
            return "win" if value > 0 else "loss"
        return _rounded_name(value)


class DiceTree(GameTree):
    """Values are chances to win, and the evaluation is read as their log odds."""

    has_chance = True

    def chances(self, node: Position) -> dict[int, float]:
        """Far down a chain of dice, one outcome stands for them all."""
        if node.mover != CHANCE or node.outcome:
            return {}
        chances, (rolls, likelihood) = _chances(node), _chain_before(node)
        if len(rolls) >= LONGEST_CHAIN:
            return {}
        if likelihood >= LEAST_LIKELY_CHAIN:
            return chances
        [drawn] = Random(f"{node} {rolls}").choices(list(chances), list(chances.values()))
        return {drawn: 1.0}

    def moves(self, node: Position) -> list[int]:
        """A chain of dice that has gone on too long ends as a leaf."""
        too_long = node.mover == CHANCE and not self.chances(node)
        return [] if too_long else super().moves(node)

    def value(self, node: Position, ply: int) -> float:
        if outcome := node.outcome:
            return 0.5 if outcome.winner is None else super().value(node, ply)
        return 0.5 if node.mover == CHANCE else chance_of(super().value(node, ply))


class ScoreTree(DiceTree):
    """A duel with scores. Values are half of Max's lead, with a hair off a win for each ply."""

    is_unbounded = True

    def value(self, node: Position, ply: int) -> float:
        if node.outcome or node.mover == CHANCE:
            node.game.rules.stakes.scores(node.state(), scores := np.zeros(2))
            lead = float(scores[self.max_side] - scores[1 - self.max_side]) / 2
            return lead * (1 - HASTE * ply)
        return GameTree.value(self, node, ply)

    @staticmethod
    def value_name(value: float) -> str:
        return _rounded_name(value)


def _rounded_name(value: float) -> str:
    """To the thousandths that evaluations count in, or a small one to three digits."""
    return Tree.value_name(round(value, 3) if abs(value) >= 0.1 else float(f"{value:.3g}"))


def _chances(position: Position) -> dict[int, float]:
    moves, weights = np.zeros((2, position.game.max_moves), np.int64)
    count = position.game.rules.chances(position.state(), moves, weights)
    chances = dict.fromkeys(moves[:count].tolist(), 0.0)
    for move, share in zip(
        moves.tolist(), (weights[:count] / weights.sum()).tolist(), strict=False
    ):
        chances[move] += share  # a game may list an outcome twice
    return chances


def _chain_before(position: Position) -> tuple[list[int], float]:
    """The rolls in a row that led here, and how likely they were."""
    rolls, likelihood = [], 1.0
    while (
        (before := position.previous) and before.mover == CHANCE and position.last_move is not None
    ):
        rolls.append(position.last_move)
        likelihood *= _chances(before)[position.last_move]
        position = before
    return rolls, likelihood


class Branch(NamedTuple):
    contents: Any
    """A number, or a list of contents."""
    is_max: bool


class TextbookTree(Tree[Branch]):
    """Nested lists of numbers, such as `[[3,12,8],[2,4,6]]`. Moves are named from 1."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_TEXTBOOK_LENGTH:
            raise InputError(f"A textbook tree has at most {MAX_TEXTBOOK_LENGTH:,} characters.")
        try:
            self.root = Branch(json.loads(text.replace("\N{MINUS SIGN}", "-")), is_max=True)
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{quote(text)} is not a tree such as [[3,12,8],[2,4,6]]: {error}."
            ) from None
        self.depth = _checked_depth(self.root.contents, 0)

    def moves(self, node: Branch) -> list[int]:
        return list(range(len(node.contents))) if isinstance(node.contents, list) else []

    def child(self, node: Branch, move: int) -> Branch:
        return Branch(node.contents[move], not node.is_max)

    def is_max(self, node: Branch) -> bool:
        return node.is_max

    def value(self, node: Branch, ply: int) -> float:
        return node.contents

    def move_name(self, node: Branch, move: int) -> str:
        return str(move + 1)

    def node_name(self, node: Branch) -> str:
        return json.dumps(node.contents)


def _checked_depth(contents: object, ply: int) -> int:
    if ply > MAX_DEPTH:
        raise InputError(f"A textbook tree has at most {MAX_DEPTH} levels.")
    if isinstance(contents, list) and contents:
        return 1 + max(_checked_depth(each, ply + 1) for each in contents)
    if (
        isinstance(contents, bool)
        or not isinstance(contents, int | float)
        or not abs(contents) < 1e15
    ):
        raise InputError(
            f"A tree's leaves are numbers, and {quote(json.dumps(contents))} is not one."
        )
    return 0
