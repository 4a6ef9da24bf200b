"""Perfect-information Monte Carlo: search many determinizations, and average their chances.

Each is searched as if both sides could see it all. docs/hidden-information.md describes the bias.
"""
