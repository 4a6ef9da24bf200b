"""Playing a deal, and noting what each move gives away."""

from plybreed.games.rules import MOVER
from plybreed.games.schnapsen.dealing import fill_in, pick_card
from plybreed.games.schnapsen.layout import (
    BARRED,
    CARD_BITS,
    CARD_MASK,
    CLOSE,
    CLOSER,
    EXCHANGE,
    GOAL,
    GONE,
    HAND_SIZE,
    HANDS,
    JACK,
    KING,
    LAST_TRICK,
    LED,
    MARRIAGE,
    NONE,
    OWED,
    PACK,
    POINTS,
    QUEEN,
    RANK_COUNT,
    SHOWN,
    TALON,
    TALON_SIZE,
    TRUMP,
    higher_than,
    is_open,
    suit_of,
    talon_card,
    value_of,
    whole_suit,
)
from plybreed.games.tactics import FORCING_MOVES
from plybreed.native import (
    Nothing,
    Words,
    bit,
    inline_kernel,
    kernel,
    lowest_bit,
    mix,
    without_lowest_bit,
)


@kernel
def start(nothing: Nothing, state: Words, seed: int) -> None:
    """The first side gets its cards and sees the turn-up. The rest is a determinization."""
    state.fill(0)
    state[LED] = state[CLOSER] = state[LAST_TRICK] = state[LAST_TRICK + 1] = NONE
    for draw in range(HAND_SIZE):
        state[HANDS] |= bit(pick_card(PACK & ~state[HANDS], mix(seed, draw)))
    state[TALON] = pick_card(PACK & ~state[HANDS], mix(seed, HAND_SIZE))
    state[TALON_SIZE], state[TRUMP] = 2 * HAND_SIZE, suit_of(state[TALON])
    fill_in(nothing, state, state[MOVER], mix(seed, -1))


@kernel
def legal_moves(nothing: Nothing, state: Words, moves: Words) -> int:
    count = card_moves(nothing, state, moves)
    if count and state[LED] == NONE and is_open(state):
        if state[HANDS + state[MOVER]] & bit(trump_jack(state)):
            moves[count] = EXCHANGE
            count += 1
        moves[count] = CLOSE
        count += 1
    return count


@kernel
def card_moves(_: Nothing, state: Words, moves: Words) -> int:
    cards, count = 0 if is_over(state) else state[HANDS + state[MOVER]], 0
    if state[LED] != NONE and not is_open(state):
        cards &= _duty(state, cards)[0]
    while cards:
        moves[count] = lowest_bit(cards)
        cards, count = without_lowest_bit(cards), count + 1
    return count


@kernel
def play(_: Nothing, state: Words, move: int) -> None:
    if move == CLOSE:
        state[CLOSER] = state[MOVER]
    elif move == EXCHANGE:
        turn_up, jack = talon_card(state, 0), trump_jack(state)
        state[HANDS + state[MOVER]] ^= bit(turn_up) | bit(jack)
        state[TALON] = state[TALON] & ~CARD_MASK | jack
        state[SHOWN] = state[SHOWN] & ~bit(jack) | bit(turn_up)
    elif state[LED] == NONE:
        _lead(state, move)
    else:
        _answer(state, move)


@kernel
def result(_: Nothing, state: Words) -> int:
    for side in range(2):
        if state[POINTS + side] >= GOAL:
            return side
    return state[MOVER] if state[CLOSER] == NONE else 1 - state[CLOSER]


@kernel
def is_forced(_: Nothing, state: Words) -> bool:
    """In the middle of a trick, the points say little."""
    return state[LED] != NONE or is_over(state)


@kernel
def candidates(nothing: Nothing, state: Words, moves: Words, scores: Words, flags: int) -> int:
    count = 0 if flags & FORCING_MOVES else legal_moves(nothing, state, moves)
    for index in range(count):
        scores[index] = 100 * (moves[index] == EXCHANGE) - 100 * (moves[index] == CLOSE)
    return count


@inline_kernel
def is_over(state: Words) -> bool:
    return max(state[POINTS], state[POINTS + 1]) >= GOAL or not state[HANDS + state[MOVER]]


@inline_kernel
def trump_jack(state: Words) -> int:
    return RANK_COUNT * state[TRUMP] + JACK


@inline_kernel
def couple_of(suit: int) -> int:
    return bit(RANK_COUNT * suit + QUEEN) | bit(RANK_COUNT * suit + KING)


@inline_kernel
def marriage_value(state: Words, suit: int) -> int:
    return 2 * MARRIAGE if suit == state[TRUMP] else MARRIAGE


@inline_kernel
def _duty(state: Words, cards: int) -> tuple[int, int]:
    """Head the trick, or else follow suit, or else trump. Returns the first of those duties that
    these cards can meet, as the cards that would, and then the cards for the duties before it."""
    failed = 0
    for duty in (
        higher_than(state[LED]),
        whole_suit(suit_of(state[LED])),
        whole_suit(state[TRUMP]),
    ):
        if cards & duty:
            return duty, failed
        failed |= duty
    return PACK, failed


@inline_kernel
def _lead(state: Words, card: int) -> None:
    side, couple = state[MOVER], couple_of(suit_of(card))
    if couple & bit(card) and state[HANDS + side] & couple == couple:
        account = POINTS if state[POINTS + side] else OWED
        state[account + side] += marriage_value(state, suit_of(card))
        state[SHOWN] |= couple
    elif couple & bit(card):
        state[BARRED + side] |= couple ^ bit(card)
    _give_up(state, side, card)
    state[LED], state[MOVER] = card, 1 - side


@inline_kernel
def _answer(state: Words, card: int) -> None:
    side, led = state[MOVER], state[LED]
    if not is_open(state):
        state[BARRED + side] |= _duty(state, bit(card))[1]
    _give_up(state, side, card)
    trumped = suit_of(card) == state[TRUMP] and suit_of(led) != state[TRUMP]
    winner = side if trumped or higher_than(led) & bit(card) else 1 - side
    state[POINTS + winner] += value_of(led) + value_of(card) + state[OWED + winner]
    state[OWED + winner], state[LED], state[MOVER] = 0, NONE, winner
    state[GONE] |= bit(led) | bit(card)
    state[LAST_TRICK], state[LAST_TRICK + 1] = led, card
    if is_open(state):
        _draw(state, winner)
        _draw(state, 1 - winner)


@inline_kernel
def _give_up(state: Words, side: int, card: int) -> None:
    state[HANDS + side] ^= bit(card)
    state[SHOWN] &= ~bit(card)


@inline_kernel
def _draw(state: Words, side: int) -> None:
    state[TALON_SIZE] -= 1
    card = talon_card(state, state[TALON_SIZE])
    state[TALON] &= bit(CARD_BITS * state[TALON_SIZE]) - 1
    state[HANDS + side] |= bit(card)
    state[BARRED + side] = 0
    if not state[TALON_SIZE]:  # the turn-up
        state[SHOWN] |= bit(card)
