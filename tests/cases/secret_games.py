"""Small classes with secrets."""


class Shells:
    """A pea lies under one of two shells. The first side takes 1, or else wagers 4 on a shell.

    With `hides`, it is the first side that places the pea, and the second that then must wager.
    """

    def __init__(self, rng, hides=False):
        self.hides, self.mover, self.moves = hides, 0, []
        self.pea = None if hides else rng.choice(["left", "right"])

    def legal_moves(self):
        return ["left", "right"] if self.moves else ["take", "wager"]

    def play(self, move):
        if self.moves and self.pea is None:
            self.pea, self.mover = move, 1
        else:
            self.moves.append(move)

    def is_over(self):
        return self.moves == ["take"] or len(self.moves) == 2

    def scores(self):
        stake = 4 * (self.moves[-1] == self.pea) - 2
        gain = (-1 if self.hides else 1) * (1 if self.moves == ["take"] else stake)
        return gain, -gain

    def observation(self, side):
        return self.moves, self.pea if self.hides and side == 0 else None

    def guess(self, side, rng):
        if self.pea and not (self.hides and side == 0):
            self.pea = rng.choice(["left", "right"])


class Tricks:
    """Three sides play three tricks from a pack of 12, and the highest card takes each."""

    players = 3

    def __init__(self, rng):
        pack = rng.sample(range(12), 12)
        self.hands, self.rest = [sorted(pack[it : it + 3]) for it in (0, 3, 6)], pack[9:]
        self.mover, self.played = 0, []

    def legal_moves(self):
        return self.hands[self.mover]

    def play(self, card):
        self.hands[self.mover].remove(card)
        self.played.append(card)
        self.mover = len(self.played) % 3

    def is_over(self):
        return len(self.played) == 9

    def scores(self):
        tricks = [self.played[at : at + 3] for at in range(0, len(self.played) - 2, 3)]
        return [sum(it[side] == max(it) for it in tricks) for side in range(3)]

    def features(self, side):
        return {"ranks": sum(self.hands[side]) / 12}

    def observation(self, side):
        return self.hands[side], self.played

    def guess(self, side, rng):
        """It gathers the unseen cards in the order in which they truly lie."""
        others = [it for it in range(3) if it != side]
        unseen = [card for it in others for card in self.hands[it]] + self.rest
        rng.shuffle(unseen)
        for other in others:
            self.hands[other] = sorted(unseen.pop() for _ in self.hands[other])
        self.rest = unseen
