"""Which of a game's moves a side may be told of.

Rules say what a side sees of a position, and nothing of moves. So a move is secret from a side if
another would have left it seeing the same, as with a card that is passed face down.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from plybreed.games.position import Position
from plybreed.games.rules import CHANCE
from plybreed.support.errors import InputError

SECRET = "?"  # stands for such a move
GUESSES = 4


def is_sealed(position: Position) -> bool:
    """Whether the move that led here waits for other sides, which choose at the same time."""
    return position.game.is_simultaneous and position.game.sealed_moves(position.state()) > 0


def is_secret(positions: Sequence[Position], ply: int, viewer: int | None) -> bool:
    """Of the move from `positions[ply]`, once the game has reached the last of them."""
    before, game = positions[ply], positions[ply].game
    if not game.hides_information or viewer in (None, before.mover):
        return False
    if before.mover == CHANCE:
        return not game.hides_only_choices
    played = next((at for at in range(ply + 1, len(positions)) if not is_sealed(positions[at])), 0)
    if not played or game.hides_only_choices:
        return not played
    return _could_be_another(before, positions[ply + 1 : played + 1], int(viewer or 0))


def _could_be_another(before: Position, turn: Sequence[Position], viewer: int) -> bool:
    """`turn` follows the move, up to the position in which it has been played."""
    move, *later = (it.last_move_name for it in turn)
    seen, has_choice = turn[-1].view(viewer), False
    for start in _possible(before, viewer):
        has_choice |= start is not before or len(start.legal_moves()) > 1
        for other in set(start.legal_moves()) - {move}:
            with suppress(InputError):
                end = start.play(other)
                for name in later:
                    end = end.play(name)
                if end.view(viewer) == seen:
                    return True
    return not has_choice


def _possible(position: Position, viewer: int) -> Iterator[Position]:
    """The true one, and any guesses at it, since the mover might have held other cards."""
    yield position
    with suppress(InputError):  # not every game can guess
        for seed in range(GUESSES):
            position.game.observer.observe(state := position.state(), viewer)
            position.game.observer.fill_in(state, viewer, seed)
            if (guess := Position(position.game, state)).mover == position.mover:
                yield guess
