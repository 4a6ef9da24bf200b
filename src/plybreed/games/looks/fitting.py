"""Fitting a look to its game: the defaults are filled in, and what does not fit is refused."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import product
from string import ascii_lowercase
from typing import Any, NamedTuple

from plybreed.games.board import HEX_ROW, square_name
from plybreed.games.looks.fields import PALETTE
from plybreed.games.looks.look import Look
from plybreed.games.looks.readings import Json, Reader, as_data, extra, operations_in, prepared
from plybreed.games.looks.things import Grid, Label, Line, Note, Piece
from plybreed.games.rules import DRAW, MOVER
from plybreed.native import Words
from plybreed.support.errors import InputError

COLOURS = ("black", "white", "red", "yellow", "blue", "green", "purple", "orange")
MOST_EXTRA_SHOWN = 16
EDGE_WIDTH, RIM = 0.16, 0.14

Data = dict[str, Json]


class Frame(NamedTuple):
    """What a look is told of its game."""

    side_names: Sequence[str]
    teams: Sequence[int]
    width: int = 0
    height: int = 0
    """Both are 0 without a board."""
    symbols: str = ""
    """Of the pieces, with the sides in turn."""
    hexagonal: bool = False
    holds_counts: bool = False
    cell_words: range = range(0)
    extra_words: range = range(0)
    holding: Callable[[int, int], object] | None = None
    """The reading of what a cell holds."""
    unseen: int | None = None
    """The word that stands for a hidden one."""
    reads_words: bool = True
    """Whether its states hold its positions. Others may hold secrets, even as observations."""
    has_text: bool = False
    """Whether the game draws itself."""
    reads_changes: bool = False
    """Whether the cells that a move changes may tell where to touch."""
    drops: Callable[[], bool] = bool
    """Whether pieces drop down their columns, which only play can tell."""


class FittedLook:
    """`data` is the JSON that web/static/drawing draws from."""

    def __init__(self, look: Look, frame: Frame) -> None:
        self.declared, self.frame = look, frame
        _check_sides(look, len(frame.teams))
        self.names, self.goal = look.names or list(frame.side_names), look.goal
        self.colours = [PALETTE.get(it, it) for it in look.colours or _usual_colours(self.names)]
        self.things = [each for it in self._with_defaults() for each in self._expanded(it)]
        self.pieces = self._pieces()
        self.layout = {
            "cells": frame.cell_words.start,
            "width": frame.width,
            "height": frame.height,
            "extra": frame.extra_words.start,
            "extras": len(frame.extra_words),
            "unseen": "" if frame.unseen is None else str(frame.unseen),
        }
        readings = [value for it in self.things for value in it.values()]
        _check_readings([*readings, look.scores, look.won, look.drawn], frame)

    def reader(self, state: Words) -> Reader:
        """The state may be an observation."""
        return Reader(self.layout, state.tolist(), state.item(MOVER))

    @property
    def typed_names(self) -> list[str]:
        """Each side's, with the one that texts of positions give it, as in `Red (X)`."""
        typed = self.frame.side_names if self.frame.cell_words else self.names
        pairs = zip(self.names, typed, strict=True)
        return [name if name == it else f"{name} ({it})" for name, it in pairs]

    def describe_chance(self, outcomes: Sequence[str]) -> str:
        """Whole sentences, or nothing if the outcomes need no words."""
        if (words := self.declared.chance) is None:
            return f"Chance gives {', '.join(outcomes)}."
        told = (
            words.replace("{}", it) if isinstance(words, str) else words.get(it) for it in outcomes
        )
        return " ".join(f"{it}." for it in dict.fromkeys(told) if it)

    def describe_ending(self, state: Words, result: int) -> str:
        return str(self._endings[int(result == DRAW)](self.reader(state)) or "by the rules")

    @cached_property
    def _endings(self) -> list[Callable[[Reader], Any]]:
        won, drawn = self.declared.won, self.declared.drawn
        return [prepared(self.layout, it) for it in (won, drawn or won)]

    @property
    def shows_text(self) -> bool:
        return self.frame.has_text and not self.declared.things

    @cached_property
    def data(self) -> Data:
        look, frame = self.declared, self.frame
        reads_changes = frame.reads_changes and sum("square" in it for it in self.things) > 1
        sides = zip(self.names, self.colours, frame.teams, strict=True)
        return {
            "goal": self.goal,
            "sides": [{"name": name, "colour": it, "team": team} for name, it, team in sides],
            "bottom": look.bottom,
            "palette": PALETTE,
            "background": look.background or "brown",
            "extent": _extent(self.things),
            "layout": self.layout,
            "things": self.things,
            "pieces": self.pieces,
            "scores": look.scores,
            "touches": look.touches,
            "legs": look.legs,
            "captions": look.captions,
            "chance": look.chance,
            "won": look.won,
            "drawn": look.drawn,
            "showsText": self.shows_text,
            "readsChanges": reads_changes,
            "drops": reads_changes and frame.drops(),
        }

    def _with_defaults(self) -> list[Data]:
        look, frame = self.declared, self.frame
        has_cells = any(it["kind"] == "grid" or "square" in it for it in look.things)
        is_unused = frame.width * frame.height == 1 and (frame.has_text or bool(look.things))
        wants_grid = look.has_board and frame.width > 0 and not (has_cells or is_unused)
        things = [Grid().data] * wants_grid + look.things
        extras = range(len(frame.extra_words))
        is_told = frame.has_text or look.things or (frame.width and look.goal)
        if extras and not is_told and (not frame.width or len(extras) <= MOST_EXTRA_SHOWN):
            things.append(Note(" ".join(["extra:", *(f"{extra(it)}" for it in extras)])).data)
        return things

    def _expanded(self, thing: Data) -> list[Data]:
        if thing["kind"] in ("grid", "edge") and not self.frame.width:
            raise InputError(f"The look has a {thing['kind'].title()}, but there is no board.")
        if thing["kind"] == "grid":
            return [
                *self._grid_cells(thing),
                *(self._coordinates() if thing["coordinates"] else ()),
            ]
        if thing["kind"] == "edge":
            return [self._edge(thing)]
        return [self._cell(thing) if "square" in thing else thing]

    def _grid_cells(self, grid: Data) -> Iterator[Data]:
        squares = [[x, y] for y, x in product(range(self.frame.height), range(self.frame.width))]
        for square in [*grid.get("only", ()), *grid["without"]]:
            self._check_square(square)
        style = {key: grid[key] for key in ("shape", "size", "colour", "shows") if key in grid}
        for square in grid.get("only", squares):
            if grid["chequered"]:
                style["colour"] = "cream" if sum(square) % 2 else grid.get("colour", "dark-wood")
            if square not in grid["without"]:
                yield self._cell({"kind": "place", "square": square} | style)

    def _cell(self, given: Data) -> Data:
        x, y = self._check_square(given["square"])
        frame = self.frame
        usual = {
            "name": square_name((x, y)),
            "at": self._centre(x, y),
            "shape": "hexagon" if frame.hexagonal else "square",
            "colour": "brown" if given.get("shape") == "point" else "wood",
            "shows": "number" if frame.holds_counts or not frame.symbols else "piece",
        }
        return usual | ({"holds": as_data(frame.holding(x, y))} if frame.holding else {}) | given

    def _check_square(self, square: list[int]) -> list[int]:
        (x, y), frame = square, self.frame
        if not (0 <= x < frame.width and 0 <= y < frame.height):
            board = f"the board is {frame.width} by {frame.height}, counted from 0"
            raise InputError(
                f"The look has the cell ({x}, {y}), but "
                f"{board if frame.width else 'there is no board. Use a Place'}."
            )
        return square

    def _centre(self, x: float, y: float) -> tuple[float, float]:
        return (x + y / 2, round(y * HEX_ROW, 3)) if self.frame.hexagonal else (x, y)

    def _coordinates(self) -> Iterator[Data]:
        width, height = self.frame.width, self.frame.height
        size = max(0.28, max(width, height) / 36)
        has_edges = any(it["kind"] == "edge" for it in self.declared.things)
        gap = 0.56 + size / 2 + EDGE_WIDTH * has_edges + 0.22 * self.frame.hexagonal
        for x in range(width):
            below, above = self._centre(x, -gap), self._centre(x, height - 1 + gap)
            yield Label(ascii_lowercase[x], below, size=size, turned=above).data
        for y in range(height):
            left, right = self._centre(-gap, y), self._centre(width - 1 + gap, y)
            yield Label(y + 1, left, size=size, turned=right).data

    def _edge(self, edge: Data) -> Data:
        """The top and the right are the bottom and the left, turned about the board's middle."""
        width, height = self.frame.width, self.frame.height
        is_row = edge["edge"] in ("bottom", "top")
        if not self.frame.hexagonal:
            out = -0.5 - EDGE_WIDTH / 2
            ends = -0.5 + EDGE_WIDTH / 2, (width if is_row else height) - 0.5 - EDGE_WIDTH / 2
            points = [(it, out) if is_row else (out, it) for it in ends]
        else:  # a hexagon's corners are a third of the way to the cells beyond its neighbours
            steps = [(-1 / 3, -1 / 3), (1 / 3, -2 / 3)]
            along = [
                (at + dx, dy - 0.06)
                for at in range(width if is_row else height)
                for dx, dy in steps
            ]
            along.append((along[-1][0] + 1 / 6, -0.56))
            points = [(a, b) if is_row else (b, a) for a, b in along]
        if edge["edge"] in ("top", "right"):
            points = [(width - 1 - x, height - 1 - y) for x, y in points]
        line = Line(*(self._centre(*it) for it in points), width=EDGE_WIDTH)
        return line.data | {"colour": edge["colour"]}

    def _pieces(self) -> list[Data]:
        look, symbols, players = self.declared, self.frame.symbols, len(self.names)
        if unknown := look.pieces.keys() - set(symbols):
            raise InputError(f"The look draws the piece {min(unknown)!r}, which is not in PIECES.")
        is_plain = len(symbols) == players and (bool(look.names) or look.figure != "disc")
        pieces = [
            look.pieces.get(it)
            or Piece("" if is_plain else it, colour="grey" if symbols.count(it) > 1 else None)
            for it in symbols
        ]
        return [
            {
                "side": None if it.colour else index % players,
                "colour": it.colour or index % players,
                "figure": it.figure or look.figure,
                "label": it.label,
            }
            for index, it in enumerate(pieces)
        ]


