from random import Random
from types import SimpleNamespace

import pytest

from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.results import Results
from plybreed.training import deadlines


class UnevenArena:
    """A pair of games takes half a second, or none if its opening has decided it."""

    workers, now = 2, 0.0
    game = SimpleNamespace(teams=(0, 1))

    def __init__(self, seed):
        self.random, self.played = Random(seed), []

    def play(self, matchups):
        [it] = matchups
        self.played += range(it.first_game, it.first_game + it.games)
        self.now += sum(0.5 * (self.random.random() < 0.6) for _ in range(it.games // 2))
        return Results.blank(it.games)


@pytest.mark.parametrize("seconds", [8, 16, 60])
def test_a_few_instant_games_do_not_carry_a_match_past_its_deadline(monkeypatch, seconds):
    for seed in range(300):
        arena = UnevenArena(seed)
        monkeypatch.setattr(deadlines, "working_time", lambda arena=arena: arena.now)
        matchup = Matchup(None, None, 1000, 0, 0)
        results = deadlines.play_until(deadlines.Deadline.after(seconds), arena, matchup)
        assert arena.now == pytest.approx(seconds, abs=2)
        assert arena.played == list(range(len(results))) and len(results) % 2 == 0
