"""People who share the screen with each other, and with players, see only their own hands."""

import re
from collections import defaultdict

import pytest
from playwright.sync_api import expect

from tests.helpers import ROOT
from tests.web.pages import (
    choose,
    deal_to_two_people,
    go_to,
    own_turn,
    press,
    resign,
    select,
    sheet,
    type_moves,
)

pytestmark = pytest.mark.process
TOKEN = re.compile(r"(?:lay|token)-(\d\d)")


@pytest.fixture(scope="module")
def server(serving, tmp_path_factory):
    game = ROOT / "tests" / "cases" / "tokens.py"
    with serving(tmp_path_factory.mktemp("hands"), f"--game={game}") as running:
        yield running


def tokens_on(page):
    """Anywhere in the document, seen or not."""
    return set(TOKEN.findall(page.content()))


def seat(page, sources):
    """Returns the sides' names. The first is a person, who holds up the game meanwhile."""
    own_turn(page)
    names = page.locator(".player .field > span").all_inner_texts()
    for name, source in zip(names[1:], sources, strict=True):
        choose(page, name, source)
    wait_until_saved(page, ["", *sources])
    return names


def wait_until_saved(page, sources):
    saved = "JSON.parse(sessionStorage['plybreed.game']).game.players.map((it) => it.source)"
    page.wait_for_function(f"(sources) => String({saved}) === String(sources)", arg=sources)


def take_the_screen(page, name):
    expect(page.get_by_text(f"Hand the screen to {name}.")).to_be_visible()
    assert not tokens_on(page)
    press(page, f"Show what {name} sees")
    expect(page.get_by_role("button", name="lay-").first).to_be_visible()


def lay_the_lowest(page):
    press(page, f"lay-{min(TOKEN.findall(' '.join(offers(page).all_inner_texts())))}")


def offers(page):
    return page.locator(".stage").get_by_role("button", name="lay-")


def test_eight_sides_of_people_and_players_each_see_their_own(page):
    names = seat(page, ["random", "", "random", "random", "random", "random", ""])
    people, answers = [names[0], names[2], names[7]], []
    page.on("response", lambda it: it.request.post_data and answers.append(it))
    hands = {}
    for name in people * 2:
        take_the_screen(page, name)
        assert tokens_on(page) == hands.setdefault(name, tokens_on(page))
        if name == people[-1] and sheet(page).count() == 15:
            press(page, "Hint")
            expect(page.locator(".status")).to_contain_text("Try lay-")
            assert tokens_on(page) == hands[name]
        lay_the_lowest(page)
    expect(page.locator(".status")).to_have_attribute("data-state", "over")
    assert sorted(map(len, hands.values())) == [2, 2, 2] and len(set().union(*hands.values())) == 6
    press(page, f"Show what {people[1]} sees")
    expect(sheet(page).nth(2)).to_contain_text("lay-")
    assert tokens_on(page) == hands[people[1]]
    sent, deal = defaultdict(set), answers[-1].request.post_data_json["deal"]
    for answer in (it for it in answers if it.request.post_data_json["deal"] == deal):
        sent[names[answer.request.post_data_json["viewer"]]] |= set(TOKEN.findall(answer.text()))
    assert sent == hands


def test_no_step_reload_undo_or_other_view_lifts_the_curtain(page):
    first, second, *_ = seat(page, [""] + ["random"] * 6)
    take_the_screen(page, first)
    hand = tokens_on(page)
    lay_the_lowest(page)
    expect(page.get_by_text(f"Hand the screen to {second}.")).to_be_visible()
    for key in ("ArrowLeft", "Home", "f"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Hint")).to_be_disabled()
    with page.expect_request("**/api/position") as asked:
        go_to(page, "Look inside")
    assert "deal" not in asked.value.post_data_json
    go_to(page, "Play")
    take_the_screen(page, second)
    press(page, "Back")
    expect(page.locator(".status")).to_contain_text(f"{first} to move")
    expect(page.get_by_role("button", name="Hint")).to_be_disabled()
    assert not tokens_on(page) & hand
    page.reload()
    take_the_screen(page, second)
    press(page, "Undo")
    take_the_screen(page, first)
    assert tokens_on(page) == hand
    expect(select(page, second)).to_have_value("")


def test_a_review_judges_only_the_moves_of_whoever_has_the_screen(page):
    deal_to_two_people(page, "AC,TC,KD/QD,JD/- trump=H points=20,20 led=QC turn=1")
    expect(page.get_by_label("Type a move")).to_be_enabled()
    type_moves(page, "AC")
    page.get_by_label("Type a move").fill("KD")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Hand the screen to Dealer")).to_be_visible()
    resign(page)
    for name, sides in (("Dealer", set()), ("Forehand", {0})):
        press(page, f"Show what {name} sees")
        with page.expect_response("**/api/review") as answer:
            press(page, "Review this game")
        assert {it["side"] for it in answer.value.json()["moves"]} == sides
        expect(page.get_by_text(f"It judges only {name}'s moves")).to_be_visible()
