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
    """The first side sees a coin only while the second is to pass. Then it must call the coin."""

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


class ShuffledGlimpse(Glimpse):
    """The coin is tossed from a seed."""

    def __init__(self, rng):
        super().__init__()
        self.play(rng.choice(["heads", "tails"]))


class Doors:
    """One side opens one of three doors, after a hint that is right twice in three."""

    players = 1

    def __init__(self):
        self.mover, self.prize, self.hint, self.door = CHANCE, None, None, None

    def chances(self):
        return [(door, 4 if door == self.prize else 1) for door in range(3)]

    def legal_moves(self):
        return [0, 1, 2]

    def play(self, move):
        if self.prize is None:
            self.prize = move
        elif self.hint is None:
            self.hint, self.mover = move, 0
        else:
            self.door = move

    def is_over(self):
        return self.door is not None

    def scores(self):
        return (9 * (self.is_over() and self.door == self.prize),)

    def observation(self, side):
        return f"the hint is {self.hint}"


def judged_by_open_spiel(game, theirs, policy_of):
    """OpenSpiel's exploitability of a policy, which gives each move's probability by its name."""
    import pyspiel

    table = {}
    for position, state in side_by_side(game.position(), theirs.new_initial_state()):
        if state.current_player() >= 0 and (text := state.information_state_string()) not in table:
            table[text] = list(
                zip(state.legal_actions(), policy_of(position).values(), strict=True)
            )
    return pyspiel.nash_conv(theirs, table) / game.players
