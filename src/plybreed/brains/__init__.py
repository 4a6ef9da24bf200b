"""Brains: the part of a player that is bred."""
