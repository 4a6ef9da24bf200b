"""Measuring where a player's levels belong, so that each is about as much stronger as the last.

In each round every level meets a weaker one, and the first meets `random`. The levels are then
placed afresh on the curve of all the games so far. High ones are dear, and get what time is left.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

import numpy as np

from plybreed.arena.events.event import Event
from plybreed.arena.play.arena import Arena, open_arena
from plybreed.arena.play.balanced_openings import judges_for
from plybreed.arena.play.batches import Matchup
from plybreed.arena.ratings.curves import Curve, Trial
from plybreed.brains.brain import Brain
from plybreed.brains.ladders import TOP_LEVEL, Ladder
from plybreed.brains.uniform import UniformBrain
from plybreed.games.game import Game
from plybreed.native import Floats, available_cores, derive_seed
from plybreed.players.options import Options
from plybreed.players.searchers import brain_strategy
from plybreed.players.strategy import MoveScoring, Strategy
from plybreed.search.levels import GLANCE, Efforts
from plybreed.training.deadlines import Deadline, play_until
from plybreed.training.meetings import edge, games_to_a_deal, meeting

LEAST_STEP, MOST_STEP = 100, 230  # Elo, which leave room for error within 80 and 300
REACHING_STEP = 250  # the most, if level 10 is then at full strength
AMPLE_STEP = 130  # for the sake of steps so large, level 1 may be more careless than a glance
CLEAR_LEAD = 80  # Elo
NEAR_ENOUGH = 10  # Elo below the best, where more effort gains next to nothing
LARGEST_ERROR = 80  # the standard error of a step that counts as measured
ROUNDS = (30, 0.12), (60, 0.2), (150, 0.35), (500, 1.0)  # the games of a step; of the time left
TELLING_GAMES, FEWEST_GAMES = 12, 40  # fewer say too little of a step, or of a whole ladder
GLANCE_NODES = 100  # cost about as much as a move does before its search begins
UNPACED_SHARE = 0.05  # of a round, for the match against random
SHARE, FEWEST_SECONDS, MOST_SECONDS = 0.05, 0.3, 300  # of a run's time
JUDGED_NODES = 300  # weaker levels make little of a lopsided opening


def ladder_seconds(run_seconds: float) -> float:
    """What a run of that length spends on its ladder. A very short one has none."""
    seconds = SHARE * run_seconds
    return min(seconds, MOST_SECONDS) if seconds >= FEWEST_SECONDS else 0


def measure_ladder(brain: Brain, arena: Arena, deadline: Deadline, seed: int) -> Ladder | None:
    """None if it has no levels, or if there was time for too few games between them."""
    if arena.conditions.adjudication.hears_scores:  # but a weak level often throws a lead away
        with open_arena(arena.game, min(arena.workers, available_cores())) as own:
            own.progress = arena.progress
            return measure_ladder(brain, own, deadline, seed)
    arena.progress.begin("Measuring the levels")
    efforts = brain_strategy("It", brain, Options(), arena.game).efforts
    if efforts is None:
        return None
    trials = list[Trial]()
    for number, (games, share) in enumerate(ROUNDS):
        curve, own_seed = Curve.fitted(trials), derive_seed(seed, "ladder", number)
        trials += _climb(brain, efforts, curve, arena, games, deadline.part(share), own_seed)
    return ladder_from(trials, efforts)


def ladder_from(trials: Sequence[Trial], efforts: Efforts) -> Ladder | None:
    if sum(it.games for it in trials if it.lower is not None) < FEWEST_GAMES:
        return None
    places = place_levels(curve := Curve.fitted(trials))
    reached = max(it.higher for it in trials)
    measured = takewhile(
        lambda it: sum(it) / 2 < reached and curve.error(*it) < LARGEST_ERROR, pairwise(places)
    )
    elos = curve.elo_at(np.array([efforts.as_played(it) for it in places]))
    steps = np.diff(elos)[: len(list(measured))]
    return efforts.ladder(places.tolist(), map(round, steps.tolist()))


def place_levels(curve: Curve) -> Floats:
    """Each level's effort, where the curve's Elo is above `random`.

    Where luck or draws leave room for fewer steps, the levels above those only think longer.
    Where they leave room for none, the efforts are evenly spaced.
    Where there is room for more, the ladder ends short of full strength.
    """
    least, glancing, most = curve.elo_at(np.array([0, GLANCE, 1]))
    over_random = np.clip(most / TOP_LEVEL, LEAST_STEP, MOST_STEP)
    first = max(least, over_random, min(glancing, most - (TOP_LEVEL - 1) * AMPLE_STEP))
    steps = min(int((most - first) // LEAST_STEP), TOP_LEVEL - 1)
    if steps < 1:
        return np.linspace(GLANCE, 1, TOP_LEVEL)
    last = most if most - first <= steps * REACHING_STEP else first + steps * MOST_STEP
    if steps == TOP_LEVEL - 1:
        return curve.effort_for(np.linspace(first, last, TOP_LEVEL))
    places = curve.effort_for(np.linspace(first, last - NEAR_ENOUGH, steps + 1))
    return np.concatenate([places[:-1], np.linspace(places[-1], 1, TOP_LEVEL - steps)])


def pairings(curve: Curve) -> Iterator[tuple[float | None, float]]:
    """For each level, its opponent's effort and its own. None is `random`.

    Small steps add up to little but their errors, so it meets the nearest that is clearly weaker.
    """
    places = place_levels(curve)
    elos = curve.elo_at(places)
    yield None, float(places[0])
    for elo, place in zip(elos[1:], places[1:], strict=True):
        yield float(places[elos <= elo - CLEAR_LEAD].max(initial=places[0])), float(place)


def _climb(
    brain: Brain,
    efforts: Efforts,
    curve: Curve,
    arena: Arena,
    games: int,
    deadline: Deadline,
    seed: int,
) -> Iterator[Trial]:
    """One round, as far up as its time allows."""
    game, pairs, share = arena.game, list(pairings(curve)), UNPACED_SHARE
    ladder = efforts.ladder(place for _, place in pairs)
    costs = np.array([it.nodes + GLANCE_NODES for it in ladder.levels])
    brain = brain.with_ladder(ladder)
    players: dict[float | None, Strategy] = {None: MoveScoring(UniformBrain())}
    for number, (lower, place) in enumerate(pairs, 1):
        players[place] = brain_strategy("It", brain, Options(level=str(number)), game)
        run = games, derive_seed(seed, number), ladder.levels[number - 1].nodes
        results = play_until(
            deadline.part(share), arena, _matchup(game, players[place], players[lower], *run)
        )
        samples = len(results) / (1 if game.is_plain_duel else games_to_a_deal(game))
        weaker = None if lower is None else efforts.as_played(lower)
        yield Trial(weaker, efforts.as_played(place), samples, edge(results))
        pace = arena.seconds_per_game / costs[number - 1]
        if not (share := _share_of_next(pace * costs[number:], deadline.seconds_left)):
            return


def _share_of_next(game_seconds: Floats, seconds: float) -> float:
    """Of the time left, which goes to as many steps as it can tell of, or 0 if that is none.

    Their errors are least in all if each has time by the square root of what its games cost.
    """
    roots = np.sqrt(np.maximum(game_seconds, 1e-9))
    totals = np.cumsum(roots)
    totals = totals[TELLING_GAMES * roots * totals <= seconds]
    return float(roots[0] / totals[-1]) if len(totals) else 0


def _matchup(game: Game, a: Strategy, b: Strategy, games: int, seed: int, nodes: int) -> Matchup:
    """With the openings of a `match`."""
    event = Event(game)
    matchup = meeting(game, a, b, games, seed, event.opening_plies())
    is_judged = event.is_balanced and nodes >= JUDGED_NODES
    return matchup._replace(judges=judges_for(game, a, b)) if is_judged else matchup
