"""Information-set tree search, in games whose values can be worked out by hand."""

import math

import pytest

import plybreed
from plybreed import InputError
from plybreed.players.player import Player
from plybreed.players.searchers import strategy_for
from plybreed.players.searching import InformationSetSearch, PimcSearch, TreeSearch
from plybreed.search.limits import Limits
from tests.brains.test_resnet import random_brain
from tests.cases.secret_games import Shells, Tricks
from tests.helpers import ROOT, load_game, play_moves


def analyse(position, text, seed=1):
    return plybreed.load_player(text, position.game).analyse(position, all_moves=True, seed=seed)


def test_it_counts_on_no_plan_that_needs_hidden_knowledge():
    position = load_game(Shells).position()
    found, fused = (analyse(position, f"mcts,nodes=600,search={it}") for it in ("ismcts", "pimc"))
    assert (found.best, fused.best) == ("take", "wager")
    assert found.moves == pytest.approx({"take": 1, "wager": 0}, abs=0.6)


def test_the_other_side_does_not_see_a_secret_move():
    position = plybreed.load_game(Shells, hides=True).position()
    found, seen = (analyse(position, f"mcts,nodes=600,search={it}") for it in ("ismcts", "pimc"))
    assert (found.best, seen.best) == ("wager", "take")
    assert found.score == pytest.approx(0, abs=0.3)


def test_the_other_side_goes_by_its_own_cards():
    """A bet on the queen is called by the king, and makes the jack fold."""
    position = play_moves(load_game("kuhn-poker").position(), "Q K")
    found = analyse(position, "mcts,nodes=20000,exploration=2")
    assert found.moves["bet"] == pytest.approx((1 - 2) / 2, abs=0.15)


@pytest.mark.parametrize("moves", ["", "Cooperate"])
def test_sides_that_choose_at_once_each_play_for_themselves(moves):
    """To defect gains 1 against a defector, and 5.5 against a random choice."""
    pytest.importorskip("pyspiel")
    position = play_moves(load_game("openspiel:matrix_pd").position(), moves)
    found = analyse(position, "mcts,nodes=1000")
    assert found.best == "Defect" and found.score < (1 + 5.5) / 2


def test_neither_seat_of_goofspiel_has_the_better_search():
    first = load_game("goofspiel").position().play("13")
    bids = [
        sum(int(analyse(it, "mcts,nodes=300", seed).best) for seed in range(60)) / 60
        for it in (first, first.play("1"))
    ]
    assert bids[0] == pytest.approx(bids[1], abs=1.5)


def test_it_beats_pimc_in_goofspiel():
    players = "mcts,nodes=200", "mcts,nodes=200,search=pimc"
    assert plybreed.match("goofspiel", *players, games=200, workers=1).superiority > 0.975


def test_it_goes_on_when_its_memory_is_full():
    position = load_game("schnapsen").position("AC,TC,KS,QS,JD/?,?,?,?,?/?,?,?,?,?,?,?,?,?,AH")
    cramped, roomy = (analyse(position, f"mcts,nodes=20000,hash={it}") for it in (1, 32))
    assert sum(cramped.visits.values()) == 20000 and cramped.visits != roomy.visits
    assert cramped.score == pytest.approx(roomy.score, abs=0.1)


def test_a_compiled_evaluation_and_its_twin_in_python_search_alike():
    game, limits = load_game("schnapsen"), {"nodes": 300, "search": "ismcts"}
    evaluate = plybreed.load_player("classic", game).brain.value_function(game)
    own = plybreed.make_player(game, evaluate=evaluate, **limits).analyse(game.position())
    compiled = analyse(game.position(), "classic,nodes=300,search=ismcts")
    assert own.visits == compiled.visits and own.depth > 2


def test_a_network_guides_it_below_the_root():
    game = load_game(Tricks)
    brain = random_brain(game, blocks=1)
    player = Player("net", game, brain, strategy_for(brain.under("mcts"), game, Limits(nodes=300)))
    found = player.analyse(game.position())
    assert sum(found.visits.values()) == 300 and found.depth > 2


@pytest.mark.parametrize(
    ("game", "text", "kind"),
    [
        ("schnapsen", "mcts", InformationSetSearch),
        ("schnapsen", "mcts,rave=false", InformationSetSearch),
        ("schnapsen", "mcts,rave=true", TreeSearch),
        ("schnapsen", "mcts,search=pimc", TreeSearch),
        ("schnapsen", "classic,search=pimc", PimcSearch),
        ("schnapsen", "classic,search=pimc,playouts=0.5", TreeSearch),
        (str(ROOT / "tests/cases/odd_one_out.py"), "classic", InformationSetSearch),
        ("tictactoe", "mcts,search=ismcts", TreeSearch),
    ],
)
def test_which_search_a_name_stands_for(game, text, kind):
    assert type(plybreed.load_player(text, load_game(game)).strategy) is kind


def test_it_has_no_solver():
    with pytest.raises(InputError, match="search=ismcts, so it takes no 'solver'"):
        plybreed.load_player("mcts,search=ismcts,solver=true", load_game("schnapsen"))


def test_calibration_changes_the_stated_chances_and_not_the_search():
    position = load_game("schnapsen").position(seed=4)
    stated = analyse(position, "champion,nodes=300")
    raw = analyse(position, "champion,nodes=300,sharpness=1,optimism=0")
    assert (stated.best, stated.visits) == (raw.best, raw.visits)
    for move, chance in raw.win_rates.items():
        odds = (chance / (1 - chance)) ** 1.25 / math.exp(0.33)
        assert stated.win_rates[move] == pytest.approx(odds / (1 + odds))
    assert stated.score == pytest.approx(stated.win_rates[stated.best])
    old = plybreed.load_player("champion,search=pimc", position.game)
    assert isinstance(old.strategy, PimcSearch)
