"""A game and a bot for it, exported by plybreed. It needs only Python and NumPy.

Run this file to play against the bot, or import it:

    position = start()
    while not position.over:
        position = position.roll() if position.chances() else position.play(choose(position))
"""

from __future__ import annotations

import argparse
import base64
import builtins
import io
import json
import math
import random
import re
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from types import ModuleType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

CHANCE, DRAW, ONGOING, EMPTY, HIDDEN = -2, 8, -1, 0, -1
SECONDS = 0.5  # for a move, unless `choose` is told otherwise
GUESSES = 8  # at what is hidden
WIN = 1e9
PUCT, UCT, FIRST_PLAY_REDUCTION = 1.25, 0.7, 0.15
VACATED, FILLED, REPLACED, CAPTURED, FURTHER = range(5)  # how a move changes a cell

Array = np.ndarray[Any, Any]


# The rules


class State(NamedTuple):
    board: Array
    side: int
    extra: Array


def square_name(x: int, y: int) -> str:
    return f"{chr(ord('a') + x)}{y + 1}"


def random_number(seed: int, draw: int, count: int) -> int:
    return random.Random(f"{seed} {draw}").randrange(count)


def option(name: str, default: Any, choices: Any = None) -> Any:
    return SETTINGS["options"].get(name, default)


def _uncompiled(*arguments: Any, **options: Any) -> Any:
    return arguments[0] if arguments and callable(arguments[0]) else _uncompiled


def _import(name: str, *rest: Any) -> Any:
    """This file is the kit that the rules import, and any Numba decorators of theirs do nothing."""
    if name.partition(".")[0] == "numba":
        return SimpleNamespace(njit=_uncompiled, jit=_uncompiled)
    if name.partition(".")[0] == "plybreed":
        return SimpleNamespace(**globals(), kit=SimpleNamespace(**globals()))
    return __import__(name, *rest)


@cache
def rules() -> Any:
    module = sys.modules[f"{__name__}_rules"] = ModuleType(f"{__name__}_rules")
    vars(module).update(
        __builtins__=vars(builtins) | {"__import__": _import}, __file__=str(__file__)
    )
    exec(compile(RULES, SETTINGS["game"], "exec"), vars(module))
    return module


class Position:
    """Immutable. `board[x, y]`, `mover` and `extra` are as the rules have them."""

    def __init__(self, board: Array, mover: int, extra: Array, previous: Position | None = None):
        self.board, self.mover, self.extra, self.previous = board, int(mover), extra, previous

    @cached_property
    def winner(self) -> int:
        """0, 1, DRAW or ONGOING."""
        winner, repetitions = rules().winner(self.state()), SETTINGS["repetitions"]
        if winner == ONGOING and repetitions:
            return (
                DRAW if sum(it._key == self._key for it in self._past()) >= repetitions else winner
            )
        return int(winner)

    @property
    def over(self) -> bool:
        return self.winner != ONGOING

    @cached_property
    def moves(self) -> dict[int, float]:
        """By number. Each has its weight, if dice are to move."""
        weights = Counter[int]()
        if self.mover == CHANCE and not self.over:
            for move, weight in rules().chances(self.state()):
                weights[int(move)] += weight
        elif not self.over:
            weights.update(map(int, rules().legal_moves(self.state())))
        return dict(+weights)

    def legal_moves(self) -> list[str]:
        return [str(getattr(rules(), "move_name", str)(move)) for move in self.moves]

    def chances(self) -> dict[str, float]:
        """Each outcome's probability. It is empty unless dice are to move."""
        shares = (weight / sum(self.moves.values()) for weight in self.moves.values())
        return dict(zip(self.legal_moves(), shares, strict=True)) if self.mover == CHANCE else {}

    def play(self, name: str) -> Position:
        if name not in (names := self.legal_moves()):
            raise ValueError(f"{name!r} is not legal here. The moves are: {' '.join(names)}.")
        return self.after(list(self.moves)[names.index(name)])

    def roll(self) -> Position:
        return self.after(self.random_move())

    def random_move(self) -> int:
        return random.choices(list(self.moves), list(self.moves.values()))[0]

    def after(self, move: int) -> Position:
        mover = rules().play(state := self.state(), move)
        return Position(state.board, mover, state.extra, self)

    def state(self) -> State:
        return State(self.board.copy(), self.mover, self.extra.copy())

    def seen_by(self, side: int) -> State:
        state = self.state()
        if SETTINGS["hides_information"]:
            rules().hide(state, side)
        return state

    def guessed(self) -> Position:
        """With a guess in place of all that the mover cannot see."""
        rules().guess(state := self.seen_by(self.mover), self.mover, random.getrandbits(62))
        return Position(*state)

    def picture(self, side: int) -> str:
        state, symbols = self.seen_by(side), f".{SETTINGS['pieces']}?"
        if SETTINGS["has_picture"]:
            return str(rules().describe(state))
        cell: Any = str if SETTINGS["holds_counts"] else symbols.__getitem__
        rows = [[y + 1, *map(cell, row)] for y, row in enumerate(state.board.T)][::-1]
        rows.append(["", *(square_name(x, 0)[0] for x in range(len(state.board)))])
        lines = ["".join(f"{it:>3}" for it in row) for row in rows]
        return "\n".join([*lines, *[f"extra: {state.extra.tolist()}"] * bool(len(state.extra))])

    @cached_property
    def _key(self) -> object:
        return self.mover, self.board.tobytes(), self.extra.tobytes()

    def _past(self) -> Iterator[Position]:
        position: Position | None = self
        while position:
            yield position
            position = position.previous


