"""No Thanks!, a card game for three to five, written as a plain class.

A card from 3 to 35 is turned up. In turn, each side pays a chip to refuse it, or takes it with the
chips that lie on it, and then turns up the next. Nine cards are never seen. A card counts against
its owner, but of a run such as 7, 8, 9 only the lowest does. Each chip counts one for its owner.
Here the chips lie in the open.
"""

from plybreed import CHANCE
from plybreed.look import Cards, Look, Note, Pile

CARDS, UNSEEN, NO_CARD = range(3, 36), 9, 0
COLOURS = ["red", "blue", "yellow", "purple", "orange", "pink", "white", "black"]


class NoThanks:
    def __init__(self, players: int = 3, chips: int = 11) -> None:
        self.players = players
        self.chips = [chips] * players
        self.hands = [set[int]() for _ in range(players)]
        self.deck = list(CARDS)  # in order: chance picks each card as it is turned up
        self.card, self.pot = NO_CARD, 0
        self.mover, self.taker = CHANCE, 0

    def chances(self) -> dict[int, int]:
        return dict.fromkeys(self.deck, 1)

    def legal_moves(self) -> list[str]:
        return ["pay", "take"] if self.chips[self.mover] else ["take"]

    def play(self, move: int | str) -> None:
        if isinstance(move, int):  # chance has turned up that card
            self.deck.remove(move)
            self.card, self.mover = move, self.taker
        elif move == "pay":
            self.chips[self.mover] -= 1
            self.pot += 1
            self.mover = (self.mover + 1) % self.players
        else:
            self.hands[self.mover].add(self.card)
            self.chips[self.mover] += self.pot
            self.card, self.pot = NO_CARD, 0
            self.mover, self.taker = CHANCE, self.mover

    def is_over(self) -> bool:
        return self.card == NO_CARD and len(self.deck) == UNSEEN

    def scores(self) -> list[int]:
        return [chips - penalty(hand) for chips, hand in zip(self.chips, self.hands, strict=True)]

    def features(self, side: int) -> dict[str, float]:
        hand, chips = self.hands[side], self.chips[side]
        to_come = (len(self.deck) - UNSEEN) / (len(CARDS) - UNSEEN)
        offer = self.pot + penalty(hand) - penalty(hand | {self.card}) if self.card else 0
        return {
            "penalty": penalty(hand),
            "chips": chips,
            "chips_in_reserve": min(chips, 8) * to_come,
            "cards_that_would_fit": sum(it - 1 in hand or it + 1 in hand for it in self.deck),
            "offer": offer if side == self.mover else 0,
            "stuck_with_offer": offer if chips == 0 else 0,
            "cards_to_come": to_come,
        }

    def __str__(self) -> str:
        to_come = len(self.deck) - UNSEEN
        lines = [f"Card {self.card or '?'}, with {self.pot} chips on it. {to_come} more to come."]
        for colour, chips, hand in zip(COLOURS, self.chips, self.hands, strict=False):
            lines.append(f"{colour.title()}: {chips:2} chips, cards {sorted(hand)}")
        return "\n".join(lines)

    def look(self) -> Look:
        """A class's look is made for each position, so it takes plain numbers."""
        sides = range(self.players)
        return Look(
            Pile(len(self.deck) - UNSEEN, title="To come"),
            Cards([self.card], title=f"Chips on it: {self.pot}", when=self.card != NO_CARD),
            [Cards(sorted(self.hands[side]), side=side) for side in sides],
            [Note(f"chips: {self.chips[side]}", side=side) for side in sides],
            goal="Cards count against you, but only the lowest of a run. Chips count for you.",
            sides={colour.title(): colour for colour in COLOURS[: self.players]},
            scores=self.scores(),
            captions={"pay": "No thanks: pay a chip", "take": "Take it"},
            chance="The {} is turned up",
            won="the best score once all the cards are taken",
            drawn="the best score is shared",
        )


def penalty(hand: set[int]) -> int:
    return sum(card for card in hand if card - 1 not in hand)
