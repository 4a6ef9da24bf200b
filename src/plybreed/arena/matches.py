"""A match: two players, paired openings, and a rating."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from plybreed.arena.arena import Arena
from plybreed.arena.batches import Encounter
from plybreed.arena.loop import FINGERPRINT, FORFEIT, POINTS
from plybreed.arena.rating import rate, verdict
from plybreed.errors import InputError, check_range, known_name
from plybreed.games.game import Game
from plybreed.native import MAX_SEED, WordGrid, derive_seed
from plybreed.players.player import Player

MAX_GAMES = 1_000_000
OPENINGS = ("random", "none")


@dataclass(frozen=True)
class MatchResult:
    """Everything is from the first player's point of view."""

    games: int
    wins: int
    draws: int
    losses: int
    score: float
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    superiority: float
    pairs: list[int]
    """How many pairs of games gave 0, 1/2, 1, 3/2 and 2 points."""
    distinct_pairs: int
    forfeits: int
    verdict: str
    seconds: float


def match(
    game: Game,
    a: Player,
    b: Player,
    *,
    games: int = 1000,
    seed: int = 1,
    workers: int | None = None,
    openings: str = "random",
    progress: Callable[[int], None] | None = None,
) -> MatchResult:
    """Play each opening twice, with sides swapped, and rate `a` against `b`.

    `openings="none"` starts every game from the starting position. `progress` is called with the
    number of games played since its last call.
    """
    for player in (a, b):
        if not isinstance(player, Player):
            raise InputError(f"{player!r} is not a player. Load it with plybreed.load_player.")
        player.check_game(game)
    encounter = Encounter(
        a.strategy,
        b.strategy,
        check_range("The number of games", games, 1, MAX_GAMES),
        derive_seed(check_range("The seed", seed, 0, MAX_SEED), "match"),
        0 if known_name(openings, OPENINGS, "openings") == "none" else game.opening_plies,
    )
    with Arena(game, workers) as arena:
        arena.warm_up(a.strategy, b.strategy)
        started = time.perf_counter()
        results = arena.play([encounter], progress)
        return summarise(a.name, b.name, results, time.perf_counter() - started)


def summarise(a: str, b: str, results: WordGrid, seconds: float) -> MatchResult:
    points = results[:, POINTS]
    losses, draws, wins = np.bincount(points, minlength=3).tolist()
    score = (wins + draws / 2) / len(results)
    first, second = results[:-1:2], results[1::2]  # an odd last game is in no pair
    pairs = np.bincount(first[:, POINTS] + second[:, POINTS], minlength=5).tolist()
    distinct = len(np.unique(first[:, FINGERPRINT] ^ (second[:, FINGERPRINT] >> 1)))
    rating = rate(pairs, score, distinct)
    if a == b:
        a, b = f"{a} (A)", f"{b} (B)"
    return MatchResult(
        games=len(results),
        wins=wins,
        draws=draws,
        losses=losses,
        score=score,
        **rating._asdict(),
        pairs=pairs,
        distinct_pairs=distinct,
        forfeits=int(results[:, FORFEIT].sum()),
        verdict=verdict(a, b, rating),
        seconds=seconds,
    )
