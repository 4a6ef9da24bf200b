"""Games as pure jobs: the same batch gives the same results wherever it runs."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from plybreed.arena import loop
from plybreed.brains.brain import Brain, new_mind
from plybreed.errors import InputError
from plybreed.games.game import Game
from plybreed.native import WordGrid, pointer


class Encounter(NamedTuple):
    """Games between two brains. A starts the even-numbered ones, and B the odd."""

    a: Brain
    b: Brain
    games: int
    seed: int
    opening_plies: int
    first_game: int = 0


def split_into_batches(encounters: Iterable[Encounter], size: int) -> Iterator[list[Encounter]]:
    """Cut encounters, in order, into batches of up to `size` games between the same two kinds."""
    batch: list[Encounter] = []
    room = size
    for encounter in encounters:
        while encounter.games:
            if batch and (room == 0 or _kinds(batch[0]) != _kinds(encounter)):
                yield batch
                batch, room = [], size
            if encounter.games <= room:
                batch.append(encounter)
                room -= encounter.games
                break
            batch.append(encounter._replace(games=room))
            encounter = encounter._replace(
                games=encounter.games - room, first_game=encounter.first_game + room
            )
            room = 0
    if batch:
        yield batch


def play_batch(game: Game, batch: Sequence[Encounter]) -> WordGrid:
    """A row for each game, with the fields that `loop` names."""
    seat_a, spans_a = _seat(game, [encounter.a for encounter in batch])
    seat_b, spans_b = _seat(game, [encounter.b for encounter in batch])
    schedule = np.array(
        [
            (each.seed, each.first_game, each.games, each.opening_plies, *span_a, *span_b)
            for each, span_a, span_b in zip(batch, spans_a, spans_b, strict=True)
        ],
        np.int64,
    )
    table = loop.Table(
        np.zeros(game.state_size, np.int64), np.zeros(game.max_moves, np.int64), game.max_plies
    )
    results = np.zeros((sum(each.games for each in batch), loop.RESULT_FIELDS), np.int64)
    pointer(loop.play_schedule)(game.rules, (seat_a, seat_b), table, schedule, results)
    if loop.OVERRUN in results[:, loop.POINTS]:
        raise InputError(f"A game of {game} went on past its limit of {game.max_plies} plies.")
    return results


def _kinds(encounter: Encounter) -> tuple[str, str]:
    return encounter.a.kind, encounter.b.kind


def _seat(game: Game, brains: list[Brain]) -> tuple[loop.Seat, list[tuple[int, int]]]:
    """One seat for brains of one kind, and where each one's parameters lie in it."""
    parameters = [brain.parameters() for brain in brains]
    spans = list(pairwise(accumulate(map(len, parameters), initial=0)))
    mind = new_mind(game, np.concatenate(parameters), brains[0].scratch_rows(game))
    return loop.Seat(brains[0].chooser(), mind), spans
