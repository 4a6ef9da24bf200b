"""Guesses for OpenSpiel's games of tricks, whose own resampling leaks or is missing.

Its `oh_hell` and `euchre` shuffle only the cards that were truly dealt, and `hearts` keeps cards
that were passed unseen. Here the hands are made up from what one side knows, and the game is played
again. An action is a card if its number is below the size of the pack.
"""

from collections.abc import Iterator
from random import Random
from typing import Any

ATTEMPTS, SWAPS = 60, 400

Hands = list[list[int]]


class Deal:
    """What a side knows of a deal in which nothing but the cards in hand is hidden."""

    pack = 52
    first = 0
    """The ply of the first card."""

    def __init__(self, state: Any, side: int) -> None:
        self._game, self.side, self.sides = state.get_game(), side, state.num_players()
        self.past = [(it.player, it.action) for it in state.full_history()]
        self.actions = [action for _, action in self.past]
        self.receivers = self.list_receivers()
        self.end = self.first + len(self.receivers)
        self.sizes = [self.receivers.count(it) for it in range(self.sides)]
        self.shown = {action for player, action in self.past[self.end :] if player < 0}
        dealt = zip(self.receivers, self.actions[self.first :], strict=False)
        self.own = {card for receiver, card in dealt if receiver == side}

    def list_receivers(self) -> list[int]:
        return [it % self.sides for it in range(self.pack)]

    def known(self) -> list[set[int]]:
        """By side: the cards that it is known to have had as the tricks began."""
        return self.played(self.end)

    def history(self, hands: Hands, random: Random) -> list[int]:
        """The actions of a game in which the tricks began with those hands."""
        cards = [iter(sorted(it)) for it in hands]
        dealt = [next(cards[it]) for it in self.receivers]
        return [*self.actions[: self.first], *dealt, *self.actions[self.end :]]

    def played(self, start: int) -> list[set[int]]:
        """By side: its cards from that ply on. The side itself has all that it was dealt."""
        cards = [set[int]() for _ in range(self.sides)]
        for player, action in self.past[start:]:
            if player >= 0 and action < self.pack:
                cards[player].add(action)
        cards[self.side] |= self.own
        return cards

    def guess(self, random: Random) -> Any:
        """A card that would have made a side's play illegal is barred from its hand, and so the
        voids come to light."""
        known, barred = self.known(), set[tuple[int, int]]()
        seen = self.shown.union(self.own, *known)
        unseen = [it for it in range(self.pack) if it not in seen]
        holders = [it for it in range(self.sides) for _ in range(self.sizes[it] - len(known[it]))]
        holders += [-1] * (len(unseen) - len(holders))
        for _ in range(ATTEMPTS):
            hands = [sorted(it) for it in known]
            for holder, card in zip(
                holders, _shuffled(unseen, holders, barred, random), strict=True
            ):
                if holder >= 0:
                    hands[holder].append(card)
            state, faults = self._game.new_initial_state(), set[tuple[int, int]]()
            for (player, _), action in zip(self.past, self.history(hands, random), strict=True):
                if player >= 0 and action not in (legal := state.legal_actions()):
                    faults.update((player, it) for it in legal)
                state.apply_action(action)
            if not faults:
                break
            barred |= faults
        return state


class OhHell(Deal):
    first = 2

    def list_receivers(self) -> list[int]:
        parameters = self._game.get_parameters()
        self.pack = parameters["num_suits"] * parameters["num_cards_per_suit"]
        return [it % self.sides for it in range(self.actions[0] * self.sides)]


class Euchre(Deal):
    """If the dealer takes the card that is turned up, it discards one unseen."""

    pack, first = 24, 1
    HAND, GO_ALONE = 5, 29

    def list_receivers(self) -> list[int]:
        return [(self.actions[0] + it) % self.sides for it in range(self.HAND * self.sides)]

    def known(self) -> list[set[int]]:
        if (ply := self._discard()) is None:
            return super().known()
        cards = self.played(ply + 1)
        cards[dealer := self.actions[0]] |= self.shown
        self.sizes[dealer] = self.HAND + 1
        return cards

    def history(self, hands: Hands, random: Random) -> list[int]:
        hand, ply = set(hands[dealer := self.actions[0]]), self._discard()
        hands[dealer] = sorted(hand - self.shown)
        actions = super().history(hands, random)
        if ply is not None and dealer != self.side:
            actions[ply] = random.choice(sorted(hand.difference(self.actions[ply + 1 :])))
        return actions

    def _discard(self) -> int | None:
        for ply in range(self.end + 1, len(self.actions)):
            if not self.pack <= self.actions[ply] < self.GO_ALONE:
                return ply if self.actions[ply] < self.pack else None
        return None


class Hearts(Deal):
    """Each side in turn may first pass three cards, which arrive once all have."""

    first, PASSED = 1, 3

    def known(self) -> list[set[int]]:
        cards = self.played(self.end + len(list(self._passes())) * self.PASSED)
        if self._have_arrived:
            for giver, receiver, plies in self._passes():
                if self.side in (giver, receiver):
                    cards[giver] -= set(self.actions[plies])
                    cards[receiver] |= set(self.actions[plies])
        return cards

    def history(self, hands: Hands, random: Random) -> list[int]:
        dealt, passed = [set(it) for it in hands], list[int]()
        for giver, receiver, plies in self._passes():
            cards, holder = self.actions[plies], receiver if self._have_arrived else giver
            if self.side not in (giver, holder):
                cards = random.sample(hands[holder], len(cards))
            dealt[holder] -= set(cards)
            dealt[giver] |= set(cards)
            passed += cards
        actions = super().history(list(map(sorted, dealt)), random)
        actions[self.end : self.end + len(passed)] = passed
        return actions

    @property
    def _have_arrived(self) -> bool:
        return len(self.actions) >= self.end + self.sides * self.PASSED

    def _passes(self) -> Iterator[tuple[int, int, slice]]:
        """The giver, the receiver and the plies of each."""
        for giver in range(self.sides if self.actions[0] else 0):
            start = self.end + giver * self.PASSED
            yield giver, (giver + self.actions[0]) % self.sides, slice(start, start + self.PASSED)


DEALS = {"euchre": Euchre, "hearts": Hearts, "oh_hell": OhHell, "spades": Deal}


def redeal(state: Any, side: int, random: Random) -> Any:
    return DEALS[state.get_game().get_type().short_name](state, side).guess(random)


def _shuffled(
    cards: list[int], holders: list[int], barred: set[tuple[int, int]], random: Random
) -> list[int]:
    """A card for each holder. One that is barred is swapped for one that is not."""
    cards = random.sample(cards, len(cards))
    for _ in range(SWAPS):
        wrong = [at for at, pair in enumerate(zip(holders, cards, strict=True)) if pair in barred]
        if not wrong:
            break
        at = random.choice(wrong)
        allowed = [it for it, card in enumerate(cards) if (holders[at], card) not in barred]
        other = random.choice(allowed or [at])
        cards[at], cards[other] = cards[other], cards[at]
    return cards
