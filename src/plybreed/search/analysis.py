"""What a player made of a position."""

from collections.abc import Callable, Sequence
from dataclasses import MISSING, asdict, dataclass, fields
from typing import Any

from plybreed.brains.seats import UNIT
from plybreed.games.position import Position
from plybreed.search.scores import WIN, is_decisive, plies_to_end


@dataclass(frozen=True)
class Analysis:
    """The `best` move and its principal variation, `pv`, and its `nodes` and `seconds`."""

    best: str
    score: float
    """For the side to move, in the player's own unit."""
    mate: int | None
    """Own moves to a forced win, negative for a loss, or None if their number is unknown."""
    pv: list[str]
    depth: int
    """0 for a move that comes without a score, as from a book."""
    nodes: int
    seconds: float
    moves: dict[str, float] | None
    """Each move's score, best first, if asked for. Tree search scores only those it visited."""
    samples: int | None = None
    """With hidden information: the determinizations searched. Scores are chances, or returns."""
    errors: dict[str, float] | None = None
    """And the standard error of each move's."""
    chances: bool = False
    """Whether the scores are chances to win, as they are in a game with dice."""
    visits: dict[str, int] | None = None
    """From tree search: the simulations through each move, best first."""
    win_rates: dict[str, float] | None = None
    """And the mean result of each move that had any, from 0 to 1."""
    mean_returns: dict[str, float] | None = None
    """Or, where there are `returns`, the mover's mean return after each."""
    proven: bool = False
    """And whether the best move's result is certain. Its distance, `mate`, may still be unknown."""
    returns: tuple[float | None, ...] | None = None
    """Each side's expected return after `best`, in a game with scores or without two opposed sides.

    The scores are then the mover's expected returns. Partners have the mean of theirs. With
    hidden information the other sides have None.
    """
    at_horizon: bool = False
    """Whether those count only the points that are scored within the search's reach."""
    policy: dict[str, float] | None = None
    """For a player that mixes its moves: the probability of each legal one."""

    def as_data(self) -> dict[str, Any]:
        """Without the fields that only some analyses have."""
        optional = {it.name for it in fields(self) if it.default is not MISSING} | {"moves"}
        return {key: it for key, it in asdict(self).items() if it or key not in optional}

    @classmethod
    def unscored(cls, best: str, seconds: float = 0.0) -> "Analysis":
        return cls(best, 0.0, None, [best], 0, 0, seconds, None)


Listener = Callable[[Analysis, int], None]
"""Hears each line as it is found, with its MultiPV number from 1."""


def one_move_analysis(
    position: Position, best: str, scores: dict[str, float], all_moves: bool, seconds: float
) -> Analysis:
    """The analysis of a player that looks no further than its own move."""
    after = None if position.game.hides_information else position.play(best).outcome
    return Analysis(
        best=best,
        score=scores[best],
        mate=1
        if position.game.is_plain_duel and after and after.winner == position.mover
        else None,
        pv=[best],
        depth=1,
        nodes=len(scores),
        seconds=seconds,
        moves=best_first(scores, best) if all_moves else None,
    )


def known_returns(position: Position, returns: Sequence[float]) -> tuple[float | None, ...]:
    """All of a search's guesses hold the mover's true cards, so it cannot speak for other sides."""
    is_open = not position.game.hides_information
    return tuple(it if is_open or at == position.mover else None for at, it in enumerate(returns))


def best_first(scores: dict[str, float], best: str) -> dict[str, float]:
    return {move: scores[move] for move in sorted(scores, key=lambda it: (-scores[it], it != best))}


def plies_to_mate(score: float) -> int | None:
    """Of a search's score, if that is a forced win or loss."""
    return plies_to_end(round(score * UNIT)) if is_decisive(round(score * UNIT)) else None


def moves_to_mate(position: Position, line: list[str], score: float) -> int | None:
    """What a search's score says of a forced end.

    A score counts plies. Whose they are beyond `line` is known only if the sides alternate.
    """
    plies, side, own = plies_to_mate(score), position.mover, 0
    if plies is None or (plies > len(line) + 1 and not position.game.alternates):
        return None
    for move in line[:plies]:
        own += position.mover == side
        position, plies = position.play(move), plies - 1
    own += (plies + (position.mover == side)) // 2
    return own if score > 0 else -own


def mate_score(mate: int) -> float:
    """The score of a forced end, in a game whose sides alternate."""
    return WIN / UNIT - (2 * mate - 1) if mate > 0 else -WIN / UNIT - 2 * mate
