"""A mixed strategy as a person reads it: what a side sees, and how often it makes each move."""

from collections import Counter
from itertools import groupby, pairwise
from random import Random
from typing import NamedTuple

from plybreed.brains.brain import Explanation, MoveBrain
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.rules import CHANCE
from plybreed.games.secret_moves import is_sealed
from plybreed.native import mix

PLIES = 12_000  # of the games against itself, which find the sets that come up most
STRAY_SHARE = 0.1  # of their moves are random, as an opponent's may be
SETS_SHOWN, SHORT_LINE = 100, 70
LEAST_SHOWN = 0.005


class Entry(NamedTuple):
    side: int
    ply: int
    sees: str
    policy: dict[str, float]


def summary(information_sets: int) -> str:
    return f"It mixes its moves, by a table of {information_sets:,} information sets."


def explain(brain: MoveBrain, game: Game, information_sets: int) -> Explanation:
    entries = sorted(_commonest(brain, game), key=lambda it: it[:3])
    lines = [summary(information_sets)]
    if len(entries) < information_sets:
        lines.append(f"Here are {len(entries)} that come up often. `analyse` gives any other.")
    width = max((len(it.sees) for it in entries), default=0)
    for side, own in groupby(entries, key=lambda it: it.side):
        lines += ["", f"{game.side_names[side]} to move:"]
        for entry in own:
            between = " " * (width - len(entry.sees) + 2) if width <= SHORT_LINE else "\n      "
            lines.append(f"  {entry.sees}{between}{_mixture(entry.policy)}")
    strategy = [{"side": it.side, "sees": it.sees, "policy": it.policy} for it in entries]
    data = {"information_sets": information_sets, "strategy": strategy}
    return Explanation("\n".join(lines), lines[:1], data)


def _commonest(brain: MoveBrain, game: Game) -> list[Entry]:
    policy_of, random, counts = brain.policy(game), Random(0), Counter[int]()
    found: dict[int, tuple[Position, list[float]]] = {}
    position = game.position()
    for ply in range(PLIES):
        if position.outcome:
            position = game.position(seed=mix(0, ply))
            continue
        moves = position.move_codes().tolist()
        if position.mover == CHANCE or len(moves) == 1:
            position = position.rolled(mix(1, ply)) if len(moves) > 1 else position.after(moves[0])
            continue
        if (key := position.information_key()) not in found:
            found[key] = position, list(policy_of(position))
        counts[key] += 1
        weights = None if random.random() < STRAY_SHARE else found[key][1]
        position = position.after(*random.choices(moves, weights))
    return [_entry(*found[key], brain.recalls) for key, _ in counts.most_common(SETS_SHOWN)]


def _entry(position: Position, shares: list[float], recalls: bool) -> Entry:
    policy = dict(zip(map(position.describe, position.legal_moves()), shares, strict=True))
    sees = _sight(position, position.mover) + (_recollection(position) if recalls else "")
    return Entry(position.mover, len(position.past()), sees, policy)


def _sight(position: Position, side: int) -> str:
    game = position.game
    picture = position.board(side).picture if position.game.hides_information else ""
    lines = [" ".join(it.split()) for it in (picture or position.view(side)).splitlines()]
    joined = (it if it.endswith(".") else f"{it};" for it in lines if it)
    return " ".join(joined).removesuffix(";") or game.side_names[side]


def _recollection(position: Position) -> str:
    """What else tells its information set from those with the same view."""
    game, side, past = position.game, position.mover, position.past()
    if game.hides_only_choices or not game.hides_information:
        while is_sealed(past[-1]):
            past.pop()
        return f" (after {' '.join(it.last_move_name for it in past[1:])})" * (len(past) > 1)
    events: list[str] = []
    for before, after in pairwise(past):
        events += [
            _sight(before, side),
            *[f"played {after.last_move_name}"] * (before.mover == side),
        ]
    return f" (before: {' > '.join(it for it, _ in groupby(events))})" * bool(events)


def _mixture(policy: dict[str, float]) -> str:
    shown = [
        (move, it) for move, it in policy.items() if it >= min(LEAST_SHOWN, max(policy.values()))
    ]
    return ", ".join(f"{move} {it:.0%}" for move, it in sorted(shown, key=lambda it: -it[1]))
