"""Training a policy network: by REINFORCE on its own games, and by imitating a teacher."""
