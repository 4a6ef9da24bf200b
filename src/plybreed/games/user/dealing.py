"""Dealing cards so that nobody gets one that the play has shown it to lack."""

from plybreed.games.user.state import random_number
from plybreed.native import Words, popcount, shared
from plybreed.support.errors import InputError

MOST_PLACES = 32
PLACES = (1 << MOST_PLACES) - 1  # a card's bits, above which is its place plus 1 once it has one
MOST_EVICTIONS, SWAPS = 100_000, 64
NO_DEAL = "deal found no way to give each card to a place that may hold it."
MISCOUNT = "deal needs as much room in all as there are cards to deal, in at most 32 places."


@shared
def deal(places: Words, room: Words, seed: int) -> None:
    """Deal at random to the *places*: the hands, and any piles. It uses up their `room`.

    `places[card]` has a bit for each place that may hold the card, and becomes the number of the
    one that gets it. A card with no bits is left out, and gets -1.
    """
    cards = spaces = with_room = counts = 0
    for place in range(min(len(room), MOST_PLACES)):
        with_room |= int(room[place] > 0) << place
        spaces += max(room[place], 0)
    for card in range(len(places)):
        if places[card] and not places[card] & with_room:
            raise InputError(NO_DEAL)
        places[card] = int(places[card]) & with_room
        cards, counts = cards + int(places[card] != 0), counts | 1 << popcount(places[card])
    if cards != spaces or len(room) > MOST_PLACES:
        raise InputError(MISCOUNT)
    for count in range(1, len(room) + 1):  # the cards with the least choice go first
        for card in range(len(places) if counts >> count & 1 else 0):
            if places[card] <= PLACES and popcount(places[card]) == count:
                _place(places, room, card, seed)
    if counts & ~(1 | 1 << popcount(with_room)):
        _shuffle(places, SWAPS // cards + 1, seed)
    for card in range(len(places)):
        places[card] = (places[card] >> MOST_PLACES) - 1


@shared
def _place(places: Words, room: Words, card: int, seed: int) -> None:
    """If all its places are full, it turns another card out, which is then placed in turn."""
    draw = card
    for _ in range(MOST_EVICTIONS):
        ticket = 0
        for place in range(len(room)):
            ticket += room[place] * (places[card] >> place & 1)
        ticket = random_number(seed, draw, int(ticket)) if ticket else -1
        for place in range(len(room) if ticket >= 0 else 0):
            ticket -= room[place] * (places[card] >> place & 1)
            if ticket < 0:
                places[card] |= place + 1 << MOST_PLACES
                room[place] -= 1
                return
        draw += len(places)
        other = random_number(~seed, draw, len(places))
        if _fits(places, card, other):
            _swap(places, card, other)
            card = other
    raise InputError(NO_DEAL)


@shared
def _shuffle(places: Words, passes: int, seed: int) -> None:
    """Swaps at random even out the odds of the deals that fit."""
    for first in range(0, passes * len(places), len(places)):
        for card in range(len(places)):
            if places[card]:
                other = random_number(seed, ~(first + card), len(places))
                while not places[other]:
                    other = other - 1 if other else len(places) - 1
                if _fits(places, card, other) and _fits(places, other, card):
                    _swap(places, card, other)


@shared
def _fits(places: Words, card: int, other: int) -> bool:
    """Whether the other card has a place, and this one may be there."""
    return bool(places[other] > PLACES and places[card] >> (places[other] >> MOST_PLACES) - 1 & 1)


@shared
def _swap(places: Words, card: int, other: int) -> None:
    change = (places[card] ^ places[other]) & ~PLACES
    places[card] ^= change
    places[other] ^= change
