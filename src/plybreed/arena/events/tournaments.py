"""Tournaments: a pairing system decides who meets, and every meeting is a match."""

import hashlib
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from math import comb
from pathlib import Path
from random import Random
from typing import NamedTuple

from plybreed.arena.events import pairings, tables
from plybreed.arena.events.event import BALANCED, MAX_GAMES, Event, plays_by_lot
from plybreed.arena.events.folders import EventFolder, event_inputs
from plybreed.arena.events.logbook import Logbook, LoggedGame, open_logbook
from plybreed.arena.events.matches import match_lineup
from plybreed.arena.events.runner import Account, Fixture, Runner
from plybreed.arena.events.standings import Ledger, TournamentResult
from plybreed.arena.events.tables import Entrants
from plybreed.arena.play.arena import Arena
from plybreed.arena.play.batches import Played
from plybreed.arena.play.hosting import Conditions
from plybreed.arena.play.results import PLAIN_DUEL, Lineup
from plybreed.arena.play.rotations import rotation_length
from plybreed.games.game import Game
from plybreed.native import derive_seed
from plybreed.players.player import Player
from plybreed.records.transcript import Heading
from plybreed.support.errors import InputError, check_range, known_name, quote, suggest
from plybreed.support.files import find_path

SYSTEMS: dict[str, Callable[..., Sequence[float]]] = {
    "round-robin": pairings.round_robin,
    "swiss": pairings.swiss,
    "knockout": pairings.knockout,
    "gauntlet": pairings.gauntlet,
}
TABLE_SYSTEMS: dict[str, Callable[..., Sequence[float] | None]] = {
    "round-robin": tables.round_robin,
    "swiss": tables.swiss,
    "knockout": tables.knockout,
    "gauntlet": tables.gauntlet,
}
MAX_PLAYERS, MAX_ROUNDS = 200, 100
FORMAT, PLAIN_DUEL_FORMAT = 3, 2  # whose games need none of the newer fields
GAMES_FILE = "games.jsonl"
PYTHON_CLOCK = re.compile(r"(\.py\b.*),\[clock=.*\]", re.IGNORECASE)

log = logging.getLogger(__name__)


class TournamentPlan(NamedTuple):
    system: str
    players: int
    games: int
    """In each meeting."""
    rounds: int
    table: Lineup = PLAIN_DUEL

    @property
    def meetings(self) -> int:
        if self.table.has_elo:
            counts = {
                "round-robin": comb(self.players, 2),
                "swiss": self.players // 2 * self.rounds,
            }
            return counts.get(self.system, self.players - 1)
        if self.system == "round-robin" and self.players >= self.table.players:
            return comb(self.players, self.table.players)
        seen: list[Entrants] = []

        def list_round(tables: Sequence[Entrants]) -> list[list[float]]:
            seen.extend(tables)
            return [[0.0] * len(it) for it in tables]

        self.run(list_round, Random(0))
        return len(seen)

    def run(self, play_round: tables.PlayRound, random: Random) -> Sequence[float] | None:
        """Returns what the system ranks by, unless that is the rating. With Elo, a round gives
        shares of the wins in place of returns."""
        more = {"rounds": self.rounds} if self.system == "swiss" else {}
        if not self.table.has_elo:
            system = TABLE_SYSTEMS[self.system]
            return system(self.players, self.table.players, play_round, random, **more)
        points = SYSTEMS[self.system](
            self.players, lambda pairs: [it[0] for it in play_round(pairs)], random, **more
        )
        return points if self.system != "gauntlet" else None

    @property
    def total_games(self) -> int:
        return self.games * self.meetings

    @property
    def stride(self) -> int:
        """How many game numbers a meeting takes. A number decides a game's opening and seeds."""
        return self.games + -self.games % self.table.rotation


