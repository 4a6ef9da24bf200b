"""A whole tuning: from its start or its folder, to a match of the result against the start."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from plybreed.arena.events.event import MAX_GAMES, RANDOM, Event
from plybreed.arena.events.folders import EventFolder, event_inputs
from plybreed.arena.events.matches import MatchResult, play_match
from plybreed.arena.events.runner import Fixture, Runner
from plybreed.arena.events.tuning.parameters import Parameters
from plybreed.arena.events.tuning.spsa import Copies, Progress, rounds
from plybreed.native import derive_seed
from plybreed.players.player import Player
from plybreed.support.errors import InputError, check_range
from plybreed.support.inputs.record import Inputs

FORMAT = 1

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
    folder = EventFolder(out, "tuning", FORMAT) if out else None
    if folder and (stored := folder.stored()):
        event = folder.with_own_judge(event.as_begun(stored.get("openings") != RANDOM))
    start, conditions = parameters.player({}), event.conditions(pairs)
    progress = Progress(0, parameters.start.tolist(), parameters.start.tolist())
    settings = _settings(event, parameters, start, pairs)
    inputs = event_inputs(event, [start], conditions)
    with _kept_in(folder, event, settings, inputs, progress) as (progress, save):
        resumed_from = 2 * progress.pairs
        if event.progress:
            event.progress(resumed_from)
        with event.arena(conditions, [start]) as arena:
            arena.warm_up(start.strategy)
            runner = Runner(event, arena, "tuning")
            runner.games = resumed_from
            play = partial(_leads, runner, parameters)
            for progress in rounds(play, event.seed, parameters, progress, pairs):  # noqa: B020 - its last
                save(progress)
    values = parameters.values(np.array(progress.mean))
    result = replace(parameters.player(values), name="the result")
    fresh = replace(event, seed=derive_seed(event.seed, "result"))
    match = play_match(fresh, result, replace(start, name="the start"), match_games, None)
    return Tuned(values, parameters.text(values), resumed_from, match)


def _leads(runner: Runner, parameters: Parameters, copies: Copies, numbers: range) -> np.ndarray:
    fixtures = [
        Fixture(parameters.player(a), parameters.player(b), range(2 * number, 2 * number + 2))
        for (a, b), number in zip(copies, numbers, strict=True)
    ]
    return runner.points(fixtures).reshape(-1, 2).sum(axis=1) - 2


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
    folder: EventFolder | None,
    event: Event,
    settings: dict[str, Any],
    inputs: Inputs,
    start: Progress,
) -> Iterator[tuple[Progress, Save]]:
    if folder is None:
        yield start, lambda _: None
        return

    def save(progress: Progress) -> None:
        folder.write(settings | {"progress": progress._asdict()})
        folder.record(inputs, event)

    with folder.locked("tuning"):
        if stored := folder.stored():
            folder.check(settings, inputs, digests=["brain"])
        yield _stored_progress(folder, len(start.setting)) if stored else start, save


def _stored_progress(folder: EventFolder, parameters: int) -> Progress:
    with suppress(KeyError, ValueError, TypeError):
        progress = Progress(**folder.stored()["progress"])
        shares = np.array([progress.setting, progress.mean], float).reshape(2, parameters)
        counts = all(type(it) is int and it >= 0 for it in (progress.pairs, progress.averaged))
        if counts and np.all((shares >= 0) & (shares <= 1)):
            return progress
    raise InputError(f"{folder.settings_file} is damaged. Choose another --out.")
