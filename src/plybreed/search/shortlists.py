"""The moves that a level weighs, whichever way it then chooses among them.

A win in one is all that it sees. Otherwise it has a first *impression* of each move, which is
blurred so that nearly equal moves change places, and now and then it overlooks one altogether.
Ties go by lot, so nothing depends on the order in which a game lists its moves.

It reads only the determinization that every player is given, and further guesses like it.
"""

import math
from typing import NamedTuple

import numpy as np

from plybreed.brains.brain import Brain, Offer
from plybreed.brains.estimates import Estimator, estimate_from_mover, new_estimator, worth_to
from plybreed.brains.layers import draw
from plybreed.brains.predictors import guide_for, predictor_for
from plybreed.brains.seats import MAX_VALUE, Guide, Predictor, Seat
from plybreed.games.game import Game
from plybreed.games.observations import Observer, determinize
from plybreed.games.random_play import random_move, random_returns
from plybreed.games.returns import fill_returns
from plybreed.games.rules import CHANCE, DRAW, MOVER, Rules
from plybreed.native import (
    MAX_SEED,
    Floats,
    Ints,
    Singles,
    Words,
    bind,
    bind_all,
    copy_words,
    inline_kernel,
    kernel,
    mix,
)
from plybreed.search.interface import CompiledSearch

NO_LEVEL = -1.0  # in place of an oversight
GUESSES = 64  # at what is hidden. A move that wins in them all is taken for a win
LAPSE = 2 / 3  # times the square of the oversight: the chance of overlooking a move at the root
SWAY = (
    1.4  # times the oversight: the blur, as a share of the best move's lead over the middling one
)
VERDICTS = 3  # the scores that it takes to tell a win, a draw and a loss
MOST_ROLLS = 256  # in a row, between a move and the position that it is judged by
TIES, BLUR, LAPSES, WIDTH, GUESS, DICE, DRAWING = range(0x1E7E1, 0x1E7E8)  # addresses


class Shortlist(NamedTuple):
    rules: Rules
    observer: Observer
    guesses: int
    """0 if nothing is hidden, and -1 if what is hidden cannot be guessed."""
    has_margins: bool
    """Whether one win may score more than another."""
    oversight: Floats
    """One number, which may be NO_LEVEL."""
    state: Words
    replies: Words
    impressions: Floats
    lots: Words
    """These two are by the index of a move."""
    order: Words
    """The indexes of those that it weighs, most striking first."""
    length: Words
    moves: Words
    """The same as moves, for a search."""

    def last_moves(self) -> Words:
        return self.moves[: self.length[0]].copy()


def new_shortlist(game: Game, oversight: float | None) -> Shortlist:
    sizes = game.state_size, *[game.max_moves] * 4, 1
    state, replies, lots, order, moves, length = (np.zeros(it, np.int64) for it in sizes)
    guesses = -1 if game.cannot_guess else GUESSES * game.hides_information
    level = np.array([NO_LEVEL if oversight is None else oversight], float)
    by_move = replies, np.zeros(game.max_moves), lots, order
    has_margins = game.has_scores and len(np.unique(random_returns(game))) > VERDICTS
    facts = game.rules, game.observer, guesses, has_margins
    return Shortlist._make([*facts, level, state, *by_move, length, moves])


class Glance(NamedTuple):
    """What gives a search its impressions: a brain's priors, or else the value after each move."""

    shortlist: Shortlist
    predictor: Predictor
    guide: Guide
    is_guided: bool
    estimator: Estimator
    is_plain_duel: bool
    priors: Singles
    weights: Words
    returns: Floats


def new_glance(game: Game, brain: Brain, oversight: float | None) -> Glance:
    return Glance(
        new_shortlist(game, oversight),
        predictor_for(brain, game),
        guide_for(brain, game, candidates=1),
        Offer.GUIDANCE in brain.offers,
        new_estimator(game),
        game.is_plain_duel,
        np.zeros(game.max_moves, np.float32),
        np.zeros(game.max_moves, np.int64),
        np.zeros(game.players),
    )


class _Searching(NamedTuple):
    glance: Glance
    search: CompiledSearch


