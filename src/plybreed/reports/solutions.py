"""What `solve` has proved, in sentences and a table. They claim no more than that."""

import math

from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.search.solving.solution import (
    CFR,
    ENDLESS,
    MEMORY,
    TIME,
    Bounds,
    Solution,
    any_return,
)

STOPS = {
    TIME: "The time ran out. More --minutes may solve it.",
    MEMORY: "Its positions do not fit in the memory. More --memory may solve it.",
    ENDLESS: "Play may go on for ever, or too long to follow, and its value is left open.",
}
TIES_MATTER = (
    "Each side plays for its own return, and takes the first of the moves that give it most. "
    "Here another such move changes what others get, so other play may be as good."
)
NOT_OPPOSED = "Without two opposed sides, there may be other equilibria, with other returns."


def describe_progress(found: Solution) -> str:
    line, moves = f"Solving by {found.method}: {found.positions:,} positions", found.moves
    if found.exploitability is not None:
        return f"{line}, and an exploitability of {found.exploitability:.2g}"
    known = len(moves) - list(moves.values()).count(None)
    line += ". Its value is known" * found.solved
    return line + f", with {known} of {len(moves)} moves" * bool(known)


def describe_solution(start: Position, found: Solution) -> list[str]:
    game, sentences = start.game, [verdict(start.game, found)]
    if not found.solved and found.stopped_by:
        sentences.append(STOPS[found.stopped_by])
    if found.exploitability is not None:
        whole = " These figures are of the whole game." * (start != game.position())
        sentences.append(
            f"Its strategy has an exploitability of {found.exploitability:.2g}.{whole}"
        )
    if found.solved and not found.is_unique:
        sentences.append(NOT_OPPOSED if found.method == CFR else TIES_MATTER)
    return sentences


def verdict(game: Game, found: Solution) -> str:
    names = game.side_names
    if found.returns is None:
        known = [
            f"{name} gets {_within(it)}"
            for name, it in zip(names, found.bounds, strict=True)
            if it != any_return(game) and it != Bounds()
        ]
        proved = (
            f"It is proved that {_listed(known)}." if known else "Nothing is proved of its value."
        )
        return f"It is not solved. {proved}"
    if not has_degrees(game):
        winners = [name for name, it in zip(names, found.returns, strict=True) if it > 0]
        win = "a forced win" if len(set(game.teams)) <= 2 else "a win"
        result = f"{win} for {_listed(winners)}" if winners else "a draw"
        return f"With best play it is {result}."
    if game.is_plain_duel:
        share = (1 + found.returns[0]) / 2
        return (
            f"With best play {names[0]} scores {share:.2%}, where a draw counts as a half. "
            f"That is a return of {write_return(game, found.returns[0])}."
        )
    each = zip(names, found.returns, strict=True)
    gets = _listed([f"{name} gets {write_return(game, it)}" for name, it in each])
    return f"With best play {gets}{' on average' * (game.has_chance or game.hides_information)}."


def move_rows(start: Position, found: Solution) -> list[list[str]]:
    """With headings, and best first. There are none if nothing is known of any move."""
    game, policy = start.game, found.policy or {}
    moves = sorted(found.move_bounds.items(), key=lambda it: (-it[1].low, -it[1].high))
    if all(it in (any_return(game), Bounds()) for _, it in moves):
        return []
    rows = [
        [move, write_bounds(game, it), *[f"{policy.get(move, 0):.1%}"] * bool(policy)]
        for move, it in moves
    ]
    return [["Move", f"For {game.side_names[start.mover]}", *["Played"] * bool(policy)], *rows]


def has_degrees(game: Game) -> bool:
    """Whether a value can be other than a win, a draw or a loss."""
    return game.has_scores or game.has_chance or game.hides_information


def write_bounds(game: Game, bounds: Bounds) -> str:
    """Of a move."""
    if bounds in (any_return(game), Bounds()):
        return "unknown"
    if not has_degrees(game):
        results = ("loses" if it < 0 else "wins" if it > 0 else "draws" for it in bounds)
        return " or ".join(dict.fromkeys(results))
    return _within(bounds) if bounds.value is None else write_return(game, bounds.value)


def write_return(game: Game, value: float) -> str:
    return _written(value, 4 if game.hides_information else 6)


def _written(value: float, places: int) -> str:
    return f"{value:z,.{places}f}".rstrip("0").rstrip(".")


def _within(bounds: Bounds) -> str:
    """The ends are rounded outwards."""
    low = _written(math.floor(1e4 * bounds.low) / 1e4, 4) if bounds.low > -math.inf else ""
    high = _written(math.ceil(1e4 * bounds.high) / 1e4, 4) if bounds.high < math.inf else ""
    return (
        f"from {low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}"
    )


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
