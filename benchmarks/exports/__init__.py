"""Exported bots, beside the players that they were made from."""
