"""Each side is dealt two of 40 tokens, and lays both face down, the better first if it is wise."""

import random

TOKENS = range(10, 50)


class Tokens:
    def __init__(self, players=8):
        dealt = random.sample(TOKENS, 2 * players)
        self.players, self.mover = players, 0
        self.hands = [sorted(dealt[side::players]) for side in range(players)]
        self.laid = [[] for _ in range(players)]

    def legal_moves(self):
        return [f"lay-{token}" for token in self.hands[self.mover]]

    def play(self, move):
        self.hands[self.mover].remove(token := int(move[4:]))
        self.laid[self.mover].append(token)
        self.mover = (self.mover + 1) % self.players

    def is_over(self):
        return not any(self.hands)

    def scores(self):
        return [int(first > second) for first, second in self.laid]

    def observation(self, side):
        held, laid = ([f"token-{it}" for it in each[side]] for each in (self.hands, self.laid))
        return f"You hold {held}, and have laid {laid}. {sum(map(len, self.laid))} are down."

    def guess(self, side, rng):
        unseen = [it for it in TOKENS if it not in self.hands[side] + self.laid[side]]
        rng.shuffle(unseen)
        for other in set(range(self.players)) - {side}:
            self.hands[other] = sorted(unseen.pop() for _ in self.hands[other])
            self.laid[other] = [unseen.pop() for _ in self.laid[other]]
