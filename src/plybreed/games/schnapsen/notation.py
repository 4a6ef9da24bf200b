"""Moves and deals as text. docs/reference/games.md gives the forms."""

import re
from collections.abc import Iterable

import numpy as np

from plybreed.games.notes import note
from plybreed.games.rules import MOVER
from plybreed.games.schnapsen import layout
from plybreed.games.schnapsen.layout import (
    BARRED,
    CARD_BITS,
    CLOSER,
    GONE,
    HANDS,
    LAST_TRICK,
    LED,
    NONE,
    OWED,
    POINTS,
    SHOWN,
    TALON,
    TALON_SIZE,
    TRUMP,
    cards_in,
    name_of,
)
from plybreed.native import Words
from plybreed.support.errors import (
    IllegalMoveError,
    InputError,
    MalformedMoveError,
    known_name,
    quote,
)

ACTIONS = {layout.EXCHANGE: "exchange", layout.CLOSE: "close"}
SUIT_SIGNS = "♣♦♥♠"
UNKNOWN = "?"
KEYS = ("trump", "turn", "led", "closed", "points", "owed", "gone", "shown", "lacks", "last")
EXAMPLE = "A deal is hand/hand/talon and then any facts, as in AC,TC/KS,QS/- trump=H points=50,40."

_SPELLINGS = str.maketrans(SUIT_SIGNS + "♧♢♡♤", layout.SUITS * 2, "\ufe0f")
_CARDS = {name_of(card): card for card in range(layout.CARDS)}


def write_move(move: int) -> str:
    return ACTIONS.get(move) or name_of(move)


def read_move(state: Words, moves: list[int], text: str) -> int:
    by_name = _CARDS | {name.upper(): move for move, name in ACTIONS.items()}
    move = by_name.get(_folded(text.strip()))
    if move is None:
        raise MalformedMoveError(
            f"{quote(text)} is no card, such as AH or TS, nor close or exchange."
        )
    if move not in moves:
        raise IllegalMoveError(f"{quote(text)} cannot be played: {_why_not(state, move)}.")
    return move


def write_deal(state: Words, viewer: int | None = None) -> str:
    """With a viewer, the state is its observation, and each hidden card is written as UNKNOWN."""
    hands = [[*map(name_of, cards_in(state[HANDS + side]))] for side in (0, 1)]
    for side, hand in enumerate(hands):
        hand += UNKNOWN * (layout.hand_size(state, side) - len(hand))
    talon = [
        UNKNOWN if height and viewer is not None else name_of(layout.talon_card(state, height))
        for height in reversed(range(state[TALON_SIZE]))
    ]
    lacks = [_names(cards_in(state[BARRED + side])) for side in (0, 1)]
    facts = {
        "trump": layout.SUITS[state[TRUMP]],
        "turn": state[MOVER] + 1,
        "led": _names(state[LED:][:1]),
        "closed": state[CLOSER] + 1,
        "points": state[POINTS:][:2].any() and "{},{}".format(*state[POINTS:]),
        "owed": state[OWED:][:2].any() and "{},{}".format(*state[OWED:]),
        "gone": viewer is not None and _names(cards_in(state[GONE])),
        "shown": _names(cards_in(state[SHOWN])),
        "lacks": any(lacks) and "/".join(it or "-" for it in lacks),
        "last": _names(state[LAST_TRICK:]),
    }
    piles = "/".join(",".join(pile) or "-" for pile in (*hands, talon))
    return " ".join([piles, *(f"{key}={fact}" for key, fact in facts.items() if fact)])


def read_deal(text: str) -> Words:
    """Cards that are UNKNOWN are filled in. No player is given them, so it matters little how."""
    text = re.sub(r" ?([,=]) ?", r"\1", " ".join(text.split()))
    piles, *settings = re.split(r" (?=[A-Za-z]+=)", text)
    if piles.count("/") != 2:
        raise InputError(EXAMPLE)
    facts = _read_facts(settings)
    state = np.zeros(layout.STATE_SIZE, np.int64)
    state[MOVER] = _side(facts, "turn", 1)
    state[CLOSER] = _side(facts, "closed", 0)
    state[LED] = _exactly(facts, "led", 1)[0]
    state[LAST_TRICK:] = _exactly(facts, "last", 2)
    state[POINTS:][:2], state[OWED:][:2] = _pair(facts, "points"), _pair(facts, "owed")
    state[SHOWN] = _as_set(_read_cards(facts.get("shown", "")))
    state[BARRED:][:2] = [
        _as_set(_read_cards(it)) for it in facts.get("lacks", "").partition("/")[::2]
    ]
    first, second, talon = (_read_cards(pile, unknown=True) for pile in piles.split("/"))
    _place_cards(state, [first, second], talon[::-1], _read_cards(facts.get("gone", "")))
    state[TRUMP] = _read_trump(facts, talon)
    _check_deal(state)
    _drop_impossible_facts(state)
    return state


def _why_not(state: Words, move: int) -> str:
    if move not in ACTIONS:
        holds = state[HANDS + state[MOVER]] >> move & 1
        return (
            "head the trick, or else follow suit, or else trump"
            if holds
            else "it is not in the hand"
        )
    if state[LED] != NONE or not layout.is_open(state):
        return "that takes the lead, and an open talon"
    return "that takes the jack of trumps"


def _folded(text: str) -> str:
    return text.upper().translate(_SPELLINGS).replace("10", "T")


