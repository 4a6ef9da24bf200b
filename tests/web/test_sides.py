"""The page with one side or many, scores, no board, and sides that choose at once."""

import json
from collections import defaultdict

import pytest
from playwright.sync_api import expect

from tests.helpers import ROOT
from tests.web.pages import choose, go_to, own_turn, press, select, sheet, visiting

pytestmark = pytest.mark.process
NAMES = (
    "three_nim.py",
    "knapsack.py",
    "odd_one_out.py",
    "goofspiel.py",
    "class_games.py:Claims",
    "class_games.py:Blind",
)
RANDOM = {"source": "random"}


@pytest.fixture(scope="module")
def server(serving, tmp_path_factory):
    games = (f"--game={ROOT / 'tests' / 'cases' / name}" for name in NAMES)
    with serving(tmp_path_factory.mktemp("sides"), *games) as running:
        yield running


@pytest.fixture
def page(context, server):
    with visiting(context, server.address) as page:
        own_turn(page)
        yield page


def pick(page, move):
    page.locator(".choices").get_by_role("button", name=move, exact=True).click()


def test_no_answer_holds_a_choice_until_all_have_chosen(server):
    line = {"game": "odd_one_out.py", "deal": "x", "viewer": 2, "moves": []}
    for _ in range(2):
        reply = server.post("move", **line, player=RANDOM)
        line["moves"].append(reply["move"])
        view = server.post("position", **line)
        del view["position"]["moves"]
        told = json.dumps([reply, view])
        assert "heads" not in told and "tails" not in told
        assert "hidden" in server.refusal("write-game", **line, names=["a", "b", "c"])
    view = server.post("position", **line | {"moves": [*line["moves"], "heads"]})
    assert {it["label"] for it in view["sheet"]} <= {"heads", "tails"}


def test_a_move_that_the_rules_hide_stays_sealed(server):
    line = {"game": "goofspiel.py", "deal": "x", "viewer": 1}
    reply = server.post("move", **line, player=RANDOM)
    view = server.post("position", **line, moves=[reply["move"], "3"])
    assert [it["move"] for it in view["sheet"]] == [reply["move"], "3"]
    assert reply["move"].startswith("?") and reply["label"] == view["sheet"][0]["label"] == "?"


def test_a_classs_answers_depend_on_nothing_that_it_hides(server):
    """Its position's text has the deal's seed, and its observation leaves out the other's call."""
    views = defaultdict(set)
    for deal in map(str, range(12)):
        line = {"game": "class_games.py:Blind", "deal": deal, "viewer": 1}
        reply = server.post("move", **line, player=RANDOM)
        view = server.post("position", **line, moves=[reply["move"]])
        assert view["sheet"][0].pop("move") == reply["move"] not in ("high", "low")
        views[view["text"]].add(json.dumps(view))
    assert 1 < len(views) <= 5 and all(len(it) == 1 for it in views.values())


def test_a_file_keeps_every_name_and_return(server):
    game = {"game": "three_nim.py"}
    text = server.post("write-game", **game, moves=[*"2221"], names=["a", "b", "c"])["text"]
    [read] = server.post("read-games", **game, name="a.pgn", text=text)["games"]
    assert (read["names"], read["returns"]) == (["a", "b", "c"], [1, -0.5, -0.5])
    assert "3 sides" in server.refusal("write-game", **game, names=["a", "b"])


def test_a_game_for_one_is_played_by_its_buttons(page):
    choose(page, "Game", "knapsack.py")
    pick(page, "b")
    expect(page.locator(".points")).to_have_text("Score: 8")
    pick(page, "c")
    expect(page.locator(".status")).to_contain_text("The game is over")
    expect(page.locator(".status")).to_contain_text("Returns: 16")
    expect(page.locator(".player")).to_have_count(1)


def test_a_class_is_played_by_its_own_moves(page):
    choose(page, "Game", "class_games.py:Claims")
    pick(page, "('a', 3)")
    expect(sheet(page)).to_have_count(3)
    expect(page.locator(".side").first).to_have_text("first3")


def test_a_person_plays_two_players_and_reviews_the_game(page):
    assert page.locator(".player").count() == 3  # of the first game offered
    while own_turn(page):
        plies = sheet(page).count()
        pick(page, "1")
        expect(sheet(page).nth(plies)).to_be_attached()
    expect(page.locator(".status")).to_contain_text("Returns: A")
    press(page, "Review this game")
    expect(page.get_by_text("the mover's expected return")).to_be_visible()


def test_people_who_share_the_screen_see_no_choice_of_anothers(page):
    choose(page, "Game", "odd_one_out.py")
    expect(page.get_by_role("button", name="heads", exact=True)).to_be_visible()
    for side in "BC":
        with page.expect_response("**/api/position"):
            choose(page, side, "")
        own_turn(page)
        expect(select(page, side)).to_be_enabled()
    for side, move in zip("BC", ("tails", "heads"), strict=True):
        pick(page, move)
        expect(page.get_by_text(f"Show what {side} sees")).to_be_visible()
        expect(page.locator(".sheet")).to_be_hidden()
        press(page, f"Show what {side} sees")
        expect(sheet(page).last).to_have_text("?")
    pick(page, "heads")
    expect(sheet(page)).to_have_text(["tails", "heads", "heads"])  # which all may see
    expect(page.get_by_text("Show what A sees")).to_be_visible()
    expect(page.locator(".side")).to_have_text(["A1", "B0", "C0"])


def test_looking_inside_shows_expected_returns(page):
    choose(page, "Game", "knapsack.py")
    pick(page, "b")
    expect(page.locator(".points")).to_have_text("Score: 8")
    go_to(page, "Look inside")
    expect(page.locator(".status")).to_contain_text("c scores 16")


@pytest.mark.parametrize(("game", "players"), [("knapsack.py", 2), ("three_nim.py", 3)])
def test_an_event_without_elo_shows_the_returns(page, game, players):
    go_to(page, "Arena")
    choose(page, "Game", game)
    if players == 3:
        press(page, "Add a player")
        expect(select(page, "Player 3")).not_to_have_value("")
    page.get_by_label("Games in each meeting").fill("6")
    press(page, "Start")
    expect(page.get_by_role("columnheader", name="Mean return")).to_be_visible()
    expect(page.get_by_role("columnheader", name="Elo")).to_have_count(0)
    expect(page.get_by_role("button", name="Game 6")).to_be_visible()
