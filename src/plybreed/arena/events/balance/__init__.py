"""How fair a game is, and how much skill matters in it. docs/balance.md gives the method."""
