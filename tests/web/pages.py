"""Using the page in Chromium, as a person would."""

import re
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.helpers import load_game

PATIENCE = 120_000
expect.set_options(timeout=PATIENCE)  # a first use compiles

SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 720}},
    "phone": {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True},
}
on_both_screens = pytest.mark.parametrize("screen", SCREENS)


@contextmanager
def visiting(context, address):
    """Any console error, or request to another address, fails the test."""
    page, faults = context.new_page(), []
    page.set_default_timeout(PATIENCE)
    page.on("console", lambda it: it.type == "error" and faults.append(it.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda it: it.url.startswith(address) or faults.append(it.url))
    page.faults = faults
    page.goto(address)
    expect(page.locator(".status")).to_have_attribute("data-state", re.compile("."))
    yield page
    assert not faults, faults


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def resign(page):
    press(page, "Resign")
    press(page, "Yes, resign")


def choose(page, label, value):
    page.get_by_role("combobox", name=label, exact=True).select_option(value)


def go_to(page, view):
    """The last view stays for a moment after the click, and may have fields of the same names."""
    (link := page.get_by_role("link", name=view, exact=True)).click()
    expect(link).to_have_attribute("aria-current", "page")


def square(page, name):
    return page.locator(f'[data-square="{name}"]')


def offer(page, move):
    return page.locator(f'[data-move="{move}"]')


def set_up(page, game, position=None, opponent=""):
    rules = load_game(game)
    choose(page, "Game", rules.title)
    expect(page.locator(".goal")).to_have_text(rules.look.goal)
    expect(page.locator(".cell")).to_have_count(sum("square" in it for it in rules.look.things))
    # The page saves the game as it draws it anew, which would put down a piece in hand.
    expect(select(page, rules.look.names[1])).to_be_enabled()
    page.evaluate("sessionStorage.removeItem('plybreed.game')")
    choose(page, rules.look.names[1], opponent)
    page.wait_for_function("() => 'plybreed.game' in sessionStorage")
    if position:
        page.get_by_text("Positions and game files").click()
        page.get_by_label("A position").fill(position)
        with page.expect_response(lambda it: position in (it.request.post_data or "")):
            press(page, "Start from it")
        expect(page.locator(".piece")).to_have_count(len(rules.position(position).board().pieces))
    return rules


def sheet(page):
    return page.locator(".sheet button")


def own_turn(page):
    """Waits until it is the person's, and says whether the game goes on."""
    status = page.locator(".status")
    expect(status).to_have_attribute("data-state", re.compile("waiting|over"))
    return status.get_attribute("data-state") == "waiting"


def select(page, label):
    return page.get_by_role("combobox", name=label, exact=True)


def choose_scripts(page):
    choose(page, "Game", "gomoku")
    choose(page, "Recipe", "gomoku-scripts")
    press(page, "Use that game")
    expect(select(page, "Game")).to_have_value("gomoku,size=10")
    expect(select(page, "Recipe")).to_have_value("gomoku-scripts")


def paste(page, text):
    if not (box := page.get_by_label("A position")).is_visible():
        page.get_by_text("Positions and game files").click()
    box.fill(text)
    press(page, "Start from it")


def deal_to_two_people(page, position):
    """Sets up a position of Schnapsen, and gives the screen to Forehand."""
    choose(page, "Game", "schnapsen")
    choose(page, "Dealer", "")
    expect(page.get_by_text("Hand the screen to")).to_be_visible()
    paste(page, position)
    page.wait_for_function("(it) => sessionStorage['plybreed.game'].includes(it)", arg=position)
    press(page, "Show what Forehand sees")


def type_moves(page, moves):
    for move in moves.split():
        plies = sheet(page).count()
        own_turn(page)
        page.get_by_label("Type a move").fill(move)
        page.keyboard.press("Enter")
        expect(sheet(page).nth(plies)).to_be_attached()


def give_name(page, name):
    page.get_by_text("Your profile").click()
    page.get_by_label("Your name").fill(name)
    page.keyboard.press("Tab")


def games_of(server, name, count):
    """Those in a profile, once it has so many."""

    def look():
        return server.get("profile", name=name)["games"]

    return server.wait_for(look, lambda it: len(it) >= count)


@contextmanager
def holding(page, route):
    """The next request to this route waits until the block ends.

    The route stays, since Chromium can lose a request that is made as interception is turned off.
    """
    held = []
    page.route(f"**/api/{route}", lambda it: it.fallback() if held else held.append(it))

    def arrived():
        deadline = time.monotonic() + PATIENCE / 1000
        while not held:
            assert time.monotonic() < deadline, f"no request went to {route}"
            page.wait_for_timeout(10)

    yield arrived
    held[0].continue_()
