"""What a class cannot declare, found by playing it at random. It is the same on every load."""

import math
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

import numpy as np

from plybreed.games.python.adapter import Adapter, Snapshot, Traits
from plybreed.games.python.nodes import UNREPEATABLE
from plybreed.games.python.referee import is_won_or_lost
from plybreed.games.python.trails import WORD_BITS
from plybreed.games.rules import CHANCE
from plybreed.support.errors import InputError, RulesError

GAMES, LONGEST_GAME, MOST_PLIES, MOST_MOVES_LISTED = 32, 1000, 1000, 20_000
SAMPLE_EVERY, AUDIT_EVERY, FIRST_AUDITS = 5, 97, 4  # plies

FEWEST_MOVES, MOST_MOVES, WIDER = 512, 30_000, 4  # the limit is so much wider than the widest met
FEWEST_PLIES, USUAL_MOST_PLIES, LONGER = 1000, 10_000, 20
GUESSES = 8  # that a trail has room for, one after another
FEW_GAMES = 4  # which may have one sum by luck
FEWEST_SAMPLES = 8
SMALL_CODES = 4096


class Ply(NamedTuple):
    mover: int
    codes: list[int]


class Survey(NamedTuple):
    games: list[list[Ply]]
    returns: list[tuple[float, ...]]
    """Of those that ended."""
    samples: list[Snapshot]
    names: dict[int, str]
    """Of the sides' moves, by code."""


def survey(adapter: Adapter, games: int = GAMES) -> Survey:
    found, listed, plies = Survey([], [], [], {}), 0, 0
    while len(found.games) < games and listed < MOST_MOVES_LISTED and plies < MOST_PLIES:
        found.games.append(game := list(_play(adapter, found, len(found.games))))
        listed, plies = listed + sum(len(it.codes) for it in game), plies + len(game)
    if not plies:
        raise InputError("The game is over before its first move.")
    if found.games[0] != list(_play(adapter, Survey([], [], [], {}), 0)):
        raise RulesError(UNREPEATABLE)
    return found


def _play(adapter: Adapter, found: Survey, seed: int) -> Iterator[Ply]:
    snapshot, random = adapter.start(seed), Random(seed)
    for ply in range(min(adapter.ends_at or LONGEST_GAME, LONGEST_GAME)):
        if ply + seed < FIRST_AUDITS or (ply + 13 * seed) % AUDIT_EVERY == 0:
            adapter.audit(snapshot)
        if ply < 2 or (ply + seed) % SAMPLE_EVERY == 0:
            found.samples.append(adapter.copy(snapshot))
        mover, (moves, codes) = adapter.mover(snapshot), adapter.legal_moves(snapshot)
        if not codes:
            if seed < FIRST_AUDITS:
                adapter.audit(snapshot)
            found.returns.append(tuple(adapter.scores(snapshot, True)))
            return
        yield Ply(mover, codes)
        if mover != CHANCE and not found.names.keys() >= set(codes):
            found.names.update(zip(codes, adapter.names(snapshot, moves), strict=True))
        weights = adapter.chances(snapshot) if mover == CHANCE else None
        adapter.play(snapshot, random.choices(moves, weights)[0])


def traits_of(adapter: Adapter, found: Survey, declared: dict[str, Any]) -> Traits:
    """`declared` has any that the game has set for itself."""
    plies = [ply for game in found.games for ply in game]
    widest, longest = max(len(it.codes) for it in plies), max(map(len, found.games))
    is_solo = len(adapter.teams) == 1  # and then a good player may last far longer
    most_plies = USUAL_MOST_PLIES if is_solo and longest > 50 else LONGER * longest
    max_plies = adapter.ends_at or min(max(most_plies, FEWEST_PLIES), USUAL_MOST_PLIES)
    widths = [len(it.codes).bit_length() for it in plies]
    bits = max(widths) if adapter.ends_at else np.mean(widths)  # a length that is set must fit
    is_decided = any(map(any, found.returns)) and not is_solo
    has_scores = not is_decided or not all(
        is_won_or_lost(adapter.teams, it) for it in found.returns
    )
    sums = [sum(it) for it in found.returns] + [0] * (len(found.returns) < FEW_GAMES)
    is_varied = is_solo or adapter.has_chance or adapter.hides_information
    opening = 4 if len(adapter.teams) == 2 else len(adapter.teams)
    return Traits(
        max_moves=min(max(WIDER * widest, FEWEST_MOVES), MOST_MOVES),
        max_plies=max_plies,
        trail_bits=math.ceil(max_plies * (1.2 * bits + 1))
        + 2 * WORD_BITS * (1 + GUESSES * adapter.hides_information),
        has_scores=has_scores,
        is_duel=adapter.teams == (0, 1) and math.isclose(min(sums), max(sums), abs_tol=1e-9),
        snapshot_bytes=0,
        opening_plies=0
        if is_varied
        else min(opening, int(np.median([*map(len, found.games)])) // 3),
        most_samples=max(len(found.games) ** 2 // 4, FEWEST_SAMPLES),  # few, if they are dear
        actions=_actions(found.names),
    )._replace(**declared)


def _actions(names: dict[int, str]) -> list[int]:
    if all(0 <= it < SMALL_CODES for it in names):
        return []
    return sorted(names, key=names.__getitem__)
