"""Sensors that any game has, because they come from its board and its rules."""
