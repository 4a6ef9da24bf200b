"""Evolution that keeps an archive, and ends with a cast."""

from dataclasses import dataclass, field, replace
from typing import Any, Self, cast

import numpy as np

from plybreed.arena.play.arena import Arena
from plybreed.brains.brain import Brain
from plybreed.games.game import Game
from plybreed.native import derive_seed
from plybreed.players.casts import Style
from plybreed.players.storage import BRAINS
from plybreed.training.deadlines import Deadline
from plybreed.training.evolution.contest import ranking
from plybreed.training.evolution.individuals import Individual
from plybreed.training.evolution.loop import breed, initial_population, next_contest
from plybreed.training.evolution.pairing import Racing
from plybreed.training.evolution.snapshot import lineage_records, load_population
from plybreed.training.evolution.styles.archive import Archive, Race
from plybreed.training.evolution.styles.casting import Audition, choose_cast
from plybreed.training.evolution.styles.findings import retest_figures, rounded
from plybreed.training.evolution.styles.gauge import Gauge
from plybreed.training.evolution.styles.naming import name_styles
from plybreed.training.evolution.styles.recipe import StylesRecipe
from plybreed.training.evolution.styles.replays import compile_replays
from plybreed.training.evolution.styles.tallies import Tallies, distances
from plybreed.training.evolution.trainer import Evolution
from plybreed.training.folder import RunFolder
from plybreed.training.trainer import Cast, Champion, Record

CASTING_SHARE = 0.15  # of a run, at most
CHOICE_SHARE, PROOF_SHARE = 0.6, 0.65  # each of the time that is left then. The retest comes last
WITH_YARDSTICK = 1.5  # games of an audition, for each that is played among its players


@dataclass(frozen=True)
class Styling(Evolution[StylesRecipe]):
    archive: Archive
    gauge: Gauge = field(compare=False)

    @classmethod
    def start(cls, recipe: StylesRecipe, game: Game) -> Self:
        gauge = recipe.gauge(game)
        archive = Archive(Tallies.blank(0, 1), Tallies.blank(0, len(gauge.traits)))
        return cls(recipe, game, initial_population(recipe, game), archive, gauge)

    @classmethod
    def resume(
        cls, recipe: StylesRecipe, game: Game, data: dict[str, Any], folder: RunFolder
    ) -> Self:
        """A trait that the checkpoint lacks is measured from now on."""
        gauge, blank = recipe.gauge(game), np.zeros((3, recipe.places))
        traits = np.stack([data["traits"].get(it.name, blank) for it in gauge.traits], axis=2)
        archive = Archive(Tallies._make(np.array(data["strength"])), Tallies._make(traits))
        return cls(recipe, game, load_population(data, BRAINS[recipe.brain], game), archive, gauge)

    def warm_up(self) -> None:
        super().warm_up()
        compile_replays(self.game)

    def step(self, arena: Arena) -> tuple[Self, Record]:
        recipe, contest = self.recipe, next_contest(self.population, self.recipe, arena)
        race = Race(contest, self.gauge, self.archive, recipe.places)
        hall, racing = self.population.past_champions, cast(Racing, recipe.pairing)
        standings = race.run(racing, hall, recipe.styles.margin)
        holders = ranking(standings)[: recipe.places]
        population, record = breed(self.population, recipe, contest, standings)
        archive = race.archive_of(holders)
        spacing = distances(archive.traits.points(self.gauge.weights)).min(axis=1).mean()
        record |= {"newcomers": sum(it >= recipe.places for it in holders)}
        record |= {"spacing": round(float(spacing), 4)}
        return replace(self, population=population, archive=archive), record

    def dump(self, folder: RunFolder, saved: Self) -> dict[str, Any]:
        traits = np.moveaxis(np.array(self.archive.traits), 2, 0).tolist()
        return super().dump(folder, saved) | {
            "strength": np.array(self.archive.strength).tolist(),
            "traits": {it.name: own for it, own in zip(self.gauge.traits, traits, strict=True)},
        }

    def ending_seconds(self, arena: Arena, whole: float) -> float:
        styles = self.recipe.styles
        games = WITH_YARDSTICK * styles.games * (self.recipe.places + styles.count)
        return min(games * arena.seconds_per_game, CASTING_SHARE * whole)

    def champion(self, arena: Arena, deadline: Deadline) -> Champion:
        """The strongest of the cast. Its figures are from games that did not choose it."""
        styles, members = self.recipe.styles, self._candidates()
        trial = self._audition(arena, members, "Choosing the cast", deadline.part(CHOICE_SHARE))
        strengths, scores = trial.leads.mean(axis=1), np.array([it.score for it in trial.retests])
        points = trial.traits.points(self.gauge.weights)
        chosen = choose_cast(points, trial.leads, scores, styles.count, styles.least_score)
        chosen.sort(key=lambda at: -strengths[at])
        best, *_ = players = [members[at] for at in chosen]
        proof = self._audition(arena, players, "Measuring the cast", deadline.part(PROOF_SHARE))
        named = name_styles(self.gauge.traits, proof.traits, self.gauge.weights)
        found = [Style(*words, it.brain) for words, it in zip(named, players, strict=True)]
        names = {at: style.name for at, style in zip(chosen, found, strict=True)}
        archive = [
            {"style": names.get(at), "strength": rounded(strengths[at]), "traits": traits}
            | members[at].brain.fields()
            for at, traits in enumerate(self._traits(trial))
        ]
        champion = Champion(best.generation, best.brain, lineage_records(best.lineage()))
        return champion._replace(cast=Cast(found, self._findings(proof), archive))

    def _candidates(self) -> list[Individual]:
        """The holders. Early on many are the same, and children make up the number."""
        members, distinct = self.population.members, dict[Brain, Individual]()
        for at, member in enumerate(members):
            if at < self.recipe.places or len(distinct) < self.recipe.styles.count:
                distinct.setdefault(member.brain, member)
        return list(distinct.values())

    def _audition(
        self, arena: Arena, members: list[Individual], phase: str, deadline: Deadline
    ) -> Audition:
        games, brains = self.recipe.styles.games, [it.brain for it in members]
        arena.progress.begin(phase, round(WITH_YARDSTICK * games * len(members)))
        seed = derive_seed(self.recipe.seed, phase, self.generations)
        (audition := Audition(self.recipe, arena, self.gauge, brains, seed)).play(games, deadline)
        return audition

    def _findings(self, proof: Audition) -> list[Record]:
        traits, ratings = self._traits(proof), proof.ratings()
        return [
            {
                "traits": traits[at],
                **retest_figures(it),
                **({"elo": round(ratings[at])} if ratings else {}),
            }
            for at, it in enumerate(proof.retests)
        ]

    def _traits(self, audition: Audition) -> list[dict[str, float]]:
        """Each player's, with the most telling first. One that all have alike is left out."""
        means, points = audition.traits.means, audition.traits.points(self.gauge.weights)
        varies = np.fmax.reduce(means) > np.fmin.reduce(means)
        order = [at for at in np.argsort(-points.std(axis=0), stable=True) if varies[at]]
        return [
            {self.gauge.traits[at].name: rounded(own[at]) for at in order if np.isfinite(own[at])}
            for own in means
        ]
