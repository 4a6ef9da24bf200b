"""How fair a game is, and how much skill matters in it. See docs/explanations/statistics.md."""
