"""AlphaZero with few simulations: Gumbel self-play, and fitting with PyTorch."""
