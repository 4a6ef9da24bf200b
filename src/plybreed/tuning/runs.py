"""A whole tuning: from its start or its folder, to a match of the result against the start."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from plybreed.arena.events import MAX_GAMES, RANDOM, Event
from plybreed.arena.logbook import check_unchanged, read_stored
from plybreed.arena.matches import MatchResult, play_match
from plybreed.errors import InputError, check_range
from plybreed.files import holds_other_files, locked_folder, write_safely
from plybreed.native import derive_seed
from plybreed.players.player import Player
from plybreed.tuning.parameters import Parameters
from plybreed.tuning.spsa import Progress, rounds

FORMAT = 1
STATE_FILE = "tuning.json"

Save = Callable[[Progress], None]


class Tuned(NamedTuple):
    options: dict[str, float]
    player: str
    """Its text, with those options."""
    resumed_from: int
    match: MatchResult
    """Against the player as it was given."""


def tune(
    event: Event, parameters: Parameters, games: int, match_games: int, out: Path | None
) -> Tuned:
    pairs = (check_range("The number of games", games, 2, MAX_GAMES) + 1) // 2
    check_range("The number of games in the last match", match_games, 2, MAX_GAMES)
    if out and (out / STATE_FILE).is_file():
        event = event.as_begun(read_stored(out / STATE_FILE, FORMAT).get("openings") != RANDOM)
    start, conditions = parameters.player({}), event.conditions(pairs)
    advance = event.progress or (lambda _: None)
    progress = Progress(0, parameters.start.tolist(), parameters.start.tolist())
    with _kept_in(out, _settings(event, parameters, start, pairs), progress) as (progress, save):
        resumed_from = played = progress.pairs
        advance(2 * played)
        with event.arena(conditions, [start]) as arena:
            arena.warm_up(start.strategy)
            for progress in rounds(event, arena, parameters, progress, pairs):  # noqa: B020 - its last
                save(progress)
                advance(2 * (progress.pairs - played))
                played = progress.pairs
    values = parameters.values(np.array(progress.mean))
    result = replace(parameters.player(values), name="the result")
    fresh = replace(event, seed=derive_seed(event.seed, "result"))
    match = play_match(fresh, result, replace(start, name="the start"), match_games, None)
    return Tuned(values, parameters.text(values), 2 * resumed_from, match)


def _settings(event: Event, parameters: Parameters, start: Player, pairs: int) -> dict[str, Any]:
    """All that decides the games. It names the player only to compare it, never to load it."""
    return {
        "game": event.game.title,
        "player": start.text,
        "brain": start.brain and start.brain.identity(),
        "vary": list(map(list, parameters.each)),
        "games": 2 * pairs,
        "seed": event.seed,
        "openings": str(event.openings),
        "adjudication": [getattr(event.adjudication, it) for it in ("resign", "draw", "max_plies")],
    }


@contextmanager
def _kept_in(
    folder: Path | None, settings: Mapping[str, Any], start: Progress
) -> Iterator[tuple[Progress, Save]]:
    if folder is None:
        yield start, lambda _: None
        return
    if folder.is_file() or holds_other_files(folder, STATE_FILE):
        raise InputError(f"{folder} holds other files and no tuning. Choose another --out.")

    def save(progress: Progress) -> None:
        state = {"format": FORMAT, **settings, "progress": progress._asdict()}
        write_safely(folder / STATE_FILE, json.dumps(state, indent=2) + "\n")

    with locked_folder(folder, "tuning"):
        yield _stored(path, settings) if (path := folder / STATE_FILE).exists() else start, save


def _stored(path: Path, settings: Mapping[str, Any]) -> Progress:
    stored, damaged = (
        read_stored(path, FORMAT),
        InputError(f"{path} is damaged. Choose another --out."),
    )
    check_unchanged(f"The tuning in {path.parent}", stored, settings)
    try:
        progress = Progress(**stored["progress"])
        shares = np.array([progress.setting, progress.mean], float).reshape(
            2, len(settings["vary"])
        )
        counts = all(type(it) is int and it >= 0 for it in (progress.pairs, progress.averaged))
    except (KeyError, ValueError, TypeError):
        raise damaged from None
    if not (counts and np.all((shares >= 0) & (shares <= 1))):
        raise damaged
    return progress
