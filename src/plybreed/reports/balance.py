"""A game's balance in a few plain sentences. They claim only what the intervals show."""

from plybreed.arena.events.balance.estimates import FirstMove, Interval, Strength
from plybreed.arena.events.balance.study import Balance
from plybreed.games.game import Game

SLIGHT_EDGE, LARGE_EDGE = 0.05, 0.15  # above an even score
NARROW = 0.15  # an interval no wider than this, around an even score, rules out a large edge
MOVES_NAMED = 3
NO_VERDICT = (
    "There is no verdict on fairness, since this game hides information. The search plans as if "
    "both sides saw everything, which can favour one side of a fair game. So the wins by side, "
    "and the first moves' scores, describe these players and not the game."
)


def conclusions(game: Game, balance: Balance) -> list[str]:
    strongest = balance.strengths[-1]
    sentences = [
        NO_VERDICT if game.hides_information else _fairness(game, balance.strengths),
        _forced_win(game, balance),
        _draws(strongest),
        _skill(balance.strengths),
        f"A game of {strongest.player} lasts {strongest.mean_moves:.0f} moves on average, "
        f"with {strongest.branching:.1f} to choose from at each.",
        _first_moves(balance),
        *map(_repeats, balance.strengths),
    ]
    return list(filter(None, sentences))


def _fairness(game: Game, strengths: list[Strength]) -> str:
    """By the strongest player whose games show anything.

    Among several wide intervals one may miss 50% by luck, so such a one must miss it by more.
    """
    telling = [it for it in strengths if _edge(it) > SLIGHT_EDGE or _is_narrow(it)]
    if not telling:
        return f"The games are too few to show a side's advantage: {_scores(game, strengths[-1])}."
    uneven, (low, high) = [it for it in telling if _edge(it) > 0], _first_score(telling[-1])
    if uneven and low <= uneven[-1].first_score <= high:
        edge = _edge(uneven[-1])
        slight = abs(uneven[-1].first_score - 0.5) < SLIGHT_EDGE
        size = "a large" if edge > LARGE_EDGE else "a slight" if slight else "an"
        return f"One side has {size} advantage: {_scores(game, uneven[-1])}."
    weaker = f" In weaker play one has: {_scores(game, uneven[-1])}." if uneven else ""
    return f"Neither side has a clear advantage: {_scores(game, telling[-1])}.{weaker}"


def _scores(game: Game, strength: Strength) -> str:
    """For the side that leads."""
    side, figures = 0, (strength.first_score, *_first_score(strength))
    if figures[0] < 0.5:
        side, figures = 1, (1 - figures[0], 1 - figures[2], 1 - figures[1])
    return (
        f"the {('first', 'second')[side]}, {game.side_names[side]}, scores {_share(*figures)} "
        f"when {strength.player} plays itself"
    )


def _first_score(strength: Strength) -> Interval:
    return strength.intervals["first_score"] or (0.0, 1.0)


def _edge(strength: Strength) -> float:
    """By how much its interval misses an even score."""
    low, high = _first_score(strength)
    return max(low - 0.5, 0.5 - high)


def _is_narrow(strength: Strength) -> bool:
    low, high = _first_score(strength)
    return high - low <= NARROW


def _forced_win(game: Game, balance: Balance) -> str:
    if balance.forced_winner is None:
        return ""
    finder, side = balance.strengths[-1].player, game.side_names[balance.forced_winner]
    return f"{finder} finds a forced win for {side} from the start."


def _draws(strength: Strength) -> str:
    low, high = strength.intervals["draws"] or (0.0, 1.0)
    if low <= 0.5:
        return ""
    return f"Most games of {strength.player} are drawn: {_share(strength.draws, low, high)}."


def _skill(strengths: list[Strength]) -> str:
    steps = [(it.player, it.skill) for it in strengths if it.skill]
    paying = [(player, skill) for player, skill in steps if skill.low > 0.5]
    if not paying and any(skill.high > 0.5 + LARGE_EDGE for _, skill in steps):
        return "The games are too few to show whether skill matters."
    if not paying:
        return "These games show no reward for skill: no player beats a weaker one." * bool(steps)
    player, skill = paying[-1]
    text = (
        f"Skill matters: {player} scores {_share(skill.score, skill.low, skill.high)} "
        f"against {skill.opponent}."
    )
    return text + " These games show no gain above that." * (paying[-1] != steps[-1])


def _first_moves(balance: Balance) -> str:
    if balance.chance_picks_first_moves:
        return (
            "Chance decides which first moves there are, so they are not ranked. "
            "To rank those of one start, give it with --position or --moves."
        )
    if not balance.first_moves:
        return "There is no choice of first move."
    best, *_, worst = moves = balance.first_moves
    if best.low <= worst.high:
        return _first_move_groups(balance)
    rivals = [it.move for it in moves[1:] if it.high >= best.low]
    listed = ", ".join(rivals) if len(rivals) <= MOVES_NAMED else f"{len(rivals):,} others"
    doubt = f", though {listed} may be as good" * bool(rivals)
    return (
        f"For {balance.first_moves_player}, the best first move is {_scoring(best)}{doubt}. "
        f"The lowest score is for {_scoring(worst)}."
    )


def _first_move_groups(balance: Balance) -> str:
    player, groups = balance.first_moves_player, balance.first_move_groups
    if not groups or groups.low <= 0:
        return f"The games of {player} show no first move to be better than another."
    return (
        f"For {player}, the better first moves ({_some_of(groups.better)}) lead the worse "
        f"({_some_of(groups.worse)}) by {_share(groups.lead, groups.low, groups.high)}."
    )


def _some_of(moves: list[str]) -> str:
    rest = len(moves) - MOVES_NAMED
    return ", ".join(moves[:MOVES_NAMED]) + f" and {rest:,} more" * (rest > 0)


def _scoring(move: FirstMove) -> str:
    return f"{move.move}, at {_share(move.score, move.low, move.high)}"


def _repeats(strength: Strength) -> str:
    if 2 * strength.independent_games > strength.games:
        return ""
    return (
        f"{strength.player} repeats itself, so its intervals count only "
        f"{strength.independent_games:,} of its {strength.games:,} games. mcts varies its play."
    )


def _share(share: float, low: float, high: float) -> str:
    return f"{share:.0%} ({low:.0%} to {high:.0%})"
