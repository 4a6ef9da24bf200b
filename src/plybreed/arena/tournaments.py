"""Tournaments: a pairing system decides who meets, and every meeting is a match."""

import hashlib
import logging
import os
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np

from plybreed.arena import pairings
from plybreed.arena.arena import Arena
from plybreed.arena.events import BALANCED, MAX_GAMES, Event, Forfeits
from plybreed.arena.hosting import Conditions
from plybreed.arena.logbook import Entry, Logbook, open_logbook, stored_settings
from plybreed.arena.pairings import Pair
from plybreed.arena.standings import Ledger, TournamentResult
from plybreed.cancellation import CancelledError
from plybreed.errors import InputError, check_range, known_name, quote, suggest
from plybreed.files import names_python_file
from plybreed.interrupts import uninterrupted
from plybreed.native import derive_seed
from plybreed.players.player import Player
from plybreed.players.python.file import neighbours
from plybreed.records.transcript import Heading

SYSTEMS: dict[str, Callable[..., Sequence[float]]] = {
    "round-robin": pairings.round_robin,
    "swiss": pairings.swiss,
    "knockout": pairings.knockout,
    "gauntlet": pairings.gauntlet,
}
MAX_PLAYERS, MAX_ROUNDS = 200, 100

log = logging.getLogger(__name__)


