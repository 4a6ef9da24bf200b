"""A game as a file has it, before any rules are applied, and a game that is ready to be written."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from types import MappingProxyType
from typing import NamedTuple

from plybreed.games.position import Position

UNKNOWN_RESULT = "*"
FIRST_SCORES = (
    dict.fromkeys(("1-0", "2-0", "10-0"), 1.0)
    | dict.fromkeys(("1/2-1/2", "1-1", "5-5"), 0.5)
    | dict.fromkeys(("0-1", "0-2", "0-10"), 0.0)
)
"""The score of the side that starts the game, by a file's result."""


class SetUp(NamedTuple):
    """PDN lets a game jump to another position."""

    position: str


@dataclass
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

    def tag(self, name: str) -> str:
        """Programs disagree on the names' case."""
        given = (value for key, value in self.tags.items() if key.lower() == name.lower())
        return next(given, "").strip()


class Ending(StrEnum):
    """The values are those of PGN's Termination tag."""

    NORMAL = "normal"
    ADJUDICATION = "adjudication"
    TIME = "time forfeit"
    INFRACTION = "rules infraction"
    UNFINISHED = "unterminated"


class PlayedGame(NamedTuple):
    position: Position
    """The last, whose past is the game."""
    winner: int | None
    ending: Ending
    reason: str

    @classmethod
    def by_the_rules(cls, position: Position) -> "PlayedGame":
        if outcome := position.outcome:
            return cls(position, outcome.winner, Ending.NORMAL, outcome.reason)
        return cls(position, None, Ending.UNFINISHED, "unfinished")

    @property
    def result(self) -> str:
        if self.ending is Ending.UNFINISHED:
            return UNKNOWN_RESULT
        return {0: "1-0", 1: "0-1", None: "1/2-1/2"}[self.winner]


class Note(NamedTuple):
    glyph: int
    """A numeric annotation glyph, such as 2 for a question mark."""
    comment: str


class Heading(NamedTuple):
    event: str
    round: str
    names: tuple[str, str]
    """By side."""
    tags: Mapping[str, str] | None = None
    """Those of the file that the game was read from, if it is being copied."""
    notes: Mapping[int, Note] = MappingProxyType({})
    """By the index of the ply that each follows."""
    day: date | None = None
    """On which it was played, if not today."""
