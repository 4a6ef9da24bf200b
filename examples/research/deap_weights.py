"""DEAP's CMA-ES tunes the weights of checkers' hand-set evaluation, in plybreed's arena."""

import numpy as np
from deap import base, cma, creator

import plybreed

game = plybreed.load_game("checkers")
classic = plybreed.load_player("classic,depth=2", game)

creator.create("Score", base.Fitness, weights=(1.0,))
creator.create("Individual", list, fitness=creator.Score)
np.random.seed(1)
strategy = cma.Strategy(centroid=classic.weights, sigma=0.05, lambda_=16)

for generation in range(15):
    population = strategy.generate(creator.Individual)
    pairs = [(classic.with_weights(individual), classic) for individual in population]
    scores = plybreed.play_pairs(game, pairs, games=30, seed=generation)
    for individual, score in zip(population, scores, strict=True):
        individual.fitness.values = (score,)
    strategy.update(population)

tuned = classic.with_weights(strategy.centroid, name="tuned")
tuned.save("tuned.toml")
print(dict(zip(tuned.weight_names, tuned.weights.round(2).tolist(), strict=True)))

result = plybreed.match(game, tuned, classic, games=1000, seed=100)
print(f"It scores {result.score:.1%} in fresh games. {result.verdict}")
