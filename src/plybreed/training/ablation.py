"""What each rule of a script is worth, and which few will do for them all, by games against it."""

import math
from collections.abc import Collection, Iterable
from typing import NamedTuple

from plybreed.arena.events.matches import MatchResult, summarise
from plybreed.arena.play.arena import Arena
from plybreed.arena.ratings.elo import score_from_elo
from plybreed.brains.scripts.brain import ScriptBrain
from plybreed.brains.scripts.rules import Rules
from plybreed.native import derive_seed
from plybreed.players.strategy import MoveScoring
from plybreed.training.deadlines import Deadline, play_until
from plybreed.training.meetings import edge, meeting

SEED = 1
USUAL_GAMES, USUAL_SECONDS = 1000, 20  # in each match, and for all of them in a slow game
NEAR = 100  # Elo: a script that loses no more than this is nearly as strong
ALLOWANCES = 25, 75  # Elo that may be given up for brevity. The last leaves room for luck


class Trial(NamedTuple):
    """A match against the whole script."""

    rules: tuple[int, ...]
    """Those that were kept."""
    edge: float
    result: MatchResult

    def is_within(self, elo: float) -> bool:
        return self.edge >= score_from_elo(-elo, 0)

    @property
    def is_near(self) -> bool:
        """By more than one standard error, so that a few lucky games cannot show it."""
        return self.edge - 0.5 / math.sqrt(self.result.games) >= score_from_elo(-NEAR, 0)


class Ablation(NamedTuple):
    rules: Rules
    without: dict[int, Trial]
    """By the rule that was taken out, weightiest first."""
    short: list[Trial]
    """Longest first, each in fresh games."""


def ablate(
    arena: Arena, rules: Rules, numbers: Collection[int], games: int | None = None
) -> Ablation:
    """Take each of those rules out alone, and then in turn, lightest first, while little is lost.

    Two rules that do one job are each worth nothing alone, so only the second step can choose.
    """
    game, whole = arena.game, MoveScoring(ScriptBrain(rules.keeping(numbers)))
    matches = 2 * (len(numbers) + len(ALLOWANCES))  # as a rule
    arena.warm_up(whole)

    def trial(kept: Iterable[int], purpose: str, length: int = 1) -> Trial:
        kept = tuple(sorted(kept))
        player, seed = MoveScoring(ScriptBrain(rules.keeping(kept))), derive_seed(SEED, purpose)
        count = length * (games or USUAL_GAMES)
        deadline = Deadline.after(math.inf if games else length * USUAL_SECONDS / matches)
        matchup = meeting(game, player, whole, count, seed, game.opening_plies)
        results = play_until(deadline, arena, matchup)
        return Trial(kept, edge(results), summarise("the part", "the whole", results, 0))

    kept, short = set(numbers), dict[tuple[int, ...], Trial]()
    without = {number: trial(kept - {number}, "alone") for number in numbers}
    order = sorted(without, key=lambda number: without[number].edge)
    for allowance in ALLOWANCES:
        for number in reversed(order):
            may_go = number in kept and len(kept) > 1 and without[number].is_within(2 * allowance)
            if may_go and trial(kept - {number}, "in turn").is_within(allowance):
                kept.remove(number)
        if len(kept) < len(order) and tuple(sorted(kept)) not in short:
            short[tuple(sorted(kept))] = trial(kept, "fresh", 2)
    near = [it for it in short.values() if it.is_near]
    return Ablation(rules, {number: without[number] for number in order}, near)