def _names(cards: Iterable[int]) -> str:
    return ",".join(name_of(card) for card in cards if card != NONE)


def _as_set(cards: Iterable[int]) -> int:
    return sum(1 << card for card in set(cards) - {NONE})


def _read_facts(settings: list[str]) -> dict[str, str]:
    facts: dict[str, str] = {}
    for key, _, fact in (setting.partition("=") for setting in settings):
        if (key := known_name(key, KEYS, "fact of a deal")) in facts:
            raise InputError(f"The deal gives {key} twice.")
        facts[key] = fact
    return facts


def _read_cards(text: str, unknown: bool = False) -> list[int]:
    known = _CARDS | ({UNKNOWN: NONE} if unknown else {})
    names = re.findall(r"\?|[^,. -]{1,2}", _folded(text))
    for name in set(names) - known.keys():
        raise InputError(f"{quote(name)} is no card. A card is one of JQKTA and one of CDHS.")
    return [known[name] for name in names]


def _exactly(facts: dict[str, str], key: str, count: int) -> list[int]:
    cards = _read_cards(facts[key]) if key in facts else [NONE] * count
    if len(cards) != count:
        raise InputError(f"{key} takes {count} card{'s' * (count > 1)}.")
    return cards


def _side(facts: dict[str, str], key: str, default: int) -> int:
    return (
        int(known_name(facts[key], ("1", "2"), f"side for {key}")) if key in facts else default
    ) - 1


def _pair(facts: dict[str, str], key: str) -> list[int]:
    if not re.fullmatch(r"[0-9]{1,3},[0-9]{1,3}", text := facts.get(key, "0,0")):
        raise InputError(f"{key} is a number for each side, as in {key}=20,0.")
    return [int(number) for number in text.split(",")]


def _read_trump(facts: dict[str, str], talon: list[int]) -> int:
    named = _folded(facts.get("trump", ""))
    suit = layout.SUITS[layout.suit_of(talon[-1])] if talon else named
    if suit not in tuple(layout.SUITS) or named not in ("", *layout.SUITS):
        raise InputError("trump is C, D, H or S: the suit of the talon's last card, if it has any.")
    if named not in ("", suit):
        note(f"trump={named} is dropped: the talon's last card makes it {suit}.")
    return layout.SUITS.index(suit)


def _place_cards(state: Words, hands: list[list[int]], talon: list[int], gone: list[int]) -> None:
    """`talon` begins with the turn-up."""
    mover, led = int(state[MOVER]), [state[LED]] if state[LED] != NONE else []
    named = [card for card in (*hands[0], *hands[1], *talon, *led, *gone) if card != NONE]
    if len(set(named)) < len(named):
        raise InputError(f"{name_of(max(named, key=named.count))} is in two places.")
    if NONE in hands[mover] or talon[:1] == [NONE]:
        raise InputError("The turn-up and the hand of the side to move cannot be unknown.")
    spare, gaps = cards_in(layout.PACK & ~_as_set(named)), (hands[1 - mover] + talon).count(NONE)
    if (gaps or gone) and gaps != len(spare):
        raise InputError(f"{len(spare)} cards are not named, but {gaps} are unknown. Check gone=.")
    spare.sort(key=lambda card: -(state[BARRED + 1 - mover] >> card & 1))
    for pile in (hands[1 - mover], talon):
        pile[:] = [spare.pop() if card == NONE else card for card in pile]
    if len(talon) > 2 * layout.HAND_SIZE or len(talon) % 2:
        raise InputError("The talon has an even number of cards, up to 10.")
    state[HANDS:][:2] = list(map(_as_set, hands))
    state[TALON] = sum(card << CARD_BITS * height for height, card in enumerate(talon))
    state[TALON_SIZE], state[GONE] = len(talon), _as_set([*gone, *spare])


def _check_deal(state: Words) -> None:
    mover, hands = int(state[MOVER]), state[HANDS:][:2].tolist()
    size, other = hands[mover].bit_count(), hands[1 - mover].bit_count() + (state[LED] != NONE)
    faults = {
        "The hands have as many cards, up to 5, counting any that is led.": not (
            size == other <= layout.HAND_SIZE
        ),
        "While the talon is open, a hand has 5 cards.": layout.is_open(state)
        and size < layout.HAND_SIZE,
        "Only one side can have 66 points.": state[POINTS:][:2].min() >= layout.GOAL,
    }
    for fault in filter(faults.get, faults):
        raise InputError(fault)


def _drop_impossible_facts(state: Words) -> None:
    hands = state[HANDS:][:2]
    if state[CLOSER] != NONE and not state[TALON_SIZE]:
        note("closed is dropped: an empty talon cannot be closed.")
        state[CLOSER] = NONE
    if stray := state[SHOWN] & ~(hands[0] | hands[1]):
        note(f"shown={_names(cards_in(stray))} is dropped: a shown card is in a hand.")
        state[SHOWN] ^= stray
    for side in (0, 1):
        if held := state[BARRED + side] & hands[side]:
            note(f"lacks={_names(cards_in(held))} is dropped: that hand holds it.")
            state[BARRED + side] ^= held
    if _as_set(state[LAST_TRICK:].tolist()) & ~state[GONE]:
        note(f"last={_names(state[LAST_TRICK:])} is dropped: a card of it is still in play.")
        state[LAST_TRICK:] = NONE
