from dataclasses import replace
from random import Random

import chess
import numpy as np
import pytest

import plybreed
from plybreed.brains.seats import UNIT
from plybreed.games.tactics import FORCING
from plybreed.players.options import split_options
from plybreed.search.alpha_beta.analysing import AlphaBeta
from plybreed.search.alpha_beta.features import FEATURES, choose_features
from plybreed.search.limits import Limits
from plybreed.search.requests import Request
from plybreed.support.cancellation import Cancellation
from plybreed.support.settings import validate
from plybreed.training.recipe import Search
from tests.helpers import CONNECT_FOUR, load_game, play_moves, random_line

CHESS = load_game("chess")


def read(options):
    return split_options(f"classic,{options}")[1].limits()


@pytest.mark.parametrize("name", FEATURES)
def test_an_option_and_a_recipe_switch_the_same_feature_off(name):
    expected = Limits(depth=4, without=frozenset([name]))
    assert read(f"without={name.upper()}") == expected
    assert validate(Search, {"without": [name]}).limits() == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "chess",
            "quiescence check-extension futility lmr lmp null-move see tt-eval aspiration "
            "continuation-history correction-history singular-extension cut-nodes "
            "delta-pruning history-pruning history-feedback",
        ),
        (
            "draughts",
            "quiescence single-reply-extension futility lmr aspiration continuation-history "
            "probcut",
        ),
        (
            "gomoku",
            "quiescence futility lmr lmp null-move near-stones threat-replies vcf vct policy "
            "razoring refutations",
        ),
        ("schnapsen", "quiescence"),
        ("tictactoe", ""),
        (CONNECT_FOUR, "odds-pruning odds-reductions"),
    ],
)
def test_a_games_facts_give_it_the_features_that_won_their_matches(name, expected):
    chosen = choose_features(load_game(name).facts, ["tt-cutoffs", "repetition", "star1"])
    assert [it for bit, it in enumerate(FEATURES) if chosen >> bit & 1] == expected.split()


def analyse(position, depth, *features):
    without = "+".join(FEATURES.keys() - features)
    player = plybreed.load_player(f"classic,depth={depth},without={without}", position.game)
    return player.analyse(position)


def test_aspiration_changes_the_work_and_never_the_value():
    positions = [
        it for n in range(4) for it in random_line(load_game("draughts"), Random(n))[:-1:7]
    ]
    pairs = [(analyse(it, 6), analyse(it, 6, "aspiration")) for it in positions]
    assert [plain.score for plain, _ in pairs] == [narrow.score for _, narrow in pairs]
    assert any(plain.nodes != narrow.nodes for plain, narrow in pairs)


@pytest.mark.parametrize(("name", "trusted"), [("champion", True), ("classic", False)])
def test_only_a_learned_move_order_is_a_policy(name, trusted):
    game = load_game("gomoku")
    position = play_moves(game.position(), "h8 i9 h10 g9")
    players = (plybreed.load_player(f"{name},depth=7{it}", game) for it in ("", ",without=policy"))
    assert len({it.analyse(position).nodes for it in players}) == 1 + trusted


def test_a_policy_wins_its_match():
    players = "champion,nodes=2000", "champion,nodes=2000,without=policy"
    assert plybreed.match("gomoku", *players, games=120).score > 0.55


def test_forced_moves_cost_no_depth():
    position = load_game("draughts").position("B:W28,33,39,50:B1,23")
    assert len(position.legal_moves()) == 1
    after = position.play(position.legal_moves()[0])
    assert len(after.legal_moves()) > 1
    assert analyse(position, 1, "single-reply-extension").score == -analyse(after, 1).score
    assert analyse(position, 1).score != -analyse(after, 1).score


@pytest.mark.parametrize(
    ("fen", "move", "loss"),
    [
        ("4k3/8/2p5/8/8/2N5/8/4K3 w", "Nd5", 3),
        ("4k3/8/2p5/8/8/2N5/8/4K3 w", "Ne4", 0),
        ("4k3/8/2p5/3p4/8/8/8/3RK3 w", "Rxd5", 4),
        ("4k3/8/2p5/3n4/8/2N5/8/4K3 w", "Nxd5", 0),
    ],
)
def test_static_exchange_evaluation(fen, move, loss):
    position, tactics = CHESS.position(fen), CHESS.new_tactics()
    state, code = position.state(), position.read_move(move)
    losing = [it for it in range(9) if tactics.loses_material(state, code, it, it)]
    assert losing == list(range(loss))


def test_quiet_moves_are_ordered_by_the_lesser_pieces_that_attack_their_squares():
    tactics, signs = CHESS.new_tactics(), set()
    worth = dict(zip(chess.PIECE_TYPES, (1, 3, 3, 5, 9, 100), strict=True))
    moves, scores = np.zeros((2, CHESS.max_moves), np.int64)
    for position in random_line(CHESS, Random(4))[:100]:
        board = chess.Board(str(position))
        for index in range(tactics.candidates(position.state(), moves, scores, 0)):
            move = chess.Move.from_uci(position.name(int(moves[index])))
            kind = board.piece_type_at(move.from_square)
            if board.is_capture(move) or move.promotion or kind == chess.KING:
                continue
            start, end = (
                any(worth[board.piece_type_at(it)] < worth[kind] for it in attackers)
                for square in (move.from_square, move.to_square)
                for attackers in [board.attackers(not board.turn, square)]
            )
            assert np.sign(scores[index]) == start - end and scores[index] < FORCING
            signs.add(start - end)
    assert signs == {-1, 0, 1}


def test_corrections_stay_small_and_end_with_the_game():
    brain = plybreed.load_player("lecture", CHESS).brain
    driver = AlphaBeta(CHESS, brain, Limits(nodes=100_000), Cancellation())
    position, found = random_line(CHESS, Random(1))[20], []
    for _ in range(2):
        driver.new_game()
        found.append(replace(driver.search(position, 1, Request()), seconds=0))
    assert found[0] == found[1]
    assert 0 < abs(driver._thread.tables.correction_history).max() / 64 < 0.6 * UNIT
