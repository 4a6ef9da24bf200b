"""A look as its author declares it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from plybreed.games.looks import fields
from plybreed.games.looks.fields import Number, Text
from plybreed.games.looks.readings import as_data
from plybreed.games.looks.things import Piece, Thing, figure_of
from plybreed.support.errors import InputError

Value = TypeVar("Value")
Things = Thing | Iterable["Things"]


class Look:
    """How a game is shown. All of it is optional, and none of it bears on the rules."""

    def __init__(
        self,
        *things: Things,
        goal: str = "",
        sides: Mapping[str, str] | Sequence[str] = (),
        figure: str = "disc",
        pieces: Mapping[str, str | Piece] | None = None,
        background: str | None = None,
        board: bool = True,
        bottom: int | None = None,
        scores: Iterable[Number] | None = None,
        touches: Mapping[str, Sequence[str]] | None = None,
        legs: str = "",
        captions: Mapping[str, str] | None = None,
        chance: str | Mapping[str, str] | None = None,
        won: Text = "",
        drawn: Text = "",
    ) -> None:
        """docs/guides/looks.md explains each part."""
        self.things = [each.data for it in things for each in _things_in(it)]
        self.goal = fields.plain_text(goal, "goal")
        self.names = [
            fields.plain_text(it, "A side's name") for it in fields.listed(sides, "sides")
        ]
        if len(set(self.names) - {""}) < len(self.names):
            raise InputError("Each of a look's sides needs a name of its own.")
        self.colours = (
            list(map(_fixed_colour, sides.values())) if isinstance(sides, Mapping) else []
        )
        self.figure = figure_of(figure)
        self.pieces = {
            symbol: it if isinstance(it, Piece) else Piece(it)
            for symbol, it in _table(pieces, "pieces", '{"k": "King"}').items()
        }
        self.background = background and _fixed_colour(background)
        self.has_board, self.bottom = bool(board), fields.side(bottom)
        self.scores = None if scores is None else [*map(as_data, fields.listed(scores, "scores"))]
        self.touches = {
            move: [fields.plain_text(it, "A place's name") for it in fields.listed(places, what)]
            for move, places in _table(touches, "touches", '{"jump": ["a1", "c3"]}').items()
            for what in [f"What the move {move} touches"]
        }
        self.legs = fields.plain_text(legs, "legs")
        self.captions = _words(captions, "captions")
        is_one = chance is None or isinstance(chance, str)
        self.chance = chance if is_one else _words(chance, "chance")
        if isinstance(chance, str):
            fields.plain_text(chance, "chance")
        self.won, self.drawn = as_data(won), as_data(drawn)

    def __repr__(self) -> str:
        return f"<look of {len(self.things)} things>"


def _things_in(given: object) -> list[Thing]:
    if isinstance(given, Thing):
        return [given]
    if isinstance(given, Iterable) and not isinstance(given, str | Mapping):
        return [each for it in given for each in _things_in(it)]
    raise InputError(
        f"A Look takes things such as Grid(), Line(...) and Cards(...), or lists of them, and then "
        f"keywords such as goal=. It cannot draw {given!r}."
    )


def _fixed_colour(value: object) -> str:
    return str(fields.colour(fields.plain_text(value, "That colour") or "none"))


def _table(given: Mapping[str, Value] | None, what: str, example: str) -> dict[str, Value]:
    if not isinstance(given, Mapping | None):
        raise InputError(f"{what} is a dict, as in {example}.")
    return {str(key): it for key, it in (given or {}).items()}


def _words(given: object, what: str) -> dict[str, str]:
    table: dict[str, object] = _table(given, what, '{"p": "Pass"}')  # type: ignore[arg-type]
    return {name: fields.plain_text(it, f"Each of {what}") for name, it in table.items()}
