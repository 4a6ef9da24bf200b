"""Training by counterfactual regret minimisation."""
