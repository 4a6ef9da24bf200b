"""The league's loop. Each step is a pure function of the recipe and the generation before."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from itertools import permutations, tee
from typing import Any, NamedTuple, Self, cast

import numpy as np

from plybreed.arena.play import loop
from plybreed.arena.play.arena import Arena
from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.results import GameResult, Results
from plybreed.brains.policy.brain import PolicyBrain
from plybreed.brains.policy.learning import NOTHING, Turns, learn
from plybreed.brains.policy.network import HASHED
from plybreed.games.game import Game
from plybreed.games.rules import CHANCE, MOVER
from plybreed.games.score_survey import scaled_returns
from plybreed.native import WordGrid, Words, derive_seed
from plybreed.players.searchers import strategy_for
from plybreed.players.searching import LimitedSearch
from plybreed.search.limits import Limits
from plybreed.support.cancellation import Cancellation, Pool
from plybreed.training.folder import RunFolder
from plybreed.training.gradient import GradientTrainer, describe_games
from plybreed.training.growing import grown_policy
from plybreed.training.policy import starts
from plybreed.training.policy.episodes import Episode, gather_turns, in_each_sides_order
from plybreed.training.policy.failures import ended_by_repetition, measure_failures, puzzles
from plybreed.training.policy.recipe import PolicyRecipe
from plybreed.training.policy.sampling import SamplingPolicy
from plybreed.training.trainer import Record

MATES_IN_TWO = 0.1  # of the starts with a mate
PUZZLE_PLIES = 6  # after which a game from such a start is drawn
SCORE_DECAY = 0.9  # of a network's recent score, from one generation to the next


class _Starts(NamedTuple):
    kinds: list[int]
    states: list[list[int]]


@dataclass(frozen=True)
class League(GradientTrainer[PolicyRecipe]):
    networks: tuple[PolicyBrain, ...]
    recent_scores: tuple[float, ...]
    """Each one's returns beyond an even game's, in an exponential moving sum."""
    next_starts: _Starts | None = None
    """The next generation's, which were found while the networks learned."""

    @classmethod
    def start(cls, recipe: PolicyRecipe, game: Game) -> Self:
        seeds = (derive_seed(recipe.seed, "first weights", it) for it in range(recipe.league))
        rate = recipe.learning.learning_rate
        networks = [PolicyBrain.at_random(recipe.design, game, rate, seed) for seed in seeds]
        if start := recipe.start(game):
            networks = [grown_policy(start, blank, game) for blank in networks]
        return cls(recipe, game, 0, tuple(networks), (0.0,) * recipe.league)

    @classmethod
    def resume(
        cls, recipe: PolicyRecipe, game: Game, data: dict[str, Any], folder: RunFolder
    ) -> Self:
        networks = tuple(PolicyBrain.from_fields(each, game) for each in data["networks"])
        return cls(recipe, game, data["generations"], networks, tuple(data["form"]))

    @property
    def best(self) -> PolicyBrain:
        return self.networks[int(np.argmax(self.recent_scores))]

    def warm_up(self) -> None:
        self._players()[0].seat(self.game, 0, Cancellation())
        self._learn(gather_turns(self.game, [], self.recipe.rewards), np.zeros(0, np.int64), 0)
        for kind in (starts.MATE_IN_ONE, starts.TWO_MATES_IN_ONE) * self._measures_failures:
            puzzles(self.game, kind)

    def step(self, arena: Arena) -> tuple[Self, Record]:
        number, pairs = self.played + 1, self._pairs()
        matchups, played = tee(self._matchups(pairs))
        results = arena.play(played)
        episodes = list(map(self._episode, matchups, results))
        turns = gather_turns(self.game, episodes, self.recipe.rewards.in_generation(number))
        games = np.repeat(np.arange(len(pairs)), results.plies)
        movers = turns.states[:, MOVER]
        owners = np.where(
            movers == CHANCE, NOTHING, pairs[games, results.players[games, movers.clip(0)]]
        )
        with Pool(arena.workers) as pool:
            learned = pool.map(partial(self._learn, turns, owners), range(self.recipe.league))
            coming = (
                pool.submit(replace(self, played=number)._starts) if arena.workers > 1 else None
            )
            networks, entropies = zip(*learned, strict=True)
            next_starts = coming.result() if coming and not coming.exception() else None
        if any(network.has_diverged() for network in networks):
            raise self._diverged("its weights are no longer small numbers")
        scores = self._scores_after(pairs, results)
        after = self._advanced(networks=networks, recent_scores=scores, next_starts=next_starts)
        record = {"entropy": round(float(np.mean(entropies)), 4), **describe_games(results)}
        if self._measures_failures:
            record |= measure_failures(after.best, arena, self._seed("failures"))
        return after, record

    def dump(self, folder: RunFolder, saved: Self) -> dict[str, Any]:
        networks = [network.fields() for network in self.networks]
        return {"generations": self.played, "networks": networks, "form": self.recent_scores}

    @property
    def _measures_failures(self) -> bool:
        """They are those of chess, whose encodings are its own."""
        return self.recipe.design.encoding.strip().lower() != HASHED

    def _seed(self, *purpose: str | int) -> int:
        """For the next generation."""
        return derive_seed(self.recipe.seed, self.played + 1, *purpose)

    def _pairs(self) -> WordGrid:
        """By game, for A and B: the network's number. Each pairing's games lie together."""
        pairings = np.array(list(permutations(range(self.recipe.league), 2)) or [(0, 0)])
        games = self.recipe.games
        return pairings[np.sort((self.played * games + np.arange(games)) % len(pairings))]

    def _players(self) -> list[SamplingPolicy]:
        wanted = self.recipe.teacher
        search = strategy_for(wanted.brain(self.game), self.game, Limits(nodes=wanted.nodes))
        teacher = cast(LimitedSearch, search)
        return [SamplingPolicy(it, teacher if wanted.weight else None) for it in self.networks]

    def _matchups(self, pairs: WordGrid) -> Iterator[Matchup]:
        recipe, players, known = self.recipe, self._players(), self.next_starts
        kinds, states = known if known and len(known.kinds) == recipe.games else self._starts()
        for index, ((first, second), kind) in enumerate(zip(pairs, kinds, strict=True)):
            puzzle = kind in (starts.MATE_IN_ONE, starts.MATE_IN_TWO)
            yield Matchup(
                players[first],
                players[second],
                games=1,
                seed=self._seed("game", index),
                opening_plies=recipe.opening_plies if kind == starts.USUAL else 0,
                max_plies=min(PUZZLE_PLIES, recipe.max_plies) if puzzle else recipe.max_plies,
                start=tuple(states[index]),
            )

    def _starts(self) -> _Starts:
        wanted = self.recipe.starts
        shares = {
            starts.USUAL: max(1 - wanted.random - wanted.mates, 0),
            starts.ANY: wanted.random,
            starts.MATE_IN_ONE: wanted.mates * (1 - MATES_IN_TWO),
            starts.MATE_IN_TWO: wanted.mates * MATES_IN_TWO,
        }
        random = np.random.default_rng(self._seed("starts"))
        kinds = random.choice(list(shares), self.recipe.games, p=list(shares.values()))
        states = starts.find_starts(self.game, kinds, self._seed("boards"))
        return _Starts(kinds.tolist(), states.tolist())

    def _episode(self, matchup: Matchup, result: GameResult) -> Episode:
        return Episode(
            start=np.array(matchup.start),
            moves=result.moves,
            teacher_moves=result.teacher_moves.clip(NOTHING),
            seeds=loop.move_seeds(matchup.seed, result.plies),
            winner=int(result.returns.argmax()) if result.returns.max() > 0 else None,
            repeated=ended_by_repetition(self.game, result, matchup.max_plies),
            opening_plies=matchup.opening_plies,
        )

    def _scores_after(self, pairs: WordGrid, results: Results) -> tuple[float, ...]:
        margins = results.returns_by_player
        if not self.game.is_plain_duel:
            margins = scaled_returns(self.game, margins)
            margins -= margins.mean(axis=0)
        gains = np.bincount(
            pairs[:, : margins.shape[1]].ravel(), margins.ravel(), self.recipe.league
        )
        return tuple((SCORE_DECAY * np.array(self.recent_scores) + gains).tolist())

    def _learn(self, turns: Turns, owners: Words, number: int) -> tuple[PolicyBrain, float]:
        """A network's successor, and the entropy of its choices. `owners` are by turn."""
        recipe, weights = self.recipe, deepcopy(self.networks[number].weights)
        rows, recurrent = np.flatnonzero(owners == number), recipe.design.recurrent_units > 0
        how = recipe.hyperparameters(self.played, number)
        random = np.random.default_rng(self._seed("order", number))
        epochs = [
            in_each_sides_order(turns, rows) if recurrent else random.permutation(rows)
            for _ in range(recipe.learning.epochs)
        ]
        entropy = learn(recipe.design, weights, self.game, turns, np.concatenate(epochs), how)
        return PolicyBrain(recipe.design, weights, how.learning_rate), entropy
