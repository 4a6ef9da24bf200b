"""What a run needs of any way of training."""

from abc import ABC, abstractmethod
from typing import Any, Generic, NamedTuple, Self, TypeVar

from plybreed.arena.events.matches import MatchResult
from plybreed.arena.play.arena import Arena
from plybreed.arena.play.progress import Progress
from plybreed.brains.brain import Brain
from plybreed.games.game import Game
from plybreed.players.casts import Style, write_cast
from plybreed.support.errors import InputError
from plybreed.training.deadlines import Deadline
from plybreed.training.folder import ARCHIVE_FILE, RunFolder
from plybreed.training.meetings import write_return
from plybreed.training.recipe import Recipe

Record = dict[str, Any]  # one generation's metrics: numbers, or None
OwnRecipe = TypeVar("OwnRecipe", bound=Recipe)


class TrainingFailedError(InputError):
    """The next generation cannot be made. The last one still stands."""


class Meeting(NamedTuple):
    """A match of a play-off."""

    player: str
    opponent: str
    result: MatchResult

    def __str__(self) -> str:
        player, opponent, result = self
        if result.has_elo and not result.has_scores:
            return f"{player} scored {result.score:.0%} in {result.games} games against {opponent}"
        ours, theirs = (
            write_return(it.mean) if result.has_scores else f"{it.win_share:.0%}"
            for it in result.returns
        )
        verb = "averaged" if result.has_scores else "won"
        return f"{player} {verb} {ours} in {result.games} games, and {opponent} {theirs}"


class ChosenMethod(NamedTuple):
    """How a trainer that tries several methods came to its champion."""

    method: str
    name: str
    is_trained: bool
    """Whether this run taught it anything."""
    play_off: list[Meeting]
    move_seconds: float | None
    retest: dict[str, MatchResult]
    """In place of the recipe's own, whose limits may not suit the champion."""
    par: float | None
    """The share of the wins that each of equal players has, where `mcts` could be one."""
    reason: str
    """Why a trained one was chosen, as a clause."""

    @property
    def score_against_mcts(self) -> float | None:
        """Its share of the wins, in a game that has rivals. If it is `mcts` itself, that is par."""
        return self.retest["mcts"].score if "mcts" in self.retest else self.par

    @property
    def verdict(self) -> str:
        if self.is_trained:
            return f"Chosen: {self.name}, {self.reason}."
        return f"Nothing that was trained beat {self.name} in the play-off. Chosen: {self.name}."


class Cast(NamedTuple):
    styles: list[Style]
    findings: list[Record]
    """What fresh games showed of each: its traits and its score."""
    archive: list[Record]
    """All that they were chosen from."""

    def write(self, folder: RunFolder, game: Game) -> list[Record]:
        """Returns the styles as a run's result has them."""
        folder.write_records(ARCHIVE_FILE, self.archive)
        kept = [it._replace(brain=folder.keep(game, it.brain)) for it in self.styles]
        return [
            role._asdict() | {"file": str(role.file)} | found
            for role, found in zip(write_cast(folder.path, game, kept), self.findings, strict=True)
        ]


class Champion(NamedTuple):
    generation: int
    brain: Brain
    lineage: list[dict[str, Any]]
    choice: ChosenMethod | None = None
    exploitability: float | None = None
    cast: Cast | None = None


class Trainer(ABC, Generic[OwnRecipe]):
    """A run between two generations. It never changes, so Ctrl-C cannot find it torn."""

    @classmethod
    @abstractmethod
    def start(cls, recipe: OwnRecipe, game: Game) -> Self: ...

    @classmethod
    @abstractmethod
    def resume(cls, recipe: OwnRecipe, game: Game, data: dict[str, Any], folder: RunFolder) -> Self:
        """From what `dump` gave."""

    @property
    @abstractmethod
    def generations(self) -> int:
        """How many have been played."""

    @property
    @abstractmethod
    def best(self) -> Brain:
        """The latest generation's, or before the first, any brain of the kind."""

    @property
    def has_learned(self) -> bool:
        """Until it has, no time limit ends the run."""
        return self.generations > 0

    @property
    def is_finished(self) -> bool:
        """Whether it has nothing left to learn, so that the run ends before its limit."""
        return False

    def warm_up(self) -> None:
        """Compile its own kernels."""

    def prepared(self, folder: RunFolder, progress: Progress) -> Self:
        """Ready for a step, once it has made any files that it needs in the run's folder."""
        return self

    @abstractmethod
    def step(self, arena: Arena) -> tuple[Self, Record]: ...

    @abstractmethod
    def dump(self, folder: RunFolder, saved: Self) -> dict[str, Any]:
        """For a checkpoint. `saved` is what the last one holds."""

    def write_hall(self, folder: RunFolder) -> None:
        """Before each checkpoint."""

    def ending_seconds(self, arena: Arena, whole: float) -> float:
        """How much of the `whole` run's time to set aside for `champion`."""
        return 0

    @abstractmethod
    def champion(self, arena: Arena, deadline: Deadline) -> Champion: ...
