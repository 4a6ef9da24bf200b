"""A whole tuning: from its start or its folder, to a match of the result against the start."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from plybreed.arena.events.event import MAX_GAMES, RANDOM, Event, plays_by_lot
from plybreed.arena.events.folders import EventFolder, event_inputs
from plybreed.arena.events.matches import MatchResult, play_match
from plybreed.arena.events.returns import Rotations
from plybreed.arena.events.runner import Fixture, Runner
from plybreed.arena.events.tuning.parameters import Parameters
from plybreed.arena.events.tuning.spsa import Copies, TuningState, rounds
from plybreed.arena.play.rotations import Rotation, Seating, rotation_length
from plybreed.native import derive_seed
from plybreed.players.player import Player
from plybreed.support.errors import InputError, check_range
from plybreed.support.inputs.record import Inputs

FORMAT = 1

Save = Callable[[TuningState], None]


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
    has_rivals = rotation_length(event.game.teams) > 1
    seating = Seating.BY_TEAM if has_rivals else Seating.ONE_AT_A_TIME
    length = Rotation.of(event.game.teams, 2, seating).games
    pairs = -(-check_range("The number of games", games, 2, MAX_GAMES) // length)
    check_range("The number of games in the last match", match_games, 2, MAX_GAMES)
    folder = EventFolder(out, "tuning", FORMAT) if out else None
    if folder and (stored := folder.stored()):
        event = folder.with_own_judge(event.as_begun(stored.get("openings") != RANDOM))
    start, conditions = parameters.player({}), event.conditions(pairs)
    progress = TuningState(0, parameters.start.tolist(), parameters.start.tolist())
    settings = _settings(event, parameters, start, length * pairs)
    inputs = event_inputs(event, [start], conditions)
    with _kept_in(folder, event, settings, inputs, progress) as (progress, save):
        resumed_from = length * progress.pairs
        if event.progress:
            event.progress(resumed_from)
        with event.arena(conditions, [start]) as arena:
            arena.warm_up(start.strategy)
            runner = Runner(event, arena, "tuning", plays_by_lot(start))
            runner.games = resumed_from
            play = partial(_leads, runner, parameters, seating, length)
            for progress in rounds(play, event.seed, parameters, progress, pairs):  # noqa: B020 - its last
                save(progress)
    values = parameters.values(np.array(progress.mean))
    result = replace(parameters.player(values), name="the result")
    fresh = replace(event, seed=derive_seed(event.seed, "result"))
    match = play_match(
        fresh, [result, replace(start, name="the start")], match_games, None, seating
    )
    return Tuned(values, parameters.text(values), resumed_from, match)


def _leads(
    runner: Runner,
    parameters: Parameters,
    seating: Seating,
    length: int,
    copies: Copies,
    numbers: range,
) -> np.ndarray:
    """Returns have any size, so they are scaled to spread as a pair's points do between equals."""
    fixtures = [
        Fixture([*map(parameters.player, both)], range(length * at, length * (at + 1)), seating)
        for both, at in zip(copies, numbers, strict=True)
    ]
    results = runner.results(fixtures)
    if runner.event.game.is_plain_duel:
        return results.points.reshape(-1, 2).sum(axis=1) - 2
    leads = Rotations(results).returns @ (1, -1)
    return leads * np.sqrt(2 / (np.mean(leads**2) or 1))


def _settings(event: Event, parameters: Parameters, start: Player, games: int) -> dict[str, Any]:
    """All that decides the games. It names the player only to compare it, never to load it."""
    return {
        "game": event.game.title,
        "player": start.text,
        "brain": start.brain and start.brain.identity(),
        "vary": list(map(list, parameters.each)),
        "games": games,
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
    start: TuningState,
) -> Iterator[tuple[TuningState, Save]]:
    if folder is None:
        yield start, lambda _: None
        return

    def save(progress: TuningState) -> None:
        folder.write(settings | {"progress": progress._asdict()})
        folder.record(inputs, event)

    with folder.locked("tuning"):
        if stored := folder.stored():
            folder.check(settings, inputs, digests=["brain"])
        yield _stored_progress(folder, len(start.setting)) if stored else start, save


def _stored_progress(folder: EventFolder, parameters: int) -> TuningState:
    with suppress(KeyError, ValueError, TypeError):
        progress = TuningState(**folder.stored()["progress"])
        shares = np.array([progress.setting, progress.mean], float).reshape(2, parameters)
        counts = all(type(it) is int and it >= 0 for it in (progress.pairs, progress.averaged))
        if counts and np.all((shares >= 0) & (shares <= 1)):
            return progress
    raise InputError(f"{folder.settings_file} is damaged. Choose another --out.")
