"""What a look is made of: things that lie on the board, and things beside it."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

from plybreed.games.looks import fields
from plybreed.games.looks.fields import Colour, Number, Point, Text
from plybreed.games.looks.readings import Json, as_data, when
from plybreed.support.errors import InputError

SHAPES = ("square", "rounded", "circle", "hexagon", "point", "spike-up", "spike-down")
SHOWINGS = ("piece", "number", "seeds", "stack")
FIGURES = ("disc", "cube", "cross", "ring", "crowned")
CHESS_FIGURES = ("pawn", "knight", "bishop", "rook", "queen", "king")
EDGES = ("bottom", "right", "top", "left")


class Thing:
    """`data` is its JSON, without what was left to the default."""

    def __init__(self, kind: str, shown: object = True, **data: Json) -> None:
        data["when"] = None if shown is True else as_data(shown)
        self.data = {"kind": kind} | {key: it for key, it in data.items() if it is not None}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of a look>"


class Place(Thing):
    """A spot on the board that is no cell, such as for a wall. A move may name it."""

    def __init__(
        self,
        name: Text,
        at: Point,
        *,
        shape: str = "square",
        size: float | Point = 1,
        colour: Colour = "",
        holds: Text | Number | None = None,
        shows: str | None = None,
        side: Number | None = None,
    ) -> None:
        """`shows` says how to draw what it `holds`. A stack is of `side`'s pieces."""
        data = _place(name, at, shape, size, colour, holds, shows, side)
        super().__init__("place", **data)


class Cell(Thing):
    """`board[x, y]`, for a look that lays its cells out one by one. The rest is as for Place."""

    def __init__(
        self,
        x: int,
        y: int,
        at: Point | None = None,
        *,
        name: Text | None = None,
        shape: str | None = None,
        size: float | Point = 1,
        colour: Colour | None = None,
        holds: Text | Number | None = None,
        shows: str | None = None,
        side: Number | None = None,
    ) -> None:
        data = _place(name, at, shape, size, colour, holds, shows, side)
        super().__init__("place", square=_square((x, y)), **data)


class Grid(Thing):
    """All the cells in their rows and columns, with letters and numbers along the edges."""

    def __init__(
        self,
        *,
        shape: str | None = None,
        size: float | Point = 1,
        colour: Colour | None = None,
        chequered: bool = False,
        only: Iterable[tuple[int, int]] | None = None,
        without: Iterable[tuple[int, int]] = (),
        shows: str | None = None,
        coordinates: bool = True,
    ) -> None:
        super().__init__(
            "grid",
            chequered=bool(chequered),
            coordinates=bool(coordinates),
            only=None if only is None else list(map(_square, fields.listed(only, "only"))),
            without=list(map(_square, fields.listed(without, "without"))),
            **_place(None, None, shape, size, colour, None, shows, None),
        )


class Line(Thing):
    """Through two points or more."""

    def __init__(
        self, *points: Point, colour: Colour = "brown", width: float = 0.06, when: object = True
    ) -> None:
        if len(points) < 2:
            raise InputError("A Line takes two points or more, as in Line((0, 0), (6, 0)).")
        through = [fields.point(it, "A Line's point") for it in points]
        style = {"colour": fields.colour(colour), "width": fields.length(width, "width")}
        super().__init__("line", when, points=through, **style)


class Edge(Thing):
    """A stripe along one of the grid's edges, such as a side's goal."""

    def __init__(self, edge: str, colour: Colour) -> None:
        super().__init__(
            "edge", edge=fields.choice(edge, EDGES, "edge"), colour=fields.colour(colour)
        )


class Label(Thing):
    """Text on the board. `turned` is where it lies when the board is turned round, if elsewhere."""

    def __init__(
        self,
        text: Text | Number,
        at: Point,
        *,
        size: float = 0.3,
        colour: Colour | None = None,
        turned: Point | None = None,
        when: object = True,
    ) -> None:
        super().__init__(
            "label",
            when,
            text=as_data(text),
            at=fields.point(at, "at"),
            size=fields.length(size, "size"),
            colour=None if colour is None else fields.colour(colour),
            turned=None if turned is None else fields.point(turned, "turned"),
        )


class Cards(Thing):
    """A row of cards. Touching one of the mover's makes the move of the same name."""

    def __init__(
        self,
        cards: Iterable[Text | Number] | Mapping[Any, object] = (),
        *,
        side: int | None = None,
        title: Text = "",
        backs: Number = 0,
        when: object = True,
    ) -> None:
        """`cards` are their names, or for each name whether it is here. A hidden one shows its
        back, and `backs` adds more of those. A name such as `TH` is drawn as the ten of hearts.
        """
        super().__init__(
            "cards",
            when,
            cards=_names_of(cards),
            side=fields.side(side),
            title=as_data(title),
            backs=as_data(backs),
        )


class Pile(Thing):
    """So many cards, face down."""

    def __init__(
        self, count: Number, *, side: int | None = None, title: Text = "", when: object = True
    ) -> None:
        super().__init__(
            "pile", when, count=as_data(count), side=fields.side(side), title=as_data(title)
        )


class Dice(Thing):
    """One for each face that is not 0."""

    def __init__(
        self, *faces: Number, side: int | None = None, title: Text = "", when: object = True
    ) -> None:
        shown = list(map(as_data, faces))
        super().__init__("dice", when, faces=shown, side=fields.side(side), title=as_data(title))


class Note(Thing):
    """A few words, beside a side's name or else for all."""

    def __init__(
        self, text: Text | Number, *, side: int | None = None, when: object = True
    ) -> None:
        super().__init__("note", when, text=as_data(text), side=fields.side(side))


class Piece:
    """How one of the PIECES is drawn. With a `colour` of its own it is nobody's."""

    def __init__(
        self, label: str = "", *, figure: str | None = None, colour: str | None = None
    ) -> None:
        self.label = fields.plain_text(label, "A piece's label")
        self.figure = figure and figure_of(figure)
        self.colour = colour and fields.colour(fields.plain_text(colour, "A piece's colour"))


def figure_of(name: str) -> str:
    return fields.choice(name, FIGURES + CHESS_FIGURES, "figure")


def _place(*given: Any) -> dict[str, Json]:
    checks = {
        "name": as_data,
        "at": lambda it: fields.point(it, "at"),
        "shape": lambda it: fields.choice(it, SHAPES, "shape"),
        "size": lambda it: None if it == 1 else fields.size(it, "size"),
        "colour": fields.colour,
        "holds": as_data,
        "shows": lambda it: fields.choice(it, SHOWINGS, "way to show"),
        "side": as_data,
    }
    pairs = zip(checks.items(), given, strict=True)
    return {key: check(it) for (key, check), it in pairs if it is not None}


def _square(value: Any) -> list[int]:
    pair = fields.listed(value, "A cell")
    if len(pair) != 2 or not all(isinstance(it, Integral) for it in pair):
        raise InputError(f"A cell is two whole numbers, its x and its y, not {value!r}.")
    return list(map(int, pair))


def _names_of(cards: Iterable[object]) -> list[Json]:
    if isinstance(cards, Mapping):
        return [when(is_here, str(name)).data for name, is_here in cards.items()]
    return list(map(as_data, fields.listed(cards, "Cards' first argument")))