def _usual_colours(names: Sequence[str]) -> Sequence[str]:
    """Sides called W and B, or Red and Blue, would look wrong in any others."""
    called = [{"w": "white", "b": "black"}.get(it.lower(), it.lower()) for it in names]
    return called if len(PALETTE.keys() & called) == len(names) else COLOURS[: len(names)]


def _check_sides(look: Look, players: int) -> None:
    for what, given in (("sides", look.names), ("scores", look.scores)):
        if given and len(given) != players:
            raise InputError(f"The look has {len(given)} {what}, but the game has {players} sides.")
    for side in [look.bottom, *(it.get(key) for it in look.things for key in ("side", "colour"))]:
        if isinstance(side, int) and not 0 <= side < players:
            raise InputError(f"The look names side {side}, but the sides are 0 to {players - 1}.")


def _check_readings(readings: list[Json], frame: Frame) -> None:
    extras = len(frame.extra_words)
    for operation, at in operations_in(readings):
        if not all(isinstance(it, int) for it in at):
            continue
        if operation == "extra" and not 0 <= at[0] < extras:
            raise InputError(f"The look reads extra({at[0]}), but EXTRA is {extras}.")
        if operation == "cell" and not (0 <= at[0] < frame.width and 0 <= at[1] < frame.height):
            raise InputError(f"The look reads board({at[0]}, {at[1]}), which is not on the board.")


def _extent(things: list[Data]) -> list[float] | None:
    """The left, bottom, right and top of what lies on the board, or None if nothing does."""
    boxes = [box for it in things for box in _boxes(it)]
    if not boxes:
        return None
    low = [min(at[axis] - size[axis] / 2 for at, size in boxes) - RIM for axis in (0, 1)]
    high = [max(at[axis] + size[axis] / 2 for at, size in boxes) + RIM for axis in (0, 1)]
    return [round(it, 3) for it in low + high]


def _boxes(thing: Data) -> list[tuple[Any, Any]]:
    """Each is a centre and a size."""
    match thing["kind"]:
        case "place":
            width, height = thing.get("size", (1, 1))
            return [(thing["at"], (width, height / HEX_ROW ** (thing.get("shape") == "hexagon")))]
        case "line":
            return [(it, [thing["width"]] * 2) for it in thing["points"]]
        case "label":
            spots = thing["at"], thing.get("turned", thing["at"])
            return [(it, [thing["size"] / 2] * 2) for it in spots]
    return []
