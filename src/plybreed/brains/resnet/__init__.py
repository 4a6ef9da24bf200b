"""A small residual policy and value network, for any game."""
