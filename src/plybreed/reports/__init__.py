"""Figures about players, runs and the program itself."""
