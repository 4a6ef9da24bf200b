"""Perfect-information Monte Carlo: search many determinizations, and average their chances.

Each is searched as if both sides could see it all. docs/explanations/chance.md describes the bias.
"""
