"""Draws by repetition in users' games, against a plain count of positions."""

from collections import Counter
from random import Random

import pytest

import plybreed
from plybreed.games.rules import HISTORY_LENGTH

RING = """\
from plybreed.kit import ONGOING
WIDTH = HEIGHT = 1
COUNTS = True
MAX_PLIES = 100_000
REPETITIONS = {repetitions}
def legal_moves(state):
    return [1] if state.board[0, 0] < 0 else [0, 1, 2]
def play(state, move):
    place = state.board[0, 0] + move
    state.board[0, 0] = place % 150 if place > 0 else place
    return 1 - state.side if move else state.side
def winner(state):
    return ONGOING
"""


@pytest.fixture(scope="module", params=[2, 5])
def ring(request, tmp_path_factory):
    """A token goes round 150 places, after a road that leads there from any negative number."""
    path = tmp_path_factory.mktemp("ring") / "ring.py"
    path.write_text(RING.format(repetitions=request.param))
    return plybreed.load_game(path), request.param


@pytest.mark.parametrize("road", [0, HISTORY_LENGTH - 100, 2 * HISTORY_LENGTH])
def test_a_game_ends_at_the_occurrence_that_it_names(ring, road):
    (game, repetitions), random = ring, Random(road)
    for choices in ("1", "12", "0112"):
        position, seen = game.position(f"{-road} X"), Counter()
        while (seen.update([str(position)]) or seen[str(position)]) < repetitions:
            assert position.outcome is None
            position = position.play(random.choice(choices) if seen.total() > road else "1")
        assert position.outcome == (None, "repetition")


def test_alpha_beta_counts_as_the_game_does(tmp_path):
    """A move loses at once, and standing still keeps the turn until that is a draw."""
    losing = RING.format(repetitions=4).replace(
        "return ONGOING", "return 1 if state.side else ONGOING"
    )
    (tmp_path / "ring.py").write_text(losing)
    game = plybreed.load_game(tmp_path / "ring.py")
    player = plybreed.load_player("classic,depth=5", game)
    found = player.analyse(game.position().play("0"))
    assert (found.best, found.score, found.mate) == ("0", 0, None)


def test_a_match_ends_in_draws(ring):
    players = (plybreed.load_player(name, ring[0]) for name in ("random", "mcts,nodes=20"))
    assert plybreed.match(ring[0], *players, games=4).draws == 4
