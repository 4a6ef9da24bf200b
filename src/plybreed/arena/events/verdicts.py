"""A match's result in a sentence or two, where it goes by the returns."""

from collections.abc import Sequence
from math import comb

from plybreed.arena.events.returns import Earnings, PlayerReturn, Rotations
from plybreed.arena.play.results import Lineup
from plybreed.arena.ratings.means import RISK, Estimate, with_interval


def verdict_on(returns: Sequence[PlayerReturn], rotations: Rotations) -> str:
    """The leader is picked after the games, so Bonferroni's correction covers every comparison."""
    table = rotations.table
    if len(returns) == 1 or table.are_partners:
        return describe_alone(returns[0].player if len(returns) == 1 else "The team", returns[0])
    best = max(range(len(returns)), key=lambda index: returns[index].mean)
    leader, risk = returns[best], RISK / comb(len(returns), 2)
    leads = {
        it.player: rotations.lead(best, at, risk) for at, it in enumerate(returns) if at != best
    }
    beaten = [player for player, lead in leads.items() if lead.misses(0) > 0]
    is_better = "scores more" if table.has_scores else "is stronger"
    if not beaten and len(returns) == 2:
        a, b = (it.player for it in returns)
        return f"These games do not show whether {a} or {b} {is_better}."
    if not beaten:
        return f"These games do not show that {leader.player} {is_better} than any other."
    claim = f"{leader.player} {is_better} than {_listed(beaten)}"
    if len(returns) == 2:
        return f"{claim}, {_margin(leader, leads[beaten[0]], table)}."
    rest = [player for player in leads if player not in beaten]
    return f"{claim}." + (f" These games do not tell it from {_listed(rest)}." if rest else "")


def describe_alone(name: str, earnings: Earnings) -> str:
    """Of a player that has no rivals."""
    if earnings.won:
        return f"{name} wins {with_interval(earnings.won, percent=True)} of its games."
    return f"{name} scores {with_interval(earnings.earned)} on average."


def _margin(leader: PlayerReturn, lead: Estimate, table: Lineup) -> str:
    if table.has_scores or not leader.won:
        return f"by {with_interval(lead)} a game"
    even = f", where an equal would win {1 / len(set(table.teams)):.1%}" * table.has_rivals
    return f"and wins {with_interval(leader.won, percent=True)} of its games{even}"


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
