"""Tournaments: a pairing system decides who meets, and every meeting is a match."""

import hashlib
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from plybreed.arena import pairings
from plybreed.arena.arena import Arena
from plybreed.arena.batches import Encounter
from plybreed.arena.events import MAX_GAMES, Event, Forfeits
from plybreed.arena.hosting import Conditions
from plybreed.arena.logbook import Entry, Logbook, open_logbook
from plybreed.arena.loop import FINGERPRINT, FORFEIT, POINTS
from plybreed.arena.pairings import Pair
from plybreed.arena.standings import Ledger, TournamentResult
from plybreed.errors import InputError, check_range, known_name, quote, suggest
from plybreed.native import derive_seed
from plybreed.players.player import Player
from plybreed.records.transcript import Heading

SYSTEMS: dict[str, Callable[..., Sequence[float]]] = {
    "round-robin": pairings.round_robin,
    "swiss": pairings.swiss,
    "knockout": pairings.knockout,
    "gauntlet": pairings.gauntlet,
}
MAX_PLAYERS, MAX_ROUNDS = 200, 100


class Plan(NamedTuple):
    system: str
    players: int
    games: int
    """In each meeting."""
    rounds: int

    @property
    def total_games(self) -> int:
        meetings = {
            "round-robin": self.players * (self.players - 1) // 2,
            "swiss": self.players // 2 * self.rounds,
        }
        return self.games * meetings.get(self.system, self.players - 1)

    @property
    def stride(self) -> int:
        """Each round has openings of its own, which all its meetings share."""
        return self.games + self.games % 2


def plan_tournament(system: str, players: int, games: int, rounds: int | None) -> Plan:
    system = known_name(system, SYSTEMS, "system")
    check_range("The number of players", players, 2, MAX_PLAYERS)
    check_range("The number of games", games, 1, MAX_GAMES)
    if rounds is not None and system != "swiss":
        raise InputError("Only a Swiss tournament takes a number of rounds.")
    usual = {"swiss": pairings.swiss_rounds(players), "knockout": (players - 1).bit_length()}
    rounds = usual.get(system, 1) if rounds is None else rounds
    plan = Plan(system, players, games, check_range("The number of rounds", rounds, 1, MAX_ROUNDS))
    check_range("The number of games in all", plan.total_games, 1, MAX_GAMES)
    return plan


def play_tournament(
    event: Event,
    players: Sequence[Player],
    plan: Plan,
    anchor: tuple[str, float] | None = None,
    out: Path | None = None,
) -> TournamentResult:
    event.check_players(players)
    names = _distinct_names(players)
    fixed = (_find_player(anchor[0], names), anchor[1]) if anchor else None
    conditions = event.conditions(plan.rounds * plan.stride // 2)
    conditions = conditions._replace(recorded=conditions.recorded or out is not None)
    system = partial(
        SYSTEMS[plan.system], **({"rounds": plan.rounds} if plan.system == "swiss" else {})
    )
    with event.arena(conditions) as arena:
        arena.warm_up(*(player.strategy for player in players))
        settings = _settings(event, players, plan, conditions)
        with open_logbook(out, settings) if out else nullcontext() as logbook:
            director = _Director(event, players, names, plan, arena, logbook)
            started = time.perf_counter()
            points = system(
                len(players), director.play_round, Random(derive_seed(event.seed, "draw"))
            )
    ranked_by = points if plan.system != "gauntlet" else None
    return TournamentResult(
        *director.ledger.standings(names, ranked_by, fixed),
        games=director.games,
        resumed_from=director.games - arena.games_played,
        forfeit_reasons=director.forfeits.reasons,
        seconds=time.perf_counter() - started,
    )


class _Director:
    """A resumed tournament runs its system from the start, and recalls each game that it can."""

    def __init__(
        self,
        event: Event,
        players: Sequence[Player],
        names: Sequence[str],
        plan: Plan,
        arena: Arena,
        logbook: Logbook | None,
    ) -> None:
        self.event, self.players, self.names, self.plan = event, players, names, plan
        self.arena, self.logbook = arena, logbook
        self.ledger, self.forfeits = Ledger(), Forfeits()
        self.round = self.games = 0

    def play_round(self, pairs: Sequence[Pair]) -> list[float]:
        points = Counter[Pair]()
        for entry in self._games(pairs):
            points[entry.a, entry.b] += entry.points
            self._account_for(entry)
        self.round += 1
        return [points[pair] / (2 * self.plan.games) for pair in pairs]

    def _games(self, pairs: Sequence[Pair]) -> Iterator[Entry]:
        first = self.round * self.plan.stride
        left = []  # of each meeting, the numbers of the games that were not recalled
        for a, b in pairs:
            number, end = first, first + self.plan.games
            while number < end and self.logbook and (entry := self.logbook.recall(a, b, number)):
                number += 1
                yield entry
            left.append((a, b, range(number, end)))
        for entry in self._play(left):
            if self.logbook:
                self.logbook.add(entry)
            yield entry

    def _play(self, meetings: Sequence[tuple[int, int, range]]) -> Iterator[Entry]:
        seed, plies = derive_seed(self.event.seed, "match"), self.event.opening_plies
        encounters = [
            Encounter(
                self.players[a].strategy, self.players[b].strategy, len(it), seed, plies, it.start
            )
            for a, b, it in meetings
        ]
        places = ((a, b, number) for a, b, numbers in meetings for number in numbers)
        for results, reports in self.arena.stream(encounters):
            for row, facts in enumerate(results[:, [POINTS, FORFEIT, FINGERPRINT]].tolist()):
                entry = Entry(*next(places), *facts)
                if report := reports.get(row):
                    entry = entry.with_record(report.played(self.event.game))
                yield entry

    def _account_for(self, entry: Entry) -> None:
        self.games += 1
        self.ledger.add(entry)
        names = self.names[entry.a], self.names[entry.b]
        if entry.forfeit:
            self.forfeits.add(self.games, names[entry.forfeit - 1], entry.reason)
        if self.event.save:
            by_side = (names[1], names[0]) if entry.number % 2 else names
            place = f"{self.round + 1}.{entry.number - self.round * self.plan.stride + 1}"
            self.event.save(entry.played(self.event.game), Heading("Tournament", place, by_side))
        if self.event.progress:
            self.event.progress(1)


def _distinct_names(players: Sequence[Player]) -> list[str]:
    uses = Counter(player.name for player in players)
    return [
        player.name if uses[player.name] == 1 else f"{player.name} ({place})"
        for place, player in enumerate(players, 1)
    ]


def _find_player(name: str, names: Sequence[str]) -> int:
    """By its whole name, or by what comes before its options if only one has that."""
    for spellings in (names, [each.partition(",")[0] for each in names]):
        folded = [each.lower() for each in spellings]
        if folded.count(name.strip().lower()) == 1:
            return folded.index(name.strip().lower())
    raise InputError(f"The anchor {quote(name)} is none of the players. {suggest(name, names)}")


def _settings(
    event: Event, players: Sequence[Player], plan: Plan, conditions: Conditions
) -> dict[str, Any]:
    """All that decides the games. It names the players only to compare them, never to load them."""
    lines = "\n".join(f"{each.end(event.game)}" for each in conditions.openings)
    return {
        "game": event.game.title,
        "players": [player.text for player in players],
        "brains": [player.brain and player.brain.identity() for player in players],
        "system": plan.system,
        "games": plan.games,
        "rounds": plan.rounds,
        "seed": event.seed,
        "openings": hashlib.sha256(lines.encode()).hexdigest()[:16]
        if lines
        else event.opening_plies,
        "adjudication": asdict(event.adjudication),
    }
