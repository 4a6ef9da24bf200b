"""Learning which gomoku moves to search first."""

import numpy as np

import plybreed
from plybreed.arena.play.arena import open_arena
from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.hosting import Conditions
from plybreed.games.move_patterns import LOGIT
from plybreed.games.tactics import NEAR_STONES, THREAT_REPLIES
from plybreed.training.self_play.model import Model
from plybreed.training.self_play.move_order import fit_move_order
from tests.helpers import ROOT, load_game

GAME = load_game("gomoku")


def first_move(tactics, position):
    moves, scores = np.zeros((2, GAME.max_moves), np.int64)
    count = tactics.candidates(position.state(), moves, scores, NEAR_STONES | THREAT_REPLIES)
    return moves[np.argmax(scores[:count])]


def games_of_the_champion(seed, games):
    player = plybreed.load_player("champion,nodes=100", GAME).strategy
    matchups = [Matchup(player, player, 1, seed, 4, 2 * it, 60) for it in range(games)]
    with open_arena(GAME, 1, Conditions(last_states=True, plies_kept=60)) as arena:
        return arena.play(matchups), matchups


def test_a_fitted_order_foresees_more_moves_of_games_that_it_has_not_seen():
    patterns = GAME.move_patterns
    model = Model(None, None, None, np.repeat(np.float32([[0], [0.25]]), patterns.total, axis=1))
    fit_move_order(model, GAME, *games_of_the_champion(1, 300))
    fitted = np.rint(model.move_order[0] * LOGIT).astype(np.int16)
    orders, foreseen = [patterns.tactics(it) for it in (0 * fitted, fitted)], []
    for result in games_of_the_champion(2, 60)[0]:
        position = GAME.position()
        for move in result.moves:
            foreseen.append([first_move(it, position) == move for it in orders])
            position = position.after(int(move))
    hand_set, learned = np.mean(foreseen, axis=0)
    assert learned > hand_set + 0.02


def test_a_stored_player_has_its_move_order():
    game = load_game("gomoku,size=7")
    player = plybreed.load_player(ROOT / "tests/stored/format-1/move-order.safetensors", game)
    assert player.brain.identity() == "1ba3f6ee571858ba" and player.brain.move_weights.any()


def test_a_game_without_patterns_says_so(cli):
    assert "no move order" in cli("train", "checkers", "--set=shape.move_order=true").refusal
