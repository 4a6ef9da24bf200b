"""Does Boltzmann selection breed better than the recipe's own truncation? Five seeds of each."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import plybreed


def boltzmann(scores, count, rng):
    """Each parent is drawn with a chance that grows exponentially with its score."""
    chances = np.exp(2 * (scores - scores.max()) / (scores.std() or 1))
    return rng.choice(len(scores), count, p=chances / chances.sum())


settings = {"population": 16, "search.depth": 2, "playoff.games": 2, "measure.retest_games": 200}
for name, selection in {"truncation": None, "boltzmann": boltzmann}.items():
    runs = [
        plybreed.train(
            "checkers-weights",
            out=f"runs/{name}-{seed}",
            seed=seed,
            generations=8,
            settings=settings,
            selection=selection,
        )
        for seed in range(1, 6)
    ]
    metrics = pd.concat(pd.DataFrame(run.metrics) for run in runs)
    curve = metrics.groupby("generation")["score_material"].agg(["median", "min", "max"])
    plt.plot(curve["median"], label=name)
    plt.fill_between(curve.index, curve["min"], curve["max"], alpha=0.2)
    print(name, [round(run.retest["material"].score, 2) for run in runs])

plt.gca().set(xlabel="generation", ylabel="score against material: median and range")
plt.legend()
plt.savefig("selection.png")
