"""Training a policy network: by rewards for its own games, and by a teacher's moves."""
