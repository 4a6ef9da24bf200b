"""The faults of a look that only a position can show."""

from collections.abc import Iterator, Sequence
from itertools import product

from plybreed.games.looks import fields
from plybreed.games.looks.fitting import Data, FittedLook
from plybreed.games.looks.readings import board
from plybreed.native import Words
from plybreed.support.errors import InputError


def fault_in(look: FittedLook, state: Words, moves: Sequence[str]) -> str:
    """The first one, or nothing. The state is the true one, in which nothing is hidden."""
    read = look.reader(state)
    shown = [it for it in look.things if read(it.get("when", 1))]
    things = [{key: read(value) for key, value in it.items()} for it in shown]
    faults = [fault for it in things for fault in _faults_of(look, it)]
    names = {str(name) for it in things for name in [it.get("name"), *it.get("cards", ())]}
    faults += [
        f"The look has the move {move} touch {name!r}, but no place or card has that name."
        for move in moves
        for name in look.declared.touches.get(move, ())
        if name not in names
    ]
    if there := {tuple(it["square"]) for it in things if "square" in it}:
        squares = product(range(look.frame.width), range(look.frame.height))
        faults += [
            f"The look leaves out the cell {at}, which is not empty."
            for at in squares
            if at not in there and not look.frame.holds_counts and read(board(*at).data)
        ]
    return faults[0] if faults else ""


def _faults_of(look: FittedLook, thing: Data) -> Iterator[str]:
    what = f"The look's {thing['kind']} {thing.get('name', thing.get('title', ''))}".rstrip()
    for key, value in thing.items():
        if value is None or (isinstance(value, list) and None in value):
            yield (
                f"{what} cannot work out its {key}. It may divide by 0, do a sum on text, or read "
                "past the end of extra or the board."
            )
    if isinstance(colour := thing.get("colour"), str):
        try:
            fields.colour(colour)
        except InputError as error:
            yield f"{what}: {error}"
    elif colour is not None and not 0 <= colour < len(look.names):
        yield f"{what} has the colour of side {colour}, and there is no such side."
    holds, most = thing.get("holds", 0), len(look.pieces)
    if thing.get("shows") == "piece" and holds not in range(most + 1):
        yield f"{what} holds {holds!r} as a piece. That is 0 for none, or 1 to {most} for PIECES."
