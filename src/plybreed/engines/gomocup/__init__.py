"""The Gomocup protocol, for gomoku."""
