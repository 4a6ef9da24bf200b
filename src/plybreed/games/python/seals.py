"""Keeping the true game out of the states that players are given.

An observation or a guess is made from a true position, so its trail would tell of the whole deal.
It is therefore *sealed*: its words give way to a ticket, and are kept here. A guess may be played
on, and its new trail then starts from the ticket.
"""

from collections import OrderedDict

from plybreed.games.python.trails import DEAL, USED, VIEWER
from plybreed.native import Words
from plybreed.support.errors import RulesError

KEPT_BYTES, ENTRY_BYTES = 16 << 20, 250
TICKETS = range(-(1 << 63), -(1 << 62))  # in DEAL
FORGOTTEN = (
    "This guess or observation was made long ago, or in another process. "
    "Make it anew from the true position."
)


def is_sealed(state: Words) -> bool:
    return state.item(DEAL) in TICKETS


class Seals:
    """Those that were used longest ago are dropped."""

    def __init__(self) -> None:
        self._originals = OrderedDict[int, Words]()

    def seal(self, state: Words, public: int) -> None:
        """`public` is a hash of all that its owner may ask of it."""
        viewer, ticket = state[VIEWER], TICKETS[public % (1 << 62)]
        self.keep(ticket, state.copy())
        state[USED:] = 0
        state[DEAL], state[VIEWER] = ticket, viewer

    def keep(self, ticket: int, original: Words) -> None:
        self._originals[ticket] = original
        self._originals.move_to_end(ticket)
        if len(self._originals) * (ENTRY_BYTES + original.nbytes) > KEPT_BYTES:
            self._originals.popitem(last=False)

    def original(self, ticket: int) -> Words:
        if ticket not in self._originals:
            raise RulesError(FORGOTTEN)
        self._originals.move_to_end(ticket)
        return self._originals[ticket]
