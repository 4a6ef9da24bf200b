"""What matches and tournaments share: their settings."""

import logging
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from plybreed.arena.play.adjudication import Adjudication
from plybreed.arena.play.arena import Arena, open_arena
from plybreed.arena.play.executors import count_workers
from plybreed.arena.play.hosting import Conditions
from plybreed.brains.brain import Brain
from plybreed.brains.predictors import PlayoutBrain
from plybreed.brains.uniform import UniformBrain
from plybreed.games.dice import is_dealt
from plybreed.games.game import Game
from plybreed.native import MAX_SEED, derive_seed
from plybreed.players.player import Player
from plybreed.records.game_files import Save
from plybreed.records.openings import read_openings
from plybreed.support.cancellation import Cancellation
from plybreed.support.errors import InputError, check_range, quote, suggest
from plybreed.support.files import Location, find_path

MAX_GAMES = 1_000_000
BALANCED, RANDOM, NONE = OPENINGS = "balanced", "random", "none"

log = logging.getLogger(__name__)


def plays_by_lot(player: Player) -> bool:
    """Whether its moves or playouts are random, so that even a repeated game is a new sample."""
    return isinstance(player.brain, UniformBrain | PlayoutBrain)


@dataclass(frozen=True)
class Event:
    game: Game
    seed: int = 1
    workers: int | None = None
    openings: Location = BALANCED
    adjudication: Adjudication = field(default_factory=Adjudication)
    save: Save | None = None
    progress: Callable[[int], None] | None = None
    """Called with the number of games played since its last call."""
    cancellation: Cancellation | None = None
    """Ends it, with a CancelledError."""
    scheduler: str | None = None
    cut_short: Callable[[Any], None] = lambda result: None
    """Called with the result so far, if there is one, when it is stopped or a write fails."""
    judge: Brain | None = None
    """Of balanced openings, in place of the usual one."""

    def __post_init__(self) -> None:
        check_range("The seed", self.seed, 0, MAX_SEED)
        if self.adjudication.hears_scores and not self.game.is_plain_duel:
            raise InputError(
                "Ending games by the players' scores needs two opposed sides that win or lose, "
                f"which {self.game} lacks. Use --max-plies to shorten its games."
            )

    def opening_plies(self, play_varies: bool = False) -> int:
        """Only in a plain duel can a judge balance them. Elsewhere random moves would blur the
        returns, so by default they are made only where nothing else would vary the games."""
        game, plies = self.game, self.game.opening_plies
        if self._named_openings not in (BALANCED, RANDOM):
            return 0
        if game.is_plain_duel and not game.is_simultaneous:
            return plies
        if self._named_openings == RANDOM:
            plies = plies or game.players
        elif play_varies or len(set(game.teams)) == 1 or game.has_chance or is_dealt(game):
            return 0
        return plies - plies % game.players if game.is_simultaneous else plies

    @property
    def is_balanced(self) -> bool:
        can_judge = self.game.is_plain_duel and not self.game.is_simultaneous
        return self._named_openings == BALANCED and can_judge and self.opening_plies() > 0

    def rotations_are_fresh(self, players: Sequence[Player]) -> bool:
        """Whether one that repeats another move for move does so by luck, as a new sample."""
        if self.game.is_plain_duel:
            return False
        return any(map(plays_by_lot, players)) or bool(self._named_openings and is_dealt(self.game))

    def as_begun(self, was_balanced: bool) -> "Event":
        """A stored event keeps its openings, although the default is now another."""
        if not self.is_balanced or was_balanced:
            return self
        log.warning("Note: this began with random openings, and goes on with them.")
        return replace(self, openings=RANDOM)

    def check_players(self, players: Sequence[Player]) -> None:
        for player in players:
            player.check_game(self.game)

    def arena(self, conditions: Conditions, players: Sequence[Player] = ()) -> Arena:
        """Unless told otherwise, it leaves a core for each thread of these players' searches."""
        threads = max((player.strategy.threads for player in players), default=1)
        workers = self.workers if self.scheduler else count_workers(self.workers, threads)
        return open_arena(self.game, workers, conditions, self.cancellation, self.scheduler)

    def conditions(self, rotations: int) -> Conditions:
        """For an event in which so many rotations need different openings."""
        conditions = Conditions((), self.adjudication, recorded=self.save is not None)
        if self._named_openings:
            return conditions
        text = os.fspath(self.openings)
        if (path := find_path(text)) is None:
            raise InputError(f"The openings {quote(text)} are no file. {suggest(text, OPENINGS)}")
        seed = derive_seed(self.seed, "openings")
        return conditions._replace(openings=read_openings(path, self.game, rotations, seed))

    @property
    def _named_openings(self) -> str | None:
        name = self.openings.strip().lower() if isinstance(self.openings, str) else None
        return name if name in OPENINGS else None
