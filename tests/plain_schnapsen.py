"""Schnapsen with lists of names, written apart from the kernels to be their oracle."""

from copy import deepcopy

VALUES = {"A": 11, "T": 10, "K": 4, "Q": 3, "J": 2}


class Deal:
    def __init__(self, text):
        """From the text of a new deal."""
        *self.hands, self.talon = (pile.split(",") for pile in text.split()[0].split("/"))
        self.trump, self.turn, self.led, self.closer = self.talon[-1][1], 0, None, None
        self.tricks, self.marriages = [[], []], [0, 0]

    def points(self, side):
        cards = self.tricks[side]
        return sum(VALUES[card[0]] for card in cards) + (self.marriages[side] if cards else 0)

    def winner(self):
        for side in (0, 1):
            if self.points(side) >= 66:
                return side
        if self.hands[0] or self.hands[1]:
            return None
        return self.turn if self.closer is None else 1 - self.closer

    def moves(self):
        hand, drawing = self.hands[self.turn], self.talon and self.closer is None
        if self.winner() is not None:
            return []
        if drawing and not self.led:
            return [*hand, "close", *["exchange"] * ("J" + self.trump in hand)]
        if drawing or not self.led:
            return hand
        following = [card for card in hand if card[1] == self.led[1]]
        heading = [card for card in following if self._beats(card)]
        return heading or following or [card for card in hand if card[1] == self.trump] or hand

    def after(self, move):
        deal = deepcopy(self)
        deal._play(move)
        return deal

    def is_won_by(self, side):
        """With best play, and every card known."""
        if self.winner() is not None:
            return self.winner() == side
        results = (self.after(move).is_won_by(side) for move in self.moves())
        return any(results) if self.turn == side else all(results)

    def _beats(self, card):
        if card[1] == self.led[1]:
            return VALUES[card[0]] > VALUES[self.led[0]]
        return card[1] == self.trump

    def _play(self, move):
        hand = self.hands[self.turn]
        if move == "close":
            self.closer = self.turn
        elif move == "exchange":
            at = hand.index("J" + self.trump)
            hand[at], self.talon[-1] = self.talon[-1], hand[at]
        elif not self.led:
            if move[0] in "KQ" and {"K" + move[1], "Q" + move[1]} <= set(hand):
                self.marriages[self.turn] += 40 if move[1] == self.trump else 20
            hand.remove(move)
            self.led, self.turn = move, 1 - self.turn
        else:
            hand.remove(move)
            self.turn = self.turn if self._beats(move) else 1 - self.turn
            self.tricks[self.turn] += [self.led, move]
            self.led = None
            for side in (self.turn, 1 - self.turn) if self.talon and self.closer is None else ():
                self.hands[side].append(self.talon.pop(0))
