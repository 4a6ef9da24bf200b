"""A game's balance in a few plain sentences. They claim only what the intervals show."""

from collections.abc import Sequence

from plybreed.arena.events.balance.estimates import FirstMove, Strength
from plybreed.arena.events.balance.study import Balance
from plybreed.arena.events.balance.variants import Difference
from plybreed.arena.events.verdicts import describe_alone
from plybreed.arena.ratings.means import Estimate, with_interval
from plybreed.games.game import Game
from plybreed.reports.balance.tables import name_of, write_change
from plybreed.reports.solutions import verdict

SLIGHT_EDGE, LARGE_EDGE = 0.05, 0.15  # beyond an even share
NARROW = 0.15  # an interval no wider than this, around an even share, rules out a large edge
TOO_SMALL = 1e-3  # a lead in exact returns
MOVES_NAMED = 3
ORDINALS = "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"


def conclusions(game: Game, balance: Balance) -> list[str]:
    strongest = balance.strengths[-1]
    sentences = [
        *_verdicts(game, balance),
        _draws(strongest),
        _skill(game, balance.strengths),
        f"A game of {strongest.player} lasts {strongest.mean_moves:.0f} moves on average, "
        f"with {strongest.branching:.1f} to choose from at each.",
        _first_moves(game, balance),
        *map(_repeats, balance.strengths),
    ]
    return list(filter(None, sentences))


def compared(
    variants: Sequence[Game], found: Sequence[Balance], differences: Sequence[Difference]
) -> list[str]:
    """At the greatest strength that all reached. A difference must stand out among them all."""
    player = min((it.strengths for it in found), key=len)[-1].player
    shown = [it for it in differences if it.player == player]
    sentences = []
    for game in variants[1:]:
        own = [it for it in shown if it.game == str(game)]
        own = [
            it
            for it in own
            if it.figure != "win_share" or it.side == game.side_names[0] or len(set(game.teams)) > 2
        ]
        clear = [it for it in own if it.estimate.widened(len(shown)).misses(0) > 0]
        changes = "; ".join(f"{name_of(it)} by {write_change(it)}" for it in clear)
        sentences.append(
            f"Beside {variants[0]}, with {player}, {game} changes {changes}."
            if clear
            else f"The games of {player} show no clear difference between {variants[0]} and {game}."
        )
    verdicts = (_verdicts(game, it) for game, it in zip(variants, found, strict=True))
    return [
        f"{game}: {' '.join(it)}" for game, it in zip(variants, verdicts, strict=True)
    ] + sentences


def _verdicts(game: Game, balance: Balance) -> list[str]:
    """What is proved comes first, and no estimate may seem to gainsay it."""
    strengths, exact, winner = balance.strengths, balance.exact, balance.forced_winner
    if len(set(game.teams)) == 1:
        played = describe_alone(strengths[-1].player, strengths[-1].seats[0])
    else:
        played = _fairness(game, strengths)
    if not exact and winner is None:
        return [played]
    if exact:
        doubt = exact.exploitability
        within = f", to an exploitability of {doubt:.1g}" if doubt else ""
        proved = f"The game is solved, so this is exact{within}. {verdict(game, exact)}"
    else:
        proved = f"A search finds a forced win for {game.side_names[winner or 0]} from the start."
    if len(set(game.teams)) > 1 and not _may_stand_beside_proof(game, balance):
        played = f"In the games that were played, {_scores(game, strengths[-1])}."
    return [proved, f"The other figures are estimates, and describe these players. {played}"]


def _may_stand_beside_proof(game: Game, balance: Balance) -> bool:
    """Whether the games show an advantage for a side that may truly have one.

    In a fair game that still tells how real players fare, unless their way of guessing causes it.
    """
    uneven = _uneven(game, balance.strengths)
    if not uneven or not _still_holds(game, balance.strengths, uneven):
        return False
    side = _standout(game, uneven)
    if not (returns := balance.exact and balance.exact.returns):
        return side == balance.forced_winner
    if max(returns) - min(returns) <= TOO_SMALL:
        return not game.hides_information
    return (returns[side] == max(returns)) == (_won(uneven, side).mean > _even(game))


