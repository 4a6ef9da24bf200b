"""A run's loop: from its start or its checkpoint to its limit, and then to a champion."""

import logging
import math
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from plybreed.arena.events.matches import MatchResult
from plybreed.arena.play.arena import Arena
from plybreed.arena.play.balanced_openings import judges_for
from plybreed.arena.play.batches import Matchup
from plybreed.brains.brain import Brain
from plybreed.brains.ladders import Ladder
from plybreed.native import derive_seed, working_time
from plybreed.players.player import Player
from plybreed.players.storage import read_player
from plybreed.players.strategy import Strategy
from plybreed.support.errors import InputError
from plybreed.support.writing import remove
from plybreed.training.deadlines import ENDING_SHARE, Deadline, retest
from plybreed.training.folder import LINEAGE_FILE, RESULT_FILE, RunFolder
from plybreed.training.ladders import ladder_seconds, measure_ladder
from plybreed.training.meetings import ALONE, figures, has_rivals, meeting, write_return
from plybreed.training.recipe import Recipe
from plybreed.training.trainer import ChosenMethod, Record, Trainer
from plybreed.training.trainers import TRAINERS

CHECKPOINT_SECONDS = 2.0
MAX_SHARE_SPENT_SAVING = 0.02  # a checkpoint that is slow to write is written less often
BENCHMARK_SCALE = 1000
BENCHMARK_SHARE = 0.05  # of the time of a run that rations its benchmarks
LEEWAY, LEAST_LEEWAY = 0.02, 0.5  # a share of a command's time, and seconds, to finish its games in

log = logging.getLogger(__name__)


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
    """Where several were tried, the champion's: one of those, `classic` or `mcts`."""
    score_against_mcts: float | None = None
    """And then its share of the wins against `mcts`, at an equal time for each move. A game with
    no rivals has none."""
    started_from: list[str] | None = None
    """Any players and data that it did not make itself, oldest first. None is from zero."""
    trained_won: bool | None = None
    """Where several methods were tried: False if nothing that the run trained won the play-off."""
    verdict: str | None = None
    """The same as a sentence, which names the champion."""
    exploitability: float | None = None
    """The champion's, where training has worked it out."""
    styles: list[dict[str, Any]] | None = None
    """Its cast, if it bred one, each with `name`, `file`, `description`, `traits` and `score`."""
    ladder: dict[str, Any] | None = None
    """Its levels, as its file has them, unless the run was too short to measure any."""

    @property
    def metrics(self) -> list[dict[str, Any]]:
        """A flat record for each generation."""
        return list(RunFolder(self.folder).stream_metrics())

    def summary(self) -> dict[str, Any]:
        """The fields, as JSON can hold them."""
        fields = {key: it for key, it in asdict(self).items() if it is not None}
        first = {key: fields[key] for key in ("verdict", "trained_won") if key in fields}
        return first | fields | {"folder": str(self.folder), "champion": str(self.champion)}


class RunState(NamedTuple):
    """All that a checkpoint needs. It is replaced in one step, so Ctrl-C never finds it torn."""

    trainer: Trainer[Any]
    games: int = 0
    seconds: float = 0.0
    spent: float = 0.0
    """What counts against the limit: those seconds, each start-up, and each ending's share."""
    metrics_length: int = 0
    unsaved_metrics: tuple[Record, ...] = ()


