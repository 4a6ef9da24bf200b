import pytest

from plybreed.training.recipe_files import SHIPPED, find_recipe, read_recipe_table
from plybreed.training.runs import plan_run
from plybreed.training.suitability import is_for_any_game, suitable_recipes
from tests.helpers import ROOT, load_game

NIM = f"{ROOT}/tests/cases/class_games.py:Nim"


@pytest.mark.parametrize(
    ("game", "best", "unfit"),
    [
        ("chess", "chess", {"td", "gomoku-weights", "cfr"}),
        ("connect-four", "auto", {"gomoku-scripts", "schnapsen", "cfr"}),
        (NIM, "auto", {"any-game", "chess"}),
    ],
)
def test_each_recipe_that_is_offered_can_start(game, best, unfit):
    names = list(suitable_recipes(rules := load_game(game)))
    assert names[0] == best and not unfit & set(names)
    for name in set(names) - {"alphazero", "auto"}:  # which survey the game first
        plan_run(find_recipe(name), None, {"game": rules})


def test_a_game_s_own_recipes_are_all_offered_for_it():
    for name, path in SHIPPED.items():
        if not is_for_any_game(name, table := read_recipe_table(path)):
            assert name in suitable_recipes(load_game(table["game"]))


def test_the_command_line_names_the_recipes_that_suit(cli):
    listed = ", ".join(cli("list", "--game=connect-four", "--json").json["recipes"])
    said = cli("train", "gomoku-scripts", "--game=connect-four").refusal
    assert "which connect-four lacks" in said and f"best first: {listed}." in said
    assert "best first" not in cli("train", "td", "--game=connect-four", "--set=seed=x").refusal
