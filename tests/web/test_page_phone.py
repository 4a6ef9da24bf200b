"""The page on a phone of 390 by 720: what shares the screen, large text, and taps."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.pages import (
    choose,
    give_name,
    go_to,
    holding,
    own_turn,
    paste,
    press,
    resign,
    set_up,
    sheet,
    square,
    type_moves,
)

pytestmark = pytest.mark.process
OVERFLOWING = """() => [...document.querySelectorAll("body *")]
    .filter((it) => it.checkVisibility() && !it.closest("svg *, .scroll *, pre *, .unseen"))
    .filter((it) => it.getBoundingClientRect().right > 391)
    .map((it) => it.outerHTML.slice(0, 80))"""
LONG_NAMES = """() => document.querySelectorAll(".player .field:first-child select")
    .forEach((it) => it.append(new Option("a-run-with-a-long-name-".repeat(3))))"""


@pytest.fixture
def screen():
    return "phone"


def check_in_sight(page, *names):
    page.evaluate("scrollTo(0, 0)")
    buttons = (page.get_by_role("button", name=name, exact=True) for name in names)
    for part in (page.locator(".status"), page.locator(".stage"), *buttons):
        expect(part).to_be_in_viewport(ratio=0.99, timeout=10_000)


def test_the_board_and_its_controls_share_the_screen(page):
    for game in ("pig", "schnapsen", "gomoku"):
        choose(page, "Game", game)
        expect(page.locator(".play-view")).to_have_attribute("aria-busy", "false")
        own_turn(page)
        check_in_sight(page, "Back", "Forward", "Undo", "Hint")
    paste(page, "1. f3 e5 2. g4 Qh4# 0-1")
    press(page, "Review this game")
    press(page, "Next mistake")
    expect(page.locator(".status")).to_contain_text("was best")
    check_in_sight(page, "Back", "Forward", "Hint", "Next mistake")


def test_text_of_twice_the_size_overflows_no_view(page):
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    give_name(page, "Wolfeschlegelsteinhausenbergerdorff")
    set_up(page, "chess", opponent="champion")
    type_moves(page, "e4")
    resign(page)
    expect(page.get_by_role("cell", name="Lost")).to_be_attached()
    press(page, "New game")
    page.evaluate("for (const it of document.querySelectorAll('details')) it.open = true")
    expect(page.locator(".games td").first).to_be_attached()
    assert page.locator(".status").evaluate("(it) => getComputedStyle(it).fontSize") > "30px"
    for view in ("Play", "Look inside", "Search tree", "Breed", "Arena"):
        go_to(page, view)
        expect(page.locator(".view")).not_to_have_attribute("disabled", "")
        page.evaluate(LONG_NAMES)
        assert page.evaluate(OVERFLOWING) == [], view


def test_a_second_tap_on_a_column_counts_however_soon_it_comes(page):
    """The page's clock stands still, so both taps are within any limit that it sets."""
    set_up(page, "connect-four")
    page.evaluate("performance.now = () => 0")
    for plies in (1, 2):
        square(page, "d6").tap()
        expect(sheet(page)).to_have_count(plies)
    with holding(page, "position") as sent:
        square(page, "d6").tap()
        sent()
        square(page, "d6").tap()
    expect(sheet(page)).to_have_text(["d"] * 4)


def test_a_tap_on_the_talon_does_not_close_it(page):
    choose(page, "Game", "schnapsen")
    paste(page, "KH,QH,JD,AC,TC/AS,TS,KS,QS,JH/AH,TH,KC,QC,JC,AD,TD,JS,QD,KD")
    expect(page.get_by_role("button", name="close the talon")).to_be_visible()
    page.get_by_role("img", name="cards, face down").tap()
    page.locator('[data-card="AC"]').tap()
    expect(sheet(page).first).to_have_text(re.compile("A"))