def start() -> Position:
    board = np.zeros((SETTINGS["width"], SETTINGS["height"]), np.int64)
    state = State(board, 0, np.zeros(SETTINGS["extra"], np.int64))
    deal = [random.getrandbits(62)] * SETTINGS["hides_information"]
    mover = rules().start(state, *deal) if hasattr(rules(), "start") else 0
    return Position(state.board, mover or 0, state.extra)


def read_position(text: str) -> Position:
    """From plybreed's text: the rows from the top, the mover, and the extra numbers."""
    rows, mover, *extra = text.split()
    symbols = "." + SETTINGS["pieces"]
    if SETTINGS["holds_counts"]:
        cells = [list(map(int, row.split(","))) for row in rows.split("/")]
    else:
        rows = re.sub("[0-9]+", lambda run: "." * int(run[0]), rows)
        cells = [list(map(symbols.index, row)) for row in rows.split("/")]
    side = CHANCE if mover == "chance" else SETTINGS["pieces"].index(mover)
    return Position(np.array(cells[::-1], np.int64).T.copy(), side, np.array(extra, np.int64))


# The brain: a list of ONNX's operations

OPERATIONS: dict[str, Callable[..., Array]] = {
    "Add": np.add,
    "Sub": np.subtract,
    "Mul": np.multiply,
    "Div": np.divide,
    "MatMul": np.matmul,
    "Floor": np.floor,
    "Tanh": np.tanh,
    "BitwiseAnd": np.bitwise_and,
    "Identity": np.asarray,
    "Clip": lambda x, low, high: np.minimum(np.maximum(x, low), high),
    "Relu": lambda x: np.maximum(x, 0),
    "Reshape": lambda x, shape: x.reshape(shape),
    "Gather": lambda x, indexes, axis: x.take(indexes, axis),
    "Concat": lambda *parts, axis: np.concatenate(parts, axis),
    "Cast": lambda x, to: x.astype({1: np.float32, 7: np.int64, 9: bool}[to]),
    "ReduceSum": lambda x, axes, keepdims: x.sum(axes[0]),
    "ReduceMax": lambda x, axes, keepdims: x.max(axes[0]),
}


@cache
def _network() -> tuple[dict[str, Any], dict[str, Array]]:
    constants = dict(np.load(io.BytesIO(base64.b64decode(NETWORK))))
    return json.loads(constants.pop("plan").item()), constants


def predict(position: Position) -> dict[str, Array]:
    """The brain's outputs, such as the position's `value` to its mover. Plain mcts has none."""
    plan, constants = _network()
    values = constants | {name: INPUTS[name](position)[None] for name in plan["inputs"]}
    for operation, inputs, output, attributes in plan["nodes"]:
        values[output] = OPERATIONS[operation](*map(values.get, inputs), **attributes)
    return {name: values[name][0] for name in plan["outputs"]}


def _planes(position: Position) -> Array:
    cells, side, counts = position.board.T, position.mover, SETTINGS["holds_counts"]
    pieces = range(1, 1 if counts else 1 + len(SETTINGS["pieces"]))
    flags = [*pieces[side::2], *pieces[1 - side :: 2], *[HIDDEN] * SETTINGS["hides_information"]]
    planes = np.empty((len(flags) + 1 + counts + len(position.extra), *cells.shape), np.float32)
    for index, plane in enumerate(
        [*(cells == it for it in flags), side, *[cells] * counts, *position.extra]
    ):
        planes[index] = plane
    return planes


def _features(position: Position) -> Array:
    own, other = (
        rules().features(position.state(), it) for it in (position.mover, 1 - position.mover)
    )
    return np.subtract(own, other, dtype=np.float32)


def _numbers(position: Position) -> Array:
    return np.append(position.extra, position.board) if SETTINGS["holds_counts"] else position.extra


INPUTS = {"planes": _planes, "features": _features, "numbers": _numbers}


