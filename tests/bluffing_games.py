"""The examples of bluffing beside OpenSpiel's, and small classes that test what a side recalls."""

from random import Random

from plybreed import CHANCE

IN_OPEN_SPIEL = {
    "kuhn-poker": "kuhn_poker",
    "leduc-poker": "leduc_poker",
    "liars-dice": "liars_dice",
}


def side_by_side(position, state, share=1.0, random=None):
    """Each position of a tree with OpenSpiel's state, whose moves must come in the same order.

    Only about that share of the moves is followed, and at least one.
    """
    yield position, state
    random = random or Random(1)
    moves = list(zip(position.move_codes().tolist(), state.legal_actions(), strict=True))
    followed = [it for it in moves if random.random() < share] or moves[-1:]
    for move, action in followed:
        yield from side_by_side(position.after(move), state.child(action), share, random)


class Glimpse:
    """The first side sees a coin only while the second pays to pass. Then it must call the coin."""

    def __init__(self):
        self.mover, self.coin, self.turns, self.call = CHANCE, None, 0, None

    def chances(self):
        return [("heads", 1), ("tails", 1)]

    def legal_moves(self):
        return ["pass"] if self.mover == 1 else ["heads", "tails"]

    def play(self, move):
        if self.mover == CHANCE:
            self.coin, self.mover = move, 1
        elif self.mover == 1:
            self.mover = 0
        else:
            self.call = move

    def is_over(self):
        return self.call is not None

    def scores(self):
        won = 0 if self.call is None else 3 if self.call == self.coin else -3
        return won, -won

    def observation(self, side):
        return f"the coin shows {self.coin}" if (side, self.mover) == (0, 1) else "no coin"