def plan_tournament(
    game: Game, system: str, players: int, games: int, rounds: int | None
) -> TournamentPlan:
    system = known_name(system, SYSTEMS, "system")
    check_range("The number of players", players, 2, MAX_PLAYERS)
    check_range("The number of games", games, 1, MAX_GAMES)
    if rounds is not None and system != "swiss":
        raise InputError("Only a Swiss tournament takes a number of rounds.")
    usual = {"swiss": pairings.swiss_rounds(players), "knockout": (players - 1).bit_length()}
    rounds = usual.get(system, 1) if rounds is None else rounds
    table = match_lineup(game, rotation_length(game.teams))
    if not table.has_rivals and system != "round-robin":
        raise InputError(
            f"{game} has no rivals to pair, so it takes only a round-robin, in which every "
            "player has the same deals."
        )
    games += 0 if table.has_elo else -games % table.rotation
    plan = TournamentPlan(
        system, players, games, check_range("The number of rounds", rounds, 1, MAX_ROUNDS), table
    )
    if plan.total_games > MAX_GAMES and table.players > 2:
        raise InputError(
            f"{plan.meetings:,} tables of {games:,} games pass the limit of {MAX_GAMES:,} games. "
            "Play fewer games, or a system with fewer tables, such as swiss."
        )
    check_range("The number of games in all", plan.total_games, 1, MAX_GAMES)
    return plan