def policy(position: Position, outputs: dict[str, Array]) -> Array:
    """Each legal move's probability. A network knows a move by the cells that it changes."""
    if "cell_logits" not in outputs:
        return np.full(len(position.moves), 1 / len(position.moves))
    by_number, by_rank = outputs["number_logits"][position.mover], outputs.get("rank_logits", [0])
    terms, states, alike = [], [], defaultdict[object, list[list[int]]](list)
    for move in position.moves:
        after = position.after(move)
        cells, number = _terms(position, move, after)
        terms.append((cells, number % len(by_number)))
        states.append([after.mover, *after.extra.tolist(), *after.board.ravel().tolist()])
        alike[terms[-1]].append(states[-1])
    logits = np.zeros(len(terms))
    for index, (cells, number) in enumerate(terms):
        rank = sum(other < states[index] for other in alike[cells, number])
        logits[index] = sum(outputs["cell_logits"][cell] for cell in cells) + by_number[number]
        logits[index] += by_rank[min(rank, len(by_rank) - 1)]
    shares = np.exp(logits - logits.max())
    return shares / shares.sum()


def _terms(position: Position, move: int, after: Position) -> tuple[frozenset[Any], int]:
    """A move's places in `cell_logits`, and its number."""
    changed = list(zip(*np.nonzero(after.board != position.board), strict=True))
    cells = dict[int, tuple[int, int]]()
    for x, y in changed:
        change = _kind_of_change(position.board[x, y], after.board[x, y], position.mover)
        cells[FURTHER if change in cells else change] = y, x
    if SETTINGS["symmetric"] and changed:
        move = -1 - max(0, *(after.board[at] for at in changed))
    return frozenset((change, *at) for change, at in cells.items()), move


def _kind_of_change(before: int, after: int, side: int) -> int:
    if SETTINGS["holds_counts"]:
        return VACATED if after < before else FILLED if before == 0 else REPLACED
    if after == 0:
        return VACATED if (before - 1) % 2 == side else CAPTURED
    return FILLED if before == 0 else REPLACED


# Tree search, for a policy and value network or for playouts. Values are the first side's chances.


class Node:
    def __init__(self, position: Position) -> None:
        self.position, self.visits, self.total = position, 0, 0.0
        self.children: dict[int, Node] = {}
        self.priors: dict[int, float] = {}

    def simulate(self) -> float:
        position = self.position
        if position.over:
            value = _result(position)
        elif position.mover != CHANCE and not self.visits:
            value = self._expand()
        else:
            move = position.random_move() if position.mover == CHANCE else self._select()
            if move not in self.children:
                self.children[move] = Node(position.after(move))
            value = self.children[move].simulate()
        self.visits, self.total = self.visits + 1, self.total + value
        return value

    def mean(self, side: int) -> float:
        return abs(side - self.total / self.visits)

    def _expand(self) -> float:
        position = self.position
        outputs = predict(position)
        self.priors = dict(zip(position.moves, policy(position, outputs).tolist(), strict=True))
        if outputs:
            return abs(position.mover - _chance(float(outputs["value"])))
        for _ in range(SETTINGS["max_plies"]):
            if position.over:
                break
            position = position.roll()
        return _result(position)

    def _select(self) -> int:
        side, has_policy = self.position.mover, "cell_logits" in _network()[0]["outputs"]

        def bound(move: int) -> float:
            child = self.children.get(move)
            if child and child.position.winner == side:
                return WIN
            if has_policy:
                mean = child.mean(side) if child else self.mean(side) - FIRST_PLAY_REDUCTION
                reach = PUCT * self.priors[move] * math.sqrt(self.visits)
                return mean + reach / (1 + (child.visits if child else 0))
            if not child:
                return 2 + random.random()
            return child.mean(side) + UCT * math.sqrt(math.log(self.visits) / child.visits)

        return max(self.priors, key=bound)


def _by_tree_search(position: Position, deadline: float) -> list[int]:
    """The moves, best first. Where the game looks decided, it leaves time for mate search."""
    root, early = Node(position), deadline - (deadline - time.monotonic()) / 3
    while root.visits < 2 or time.monotonic() < (deadline if 0.2 < root.mean(0) < 0.8 else early):
        root.simulate()
    merits = {move: (it.visits, it.mean(position.mover)) for move, it in root.children.items()}
    return sorted(position.moves, key=lambda it: merits.get(it, (0, 0)), reverse=True)


def _result(position: Position) -> float:
    return {0: 1.0, 1: 0.0}.get(position.winner, 0.5)


