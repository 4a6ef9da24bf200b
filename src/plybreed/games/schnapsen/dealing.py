"""A side's observation, and determinizations: deals that agree with all that it has seen."""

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
def observe(_: Nothing, state: Words, side: int) -> None:
    state[HANDS + 1 - side] &= state[SHOWN]
    state[TALON] &= CARD_MASK


@kernel
def fill_in(_: Nothing, state: Words, side: int, seed: int) -> bool:
    """All deals that fit are equally likely. A closed talon's order does not matter."""
    other, unseen = 1 - side, unseen_cards(state)
    missing = hand_size(state, other) - popcount(state[HANDS + other])
    in_doubt = 0 < missing < popcount(unseen & ~state[BARRED + other])
    for draw in range(missing):
        card = bit(pick_card(unseen & ~state[BARRED + other], mix(seed, draw)))
        state[HANDS + other] |= card
        unseen ^= card
    for height in range(1, state[TALON_SIZE]):
        next_up = pick_card(unseen, mix(seed, -height))
        state[TALON] |= shift_left(next_up, CARD_BITS * height)
        unseen ^= bit(next_up)
    return in_doubt or (is_open(state) and state[TALON_SIZE] > 2)


@shared
def unseen_cards(state: Words) -> int:
    seen = state[HANDS] | state[HANDS + 1] | state[GONE]
    if state[LED] != NONE:
        seen |= bit(state[LED])
    if state[TALON_SIZE]:
        seen |= bit(state[TALON] & CARD_MASK)
    return PACK & ~seen


@shared
def pick_card(cards: int, seed: int) -> int:
    for _ in range(random_below(seed, popcount(cards))):
        cards = without_lowest_bit(cards)
    return lowest_bit(cards)
