"""A strategy as an exported bot thinks with it: afresh for each move, under limits given then."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from plybreed.brains.ladders import TOP_LEVEL, Ladder
from plybreed.brains.seats import Seat
from plybreed.brains.uniform import ignore_parameters
from plybreed.games.game import Game
from plybreed.native import Floats, Ints, Nothing, Words, bind, inline_kernel, kernel
from plybreed.players.searching import LimitedSearch
from plybreed.players.strategy import MoveScoring
from plybreed.search.interface import CompiledSearch
from plybreed.search.limits import MAX_DEPTH, MAX_NODES
from plybreed.search.requests import Request
from plybreed.search.seating import best_index
from plybreed.search.shortlists import (
    NO_LEVEL,
    Shortlist,
    new_glance,
    new_shortlist,
    scoring_shortlist,
    searching_shortlist,
)
from plybreed.search.stopwatch import Stopwatch, restart
from plybreed.support.cancellation import Cancellation

LEVEL, NODES, DEPTH, MICROSECONDS = range(4)  # of the limits that are asked for. 0 is none
NODE_SIZES, DEPTH_SIZES = 29, 14  # no table grows beyond 2 to the first, or a depth of the second
MICROSECOND_NODES = 4  # a generous guess, which only sizes tables

SearchNumber = Callable[[int, Words, Words, Words, int], int]
"""As a seat's `choose`, after the number of one of a ladder's searches."""


class _Rung(NamedTuple):
    """A record cannot hold a list, so each leads to the next."""

    number: int
    search: CompiledSearch
    parameters: Ints
    further: SearchNumber


class _Care(NamedTuple):
    """It gives a shortlist the oversight of the level that is asked for."""

    asked: Words
    oversights: Floats
    """The player's own, and then each level's."""
    oversight: Floats
    """The shortlist's."""


class _Scoring(NamedTuple):
    care: _Care
    seat: Seat


class _Ladder(NamedTuple):
    """Its searches share one memory and one task. They are by level, by the logarithm of the
    nodes, and by depth, and the first is the player's own."""

    search: SearchNumber
    care: _Care
    own: Floats
    """The player's own nodes, depth, and soft and hard seconds."""
    level_nodes: Words
    stopwatch: Stopwatch
    nodes: Words
    depth: Words
    """These three are the task's."""


def scoring_seat(
    strategy: MoveScoring, ladder: Ladder, game: Game, asked: Words, capacity: int
) -> Seat:
    """Of all that may be asked, it heeds only a level."""
    brain, shortlist = strategy.brain, new_shortlist(game, strategy.oversight)
    seat = scoring_shortlist(brain.seat(game, capacity), shortlist, brain.mixes)
    return seat._replace(choose=bind(_score, _Scoring(_new_care(shortlist, ladder, asked), seat)))


def searching_seat(strategy: LimitedSearch, ladder: Ladder, game: Game, asked: Words) -> Seat:
    """It has one thread. A game clock gives each move the time that it would give the first."""
    own = strategy.limits._replace(threads=1)
    widest = own._replace(
        nodes=MAX_NODES, depth=MAX_DEPTH, seconds=None, clock=None, oversight=None
    )
    driver = strategy.driver(game, strategy.brain, widest, Cancellation())
    rungs = [
        own,
        *(widest._replace(nodes=it.nodes, oversight=it.oversight) for it in ladder.levels),
        *(widest._replace(nodes=1 << size) for size in range(NODE_SIZES)),
        *(widest._replace(depth=depth) for depth in range(1, DEPTH_SIZES + 1)),
    ]
    search, parameters = bind(_no_search, Nothing()), strategy.parameters()
    glance = new_glance(game, strategy.brain, own.oversight)
    for number, limits in enumerate(rungs):
        rung = searching_shortlist(driver.under(limits), glance)
        search = bind(_search, _Rung(number, rung, parameters, search))
    task, budget = driver.compiled.task, Request(own.clock).budget(own.seconds)
    task.lines[0] = 1
    levels = np.array([it.nodes for it in ladder.levels], np.int64)
    usual = np.array([own.nodes, own.depth, *budget], float)
    care = _new_care(glance.shortlist, ladder, asked)
    searches = _Ladder(search, care, usual, levels, task.stopwatch, task.nodes, task.depth)
    begin, choose = bind(ignore_parameters, Nothing()), bind(_think, searches)
    return Seat(begin, choose, np.zeros(0), np.zeros(1, np.int64))


def _new_care(shortlist: Shortlist, ladder: Ladder, asked: Words) -> _Care:
    oversights = [*shortlist.oversight, *(it.oversight for it in ladder.levels)]
    return _Care(asked, np.array(oversights, float), shortlist.oversight)


@kernel
def _score(scoring: _Scoring, state: Words, history: Words, moves: Words, seed: int) -> int:
    care = scoring.care
    care.oversight[0] = care.oversights[care.asked[LEVEL]]
    return scoring.seat.choose(state, history, moves, seed)


@kernel
def _think(ladder: _Ladder, state: Words, history: Words, moves: Words, seed: int) -> int:
    """The limits that are asked for take the place of the player's own, as its options would."""
    care, asked, own = ladder.care, ladder.care.asked, ladder.own
    has_limit = asked[NODES] | asked[DEPTH] | asked[MICROSECONDS] != 0
    level = 0 if has_limit and asked[LEVEL] == TOP_LEVEL else asked[LEVEL]
    care.oversight[0] = care.oversights[level]
    if has_limit and not level:
        care.oversight[0] = 0.0 if asked[LEVEL] else NO_LEVEL
    if has_limit or level:
        nodes = min(
            asked[NODES] or MAX_NODES, ladder.level_nodes[level - 1] if level else MAX_NODES
        )
        ladder.nodes[0], ladder.depth[0] = nodes, asked[DEPTH] or MAX_DEPTH
        seconds = asked[MICROSECONDS] / 1e6 if asked[MICROSECONDS] else math.inf
        restart(ladder.stopwatch, seconds, seconds)
    else:
        ladder.nodes[0], ladder.depth[0] = int(own[0]), int(own[1])
        restart(ladder.stopwatch, own[2], own[3])
    number = _sized_rung(asked) if has_limit and not level else level
    return ladder.search(number, state, history, moves, seed)


@inline_kernel
def _sized_rung(asked: Words) -> int:
    nodes = asked[NODES] or min(MICROSECOND_NODES * asked[MICROSECONDS], MAX_NODES)
    if not nodes:
        return TOP_LEVEL + NODE_SIZES + min(asked[DEPTH], DEPTH_SIZES)
    size = 0
    while size < NODE_SIZES - 1 and nodes >> size > 1:
        size += 1
    return TOP_LEVEL + 1 + size


@kernel
def _search(rung: _Rung, number: int, state: Words, history: Words, moves: Words, seed: int) -> int:
    if number != rung.number:
        return rung.further(number, state, history, moves, seed)
    rung.search.begin(rung.parameters)
    return best_index(rung.search, state, history, moves, seed)


@kernel
def _no_search(
    _: Nothing, number: int, state: Words, history: Words, moves: Words, seed: int
) -> int:
    return 0
