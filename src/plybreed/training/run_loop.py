"""A run's loop: from its start or its checkpoint to its limit, and then to a champion."""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from plybreed.arena.arena import Arena
from plybreed.arena.balanced_openings import judges_for
from plybreed.arena.batches import Encounter
from plybreed.arena.matches import MatchResult, summarise
from plybreed.brains.brain import Brain
from plybreed.errors import InputError
from plybreed.native import derive_seed
from plybreed.players.player import Player
from plybreed.players.strategy import Strategy
from plybreed.training.folder import RunFolder
from plybreed.training.recipe import Recipe
from plybreed.training.trainer import Choice, Record, Trainer
from plybreed.training.trainers import TRAINERS

CHECKPOINT_SECONDS = 2.0
MAX_SHARE_SPENT_SAVING = 0.02  # a checkpoint that is slow to write is written less often
BENCHMARK_SCALE = 1000


@dataclass(frozen=True)
class Run:
    """A finished run. `games` and `seconds` cover all its resumptions, and the last play-off."""

    folder: Path
    champion: Path
    champion_id: str
    champion_generation: int
    generations: int
    resumed_from: int
    games: int
    seconds: float
    retest: dict[str, MatchResult]
    """The champion against each fixed opponent, in games that did not choose it."""
    method: str | None = None
    """Where several were tried, the champion's: `alphazero`, `self-play` or `mcts`."""
    score_against_mcts: float | None = None
    """And then its score in those games against `mcts`, at an equal time for each move."""
    started_from: list[str] | None = None
    """Any players and data that it did not make itself, oldest first. None is from zero."""

    @property
    def metrics(self) -> list[dict[str, Any]]:
        """A flat record for each generation."""
        return list(RunFolder(self.folder).stream_metrics())

    def summary(self) -> dict[str, Any]:
        """The fields, as JSON can hold them."""
        fields = {key: it for key, it in asdict(self).items() if it is not None}
        return fields | {"folder": str(self.folder), "champion": str(self.champion)}


class State(NamedTuple):
    """All that a checkpoint needs. It is replaced in one step, so Ctrl-C never finds it torn."""

    trainer: Trainer[Any]
    games: int = 0
    seconds: float = 0.0
    metrics_length: int = 0
    unsaved_metrics: tuple[Record, ...] = ()