def _fairness(game: Game, strengths: list[Strength]) -> str:
    """By the strongest player whose games show anything."""
    telling, uneven = _telling(game, strengths), _uneven(game, strengths)
    if not telling:
        return f"The games are too few to show a side's advantage: {_scores(game, strengths[-1])}."
    if uneven and _still_holds(game, strengths, uneven):
        lead = _won(uneven, _standout(game, uneven)).mean - _even(game)
        size = (
            "a large "
            if _edge(game, uneven) > LARGE_EDGE
            else "a slight "
            if abs(lead) < SLIGHT_EDGE
            else "an "
            if lead > 0
            else "a "
        )
        return f"One side has {size}{'dis' * (lead < 0)}advantage: {_scores(game, uneven)}."
    weaker = f" In weaker play they are uneven: {_scores(game, uneven)}." if uneven else ""
    nobody = "Neither" if game.players == 2 else "No"
    return f"{nobody} side has a clear advantage: {_scores(game, telling[-1])}.{weaker}"


def _telling(game: Game, strengths: list[Strength]) -> list[Strength]:
    """A wide interval must miss an even share by more than a narrow one."""
    return [it for it in strengths if _edge(game, it) > SLIGHT_EDGE or _is_narrow(it)]


def _uneven(game: Game, strengths: list[Strength]) -> Strength | None:
    """The strongest whose games are. Among several, one may seem so by luck, so each is widened."""
    clear = (
        it
        for it in _telling(game, strengths)[::-1]
        if _judged(game, it, _standout(game, it), len(strengths)).misses(_even(game)) > 0
    )
    return next(clear, None)


def _still_holds(game: Game, strengths: list[Strength], uneven: Strength) -> bool:
    """Whether the share of its side may be the same in the strongest play that shows anything."""
    side = _standout(game, uneven)
    return _won(_telling(game, strengths)[-1], side).misses(_won(uneven, side).mean) <= 0


def _scores(game: Game, strength: Strength) -> str:
    side, teams = _standout(game, strength), len(set(game.teams))
    partners = [it for it, team in enumerate(game.teams) if team == game.teams[side]]
    names = " with ".join(game.side_names[it] for it in partners)
    verb = "scores" if game.is_plain_duel else "wins"
    even = f", where {_even(game):.0%} would be even" * (teams > 2)
    share = _share(_judged(game, strength, side))
    who = f"the {ORDINALS[side]}" + f", {names}," * (names != ORDINALS[side])
    return f"{who} {verb} {share} when {strength.player} plays itself" + even


def _even(game: Game) -> float:
    return 1 / len(set(game.teams))


def _won(strength: Strength, side: int) -> Estimate:
    return strength.seats[side].won or Estimate(0)


def _standout(game: Game, strength: Strength) -> int:
    """The side that leads, unless only another's share is clearly uneven."""
    sides = range(game.players)
    leader = max(sides, key=lambda side: _won(strength, side).mean)
    furthest = max(sides, key=lambda side: _miss(game, strength, side))
    return (
        furthest if _miss(game, strength, leader) <= 0 < _miss(game, strength, furthest) else leader
    )


def _judged(game: Game, strength: Strength, side: int, strengths: int = 1) -> Estimate:
    """Its share, with an interval that allows for being one of several."""
    teams = len(set(game.teams))
    return _won(strength, side).widened(strengths * (teams if teams > 2 else 1)).within(0, 1)


def _miss(game: Game, strength: Strength, side: int) -> float:
    return _judged(game, strength, side).misses(_even(game))


def _edge(game: Game, strength: Strength) -> float:
    return _miss(game, strength, _standout(game, strength))


