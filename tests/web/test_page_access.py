"""Each view, with something in it, has no serious finding from axe-core, and fits its screen."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.helpers import ROOT
from tests.web.pages import (
    choose,
    give_name,
    go_to,
    holding,
    on_both_screens,
    paste,
    press,
    select,
)

pytestmark = pytest.mark.process


def check(page):
    found = Axe().run(page).response["violations"]
    serious = [it for it in found if it["impact"] in ("serious", "critical")]
    assert [(it["id"], it["nodes"][0]["html"]) for it in serious] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@on_both_screens
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_view(page, server, scheme):
    page.emulate_media(color_scheme=scheme)
    shutil.copytree(
        ROOT / "tests/stored/format-1/run", server.folder / "stored", dirs_exist_ok=True
    )
    give_name(page, "Ann")
    paste(page, "1. f3 e5 2. g4 Qh4#")
    press(page, "Review this game")
    press(page, "2. g4??")
    expect(page.locator(".arrow-head")).to_be_visible()
    check(page)
    go_to(page, "Look inside")
    expect(page.get_by_role("heading", name="The evaluation")).to_be_visible()
    check(page)
    go_to(page, "Search tree")
    expect(page.locator(".telling")).to_contain_text("Step 1")
    check(page)
    go_to(page, "Breed")
    (run := page.get_by_role("article", name="stored")).get_by_role("checkbox").check()
    expect(page.locator(".charts svg").first).to_be_visible()
    check(page)
    run.get_by_role("button", name="Delete").click()
    check(page)
    press(page, "Cancel")
    go_to(page, "Arena")
    choose(page, "Game", "checkers")
    press(page, "Add a player")
    expect(select(page, "Player 3")).not_to_have_value("")
    press(page, "Start")
    expect(page.get_by_text("120 of 120 games, finished")).to_be_visible()
    check(page)


@pytest.mark.parametrize(
    ("view", "route", "button"),
    [
        ("Breed", "recipes*", "Start"),
        ("Arena", "events*", "Start"),
        ("Look inside", "scores", "Flip"),
    ],
)
def test_controls_wait_until_their_view_has_loaded(page, view, route, button):
    with holding(page, route) as arrived:
        go_to(page, view)
        arrived()
        expect(page.get_by_role("button", name=button, exact=True)).to_be_disabled()
    expect(page.get_by_role("button", name=button, exact=True)).to_be_enabled()
