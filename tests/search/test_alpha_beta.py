from concurrent.futures import ThreadPoolExecutor
from random import Random

import chess
import pytest

import plybreed
from plybreed import InputError
from plybreed.search.alpha_beta.analysing import AlphaBeta
from plybreed.search.clocks import Clock
from plybreed.search.limits import Limits
from plybreed.search.requests import Request
from plybreed.support.cancellation import Cancellation
from tests.helpers import (
    EXAMPLES,
    ROOT,
    load_game,
    open_games,
    play_moves,
    random_line,
    shared_data,
)

EXTRA_TURNS = str(ROOT / "tests" / "games" / "extra_turns.py")


def analyse(game, player, position, **options):
    return plybreed.load_player(player, game).analyse(position, **options)


@pytest.mark.parametrize(
    "name",
    [
        *(name for name in open_games() if name != "gomoku"),
        "gomoku,size=5,exact=true",
        *EXAMPLES,
        EXTRA_TURNS,
    ],
    ids=lambda name: name.split("/")[-1],
)
def test_with_no_feature_the_value_is_minimaxs(name):
    game, random, decisive = load_game(name), Random(name), 0
    for lines in range(100):
        if lines >= 8 and decisive:
            break
        line = random_line(game, random)[:-1]
        for position in (random.choice(line), line[-min(len(line), random.randint(1, 4))]):
            width = max(len(it.legal_moves()) for it in line[line.index(position) :][:3])
            depth = 2 if width > 22 else 3 if width > 9 else 5 if width < 5 else 4
            plain = analyse(game, f"classic,search=minimax,depth={depth}", position, all_moves=True)
            for search in ("selective=false", "selective=false,ordering=false", "search=alphabeta"):
                found = analyse(game, f"classic,depth={depth},{search}", position)
                assert found.score == plain.score == plain.moves[found.best], (
                    str(position),
                    search,
                )
            exact = analyse(
                game, f"classic,depth={depth},selective=false", position, all_moves=True
            )
            assert exact.moves == plain.moves
            decisive += plain.mate is not None
    assert decisive


def test_a_search_that_is_cut_short_reports_no_loss_that_it_could_avoid():
    """The limit falls at every point of an iteration, such as just after its first move fails."""
    game, random, losses = load_game("connect-four"), Random(1), 0
    positions = [it for _ in range(12) for it in random_line(game, random)[:-1][-9:]]
    for nodes in (6, 12, 25, 50, 100, 200, 400):
        player = plybreed.load_player(f"classic,nodes={nodes}", game)
        for position in positions:
            if (mate := player.analyse(position).mate or 0) < 0:
                exact = analyse(game, f"classic,depth={-2 * mate},selective=false", position)
                assert mate <= (exact.mate or 0) < 0, (str(position), nodes)
                losses += 1
    assert losses > 10


def test_both_searches_see_a_third_occurrence_coming():
    game = load_game("chess")
    position = play_moves(game.position("k7/8/8/8/8/8/q7/7K w - -"), "Kg1 Qb2 Kh1 Qa2 Kg1")
    for here in (position, play_moves(position, "Qb2 Kh1")):
        plain = analyse(game, "classic,search=minimax,depth=3", here, all_moves=True)
        exact = analyse(game, "classic,selective=false,depth=3", here, all_moves=True)
        assert exact.moves == plain.moves
    assert plain.moves["b2a2"] == analyse(game, "classic", here, all_moves=True).moves["b2a2"] == 0


def test_full_depth_never_loses_at_tictactoe():
    game = load_game("tictactoe")
    player = plybreed.load_player("lecture,depth=9", game)

    def results(position, side):
        if position.outcome:
            return {position.outcome.winner}
        moves = (
            [player.analyse(position).best] if position.mover == side else position.legal_moves()
        )
        return set().union(*(results(position.play(move), side) for move in moves))

    assert [results(game.position(), side) for side in (0, 1)] == [{0, None}, {1, None}]
    assert player.analyse(game.position()).score == 0


@pytest.mark.parametrize(
    ("name", "depth", "nodes"),
    [
        ("tictactoe", 9, 6_839),
        ("gomoku", 6, 3_342),
        ("mnk", 6, 2_683),
        ("checkers", 9, 47_337),
        ("draughts", 7, 15_931),
        ("chess", 9, 18_431),
    ],
)
def test_node_counts_are_pinned(name, depth, nodes):
    """A refactor keeps these. A change that alters them must win a match."""
    game = load_game(name)
    assert analyse(game, f"classic,depth={depth}", game.position()).nodes == nodes