def _is_narrow(strength: Strength) -> bool:
    intervals = (_won(strength, side).interval or (0, 1) for side in range(len(strength.seats)))
    return all(high - low <= NARROW for low, high in intervals)


def _draws(strength: Strength) -> str:
    low, _ = strength.intervals["draws"] or (0.0, 1.0)
    if low <= 0.5:
        return ""
    return f"Most games of {strength.player} are drawn: {_share(strength.estimate('draws'))}."


def _skill(game: Game, strengths: list[Strength]) -> str:
    steps = [(it.player, it.skill) for it in strengths if it.skill]
    paying = [(player, skill) for player, skill in steps if (skill.lead_low or 0) > 0]
    may_pay = (skill.high is None or skill.high > _even(game) + LARGE_EDGE for _, skill in steps)
    if not paying and any(may_pay):
        return "The games are too few to show whether skill matters."
    if not paying:
        return "These games show no reward for skill: no player beats a weaker one." * bool(steps)
    player, skill = paying[-1]
    feat = f"scores {with_interval(skill.lead_estimate)} more than {skill.opponent} in a game"
    if skill.won and not game.has_scores:
        feat = (
            f"{'scores' if game.is_duel else 'wins'} {_share(skill.won)} against {skill.opponent}"
        )
        feat += f", where {_even(game):.0%} would be even" * (_even(game) < 0.5)
    no_more = " These games show no gain above that." * (paying[-1] != steps[-1])
    return f"Skill matters: {player} {feat}.{no_more}"


def _first_moves(game: Game, balance: Balance) -> str:
    if not balance.is_whole:
        return "The study ended early, so it has not ranked the first moves."
    if balance.chance_picks_first_moves:
        return (
            "Chance decides which first moves there are, so they are not ranked. "
            "To rank those of one start, give it with --position or --moves."
        )
    if not balance.first_moves:
        return "There is no choice of first move."
    best, *_, worst = moves = balance.first_moves
    if best.low is None or worst.high is None or best.low <= worst.high:
        return _first_move_groups(game, balance)
    rivals = [it.move for it in moves[1:] if it.high is None or it.high >= best.low]
    listed = ", ".join(rivals) if len(rivals) <= MOVES_NAMED else f"{len(rivals):,} others"
    doubt = f", though {listed} may be as good" * bool(rivals)
    return (
        f"For {balance.first_moves_player}, the best first move is {_scoring(game, best)}{doubt}. "
        f"The lowest score is for {_scoring(game, worst)}."
    )


def _first_move_groups(game: Game, balance: Balance) -> str:
    player, groups = balance.first_moves_player, balance.first_move_groups
    if not groups or groups.low <= 0:
        return f"The games of {player} show no first move to be better than another."
    lead = _worth(game, Estimate(groups.lead, groups.low, groups.high))
    return (
        f"For {player}, the better first moves ({_some_of(groups.better)}) lead the worse "
        f"({_some_of(groups.worse)}) by {lead}."
    )


def _some_of(moves: list[str]) -> str:
    rest = len(moves) - MOVES_NAMED
    return ", ".join(moves[:MOVES_NAMED]) + f" and {rest:,} more" * (rest > 0)


def _scoring(game: Game, move: FirstMove) -> str:
    return f"{move.move}, at {_worth(game, Estimate(move.score, move.low, move.high))}"


def _repeats(strength: Strength) -> str:
    if 2 * strength.independent_games > strength.games:
        return ""
    return (
        f"{strength.player} repeats itself, so its intervals count only "
        f"{strength.independent_games:,} of its {strength.games:,} games. mcts varies its play."
    )


def _worth(game: Game, estimate: Estimate) -> str:
    return with_interval(estimate) if game.has_scores else _share(estimate)


def _share(share: Estimate) -> str:
    ends = share.interval
    return f"{share.mean:.0%}" + (f" ({ends[0]:.0%} to {ends[1]:.0%})" if ends else "")
