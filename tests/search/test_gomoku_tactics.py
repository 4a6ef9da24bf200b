from itertools import product
from random import Random

import numpy as np
import pytest

import plybreed
from plybreed.games.tactics import FORCING, NEAR_STONES, THREAT_REPLIES
from tests.helpers import load_game, play_moves, random_line

GAMES = ["gomoku,size=7", "gomoku,size=7,exact=true", "mnk,m=6,n=5,k=4", "mnk,m=9,n=8,k=6"]


def shuffled_positions(game, lines):
    positions = [it for seed in range(lines) for it in random_line(game, Random(seed))[:-1:2]]
    return Random(1).sample(positions, len(positions))


def candidates(tactics, position, flags=NEAR_STONES | THREAT_REPLIES):
    moves, scores = np.zeros((2, position.game.max_moves), np.int64)
    count = tactics.candidates(position.state(), moves, scores, flags)
    assert len(set(moves[:count])) == count
    return dict(zip(moves[:count].tolist(), scores.tolist(), strict=False))


def plain_score(position, cell):
    game, stones, score = position.game, position.board().pieces, 0
    (y, x), worths = divmod(cell, game.width), {2: (6000, 5000), 3: (1500, 900), 4: (200, 150)}
    for (dx, dy), first in product([(1, 0), (0, 1), (1, 1), (1, -1)], range(1 - game.goal, 1)):
        window = [(x + n * dx, y + n * dy) for n in range(first, first + game.goal)]
        if all(0 <= x < game.width and 0 <= y < game.height for x, y in window):
            owners = [stones[at].side ^ position.mover for at in window if at in stones]
            for enemy in {0, 1} - {1 - it for it in owners}:
                score += worths.get(game.goal - len(owners), (0, 0))[enemy]
                score |= FORCING * (not enemy and game.goal - len(owners) == 2)
    return score


@pytest.mark.parametrize("name", [*GAMES[2:], "mnk,m=7,n=7,k=5,exact=true"])
def test_ordering_scores_are_as_the_board_reads_in_any_order(name):
    game = load_game(name)
    tactics = game.new_tactics()
    for position in shuffled_positions(game, 3):
        scores = candidates(tactics, position)
        assert scores == {cell: plain_score(position, cell) for cell in scores} != {}


@pytest.mark.parametrize("name", GAMES[:3])
def test_a_move_that_is_no_threat_reply_loses_by_force(name):
    game, skipped = load_game(name), []
    tactics = game.new_tactics()
    for position in shuffled_positions(game, 12):
        wide, narrow = (candidates(tactics, position, it) for it in (0, THREAT_REPLIES))
        others = wide.keys() - narrow.keys()
        skipped += [position.after(code) for code in others]
    minimax = plybreed.load_player("classic,depth=3,selective=false", game)
    assert len(skipped) > 100
    assert {minimax.analyse(it).mate for it in Random(1).sample(skipped, 100)} == {2}


@pytest.mark.parametrize("name", [*GAMES[:2], "gomoku,size=5"])
def test_a_move_is_known_to_force_without_its_stone_being_added(name):
    game, seen = load_game(name), set()
    running, fresh = game.new_tactics(), game.new_tactics()
    for position in shuffled_positions(game, 4):
        for after in map(position.after, position.move_codes().tolist()):
            candidates(running, position), candidates(fresh, after)
            seen.add((running.is_forced(after.state()), fresh.is_forced(after.state())))
    assert seen == {(False, False), (True, True)}


def test_an_open_three_has_few_replies_but_a_weak_level_must_see_it_for_itself():
    game = load_game("gomoku")
    position = play_moves(game.position(), "h8 a1 i8 a15 j8")
    replies = set(map(position.name, candidates(game.new_tactics(), position)))
    assert {"g8", "k8"} <= replies and len(replies) == 3
    weak = plybreed.load_player("classic,level=1", game)
    assert {weak.analyse(position, seed=seed).best for seed in range(30)} - replies
