"""How Schnapsen is drawn."""

from plybreed.games.looks.fitting import FittedLook, Frame
from plybreed.games.looks.look import Look
from plybreed.games.looks.readings import mover, pick, when, word
from plybreed.games.looks.things import Cards, Note, Pile, Thing
from plybreed.games.schnapsen import layout
from plybreed.games.schnapsen.layout import CARDS, CLOSER, GOAL, LAST_TRICK, LED, NONE, POINTS
from plybreed.games.schnapsen.notation import SUIT_SIGNS

NAMES = list(map(layout.name_of, range(CARDS)))


def schnapsen_look(frame: Frame) -> FittedLook:
    in_talon, is_closed = word(layout.TALON_SIZE), word(CLOSER) != NONE
    suits = [f"{sign} {name}" for sign, name in zip(SUIT_SIGNS, layout.SUIT_NAMES, strict=True)]
    turn_up = pick(word(layout.TALON) & layout.CARD_MASK, NAMES)
    is_reached = (word(POINTS) >= GOAL) | (word(POINTS + 1) >= GOAL)
    short = when(is_closed, f"the closer fell short of {GOAL}", "the last trick")
    look = Look(
        [_seat(side) for side in (0, 1)],
        Pile(in_talon - 1, title=when(is_closed, "closed", "talon"), when=in_talon),
        Cards([turn_up], title="trump", when=in_talon),
        Cards([pick(word(LED), NAMES)], title="led"),
        Cards([pick(word(LAST_TRICK + it), NAMES) for it in (0, 1)], title="last trick"),
        Note(f"Trumps: {pick(word(layout.TRUMP), suits)}"),
        goal=f"Be the first to take {GOAL} points in tricks and marriages.",
        sides=dict(zip(frame.side_names, ("red", "blue"), strict=True)),
        scores=[word(POINTS), word(POINTS + 1)],
        captions={"close": "Close the talon", "exchange": "Exchange the trump jack"},
        won=when(is_reached, f"{GOAL} points", short),
    )
    return FittedLook(look, frame)


def _seat(side: int) -> list[Thing]:
    """In an observation, the cards that a hand is short of lie face down."""
    hand, owed = word(layout.HANDS + side), word(layout.OWED + side)
    in_hands = CARDS - word(layout.TALON_SIZE) - word(layout.GONE).bit_count()
    size = in_hands // 2 - ((word(LED) != NONE) & (mover != side))
    held = {name: hand.bit(card) for card, name in enumerate(NAMES)}
    return [
        Cards(held, side=side, backs=size - hand.bit_count()),
        Note(f"and {owed} with a trick", side=side, when=owed),
        Note("has closed", side=side, when=word(CLOSER) == side),
    ]
