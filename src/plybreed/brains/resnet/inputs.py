"""What the network takes and gives, whether it reads a game's board or the game's own arrays.

A position is planes of cells and some scalars, as one side sees it. A move's logit is the sum of
its *terms*: outputs at the cells that it changes, and one for its number.
"""

import math
from abc import abstractmethod
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import Field

from plybreed.games.game import Game
from plybreed.games.rules import MAX_PLAYERS, Rules
from plybreed.games.score_survey import survey_scores
from plybreed.native import Grid, SingleGrid, Singles, Words
from plybreed.support.errors import InputError
from plybreed.support.settings import Settings

# A move's terms. Each of the first five is the first cell that changes in that way.
VACATED, FILLED, REPLACED, CAPTURED, FURTHER, NUMBER, RANK, TERMS = range(8)
NO_CELL = -1
MAX_RAMPS = 8192

Place = Annotated[int, Field(ge=0)]
Word = Annotated[int, Field(ge=-(2**63), lt=2**63)]
Ramps = Annotated[
    list[Annotated[list[Word], Field(min_length=3, max_length=3)]], Field(max_length=MAX_RAMPS)
]
NoveltyWeight = Annotated[
    tuple[Place, Place, Place, Annotated[float, Field(ge=-100, le=100)]], Field(strict=False)
]


class Encoder(NamedTuple):
    rules: Rules
    """They tell apart all the positions that the network does."""
    position: Callable[[Words, int, SingleGrid, Singles], None]
    """(state, side, planes, scalars): fill those in. `planes` is by cell, as that side sees it."""
    moves: Callable[[Words, Grid], None]
    """(moves, terms): fill a row for each, in the position that was last encoded for its mover."""


class Inputs(Settings):
    """What was found out about the game before training. A player keeps it."""

    usual_products: ClassVar[int] = 2_400_000
    """The multiplications that a network may take for a position, unless it is given a size."""

    width: int
    """The board's."""
    height: int
    """The board's."""
    players: int = Field(default=2, ge=1, le=MAX_PLAYERS)
    """The game's sides."""
    return_unit: float = Field(default=0, ge=0, le=1e18)
    """What an output of 1 stands for, in the points that a side has still to gain. In a duel
    without scores it is 0, and the only value is the log odds that the mover wins."""
    novelty: list[NoveltyWeight] = Field(default=[])
    """Usually empty. Each row has a mover, a value, an input and the weight that joins the two."""

    @staticmethod
    def stakes_of(game: Game) -> dict[str, Any]:
        unit = float(not game.is_plain_duel)
        if game.has_scores:
            survey = survey_scores(game)
            span = survey.reach if survey.counts_points else survey.highest - survey.lowest
            best = game.score_bounds[1]
            unit = span / 2 or (best if 0 < best < math.inf else 1.0)
        return {"players": game.players, "return_unit": unit}

    @property
    def cells(self) -> int:
        return self.width * self.height

    @property
    def size(self) -> int:
        return self.cells * self.planes + self.scalars

    @property
    def values(self) -> int:
        """The mover's comes first, and then those of the sides that follow it."""
        return self.players if self.return_unit else 1

    @property
    @abstractmethod
    def planes(self) -> int: ...

    @property
    @abstractmethod
    def scalars(self) -> int:
        """The first ones say who is to move, with one for each side."""

    @property
    @abstractmethod
    def number_outputs(self) -> int: ...

    @property
    @abstractmethod
    def copies_of_inputs(self) -> tuple[int, int]:
        """How many copies there are of the planes, and of the scalars that follow the mover's.

        Where there is one for each side, only the mover's is filled.
        """

    @abstractmethod
    def new_encoder(self, game: Game) -> Encoder: ...

    def widened(self, game: Game) -> Self:
        """These, and after them whatever a new network for the game would see besides."""
        return self

    def stored(self) -> dict[str, Any]:
        """A player's id hashes these, so it is the same under any release."""
        return self.model_dump(exclude_defaults=True)

    def check_game(self, game: Game) -> None:
        if self.players != game.players:
            raise InputError(
                f"Its network is for {self.players} sides, and {game} has {game.players}."
            )
        if bool(self.return_unit) == game.is_plain_duel:
            raise InputError(f"Its network is for a game that is scored otherwise than {game}.")
        limits = self.players, self.values, self.size
        if not all(
            at < limit for row in self.novelty for at, limit in zip(row, limits, strict=False)
        ):
            raise InputError("Its novelty names a side, a value or an input that it does not have.")
