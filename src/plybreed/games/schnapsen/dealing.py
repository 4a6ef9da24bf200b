"""What a side cannot see, and deals that agree with all that it has seen."""

from plybreed.games.schnapsen.layout import (
    BARRED,
    CARD_BITS,
    CARD_MASK,
    GONE,
    HANDS,
    LED,
    NONE,
    PACK,
    SHOWN,
    TALON,
    TALON_SIZE,
    hand_size,
    is_open,
)
from plybreed.native import (
    Nothing,
    Words,
    bit,
    kernel,
    lowest_bit,
    mix,
    popcount,
    random_below,
    shared,
    shift_left,
    without_lowest_bit,
)


@kernel
def conceal(_: Nothing, state: Words, side: int) -> None:
    state[HANDS + 1 - side] &= state[SHOWN]
    state[TALON] &= CARD_MASK


@kernel
def guess(_: Nothing, view: Words, side: int, seed: int) -> bool:
    """Each deal that agrees with the view is as likely. A closed talon's order does not matter."""
    other, unseen = 1 - side, unseen_cards(view)
    missing = hand_size(view, other) - popcount(view[HANDS + other])
    in_doubt = 0 < missing < popcount(unseen & ~view[BARRED + other])
    for draw in range(missing):
        card = bit(pick_card(unseen & ~view[BARRED + other], mix(seed, draw)))
        view[HANDS + other] |= card
        unseen ^= card
    for height in range(1, view[TALON_SIZE]):
        next_up = pick_card(unseen, mix(seed, -height))
        view[TALON] |= shift_left(next_up, CARD_BITS * height)
        unseen ^= bit(next_up)
    return in_doubt or (is_open(view) and view[TALON_SIZE] > 2)


@shared
def unseen_cards(view: Words) -> int:
    seen = view[HANDS] | view[HANDS + 1] | view[GONE]
    if view[LED] != NONE:
        seen |= bit(view[LED])
    if view[TALON_SIZE]:
        seen |= bit(view[TALON] & CARD_MASK)
    return PACK & ~seen


@shared
def pick_card(cards: int, seed: int) -> int:
    for _ in range(random_below(seed, popcount(cards))):
        cards = without_lowest_bit(cards)
    return lowest_bit(cards)
