"""Schnapsen: one deal of the Austrian card game. docs/reference/games.md states our rules."""
