"""A game's value under best play, and a player that attains it. See docs/guides/solving.md."""