def test_every_shared_mate_in_two():
    game, lines = load_game("chess"), shared_data("tactics/mate-in-2.epd").read_text().splitlines()
    player = plybreed.load_player("classic,nodes=1000000", game)
    for line in lines:
        found = player.analyse(game.position(line))
        assert found.mate == 2, line
        assert chess.Move.from_uci(found.best) in chess.Board.from_epd(line)[1]["bm"], line
    assert len(lines) > 100


def test_the_quickest_win_and_the_slowest_loss():
    game = load_game("chess")
    found = analyse(game, "classic,depth=8", game.position("7k/8/8/8/8/8/R7/1R2K3 w - -"))
    assert (found.mate, len(found.pv)) == (2, 3)
    assert (
        play_moves(game.position("7k/8/8/8/8/8/R7/1R2K3 w - -"), " ".join(found.pv)).outcome.winner
        == 0
    )
    found = analyse(
        game,
        "classic,depth=8",
        game.position("8/7k/R7/8/8/8/8/1R2K3 w - -").play("Rb7"),
        all_moves=True,
    )
    assert (found.mate, found.score) == (-1, -999_998)


def test_gomoku_follows_fours_far_beyond_its_depth():
    game, longest = load_game("gomoku,size=9"), 0
    player = plybreed.load_player("classic,depth=1", game)
    for position in (it for seed in range(12) for it in random_line(game, Random(seed))[20:-1:3]):
        found = player.analyse(position)
        if found.mate and found.mate > 0:
            longest = max(longest, found.mate)
            assert play_moves(position, " ".join(found.pv)).outcome.winner == position.mover
            for ply in range(1, len(found.pv), 2):  # any other defence loses at once
                before = play_moves(position, " ".join(found.pv[:ply]))
                other = next(move for move in before.legal_moves() if move != found.pv[ply])
                assert player.analyse(before.play(other)).mate == 1
    assert longest >= 4


def test_an_overline_is_no_threat_under_exact_rules():
    game = load_game("gomoku,exact=true")
    position = play_moves(game.position(), "a1 h8 b1 h9 c1 h10 e1 o15 f1")
    assert analyse(game, "classic,depth=3", position).mate == 2


def test_a_node_limit_is_exact_and_repeatable():
    game = load_game("chess")
    first, second = (analyse(game, "classic,nodes=5000", game.position()) for _ in range(2))
    assert (first.nodes, first.pv, first.score) == (5000, second.pv, second.score)
    assert analyse(game, "classic,nodes=1", game.position()).best in game.position().legal_moves()
    with pytest.raises(InputError, match="Allow more nodes"):
        analyse(game, "classic,nodes=5", game.position(), all_moves=True)


def test_the_deepest_search_fits_its_stack():
    game = load_game("chess")
    position = game.position("8/8/k7/p1p1p1p1/P1P1P1P1/8/8/K7 w - -")
    assert analyse(game, "classic,depth=64", position).depth == 64


def test_cancelling_ends_a_search_without_limits():
    game = load_game("chess")
    brain = plybreed.load_player("classic", game).brain
    driver = AlphaBeta(game, brain, Limits(), cancellation := Cancellation())
    driver.new_game()
    with ThreadPoolExecutor(1) as pool:
        search = pool.submit(driver.search, game.position(), 1, Request())
        while driver._root.nodes[0] < 50_000:
            assert not search.done()
        cancellation.cancel()
    assert search.result().best in game.position().legal_moves()
    assert 3 < search.result().depth < 64


@pytest.mark.parametrize("left", [0.001, 0.3, 10, 3600])
@pytest.mark.parametrize("increment", [0, 0.1, 30])
@pytest.mark.parametrize("moves_to_go", [0, 1, 40])
def test_a_budget_never_spends_the_clock(left, increment, moves_to_go):
    budget = Request(Clock(left, increment, moves_to_go)).budget()
    assert 0 < budget.soft < budget.hard < left / 2


def test_timed_players_play_whole_games():
    game = load_game("checkers")
    a, b = (plybreed.load_player(text, game) for text in ("classic,time=0.002,depth=4", "random"))
    assert plybreed.match(game, a, b, games=4).wins == 4


def test_searching_matches_ignore_the_workers():
    game = load_game("draughts")
    a, b = (plybreed.load_player(text, game) for text in ("classic,nodes=300", "zones,depth=2"))
    one, three = (plybreed.match(game, a, b, games=60, workers=workers) for workers in (1, 3))
    assert (one.pairs, one.draws) == (three.pairs, three.draws)
