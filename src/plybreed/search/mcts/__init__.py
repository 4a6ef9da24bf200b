"""Monte Carlo tree search, over playouts, an evaluation, or a policy and value network.

A *value* here is the first side's expected score, from 0 to 1, whoever is to move. So a side may
move twice, and dice need no point of view.
"""
