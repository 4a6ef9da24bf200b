"""Pairing: the tournament that gives a generation's players their fitness."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from itertools import cycle, islice, pairwise
from operator import sub
from typing import ClassVar, Literal

from pydantic import Field

from plybreed.arena.events.pairings import knockout, round_robin, swiss, swiss_rounds
from plybreed.arena.play.rotations import rotation_length
from plybreed.brains.brain import Brain
from plybreed.games.rules import MAX_PLAYERS
from plybreed.support.settings import Settings, operators
from plybreed.training.evolution.contest import Contest, Standing


class Pairing(Settings):
    has_stages: ClassVar[bool] = False
    """Whether players drop out, so that scores compare only within a stage."""

    @abstractmethod
    def compete(self, contest: Contest, hall: Sequence[Brain]) -> list[Standing]:
        """Play a generation's games. `hall` holds past generations' best, oldest first."""

    def games_at_once(self, population: int) -> int:
        """The most in one round, where that could outgrow memory."""
        return population

    def describe_standings(self, standings: Sequence[Standing]) -> dict[str, float]:
        """Any metrics of its own."""
        return {}


class Knockout(Pairing):
    """Losers go out, so a player's stage is the round that it reached."""

    has_stages = True

    kind: Literal["knockout"] = "knockout"
    games: int = Field(default=3, ge=1, le=1000)
    """Games in each meeting of two players, with colours alternating. A coin settles a tie."""

    def compete(self, contest: Contest, hall: Sequence[Brain]) -> list[Standing]:
        play_round = partial(contest.play_pairs, games=self.games)
        rounds = knockout(len(contest.brains), play_round, contest.random)
        return contest.standings(rounds, contest.mean_results())


class Racing(Pairing):
    """Successive halving: all meet the same past champions, and the better half meets more.

    Games go to the players whose order matters, and sharing opponents and openings takes most of
    the luck out of comparing them.
    """

    has_stages = True

    kind: Literal["racing"] = "racing"
    finalists: int = Field(default=8, ge=1)
    """The halving ends when so many players are left."""
    first_opponents: int = Field(default=1, ge=1, le=100)
    """Past champions that everyone meets, with both colours."""
    more_opponents: int = Field(default=2, ge=1, le=100)
    """Further ones for each half that goes on."""
    recent: int = Field(default=8, ge=1)
    """Half the opponents are among so many latest champions, and the rest from any generation."""
    size_penalty: float = Field(default=0.002, ge=0, le=1000)
    """Parsimony pressure: what each term or weight takes off a mean payoff of -1 to 1."""
    cost_penalty: float | None = Field(default=None, ge=0, le=1000)
    """What each 1,000 of a player's cost takes off it. Cheap players leave time for more games."""

    def compete(self, contest: Contest, hall: Sequence[Brain]) -> list[Standing]:
        stages = [0] * len(contest.brains)
        alive = contest.random.sample(range(len(stages)), len(stages))  # ties fall at random
        meetings = self.first_opponents
        while True:
            opponents = [self.draw_opponent(contest, hall) for _ in range(meetings)]
            contest.play_against(alive, opponents, games=2)
            penalties = contest.penalties(self.size_penalty, self.cost_penalty)
            scores = list(map(sub, contest.mean_results(), penalties))
            for player in alive:
                stages[player] += 1
            if len(alive) <= self.finalists:
                return contest.standings(stages, scores)
            meetings = self.more_opponents
            alive.sort(key=scores.__getitem__, reverse=True)
            del alive[max(len(alive) // 2, self.finalists) :]

    def draw_opponent(self, contest: Contest, hall: Sequence[Brain]) -> Brain:
        """Half are recent champions and half are any. The first generation has only itself."""
        pool = hall[-self.recent :] if contest.random.random() < 0.5 else hall
        return contest.random.choice(pool or contest.brains)


class RandomOpponents(Pairing):
    """Each player challenges some others at random, and is challenged by as many."""

    kind: Literal["random-opponents"] = "random-opponents"
    opponents: int = Field(default=5, ge=1, le=1000)
    """How many opponents each player challenges."""
    games: int = Field(default=1, ge=1, le=1000)
    """Games in each meeting of two players, with colours alternating."""

    def compete(self, contest: Contest, hall: Sequence[Brain]) -> list[Standing]:
        size, pairs = len(contest.brains), list[tuple[int, int]]()
        for _ in range(self.opponents):
            ring = contest.random.sample(range(size), size)
            pairs += pairwise([*ring, ring[0]])
        contest.play_pairs(pairs, self.games)
        return contest.standings_by_score(contest.mean_results())

    def games_at_once(self, population: int) -> int:
        return population * self.opponents * self.games


class Swiss(Pairing):
    """In each round the top half meets the bottom half, with no pairing repeated."""

    kind: Literal["swiss"] = "swiss"
    rounds: int | None = Field(default=None, ge=1, le=100)
    """How many rounds are played. Without it, `ceil(log2(population)) + 2`."""
    games: int = Field(default=2, ge=1, le=1000)
    """Games in each meeting of two players, with colours alternating."""

    def compete(self, contest: Contest, hall: Sequence[Brain]) -> list[Standing]:
        size, play_round = len(contest.brains), partial(contest.play_pairs, games=self.games)
        swiss(size, play_round, contest.random, self.rounds or swiss_rounds(size), halves=True)
        return contest.standings_by_score(contest.mean_results())


class RoundRobin(Pairing):
    """Everyone meets everyone."""

    kind: Literal["round-robin"] = "round-robin"
    games: int = Field(default=2, ge=1, le=1000)
    """Games in each meeting of two players, with colours alternating."""

    def compete(self, contest: Contest, hall: Sequence[Brain]) -> list[Standing]:
        play_round = partial(contest.play_pairs, games=self.games)
        round_robin(len(contest.brains), play_round, contest.random)
        return contest.standings_by_score(contest.mean_results())

    def games_at_once(self, population: int) -> int:
        return population * (population - 1) // 2 * self.games


class Tables(Pairing):
    """In each round the players are seated at random, with a different one for every side.

    Where they do not come out even, a few play twice. Partners share a player.
    """

    kind: Literal["tables"] = "tables"
    rounds: int = Field(default=8, ge=1, le=1000)
    """How many times everyone is seated."""
    deals: int = Field(default=1, ge=1, le=1000)
    """Deals at each table. Each is played once with every player in every seat."""
    size_penalty: float = Field(default=0.0, ge=0, le=1000)
    """Parsimony pressure: what each term or weight takes off a mean payoff of -1 to 1."""
    cost_penalty: float | None = Field(default=None, ge=0, le=1000)
    """What each 1,000 of a player's cost takes off it. Cheap players leave time for more games."""

    def compete(self, contest: Contest, hall: Sequence[Brain]) -> list[Standing]:
        size, seats = len(contest.brains), rotation_length(contest.arena.game.teams)
        for _ in range(self.rounds):
            ring = cycle(contest.random.sample(range(size), size))
            tables = [list(islice(ring, seats)) for _ in range(0, size, seats)]
            contest.play_tables(tables, self.deals)
        penalties = contest.penalties(self.size_penalty, self.cost_penalty)
        return contest.standings_by_score(list(map(sub, contest.mean_results(), penalties)))

    def games_at_once(self, population: int) -> int:
        return (population + MAX_PLAYERS) * self.deals


PAIRINGS = operators(
    "pairing", Pairing, Knockout, Racing, RandomOpponents, Swiss, RoundRobin, Tables
)
