"""Tuning a player's numeric options by SPSA."""