def play_tournament(
    event: Event,
    players: Sequence[Player],
    plan: TournamentPlan,
    anchor: tuple[str, float] | None = None,
    out: Path | None = None,
) -> TournamentResult:
    event.check_players(players)
    named = distinctly_named(players)
    if anchor and not plan.table.has_elo:
        raise InputError(
            f"An anchor fixes an Elo rating, which needs two opposed players. At {event.game} "
            "the players are ranked by their returns, so leave the anchor out."
        )
    fixed = (_find_player(anchor[0], [it.name for it in named]), anchor[1]) if anchor else None
    folder = EventFolder(out, "tournament", FORMAT) if out else None
    stored = folder.stored() if folder else {}
    if folder and stored:
        event = folder.with_own_judge(
            event.as_begun(stored.get("openings") != event.opening_plies())
        )
    if shared_openings := stored.get("format") == 1:
        log.warning(
            "Note: this tournament began under a release whose meetings shared their openings and "
            "seeds. It goes on in that way, and its intervals are widened to allow for it."
        )
    blocks = plan.rounds if shared_openings else plan.meetings if plan.table.has_rivals else 1
    conditions = event.conditions(blocks * plan.stride // plan.table.rotation)
    conditions = conditions._replace(recorded=conditions.recorded or out is not None)
    with event.arena(conditions, players) as arena:
        arena.warm_up(*(player.strategy for player in players))
        with (
            _kept_in(folder, event, players, plan, conditions) if folder else nullcontext()
        ) as logbook:
            tournament = _Tournament(event, named, plan, arena, logbook, shared_openings)
            with tournament.if_cut_short(partial(tournament.result, None, fixed)):
                draw = Random(derive_seed(event.seed, "draw"))
                points = plan.run(tournament.play_round, draw)
    return tournament.result(points, fixed)


class _Tournament(Runner):
    """A resumed tournament runs its system from the start, and recalls each game that it can."""

    def __init__(
        self,
        event: Event,
        players: Sequence[Player],
        plan: TournamentPlan,
        arena: Arena,
        logbook: Logbook | None,
        shared_openings: bool,
    ) -> None:
        super().__init__(event, arena, play_varies=all(map(plays_by_lot, players)))
        self.players, self.plan, self.logbook = players, plan, logbook
        self.shared_openings = shared_openings or not plan.table.has_rivals
        are_fresh = all(event.rotations_are_fresh([player]) for player in players)
        self.ledger = Ledger(plan.table, not shared_openings, are_fresh)
        self.round = self.meetings = self.recalled = 0

    def play_round(self, meetings: Sequence[Entrants]) -> list[list[float]]:
        left = []
        for entrants in meetings:
            first = (self.round if self.shared_openings else self.meetings) * self.plan.stride
            numbers = range(first, first + self.plan.games)
            while numbers and self._recall(entrants, numbers):
                numbers = numbers[1:]
            left.append((entrants, numbers))
            self.meetings += 1
        places = ((entrants, number) for entrants, numbers in left for number in numbers)
        fixtures = [self._fixture(entrants, numbers) for entrants, numbers in left if numbers]
        self.play(fixtures, partial(self._keep, places), _one_by_one if self.logbook else iter)
        self.round += 1
        played = (self.ledger.results(it, slice(-self.plan.games, None)) for it in meetings)
        if self.plan.table.has_elo:
            return [[it.score, 1 - it.score] for it in played]
        return [it.returns_by_player.mean(axis=0).tolist() for it in played]

    def heading(self, number: int, by_side: Sequence[str]) -> Heading:
        return Heading("Tournament", f"{self.round + 1}.{number % self.plan.stride + 1}", by_side)

    def result(
        self, points: Sequence[float] | None, anchor: tuple[int, float] | None
    ) -> TournamentResult:
        if points and self.plan.system != "knockout":  # a system takes a double forfeit for a draw
            unearned = self.ledger.double_forfeits
            points = [it - unearned[at] / (2 * self.plan.games) for at, it in enumerate(points)]
        names = [player.name for player in self.players]
        return TournamentResult(
            *self.ledger.standings(names, points, anchor, self.first_forfeits),
            games=self.games,
            resumed_from=self.recalled,
            forfeit_reasons=self.forfeit_reasons,
            seconds=self.seconds,
        )

    def _fixture(self, entrants: Entrants, numbers: range) -> Fixture:
        return Fixture([self.players[it] for it in entrants], numbers)

    def _recall(self, entrants: Entrants, numbers: range) -> bool:
        """Take the first of these games from the logbook, if it is there."""
        if not (game := self.logbook and self.logbook.recall(entrants, numbers[0])):
            return False
        fixture = self._fixture(entrants, numbers)
        strategies = [player.strategy for player in fixture.players]
        self.arena.withdrawals.hear(strategies, game.forfeit, game.reason if game.hung else "")
        self.ledger.add(game)
        self.recalled = self.games = self.games + 1
        self.account_for([Account(fixture, self.games, game.forfeit, game)])
        if self.event.progress:
            self.event.progress(1)
        return True

    def _keep(self, places: Iterator[tuple[Entrants, int]], played: Played) -> None:
        results, reports = played
        columns = (
            results.points,
            results.forfeits,
            results.fingerprints,
            results.players,
            results.returns,
        )
        for facts in zip(*(column.tolist() for column in columns), strict=True):
            game = LoggedGame(*next(places), *facts)
            if self.logbook:
                [report] = reports.values()
                record = game.with_record(report.played(self.event.game))
                self.logbook.add(record._replace(hung=report.hung))
            self.ledger.add(game)


def _one_by_one(batches: Iterator[Played]) -> Iterator[Played]:
    """So that the standings count just the games in the logbook, should a write to it fail."""
    for results, reports in batches:
        yield from (Played(results[row : row + 1], {0: it}) for row, it in reports.items())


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


@contextmanager
def _kept_in(
    folder: EventFolder,
    event: Event,
    players: Sequence[Player],
    plan: TournamentPlan,
    conditions: Conditions,
) -> Iterator[Logbook]:
    """Start a tournament there, or go on with the one there if all that decides it is the same.

    Its settings name the players only to compare them, never to load them.
    """
    settings = {
        "game": event.game.title,
        "players": [player.text for player in players],
        "system": plan.system,
        "games": plan.games,
        "rounds": plan.rounds,
        "seed": event.seed,
        "adjudication": {
            it: getattr(event.adjudication, it) for it in ("resign", "draw", "max_plies")
        },
    }
    lines = "\n".join(f"{each.end(event.game)}" for each in conditions.openings)
    made = BALANCED if event.is_balanced else event.opening_plies()
    digests = {
        "brains": [player.brain and player.brain.identity() for player in players],
        "openings": _digest(lines.encode()) if lines else made,
    }
    inputs, games = event_inputs(event, players, conditions), folder.path / GAMES_FILE
    with folder.locked("playing"):
        if (stored := folder.stored()).get("format") == 1:  # which gave a Python file no clock
            settings["players"] = [PYTHON_CLOCK.sub(r"\1", it.text) for it in players]
        if not stored:
            folder.write(
                {"format": PLAIN_DUEL_FORMAT if plan.table == PLAIN_DUEL else FORMAT}
                | settings
                | digests
            )
        elif games.exists() and games.stat().st_size:
            _check_files(folder, stored.get("files"))
            folder.check(settings | digests, inputs, digests)
        else:  # with no game played, the rules or a player may yet be mended
            folder.check(settings | digests, None, digests)
        folder.record(inputs, event)
        with open_logbook(games, event.game) as logbook:
            yield logbook


def _check_files(folder: EventFolder, digests: object) -> None:
    """Before there was a record of inputs, the settings held a digest of each file's bytes."""
    if folder.has_record or not isinstance(digests, dict):
        return
    for name, digest in digests.items():
        path = find_path(name)
        if path and _digest(path.read_bytes().replace(b"\r\n", b"\n")) != digest:
            raise InputError(
                f"{name} changed after the tournament in {folder.path} began, so its games would "
                "mix two versions. Undo the edit, or start afresh with another --out."
            )


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
