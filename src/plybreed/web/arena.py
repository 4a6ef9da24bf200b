"""Routes for matches and tournaments, for their games, and for a game's balance."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

from fastapi import APIRouter
from pydantic import Field

from plybreed.arena.events.balance.study import Balance
from plybreed.arena.events.balance.variants import list_variants, measure_variants, read_variations
from plybreed.arena.events.event import Event
from plybreed.arena.events.matches import MatchResult, distinct_names, play_match
from plybreed.arena.events.standings import TournamentResult
from plybreed.arena.events.tournaments import TournamentPlan, plan_tournament, play_tournament
from plybreed.games.game import Game
from plybreed.native import MAX_SEED
from plybreed.players.player import Player
from plybreed.records.transcript import FIRST_SCORES, Headed
from plybreed.reports.balance.report import Report, reports_so_far
from plybreed.support.errors import check_range
from plybreed.web.choices import PlayerChoice
from plybreed.web.jobs import EventJob, KeptGame
from plybreed.web.lines import Body, Data, Text
from plybreed.web.workspace import Served

MAX_PLAYERS, MAX_GAMES = 16, 5000
GAMES_LISTED = 50

routes = APIRouter(prefix="/events")


class NewEvent(Body):
    game: Text
    players: list[PlayerChoice] = Field(min_length=2, max_length=MAX_PLAYERS)
    games: int = Field(ge=1)
    """In each meeting."""
    system: Text = "round-robin"
    seed: int = Field(default=1, ge=0, le=MAX_SEED)


class NewStudy(Body):
    game: Text
    vary: Text = ""
    """Such as `size=7,9`."""
    games: int | None = Field(default=None, ge=1, le=MAX_GAMES)
    """At each strength. Unless given, as many as fit in half a minute."""
    seed: int = Field(default=1, ge=0, le=MAX_SEED)


@routes.post("")
def start_event(workspace: Served, wanted: NewEvent) -> Data:
    """Two players play a match, whatever the system."""
    game, is_match = workspace.game(wanted.game), len(wanted.players) == 2
    system = "gauntlet" if len(set(game.teams)) > 1 else "round-robin"
    system = system if is_match else wanted.system
    plan = plan_tournament(game, system, len(wanted.players), wanted.games, None)
    check_range("On the page, the number of games in all", plan.total_games, 1, MAX_GAMES)
    players = [choice.player(workspace, game, timed=False) for choice in wanted.players]
    title = f"{plan.system.capitalize()} of {len(players)}"
    if is_match:
        title = " against ".join(distinct_names(*(it.name for it in players)))
    contest = workspace.events.start(
        title, game, plan.total_games, partial(_play, players, plan, wanted.seed)
    )
    return _summary(contest)


def _play(players: list[Player], plan: TournamentPlan, seed: int, contest: EventJob) -> Data:
    def keep(games: Sequence[Headed]) -> None:
        game = contest.game
        for played, heading in games:
            start = game.write_state(played.course.start)
            moves = list(map(sys.intern, played.course.move_names()))
            returns = None if game.is_plain_duel else played.returns
            contest.games.append(
                KeptGame(tuple(heading.names), played.result, returns, played.reason, start, moves)
            )

    def cut_short(result: MatchResult | TournamentResult) -> None:
        contest.result = asdict(result)

    event = Event(
        contest.game, seed, save=keep, cancellation=contest.cancellation, cut_short=cut_short
    )
    if len(players) == 2:
        return asdict(play_match(event, players, plan.total_games, None))
    return asdict(play_tournament(event, players, plan))


@routes.post("/balance")
def start_study(workspace: Served, wanted: NewStudy) -> Data:
    game = workspace.game(wanted.game)
    variants = list_variants([game], read_variations(wanted.vary.split()))
    title = f"Balance, with {wanted.vary}" if len(variants) > 1 else "Balance"
    return _summary(workspace.events.start(title, game, 0, partial(_study, variants, wanted)))


def _study(variants: list[Game], wanted: NewStudy, contest: EventJob) -> Data:
    def show(title: str, done: int) -> None:
        contest.cancellation.check()
        contest.stage = f"{title}: {done:,} games"

    def keep(found: list[Balance]) -> Data:
        reports = reports_so_far(variants, found)
        contest.stage = f"{sum(it.games for it in reports):,} games"
        contest.result = {"reports": list(map(_show_report, reports))}
        return contest.result

    limits = wanted.games, wanted.seed, None
    return keep(measure_variants(variants, lambda _: ([], None), *limits, show, keep))


def _show_report(report: Report) -> Data:
    tables = [it._asdict() for it in report.tables]
    return report.to_json() | {"title": report.title, "tables": tables}


@routes.get("")
def list_events(workspace: Served) -> Data:
    return {"events": [_summary(it) for it in reversed(list(workspace.events.contests.values()))]}


@routes.get("/{number}")
def show_event(workspace: Served, number: int, first: int = 0) -> Data:
    contest, first = workspace.events.find(number), max(first, 0)
    games = [
        {
            "number": place,
            "names": it.names,
            "result": it.result,
            "score": FIRST_SCORES.get(it.result),
            "returns": it.returns,
            "reason": it.reason,
            "line": {"game": contest.game.title, "start": it.start, "moves": it.moves},
        }
        for place, it in enumerate(contest.games[first : first + GAMES_LISTED], first + 1)
    ]
    return _summary(contest) | {"result": contest.result, "games": games, "page": GAMES_LISTED}


@routes.post("/{number}/stop")
def stop_event(workspace: Served, number: int) -> Data:
    (contest := workspace.events.find(number)).cancellation.cancel()
    return _summary(contest)


def _summary(contest: EventJob) -> Data:
    return {
        "number": contest.number,
        "title": contest.title,
        "game": contest.game.title,
        "status": contest.status,
        "played": len(contest.games),
        "planned": contest.planned,
        "stage": contest.stage,
        "error": contest.error,
    }
