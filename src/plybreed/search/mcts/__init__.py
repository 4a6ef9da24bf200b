"""Monte Carlo tree search, over playouts, an evaluation, or a policy and value network.

A simulation backs up *values*: for each side, the mean return of its team. Each node chooses for
its own mover (max-n), by a *worth*, which is that side's value on a scale from 0 to 1. In a plain
duel one value tells all: the first side's expected score, from 0 to 1. No value depends on who is
to move, so a side may move twice, and dice need no point of view.

With hidden information, `information_sets` takes the place of the descent in `simulation`.
"""