def searching_shortlist(search: CompiledSearch, glance: Glance) -> CompiledSearch:
    """It weighs about the square root of its nodes, and every move if each needs a score."""
    begin, start = bind_all(_Searching(glance, search), _begin_search, _start_search)
    return search._replace(begin=begin, start=start)


class _Scoring(NamedTuple):
    shortlist: Shortlist
    seat: Seat
    mixes: bool


def scoring_shortlist(seat: Seat, shortlist: Shortlist, mixes: bool) -> Seat:
    """A move brain's, whose scores are its impressions. One that `mixes` is left its new odds."""
    return seat._replace(choose=bind(_choose_scored, _Scoring(shortlist, seat, mixes)))


@kernel
def _begin_search(searching: _Searching, parameters: Ints) -> None:
    searching.search.begin(parameters)
    if searching.glance.shortlist.oversight[0] > 0:
        searching.glance.predictor.begin(parameters)


@kernel
def _start_search(
    searching: _Searching, state: Words, history: Words, moves: Words, seed: int
) -> None:
    search, shortlist, task = searching.search, searching.glance.shortlist, searching.search.task
    oversight, was_given = shortlist.oversight[0], task.given_moves[0]
    if oversight == NO_LEVEL or task.all_moves[0]:
        _list_all(shortlist, moves)
    else:
        _list_wins_or_all(shortlist, state, moves, seed)
        shortlist.impressions[: len(moves)] = 0
        if oversight > 0:
            _take_glance(searching.glance, state, moves, seed)
        width = math.sqrt(task.nodes[0]) + _share(seed, WIDTH)
        _rank(shortlist, moves, int(width), seed)
    count = shortlist.length[0]
    for place in range(count):
        shortlist.moves[place] = moves[shortlist.order[place]]
    task.given_moves[0] = was_given != 0 or oversight > 0 or count < len(moves)
    search.start(state, history, shortlist.moves[:count], seed)
    task.given_moves[0] = was_given


@kernel
def _choose_scored(scoring: _Scoring, state: Words, history: Words, moves: Words, seed: int) -> int:
    shortlist, scores = scoring.shortlist, scoring.seat.scores[: len(moves)]
    own = scoring.seat.choose(state, history, moves, seed)
    if shortlist.oversight[0] == NO_LEVEL:
        return own
    _list_wins_or_all(shortlist, state, moves, seed)
    if scoring.mixes:
        _blur_odds(shortlist, scores)
        return draw(scores, mix(seed, DRAWING))
    copy_words(shortlist.impressions, scores)
    _rank(shortlist, moves, len(moves), seed)
    return shortlist.order[0]


@inline_kernel
def _list_all(shortlist: Shortlist, moves: Words) -> None:
    shortlist.length[0] = len(moves)
    for index in range(len(moves)):
        shortlist.order[index] = index


@kernel
def _list_wins_or_all(shortlist: Shortlist, state: Words, moves: Words, seed: int) -> None:
    """A player that holds nothing back may go on for a larger win."""
    plays_on = shortlist.has_margins and shortlist.oversight[0] == 0
    shortlist.length[0] = 0
    for index in range(0 if plays_on or shortlist.guesses < 0 else len(moves)):
        if _surely_wins(shortlist, state, moves[index], seed):
            shortlist.order[shortlist.length[0]] = index
            shortlist.length[0] += 1
    if shortlist.length[0] == 0:
        _list_all(shortlist, moves)


@inline_kernel
def _surely_wins(shortlist: Shortlist, state: Words, move: int, seed: int) -> bool:
    rules, after = shortlist.rules, shortlist.state
    for guess in range(shortlist.guesses + 1):
        copy_words(after, state)
        if guess:
            determinize(shortlist.observer, after, mix(mix(seed, GUESS), guess))
        rules.play(after, move)
        winner = DRAW if rules.legal_moves(after, shortlist.replies) else rules.result(after)
        if winner == DRAW or rules.stakes.teams[winner] != rules.stakes.teams[state[MOVER]]:
            return False
    return True