def seconds_spent(checkpoint: Mapping[str, Any]) -> float:
    return checkpoint.get("spent", checkpoint["seconds"])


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
        self.choice: ChosenMethod | None = None
        self._benchmark_debt = 0.0
        """The seconds of benchmarks that are not yet within their share."""
        self._limit = recipe.seconds
        self._allowed = max(self._limit - self.state.spent, 0)  # to this command
        self._end = Deadline.after(self._allowed)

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
        if self.state.trainer.is_finished:
            return 1
        generations = self.recipe.generations or math.inf
        return min(max(self.generation / generations, self.state.spent / self._limit), 1)

    @property
    def seconds_left(self) -> float:
        """Of the command's minutes, which are endless unless the recipe gives them."""
        return self._end.seconds_left

    def describe_score(self, score: float) -> str:
        """A `benchmark_score`, for people."""
        game = self.arena.game
        against = f" against {next(iter(self.opponents))}" * has_rivals(game)
        if game.has_scores:
            return f"a mean return of {write_return(score)}{against}"
        return f"{score / BENCHMARK_SCALE:.0%}{against or ' won'}"

    def count_from(self, started: float) -> None:
        """The command's minutes began before the run was opened, at this `working_time`."""
        self._end = Deadline(started + self._allowed)

    def warm_up(self) -> None:
        self.arena.warm_up(self._as_player(self.best), *self.opponents.values())
        self.state.trainer.warm_up()
        trainer = self.state.trainer.prepared(self.folder, self.arena.progress)
        self.state = self.state._replace(trainer=trainer)

    def generations(self) -> Iterator[Record]:
        """Train up to the limit, yielding each generation's metrics."""
        clock_zero = working_time() - self.state.seconds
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
                "spent": state.spent,
                "metrics_length": length,
                self.method.checkpoint_key: state.trainer.dump(self.folder, self._saved),
            }
        )
        self.state = state._replace(metrics_length=length, unsaved_metrics=())
        self._saved = state.trainer

    def finish(self) -> Run:
        """Choose the champion, retest it, and measure its levels.

        The checkpoint is left as training left it.
        """
        started, games_before = working_time(), self.arena.games_played
        self._end = deadline = self._deadline_for_ending()
        self.save()
        self.state.trainer.write_hall(self.folder)  # which a kill may have left ahead
        champion = self.state.trainer.champion(self.arena, deadline)
        brain = champion.brain.with_ladder(self._known_ladder(champion.brain))
        for name in (RESULT_FILE, LINEAGE_FILE):  # which are the last champion's
            remove(self.folder.path / name)
        path = self.folder.write_champion(self.arena.game, brain)
        if champion.lineage:
            self.folder.write_records(LINEAGE_FILE, champion.lineage)
        styles = champion.cast.write(self.folder, self.arena.game) if champion.cast else None
        self.choice = choice = champion.choice
        names = self._given if choice else self.opponents
        matches = retest(
            deadline, self.arena, {it: self._retest(champion.brain, it) for it in names}
        )
        self.result = Run(
            folder=self.folder.path,
            champion=path,
            champion_id=champion.brain.identity(),
            champion_generation=champion.generation,
            generations=self.generation,
            resumed_from=self.resumed_from,
            games=self.state.games + self.arena.games_played - games_before,
            seconds=self.state.seconds + working_time() - started,
            retest=(choice.retest if choice else {}) | matches,
            method=choice.method if choice else None,
            score_against_mcts=choice.score_against_mcts if choice else None,
            started_from=list(self.folder.started_from) or None,
            trained_won=choice.is_trained if choice else None,
            verdict=choice.verdict if choice else None,
            exploitability=champion.exploitability,
            styles=styles,
        )
        self.folder.write_records(RESULT_FILE, [self.result.summary()])
        if ladder := brain.ladder or self._measure_ladder(brain):
            self.folder.write_champion(self.arena.game, brain.with_ladder(ladder))
            seconds = self.state.seconds + working_time() - started
            self.result = replace(self.result, ladder=ladder.fields(), seconds=seconds)
            self.folder.write_records(RESULT_FILE, [self.result.summary()])
        return self.result

    def _known_ladder(self, champion: Brain) -> Ladder | None:
        """The one that an earlier command measured, if that chose the same champion."""
        with suppress(InputError):
            if self.folder.result().get("ladder"):
                old = read_player(self.folder.path, self.arena.game).brain
                if (old.identity(), old.searcher) == (champion.identity(), champion.searcher):
                    return old.ladder
        return None

    def _measure_ladder(self, champion: Brain) -> Ladder | None:
        """Weak levels may lead a user's rules where training never did, which loses nothing."""
        if not (seconds := ladder_seconds(self.state.seconds)):
            return None
        self._end = Deadline.after(seconds)
        try:
            return measure_ladder(champion, self.arena, self._end, self.recipe.seed)
        except InputError as error:
            log.warning("Note: the champion's levels could not be measured. %s", error)
            return None

    def _load(self) -> RunState:
        game, stored = self.arena.game, self.folder.load_checkpoint()
        if stored is None:
            self.folder.started_from = self.recipe.sources(game)
            return RunState(self.method.trainer.start(self.recipe, game))
        if stored["recipe"] != self.fingerprint:
            raise InputError(
                f"{self.folder.recipe} has been edited since the run's checkpoint. "
                "Undo the edit, or train the edited recipe into another --out."
            )
        self.folder.started_from = stored.get("started_from", [])
        data = stored[self.method.checkpoint_key]
        trainer = self.method.trainer.resume(self.recipe, game, data, self.folder)
        totals = stored["games"], stored["seconds"], seconds_spent(stored)
        return RunState(trainer, *totals, stored["metrics_length"])

    def _step(self, clock_zero: float) -> Record:
        state, games_before, started = self.state, self.arena.games_played, working_time()
        self.arena.progress.begin(f"Generation {self.generation + 1:,}")
        trainer, details = state.trainer.step(self.arena)
        self._benchmark_debt -= BENCHMARK_SHARE * (working_time() - started)
        scores = self._measure(trainer.best, trainer.generations)
        games = state.games + self.arena.games_played - games_before
        seconds = working_time() - clock_zero
        totals = {"generation": trainer.generations, "games": games, "seconds": round(seconds, 3)}
        record = totals | scores | details
        unsaved = (*state.unsaved_metrics, record)
        spent = self._spent_after(trainer, seconds - state.seconds)
        self.state = RunState(trainer, games, seconds, spent, state.metrics_length, unsaved)
        return record

    def _spent_after(self, trainer: Trainer[Any], step: float) -> float:
        """All of the limit, once another such step would leave too little time for the ending."""
        if self._limit == math.inf:
            return self.state.spent + step
        ending = min(self._ending_seconds(trainer), self._allowed / 2)
        if trainer.has_learned and self.seconds_left - step < max(ending - step / 2, ending / 2):
            return self._limit
        return min(self._limit - self.seconds_left, math.nextafter(self._limit, 0))

    def _ending_seconds(self, trainer: Trainer[Any]) -> float:
        """What to set aside for the play-off, the retest and the ladder."""
        games = self.recipe.measure.retest_games * len(self.opponents)
        for_retest = min(games * self.arena.seconds_per_game, ENDING_SHARE * self._limit)
        return (
            trainer.ending_seconds(self.arena, self._limit)
            + for_retest
            + ladder_seconds(self._limit)
        )

    def _deadline_for_ending(self) -> Deadline:
        """A run that was at its limit already gets the time of an ending again."""
        ending = self.state.trainer.ending_seconds(self.arena, self._limit)
        if not self._allowed:
            return Deadline.after(max(ending, 2 * ENDING_SHARE * self._limit) + LEAST_LEEWAY)
        leeway = max(LEEWAY * self._allowed, LEAST_LEEWAY)
        left = self.seconds_left - ladder_seconds(self.state.seconds)
        return Deadline.after(max(left, min(ending, self._allowed) / 4) + leeway)

    def _measure(self, best: Brain, generation: int) -> Record:
        """Outside a compiled duel a few games may cost far more than a generation. A timed run
        then skips the benchmark whenever that has had its share."""
        game, games, started = self.arena.game, self.recipe.measure.games, working_time()
        is_rationed = self.recipe.minutes and (game.is_interpreted or not game.is_plain_duel)
        if is_rationed and self._benchmark_debt > 0:
            return {"benchmark_score": None}
        self.arena.progress.begin(f"The benchmark of generation {generation:,}")
        if has_rivals(game):
            matchups = {it: self._meeting(best, it, games, generation) for it in self.opponents}
        else:
            player, seed = self._as_player(best), derive_seed(self.recipe.seed, ALONE, generation)
            matchups = {ALONE: Matchup(player, player, games, seed, 0)}
        scores: Record = {}
        for name, matchup in matchups.items():
            scores |= figures(self.arena.play([matchup]), name)
        self._benchmark_debt = working_time() - started
        first = next(iter(scores.values()))
        score = first if game.has_scores else round(BENCHMARK_SCALE * first)
        return {"benchmark_score": score} | scores

    def _retest(self, champion: Brain, name: str) -> Matchup:
        matchup = self._meeting(champion, name, self.recipe.measure.retest_games, "retest")
        if self.recipe.measure.balanced and matchup.opening_plies and self.arena.game.is_duel:
            judges = judges_for(self.arena.game, matchup.a, matchup.b)
            matchup = matchup._replace(judges=judges)
        return matchup

    def _as_player(self, brain: Brain) -> Strategy:
        return self.recipe.player(brain, self.arena.game)

    def _meeting(self, brain: Brain, name: str, games: int, occasion: int | str) -> Matchup:
        seed = derive_seed(self.recipe.seed, "measure", name, occasion)
        players = self._as_player(brain), self.opponents[name]
        return meeting(self.arena.game, *players, games, seed, self.recipe.measure.opening_plies)
