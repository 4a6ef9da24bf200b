"""Counterfactual regret minimisation (Zinkevich and others, 2007), and best responses."""
