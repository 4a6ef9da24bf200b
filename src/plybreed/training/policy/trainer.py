"""The league's loop. Each step is a pure function of the recipe and the generation before."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import permutations
from typing import Any, Self

import numpy as np

from plybreed.arena import loop
from plybreed.arena.arena import Arena
from plybreed.arena.batches import Encounter
from plybreed.brains.policy.brain import PolicyBrain
from plybreed.brains.policy.learning import NOTHING, Turns, learn
from plybreed.cancellation import Cancellation
from plybreed.games.game import Game
from plybreed.games.rules import MOVER
from plybreed.native import WordGrid, Words, derive_seed
from plybreed.players.searching import EngineSearch
from plybreed.search.limits import Limits
from plybreed.training.folder import RunFolder
from plybreed.training.policy import starts
from plybreed.training.policy.failures import ended_by_repetition, measure_failures, puzzles
from plybreed.training.policy.lessons import Episode, gather_turns, in_each_sides_order
from plybreed.training.policy.pupil import Pupil
from plybreed.training.policy.recipe import PolicyRecipe
from plybreed.training.trainer import Champion, Record, Trainer, diverged, is_milestone

MATES_IN_TWO = 0.1  # of the starts with a mate
PUZZLE_PLIES = 6  # after which a game from such a start is drawn
FORM_KEPT = 0.9  # of a network's running score, from one generation to the next


@dataclass(frozen=True)
class League(Trainer[PolicyRecipe]):
    recipe: PolicyRecipe
    game: Game
    played: int
    networks: tuple[PolicyBrain, ...]
    form: tuple[float, ...]
    """Each one's recent wins less its losses."""
    milestones: Mapping[int, PolicyBrain] = field(default_factory=dict)
    """This sitting's."""

    @classmethod
    def start(cls, recipe: PolicyRecipe, game: Game) -> Self:
        seeds = (derive_seed(recipe.seed, "first weights", it) for it in range(recipe.league))
        networks = (
            PolicyBrain.at_random(recipe.design, game, recipe.learning.rate, it) for it in seeds
        )
        return cls(recipe, game, 0, tuple(networks), (0.0,) * recipe.league)

    @classmethod
    def resume(
        cls, recipe: PolicyRecipe, game: Game, data: dict[str, Any], folder: RunFolder
    ) -> Self:
        networks = tuple(PolicyBrain.from_fields(each, game) for each in data["networks"])
        return cls(recipe, game, data["generations"], networks, tuple(data["form"]))

    @property
    def generations(self) -> int:
        return self.played

    @property
    def best(self) -> PolicyBrain:
        return self.networks[int(np.argmax(self.form))]

    def warm_up(self) -> None:
        self._pupils()[0].seat(self.game, 0, Cancellation())
        self._learn(gather_turns(self.game, [], self.recipe.rewards), np.zeros(0, np.int64), 0)
        for kind in (starts.MATE_IN_ONE, starts.TWO_MATES_IN_ONE):
            puzzles(self.game, kind)

    def step(self, arena: Arena) -> tuple[Self, Record]:
        number, pairs = self.played + 1, self._pairs()
        encounters = list(self._encounters(pairs))
        results = arena.play(encounters)
        episodes = list(map(self._episode, encounters, results))
        turns = gather_turns(self.game, episodes, self.recipe.rewards.in_generation(number))
        games = np.repeat(np.arange(len(pairs)), results[:, loop.PLIES])
        owners = pairs[games, turns.states[:, MOVER]]
        with ThreadPoolExecutor(arena.workers) as pool:
            learned = pool.map(partial(self._learn, turns, owners), range(self.recipe.league))
            networks, entropies = zip(*learned, strict=True)
        if not all(network.is_sound() for network in networks):
            raise diverged(number, "its weights are no longer small numbers")
        after = replace(self, played=number, networks=networks, form=self._form(pairs, results))
        record = {
            "entropy": round(float(np.mean(entropies)), 4),
            "plies": round(float(results[:, loop.PLIES].mean()), 1),
            "draws": round(float(np.mean(results[:, loop.POINTS] == 1)), 4),
            **measure_failures(after.best, arena, self._seed("failures")),
        }
        milestone = {number: after.best} if is_milestone(number) else {}
        return replace(after, milestones={**self.milestones, **milestone}), record

    def dump(self, folder: RunFolder, saved: Self) -> dict[str, Any]:
        networks = [network.fields() for network in self.networks]
        return {"generations": self.played, "networks": networks, "form": self.form}

    def write_hall(self, folder: RunFolder) -> None:
        folder.write_hall(self.game, {**self.milestones, self.played: self.best}, is_milestone)

    def champion(self, arena: Arena) -> Champion:
        return Champion(self.played, self.best, [])

    def _seed(self, *purpose: str | int) -> int:
        """For the next generation."""
        return derive_seed(self.recipe.seed, self.played + 1, *purpose)

    def _pairs(self) -> WordGrid:
        """By game and side: the network's number. Each pairing's games lie together."""
        pairings = np.array(list(permutations(range(self.recipe.league), 2)) or [(0, 0)])
        games = self.recipe.games
        return pairings[np.sort((self.played * games + np.arange(games)) % len(pairings))]

    def _pupils(self) -> list[Pupil]:
        wanted = self.recipe.teacher
        teacher = EngineSearch(wanted.brain(self.game), Limits(nodes=wanted.nodes))
        return [Pupil(network, teacher if wanted.weight else None) for network in self.networks]

    def _encounters(self, pairs: WordGrid) -> Iterator[Encounter]:
        recipe, pupils, kinds = self.recipe, self._pupils(), self._kinds_of_start()
        states = starts.find_starts(self.game, kinds, self._seed("boards")).tolist()
        for index, ((first, second), kind) in enumerate(zip(pairs, kinds, strict=True)):
            puzzle = kind in (starts.MATE_IN_ONE, starts.MATE_IN_TWO)
            yield Encounter(
                pupils[first],
                pupils[second],
                games=1,
                seed=self._seed("game", index),
                opening_plies=recipe.opening_plies if kind == starts.USUAL else 0,
                max_plies=min(PUZZLE_PLIES, recipe.max_plies) if puzzle else recipe.max_plies,
                start=tuple(states[index]),
            )

    def _kinds_of_start(self) -> Words:
        wanted = self.recipe.starts
        shares = {
            starts.USUAL: max(1 - wanted.random - wanted.mates, 0),
            starts.ANY: wanted.random,
            starts.MATE_IN_ONE: wanted.mates * (1 - MATES_IN_TWO),
            starts.MATE_IN_TWO: wanted.mates * MATES_IN_TWO,
        }
        random = np.random.default_rng(self._seed("starts"))
        return random.choice(list(shares), self.recipe.games, p=list(shares.values()))

    def _episode(self, encounter: Encounter, result: Words) -> Episode:
        trail, entry = loop.trail_of(result, self.game.state_size), np.array([encounter.seed])
        return Episode(
            start=np.array(encounter.start),
            moves=trail[:, loop.TRAIL_MOVE],
            advised=trail[:, loop.TRAIL_SCORE].clip(NOTHING),
            seeds=loop.move_seeds(entry, len(trail)),
            winner={2: 0, 0: 1}.get(result[loop.POINTS]),
            repeated=ended_by_repetition(self.game, result, encounter.max_plies),
            opening_plies=encounter.opening_plies,
        )

    def _form(self, pairs: WordGrid, results: WordGrid) -> tuple[float, ...]:
        margins = np.outer(results[:, loop.POINTS] - 1, [1, -1])
        gains = np.bincount(pairs.ravel(), margins.ravel(), self.recipe.league)
        return tuple((FORM_KEPT * np.array(self.form) + gains).tolist())

    def _learn(self, turns: Turns, owners: Words, number: int) -> tuple[PolicyBrain, float]:
        """A network's successor, and the entropy of its choices. `owners` are by turn."""
        recipe, weights = self.recipe, deepcopy(self.networks[number].weights)
        rows, steps = np.flatnonzero(owners == number), recipe.steps_in(self.played, number)
        random = np.random.default_rng(self._seed("order", number))
        passes = [
            in_each_sides_order(turns, rows) if recipe.design.memory else random.permutation(rows)
            for _ in range(recipe.learning.passes)
        ]
        entropy = learn(recipe.design, weights, self.game, turns, np.concatenate(passes), steps)
        return PolicyBrain(recipe.design, weights, steps.rate), entropy
