"""Perfect-information Monte Carlo: search many determinizations, and average the moves' prospects.

A prospect is a chance to win, or with scores an expected return. Each determinization is searched
as if both sides could see it all, and docs/explanations/chance.md describes the bias. This is the
form over alpha-beta. Tree search takes its own samples, for any number of sides.
"""
