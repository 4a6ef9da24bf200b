"""People's games, in a file for each name, and their ratings against the levels."""

import hashlib
import json
from collections import defaultdict
from datetime import date
from pathlib import Path
from threading import Lock

from fastapi import APIRouter
from pydantic import Field

from plybreed.arena.ratings.joint import performance
from plybreed.players.built_in import champion_ladder
from plybreed.players.ranking import strongest_first
from plybreed.records.transcript import Ending
from plybreed.search.levels import ALPHA_BETA
from plybreed.support.errors import InputError
from plybreed.support.files import check_format, read_lines
from plybreed.support.settings import validate
from plybreed.support.writing import write_safely
from plybreed.web.choices import PlayerChoice
from plybreed.web.lines import Body, Data, GameLine, Text, line_to
from plybreed.web.playing import Finished
from plybreed.web.workspace import Served, Workspace

FORMAT = 1
PROFILES_FOLDER = "profiles"
GAMES_SHOWN, MAX_GAMES, MAX_PROFILES = 100, 10_000, 1000

routes, _writing = APIRouter(), Lock()


class ProfileGame(Body):
    """A line of a profile's file."""

    format: int
    profile: str
    date: str
    line: GameLine
    side: int
    opponent: str
    level: int | None
    """None unless the game counts for the rating."""
    score: float
    reason: str
    id: str = ""
    """The page's name for the game, by which a second report of it is known."""


class FinishedGame(Finished):
    profile: str = Field(min_length=1, max_length=60, pattern=r"\S")
    side: int = Field(ge=0, le=1)
    opponent: PlayerChoice
    helped: bool
    """By a hint, an undo or the evaluation bar."""
    id: Text = ""


@routes.get("/profiles")
def list_profiles(workspace: Served) -> Data:
    names = []
    for path in workspace.path(PROFILES_FOLDER).glob("*.jsonl"):
        try:
            names.append(_read_entry(path, 1, next(read_lines(path), "")).profile)
        except InputError:
            continue  # it says why once its name is typed
    return {"profiles": sorted(names, key=str.casefold)}


@routes.get("/profile")
def show_profile(workspace: Served, name: Text) -> Data:
    entries, rated = _read_profile(_path_for(workspace, name)), defaultdict(list)
    for entry in entries:
        if entry.level:
            rated[entry.line.game].append(entry)
    return {
        "ratings": {game: _rating(game, games) for game, games in rated.items()},
        "games": [entry.model_dump() for entry in entries[::-1][:GAMES_SHOWN]],
    }


@routes.post("/profile")
def add_game(workspace: Served, report: FinishedGame) -> Data:
    played, name = report.played(workspace), report.profile.strip()
    played.position.game.require_duel(
        "A profile", "A match in the arena rates players at any game."
    )
    if played.ending is Ending.UNFINISHED:
        raise InputError("A profile keeps only finished games.")
    game, line = played.position.game, GameLine(**line_to(played.position))
    standard = PlayerChoice(source=strongest_first(game)[0], level=report.opponent.level)
    usual = report.start is None or line.start is None
    counts = report.opponent == standard and not report.helped and usual
    entry = ProfileGame(
        format=FORMAT,
        profile=name,
        date=(report.date or date.today()).isoformat(),
        line=line,
        side=report.side,
        opponent=report.names[1 - report.side],
        level=standard.level if counts else None,
        score=0.5 if played.winner is None else float(played.winner == report.side),
        reason=played.reason,
        id=report.id,
    )
    with _writing:
        _append(_path_for(workspace, name), entry)
    return show_profile(workspace, name)


def _append(path: Path, entry: ProfileGame) -> None:
    path.parent.mkdir(exist_ok=True)
    entries = _read_profile(path)
    if entry.id and any(each.id == entry.id for each in entries):
        return
    entries.append(entry)
    if len(entries) > MAX_GAMES or (
        not path.exists() and len(list(path.parent.iterdir())) >= MAX_PROFILES
    ):
        raise InputError(f"A folder keeps {MAX_PROFILES:,} profiles, of {MAX_GAMES:,} games each.")
    write_safely(path, "".join(json.dumps(each.model_dump()) + "\n" for each in entries))


def _rating(title: str, games: list[ProfileGame]) -> Data:
    ladder = champion_ladder(title) or ALPHA_BETA.usual_ladder()
    opponents = [ladder.elo_of(entry.level or 1) for entry in games]
    rating = performance(opponents, [entry.score for entry in games])
    level, low, high = (None if elo is None else ladder.number_for(elo) for elo in rating)
    return {"games": len(games), "level": level, "low": low, "high": high}


def _path_for(workspace: Workspace, name: str) -> Path:
    digest = hashlib.sha256(name.strip().casefold().encode(errors="replace")).hexdigest()
    return workspace.path(f"{PROFILES_FOLDER}/{digest[:16]}.jsonl")


def _read_profile(path: Path) -> list[ProfileGame]:
    lines = enumerate(read_lines(path), 1) if path.exists() else ()
    return [_read_entry(path, number, line) for number, line in lines if line.strip()]


def _read_entry(path: Path, number: int, line: str) -> ProfileGame:
    try:
        fields = dict(json.loads(line))
    except (ValueError, TypeError, RecursionError):
        raise InputError(f"Line {number:,} of {path} is damaged. Mend it or delete it.") from None
    check_format(fields.get("format"), FORMAT, path)
    return validate(ProfileGame, fields)