class Plan(NamedTuple):
    system: str
    players: int
    games: int
    """In each meeting."""
    rounds: int

    @property
    def meetings(self) -> int:
        counts = {
            "round-robin": self.players * (self.players - 1) // 2,
            "swiss": self.players // 2 * self.rounds,
        }
        return counts.get(self.system, self.players - 1)

    @property
    def total_games(self) -> int:
        return self.games * self.meetings

    @property
    def stride(self) -> int:
        """How many game numbers a meeting takes. A number decides a game's opening and seeds."""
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
    named = distinctly_named(players)
    fixed = (_find_player(anchor[0], [it.name for it in named]), anchor[1]) if anchor else None
    if stored := stored_settings(out):
        event = event.as_begun(stored.get("openings") != event.opening_plies)
    if shared_openings := stored.get("format") == 1:
        log.warning(
            "Note: this tournament began under a release whose meetings shared their openings and "
            "seeds. It goes on in that way, so its intervals may be too narrow."
        )
    blocks = plan.rounds if shared_openings else plan.meetings
    conditions = event.conditions(blocks * plan.stride // 2)
    conditions = conditions._replace(recorded=conditions.recorded or out is not None)
    system = partial(
        SYSTEMS[plan.system], **({"rounds": plan.rounds} if plan.system == "swiss" else {})
    )
    with event.arena(conditions, players) as arena:
        arena.warm_up(*(player.strategy for player in players))
        with (
            open_logbook(out, _settings(event, players, plan, conditions)) if out else nullcontext()
        ) as logbook:
            director = _Director(event, named, plan, arena, logbook, shared_openings)
            try:
                draw = Random(derive_seed(event.seed, "draw"))
                points = system(len(players), director.play_round, draw)
            except (KeyboardInterrupt, CancelledError, OSError):
                if director.games:
                    event.cut_short(director.result(None, fixed))
                raise
    return director.result(points if plan.system != "gauntlet" else None, fixed)


class _Director:
    """A resumed tournament runs its system from the start, and recalls each game that it can."""

    def __init__(
        self,
        event: Event,
        players: Sequence[Player],
        plan: Plan,
        arena: Arena,
        logbook: Logbook | None,
        shared_openings: bool,
    ) -> None:
        self.event, self.plan, self.arena, self.logbook = event, plan, arena, logbook
        self.names, self.strategies = [it.name for it in players], [it.strategy for it in players]
        self.shared_openings, self.ledger, self.forfeits = shared_openings, Ledger(), Forfeits()
        self.round = self.meetings = self.games = self.recalled = 0
        self.started = time.perf_counter()

    def play_round(self, pairs: Sequence[Pair]) -> list[float]:
        points, left = Counter[Pair](), []
        for a, b in pairs:
            first = (self.round if self.shared_openings else self.meetings) * self.plan.stride
            numbers = range(first, first + self.plan.games)
            while numbers and (entry := self._recall(a, b, numbers[0])):
                numbers = numbers[1:]
                points[a, b] += self._account_for(entry)
            left.append((a, b, numbers))
            self.meetings += 1
        for entry in self._play(left):
            with uninterrupted():
                if self.logbook:
                    self.logbook.add(entry)
                points[entry.a, entry.b] += self._account_for(entry)
        self.round += 1
        return [points[pair] / (2 * self.plan.games) for pair in pairs]

    def result(
        self, points: Sequence[float] | None, anchor: tuple[int, float] | None
    ) -> TournamentResult:
        if points and self.plan.system != "knockout":  # a system takes a double forfeit for a draw
            unearned = self.ledger.double_forfeits
            points = [it - unearned[at] / (2 * self.plan.games) for at, it in enumerate(points)]
        return TournamentResult(
            *self.ledger.standings(self.names, points, anchor, self.forfeits.first_by),
            games=self.games,
            resumed_from=self.recalled,
            forfeit_reasons=self.forfeits.reasons,
            seconds=time.perf_counter() - self.started,
        )

    def _recall(self, a: int, b: int, number: int) -> Entry | None:
        entry = self.logbook.recall(a, b, number) if self.logbook else None
        if entry:
            self.recalled += 1
            players = self.strategies[a], self.strategies[b]
            self.arena.withdrawals.hear(players, entry.forfeit, entry.reason if entry.hung else "")
        return entry

    def _play(self, meetings: Sequence[tuple[int, int, range]]) -> Iterator[Entry]:
        seed = derive_seed(self.event.seed, "match")
        encounters = [
            self.event.encounter(self.strategies[a], self.strategies[b], len(it), seed, it.start)
            for a, b, it in meetings
            if it
        ]
        places = ((a, b, number) for a, b, numbers in meetings for number in numbers)
        for results, reports in self.arena.stream(encounters):
            columns = results.points, results.forfeits, results.fingerprints
            for row, facts in enumerate(np.transpose(columns).tolist()):
                entry = Entry(*next(places), *facts)
                if report := reports.get(row):
                    entry = entry.with_record(report.played(self.event.game))
                    entry = entry._replace(hung=report.hung)
                yield entry

    def _account_for(self, entry: Entry) -> int:
        """Returns its points."""
        self.games += 1
        self.ledger.add(entry)
        names = self.names[entry.a], self.names[entry.b]
        if entry.forfeit:
            self.forfeits.add(self.games, names, entry.forfeit, entry.reason)
        if self.event.save:
            by_side = (names[1], names[0]) if entry.number % 2 else names
            place = f"{self.round + 1}.{entry.number % self.plan.stride + 1}"
            self.event.save(entry.played(self.event.game), Heading("Tournament", place, by_side))
        if self.event.progress:
            self.event.progress(1)
        return entry.points


def distinctly_named(players: Sequence[Player]) -> list[Player]:
    uses = Counter(player.name for player in players)
    return [
        player if uses[player.name] == 1 else replace(player, name=f"{player.name} ({place})")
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
    made = BALANCED if event.is_balanced else event.opening_plies
    files = [path for player in players for path in player.files]
    files += [Path(str(event.game))] if names_python_file(event.game.title) else []
    files += [it for path in files if names_python_file(path) for it in neighbours(path)]
    return {
        "game": event.game.title,
        "players": [player.text for player in players],
        "brains": [player.brain and player.brain.identity() for player in players],
        "system": plan.system,
        "games": plan.games,
        "rounds": plan.rounds,
        "seed": event.seed,
        "openings": hashlib.sha256(lines.encode()).hexdigest()[:16] if lines else made,
        "adjudication": {
            it: getattr(event.adjudication, it) for it in ("resign", "draw", "max_plies")
        },
        "files": {str(path): _digest(path) for path in files if os.access(path, os.R_OK)},
    }


def _digest(path: Path) -> str:
    """An editor may change a file's line endings, and nothing else."""
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:16]