@kernel
def _take_glance(glance: Glance, state: Words, moves: Words, seed: int) -> None:
    shortlist, predictor = glance.shortlist, glance.predictor
    predictor.focus(state)
    if glance.is_guided:
        glance.guide.fill_priors(state, moves, glance.priors)
    elif predictor.has_priors:
        predictor.predict(state, moves, glance.priors)
    for index in shortlist.order[: shortlist.length[0]]:
        if glance.is_guided or predictor.has_priors:
            shortlist.impressions[index] = glance.priors[index]
        else:
            copy_words(shortlist.state, state)
            shortlist.rules.play(shortlist.state, moves[index])
            shortlist.impressions[index] = _worth(glance, state[MOVER], mix(seed, DICE))


@inline_kernel
def _worth(glance: Glance, side: int, seed: int) -> float:
    """Of the shortlist's state, once any dice are rolled. They fall alike after every move."""
    rules, state, replies = glance.shortlist.rules, glance.shortlist.state, glance.shortlist.replies
    count = rules.legal_moves(state, replies)
    for roll in range(MOST_ROLLS):
        if count == 0 or state[MOVER] != CHANCE:
            break
        outcome = random_move(rules, state, replies[:count], glance.weights, mix(seed, roll))
        rules.play(state, outcome)
        count = rules.legal_moves(state, replies)
    if count == 0 or state[MOVER] == CHANCE or rules.is_drawn(state):
        fill_returns(rules.stakes, state, DRAW if count else rules.result(state), glance.returns)
        if glance.is_plain_duel:
            return MAX_VALUE * glance.returns[side]
    else:
        score = glance.predictor.predict(state, replies[:count], glance.priors)
        if glance.is_plain_duel:
            return float(score if state[MOVER] == side else -score)
        if len(glance.predictor.returns):
            copy_words(glance.returns, glance.predictor.returns)
        else:
            estimate_from_mover(glance.estimator, state, score, glance.returns)
    return worth_to(side, glance.returns, rules.stakes.teams, glance.estimator.is_duel)


@kernel
def _rank(shortlist: Shortlist, moves: Words, width: int, seed: int) -> None:
    """Put those listed in order, and keep up to `width` if any looks better than most."""
    order, impressions = shortlist.order[: shortlist.length[0]], shortlist.impressions
    oversight = shortlist.oversight[0]
    for index in order:
        shortlist.lots[index] = mix(mix(seed, TIES), moves[index])
    _sort(shortlist)
    if oversight == 0:
        return
    lead = impressions[order[0]] - impressions[order[len(order) // 2]]
    blur, seen = SWAY * oversight * lead if lead < math.inf else 0.0, 0
    for place in range(len(order)):
        index = order[place]
        impressions[index] += blur * _share(shortlist.lots[index], BLUR)
        if _share(shortlist.lots[index], LAPSES) >= LAPSE * oversight * oversight:
            order[seen] = index
            seen += 1
    shortlist.length[0] = max(seen, 1)
    _sort(shortlist)
    if lead > 0:
        shortlist.length[0] = min(shortlist.length[0], width)


@kernel
def _sort(shortlist: Shortlist) -> None:
    order, impressions, lots = shortlist.order, shortlist.impressions, shortlist.lots
    for end in range(1, shortlist.length[0]):
        index, place = order[end], end
        while place > 0:
            other = order[place - 1]
            if (impressions[other], lots[other]) >= (impressions[index], lots[index]):
                break
            order[place], place = other, place - 1
        order[place] = index


@inline_kernel
def _blur_odds(shortlist: Shortlist, odds: Floats) -> None:
    """On a whim it takes any of those listed, and it always does if they had no odds."""
    listed, kept, total = shortlist.order[: shortlist.length[0]], shortlist.impressions, 0.0
    for index in listed:
        kept[index] = odds[index]
        total += odds[index]
    whim = shortlist.oversight[0] * shortlist.oversight[0] if total else 1.0
    odds.fill(0)
    for index in listed:
        odds[index] = whim / len(listed) + ((1 - whim) * kept[index] / total if total else 0.0)


@inline_kernel
def _share(seed: int, address: int) -> float:
    """At random, from 0 to 1."""
    return mix(seed, address) / MAX_SEED
