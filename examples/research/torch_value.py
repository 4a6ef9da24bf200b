"""Fit a PyTorch model to the results of Connect Four games, and then rate it as a player."""

import numpy as np
import torch
from torch import nn

import plybreed

game = plybreed.load_game("connect-four")
plybreed.dataset(game, "games.npz", player="mcts,nodes=50", games=2000, force=True)
data = np.load("games.npz")
positions, results = torch.from_numpy(data["positions"]), torch.from_numpy(data["results"])

torch.manual_seed(1)
model = nn.Sequential(
    nn.Conv2d(positions.shape[1], 32, 4), nn.ReLU(), nn.Flatten(), nn.LazyLinear(1), nn.Flatten(0)
)
optimiser = torch.optim.Adam(model.parameters(), 0.003)
for _ in range(1500):
    batch = torch.randint(len(positions), (128,))
    loss = nn.functional.binary_cross_entropy_with_logits(model(positions[batch]), results[batch])
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()


class Network:
    @torch.no_grad()
    def evaluate_many(self, positions):
        """The positions come from many games at once."""
        return model(torch.from_numpy(np.stack([each.to_array() for each in positions])))


result = plybreed.match(game, Network(), "material,depth=2", games=200)
print(f"It scores {result.score:.1%} against a search as deep. {result.verdict}")
