"""A game as a file has it, before any rules are applied, and a game that is ready to be written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plybreed.games.courses import Course
from plybreed.games.game import Game
from plybreed.games.position import Position, returns_of
from plybreed.games.returns import leader, shares_of_lead
from plybreed.games.rules import DRAW

UNKNOWN_RESULT = "*"
FIRST_SCORES = (
    dict.fromkeys(("1-0", "2-0", "10-0"), 1.0)
    | dict.fromkeys(("1/2-1/2", "1-1", "5-5"), 0.5)
    | dict.fromkeys(("0-1", "0-2", "0-10"), 0.0)
)
"""The score of the side that starts the game, by a file's result."""

Returns = tuple[float, ...]


def player_tags(game: Game | None) -> list[str]:
    """The tag that names each side's player."""
    if game and game.players != 2:
        return [f"Player{side + 1}" for side in range(game.players)]
    return ["Black", "White"] if game and game.side_names[0] == "Black" else ["White", "Black"]


def write_returns(returns: Sequence[float]) -> str:
    """For people, as in 12:7:-3."""
    return ":".join(f"{it:z.{3 if abs(it) < 1 else 7}g}" for it in returns)


def shares_of_win(game: Game, returns: Sequence[Returns | None]) -> NDArray[np.float64]:
    """By game and side: 1 for the team that is ahead, split among those that are level.

    It is NaN where the returns are unknown, or the team has no rival.
    """
    known = np.array([it is not None and len(set(game.teams)) > 1 for it in returns])
    table = np.array([it or (0.0,) * game.players for it in returns], float)
    shares = shares_of_lead(np.array(game.teams), table, np.zeros(table.shape, bool))
    return np.where(known[:, None], shares, np.nan)


class SetUp(NamedTuple):
    """PDN lets a game jump to another position."""

    position: str


@dataclass(slots=True)
class Transcript:
    line: int
    """Where it starts in its file."""
    tags: dict[str, str] = field(default_factory=dict)
    moves: list[str | SetUp] = field(default_factory=list)
    """The main line."""
    terminator: str = ""
    """The result that follows the moves, if one does."""
    fault: str | None = None
    """What is wrong with the text that follows these moves."""
    notes: list[str] = field(default_factory=list)
    """What is doubtful in it."""
    course: Course | None = None
    """Its moves, if they have been played ahead in the game that it is likeliest to be of."""
    _spellings: Mapping[str, str] | None = None

    def tag(self, name: str) -> str:
        """Programs disagree on the names' case. No tag may be added after this is called."""
        if self._spellings is None:
            self._spellings = _spellings(tuple(self.tags))
        key = self._spellings.get(name.lower())
        return self.tags[key].strip() if key else ""

    def shortened(self, moves: int) -> "Transcript":
        """With only its first moves."""
        rest = self.terminator, self.fault, self.notes, None, self._spellings
        return Transcript(self.line, self.tags, self.moves[:moves], *rest)


@lru_cache(maxsize=64)
def _spellings(names: tuple[str, ...]) -> dict[str, str]:
    """The first of each, by its lower case."""
    return {name.lower(): name for name in reversed(names)}


class Ending(StrEnum):
    """The values are those of PGN's Termination tag."""

    NORMAL = "normal"
    ADJUDICATION = "adjudication"
    TIME = "time forfeit"
    INFRACTION = "rules infraction"
    UNFINISHED = "unterminated"


class PlayedGame(NamedTuple):
    course: Course
    winner: int | None
    ending: Ending
    reason: str
    awarded: Returns | None = None
    """The returns, where a referee or a file has set them."""

    @classmethod
    def by_the_rules(cls, course: Course) -> "PlayedGame":
        if outcome := course.outcome:
            return cls(course, outcome.winner, Ending.NORMAL, outcome.reason)
        return cls(course, None, Ending.UNFINISHED, "unfinished")

    @classmethod
    def as_recorded(cls, course: Course, returns: Returns | None) -> "PlayedGame":
        """With the returns that a file gave, whatever the board shows."""
        if returns is None:
            return cls(course, None, Ending.UNFINISHED, "unfinished")
        ahead = leader(np.array(course.game.teams), np.array(returns, float))
        winner = None if ahead == DRAW else int(ahead)
        return cls(course, winner, Ending.NORMAL, "as recorded", returns)

    @property
    def game(self) -> Game:
        return self.course.game

    @property
    def position(self) -> Position:
        """The last, whose past is the game."""
        return self.course.position

    @property
    def returns(self) -> Returns | None:
        """Each side's, unless it is unfinished."""
        if self.awarded or self.ending is Ending.UNFINISHED:
            return self.awarded
        return returns_of(self.game, self.course.last, DRAW if self.winner is None else self.winner)

    @property
    def result(self) -> str:
        """For people: as PGN has it in a plain duel, and otherwise the returns."""
        returns = None if self.game.is_plain_duel else self.returns
        return write_returns(returns) if returns else self.pgn_result

    @property
    def pgn_result(self) -> str:
        """It can tell only of a duel."""
        if self.ending is Ending.UNFINISHED or not self.game.is_duel:
            return UNKNOWN_RESULT
        return {0: "1-0", 1: "0-1", None: "1/2-1/2"}[self.winner]


class Note(NamedTuple):
    glyph: int
    """A numeric annotation glyph, such as 2 for a question mark."""
    comment: str


class Heading(NamedTuple):
    event: str
    round: str
    names: Sequence[str]
    """By side."""
    tags: Mapping[str, str] | None = None
    """Those of the file that the game was read from, if it is being copied."""
    notes: Mapping[int, Note] = MappingProxyType({})
    """By the index of the ply that each follows."""
    day: date | None = None
    """On which it was played, if not today."""


Headed = tuple[PlayedGame, Heading]
"""A game as a file takes it. Those that are written together are all of one `Game`."""
