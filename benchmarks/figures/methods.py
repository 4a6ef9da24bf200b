"""Draws docs/images/methods-GAME.svg: strength against processor time, for each way of training.

python -m benchmarks.figures.methods [GAME...]

Each run has one worker, and is stopped to be rated at each budget. Its champions meet a ladder of
fixed players, and all get one joint rating with `random` at 0.
"""

import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise, product
from pathlib import Path

import numpy as np

import plybreed
from plybreed.arena.ratings.elo import effective_size
from plybreed.arena.ratings.joint import PairScore, rate_jointly
from plybreed.brains.brain import Offer
from plybreed.games.game import Game
from plybreed.players.player import Player
from plybreed.reports.charts import LineChart, Series

SCRIPTS, NETWORK = "checkers-scripts", "draughts-mlp"
RECIPES = {
    "tictactoe": ("tictactoe", "tictactoe-weights", SCRIPTS, NETWORK),
    "gomoku": ("gomoku", "gomoku-weights", "gomoku-scripts", NETWORK),
    "checkers": ("checkers", "checkers-weights", SCRIPTS, NETWORK, "checkers-blondie"),
    "draughts": ("draughts", "draughts-weights", SCRIPTS, NETWORK),
    "chess": ("chess", "chess-weights", "chess-policy", "chess-policy-weak-partner"),
    "schnapsen": ("schnapsen", "schnapsen-weights"),
}
BUDGETS = (5, 15, 30, 60)  # seconds
NODES, GAMES = 300, 40
LADDER = (
    "random",
    *(f"classic,level={it}" for it in (1, 2, 3)),
    "classic,nodes=300",
    "champion,nodes=300",
)
LEAN = {"measure.games": 2, "measure.retest_games": 2}
SHORT_PLAYOFF = {"playoff.entrants": 2, "playoff.games": 2}


def train(game: str, recipe: str, folder: Path) -> list[tuple[float, Path]]:
    """The seconds that each champion took, which are a little under its budget."""
    evolves = recipe != game and "policy" not in recipe
    settings, found = LEAN | (SHORT_PLAYOFF if evolves else {}), {}
    if recipe == NETWORK and game in ("tictactoe", "gomoku"):
        settings["scoring.kind"] = "result"  # its own counts men and kings
    for budget in BUDGETS:
        run = plybreed.train(
            recipe, game=game, out=folder, workers=1, minutes=budget / 60, settings=settings
        )
        kept = folder / "champions" / (run.champion_id + run.champion.suffix)
        found[run.metrics[-1]["seconds"]] = kept
    return list(found.items())


def load(path: Path, game: Game) -> Player:
    player = plybreed.load_player(path, game)
    searches = Offer.VALUE in player.brain.offers
    return plybreed.load_player(f"{path},nodes={NODES}", game) if searches else player


def meetings(game: Game, players: list[Player]) -> Iterator[PairScore]:
    ladder, rest = range(len(LADDER)), range(len(LADDER), len(players))
    for a, b in (*pairwise(ladder), *product(rest, ladder)):
        result = plybreed.match(game, players[a], players[b], games=GAMES, openings="random")
        worth = effective_size(result.pairs, result.score, result.distinct_pairs)
        yield PairScore(a, b, GAMES, result.score, worth)


def draw(name: str, runs: dict[str, list[tuple[float, Path]]]) -> None:
    game = plybreed.load_game(name)
    players = [plybreed.load_player(text, game) for text in LADDER]
    players += [load(path, game) for run in runs.values() for _, path in run]
    ratings = iter(
        rate_jointly(len(players), list(meetings(game, players)), (0, 0.0))[len(LADDER) :]
    )
    series = []
    for recipe, run in runs.items():
        rows = [
            [it.elo if end is None else end for end in it] for it in (next(ratings) for _ in run)
        ]
        elo, low, high = np.array(rows).T
        series.append(Series(recipe, np.array([seconds for seconds, _ in run]), elo, (low, high)))
        print(name, recipe, elo.round(), flush=True)
    chart = LineChart(name, f"{name.capitalize()}: Elo above random", "seconds on one core", series)
    Path(f"docs/images/methods-{name}.svg").write_text(chart.svg(), "utf-8")


def main() -> None:
    games = sys.argv[1:] or list(RECIPES)
    with tempfile.TemporaryDirectory() as folder:
        with ProcessPoolExecutor() as pool:
            jobs = {
                game: {
                    it: pool.submit(train, game, it, Path(folder, game, it)) for it in RECIPES[game]
                }
                for game in games
            }
        for game, runs in jobs.items():
            draw(game, {recipe: job.result() for recipe, job in runs.items()})


if __name__ == "__main__":
    main()