class Resumption:
    """One command's share of a run. The caller holds the folder's lock."""

    def __init__(
        self,
        folder: RunFolder,
        recipe: Recipe,
        fingerprint: str,
        arena: Arena,
        opponents: Sequence[Player] = (),
    ) -> None:
        """`opponents` take the place of the recipe's."""
        self.folder, self.recipe, self.fingerprint, self.arena = folder, recipe, fingerprint, arena
        self._given = {it.name: it.strategy for it in opponents}
        self.opponents = self._given or recipe.opponents(arena.game)
        self.method = TRAINERS[recipe.trainer]
        self.state = self._load()
        self._saved = self.state.trainer
        self.resumed_from = self.generation
        self.result: Run | None = None
        """Set once the champion is saved and retested, even if the disk then takes no more."""
        self.choice: Choice | None = None

    @property
    def generation(self) -> int:
        """The last one played."""
        return self.state.trainer.generations

    @property
    def best(self) -> Brain:
        """The latest generation's best."""
        return self.state.trainer.best

    @property
    def share_done(self) -> float:
        """Of the way to whichever limit is nearer."""
        generations, minutes = self.recipe.generations or math.inf, self.recipe.minutes or math.inf
        return min(max(self.generation / generations, self.state.seconds / (60 * minutes)), 1)

    def warm_up(self) -> None:
        self.arena.warm_up(self._as_player(self.best), *self.opponents.values())
        self.state.trainer.warm_up()
        self.state = self.state._replace(trainer=self.state.trainer.prepared(self.folder))

    def generations(self) -> Iterator[Record]:
        """Train up to the limit, yielding each generation's metrics."""
        clock_zero = time.perf_counter() - self.state.seconds
        next_save = time.perf_counter() + CHECKPOINT_SECONDS
        while self.share_done < 1:
            yield self._step(clock_zero)
            if (now := time.perf_counter()) >= next_save:
                self.save()
                pause = (time.perf_counter() - now) / MAX_SHARE_SPENT_SAVING
                next_save = now + max(pause, CHECKPOINT_SECONDS)

    def save(self) -> None:
        """The checkpoint goes last, so it never counts on anything that is not on the disk."""
        state = self.state
        if not state.unsaved_metrics:
            return
        if not state.metrics_length:
            self.folder.begin_first_save()
        state.trainer.write_hall(self.folder)
        length = self.folder.append_metrics(state.metrics_length, state.unsaved_metrics)
        self.folder.save_checkpoint(
            {
                "recipe": self.fingerprint,
                "started_from": self.folder.started_from,
                "games": state.games,
                "seconds": state.seconds,
                "metrics_length": length,
                self.method.checkpoint_key: state.trainer.dump(self.folder, self._saved),
            }
        )
        self.state = state._replace(metrics_length=length, unsaved_metrics=())
        self._saved = state.trainer

    def finish(self) -> Run:
        """Choose the champion and retest it. The checkpoint is left as training left it."""
        started, games_before = time.perf_counter(), self.arena.games_played
        self.save()
        self.state.trainer.write_hall(self.folder)  # which a kill may have left ahead
        champion = self.state.trainer.champion(self.arena)
        path = self.folder.write_champion(self.arena.game, champion.brain)
        choice = champion.choice
        retest = choice.retest if choice else {}
        names = self._given if choice else self.opponents
        retest = retest | {name: self._retest(champion.brain, name) for name in names}
        self.choice = choice
        self.result = Run(
            folder=self.folder.path,
            champion=path,
            champion_id=champion.brain.identity(),
            champion_generation=champion.generation,
            generations=self.generation,
            resumed_from=self.resumed_from,
            games=self.state.games + self.arena.games_played - games_before,
            seconds=self.state.seconds + time.perf_counter() - started,
            retest=retest,
            method=choice.method if choice else None,
            score_against_mcts=choice.score_against_mcts if choice else None,
            started_from=list(self.folder.started_from) or None,
        )
        if champion.lineage:
            self.folder.write_records("lineage.jsonl", champion.lineage)
        self.folder.write_records("result.jsonl", [self.result.summary()])
        return self.result

    def _load(self) -> State:
        game, stored = self.arena.game, self.folder.load_checkpoint()
        if stored is None:
            self.folder.started_from = self.recipe.sources(game)
            return State(self.method.trainer.start(self.recipe, game))
        if stored["recipe"] != self.fingerprint:
            raise InputError(
                f"{self.folder.recipe} has been edited since the run's checkpoint. "
                "Undo the edit, or train the edited recipe into another --out."
            )
        self.folder.started_from = stored.get("started_from", [])
        data = stored[self.method.checkpoint_key]
        trainer = self.method.trainer.resume(self.recipe, game, data, self.folder)
        return State(trainer, stored["games"], stored["seconds"], stored["metrics_length"])

    def _step(self, clock_zero: float) -> Record:
        state, games_before = self.state, self.arena.games_played
        trainer, details = state.trainer.step(self.arena)
        scores = self._measure(trainer.best, trainer.generations)
        games = state.games + self.arena.games_played - games_before
        seconds = time.perf_counter() - clock_zero
        score = round(BENCHMARK_SCALE * next(iter(scores.values())))
        totals = {"generation": trainer.generations, "games": games, "seconds": round(seconds, 3)}
        record = totals | {"fitness": score} | scores | details | {"benchmark_score": score}
        unsaved = (*state.unsaved_metrics, record)
        self.state = State(trainer, games, seconds, state.metrics_length, unsaved)
        return record

    def _measure(self, best: Brain, generation: int) -> Record:
        scores = {}
        for name in self.opponents:
            encounter = self._meeting(best, name, self.recipe.measure.games, generation)
            scores[f"score_{name}"] = round(self.arena.play([encounter]).score, 4)
        return scores

    def _retest(self, champion: Brain, name: str) -> MatchResult:
        started = time.perf_counter()
        encounter = self._meeting(champion, name, self.recipe.measure.retest_games, "retest")
        if self.recipe.measure.balanced and encounter.opening_plies:
            judges = judges_for(self.arena.game, encounter.a, encounter.b)
            encounter = encounter._replace(judges=judges)
        results = self.arena.play([encounter])
        return summarise("the champion", name, results, time.perf_counter() - started)

    def _as_player(self, brain: Brain) -> Strategy:
        return self.recipe.player(brain, self.arena.game)

    def _meeting(self, brain: Brain, name: str, games: int, occasion: int | str) -> Encounter:
        seed = derive_seed(self.recipe.seed, "measure", name, occasion)
        players = self._as_player(brain), self.opponents[name]
        return Encounter(*players, games, seed, self.recipe.measure.opening_plies)
