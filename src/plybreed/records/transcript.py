"""A game as a file has it, before any rules are applied, and a game that is ready to be written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.returns import fill_returns, leader, team_return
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


def share_of_win(game: Game, returns: Sequence[float], side: int) -> float:
    """1 for the team that is ahead, split among those that are level. NaN where it has no rival."""
    teams, values = np.array(game.teams), np.array(returns, float)
    totals = {team: team_return(teams, values, at) for at, team in enumerate(game.teams)}
    leaders = [team for team, total in totals.items() if total == max(totals.values())]
    return (game.teams[side] in leaders) / len(leaders) if len(totals) > 1 else np.nan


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
    awarded: Returns | None = None
    """The returns, where a referee or a file has set them."""

    @classmethod
    def by_the_rules(cls, position: Position) -> "PlayedGame":
        if outcome := position.outcome:
            return cls(position, outcome.winner, Ending.NORMAL, outcome.reason)
        return cls(position, None, Ending.UNFINISHED, "unfinished")

    @classmethod
    def as_recorded(cls, position: Position, returns: Returns | None) -> "PlayedGame":
        """With the returns that a file gave, whatever the board shows."""
        if returns is None:
            return cls(position, None, Ending.UNFINISHED, "unfinished")
        ahead = leader(np.array(position.game.teams), np.array(returns, float))
        winner = None if ahead == DRAW else int(ahead)
        return cls(position, winner, Ending.NORMAL, "as recorded", returns)

    @property
    def returns(self) -> Returns | None:
        """Each side's, unless it is unfinished."""
        if self.awarded or self.ending is Ending.UNFINISHED:
            return self.awarded
        game, result = self.position.game, DRAW if self.winner is None else self.winner
        returns = np.zeros(game.players)
        fill_returns(game.rules.stakes, self.position.state(), result, returns)
        return tuple(returns.tolist())

    @property
    def result(self) -> str:
        """For people: as PGN has it in a plain duel, and otherwise the returns."""
        returns = None if self.position.game.is_plain_duel else self.returns
        return write_returns(returns) if returns else self.pgn_result

    @property
    def pgn_result(self) -> str:
        """It can tell only of a duel."""
        if self.ending is Ending.UNFINISHED or not self.position.game.is_duel:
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
