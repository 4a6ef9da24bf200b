"""Schnapsen: one deal of the Austrian card game. docs/games.md states the rule choices."""
