"""Tabular Q-learning in the Gymnasium environment: tic-tac-toe against a random player."""

from collections import defaultdict

import numpy as np

import plybreed

env = plybreed.gymnasium_env("tictactoe", opponent="random")
values = defaultdict(lambda: np.zeros(env.action_space.n))
rng = np.random.default_rng(1)


def episode(exploration, rate):
    seen, _ = env.reset(seed=int(rng.integers(2**32)))
    while True:
        row, legal = values[seen["observation"].tobytes()], np.flatnonzero(seen["action_mask"])
        action = rng.choice(legal) if rng.random() < exploration else legal[row[legal].argmax()]
        seen, reward, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            row[action] += rate * (reward - row[action])
            return reward
        future = values[seen["observation"].tobytes()][seen["action_mask"] == 1].max()
        row[action] += rate * (future - row[action])


for _ in range(20_000):
    episode(exploration=0.2, rate=0.2)
score = (1 + np.mean([episode(exploration=0, rate=0) for _ in range(1000)])) / 2
print(f"It scores {score:.1%} against random.")