def _chance(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


# Alpha-beta, for an evaluation. Values are the first side's, and with dice they are its chances.


def _by_alpha_beta(position: Position, deadline: float) -> list[int]:
    """The moves, best first."""
    moves, sign = list(position.moves), -1 if position.mover else 1
    for depth in range(64):
        scores: dict[int, float] = {}
        try:
            for move in moves:
                best = max(scores.values(), default=-math.inf)
                window = (-math.inf, -best) if position.mover else (best, math.inf)
                until = deadline if depth else math.inf
                scores[move] = sign * _search(position.after(move), depth, *window, until)
        except TimeoutError:
            return sorted(moves, key=lambda it: scores.get(it, -math.inf), reverse=True)
        moves.sort(key=scores.__getitem__, reverse=True)
    return moves


def _search(position: Position, depth: int, alpha: float, beta: float, deadline: float) -> float:
    dice = SETTINGS["has_chance"]
    if time.monotonic() > deadline:
        raise TimeoutError
    if position.over:
        return _result(position) if dice else (2 * _result(position) - 1) * (WIN + depth)
    if position.mover == CHANCE:
        return _expectation(position, depth, deadline)
    if depth <= 0:
        value = float(predict(position)["value"]) * (-1 if position.mover else 1)
        return _chance(value) if dice else value
    for move in position.moves:
        value = _search(position.after(move), depth - 1, alpha, beta, deadline)
        alpha, beta = (alpha, min(beta, value)) if position.mover else (max(alpha, value), beta)
        if alpha >= beta:
            break
    return beta if position.mover else alpha


def _expectation(position: Position, depth: int, deadline: float) -> float:
    """Dice that lead to more dice could do so for ever, so there one roll stands for them all."""
    total = 0.0
    for move, weight in position.moves.items():
        after = position.after(move)
        while after.mover == CHANCE and not after.over:
            after = after.roll()
        total += weight * _search(after, depth, -math.inf, math.inf, deadline)
    return total / sum(position.moves.values())


# Mate search, which has the last word


def _by_mate_search(position: Position, ranked: list[int], deadline: float) -> int:
    """The quickest win, or else the first move that holds out longest.

    However little time is left, it takes a win in one and avoids a loss in one.
    """
    side, after = position.mover, {move: position.after(move) for move in ranked}
    with suppress(TimeoutError):
        for plies in range(64):
            until = deadline if plies > 1 else math.inf
            holding = (it for it in ranked if not _wins(after[it], 1 - side, plies, until))
            if (first := next(holding, None)) is None:
                return ranked[0]
            ranked = ranked[ranked.index(first) :]
            for move in ranked:
                if _wins(after[move], side, plies, deadline if plies else math.inf):
                    return move
    return ranked[0]


def _wins(position: Position, side: int, plies: int, deadline: float) -> bool:
    if time.monotonic() > deadline:
        raise TimeoutError
    if position.over or not plies:
        return position.winner == side
    wins = (_wins(position.after(move), side, plies - 1, deadline) for move in position.moves)
    return any(wins) if position.mover == side else all(wins)


# Playing


def choose(position: object, seconds: float = SECONDS) -> str:
    """The name of the bot's move. `position` is a `Position`, or plybreed's text for one."""
    own = position if isinstance(position, Position) else read_position(str(position))
    if own.over or own.mover == CHANCE:
        raise ValueError("No player is to move: the game is over, or dice come first.")
    names = dict(zip(own.moves, own.legal_moves(), strict=True))
    if len(names) == 1:
        return own.legal_moves()[0]
    guesses = [own.guessed() for _ in range(GUESSES)] if SETTINGS["hides_information"] else [own]
    search = _by_tree_search if SETTINGS["tree_search"] else _by_alpha_beta
    votes = Counter[int]()
    for guess in guesses:
        deadline = time.monotonic() + seconds / len(guesses)
        votes[_by_mate_search(guess, search(guess, deadline), deadline)] += 1
    return names[votes.most_common(1)[0][0]]


def _ask(position: Position) -> str:
    print(position.picture(position.mover))
    names = position.legal_moves()
    while True:
        typed = input(f"Your move ({' '.join(names)}): ").strip()
        if fitting := [it for it in names if it == typed] or [
            it for it in names if it.lower() == typed.lower()
        ]:
            return fitting[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=f"Play {SETTINGS['game']} against a bot.")
    parser.add_argument("--second", action="store_true", help="let the bot start")
    parser.add_argument("--watch", action="store_true", help="let it play both sides")
    parser.add_argument("--seconds", type=float, default=SECONDS, help="its time for a move")
    options, position = parser.parse_args(), start()
    while not position.over:
        if chances := position.chances():
            print("Rolled", move := random.choices(list(chances), list(chances.values()))[0])
        elif options.watch or position.mover != options.second:
            print("The bot plays", move := choose(position, options.seconds))
        else:
            try:
                move = _ask(position)
            except (EOFError, KeyboardInterrupt):
                return
        position = position.play(move)
    print(position.picture(int(options.second)))
    print("A draw." if position.winner == DRAW else f"{SETTINGS['pieces'][position.winner]} wins.")


# What follows is this bot's own.
SETTINGS: dict[str, Any] = {}
RULES = NETWORK = ""
