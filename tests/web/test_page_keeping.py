"""No game with moves in it vanishes, and nothing that the page says of one is false."""

import json
import re
import shutil
from datetime import date
from uuid import uuid4

import pytest
from playwright.sync_api import expect

import plybreed
from tests.helpers import ROOT, load_game
from tests.web.pages import (
    choose,
    games_of,
    give_name,
    go_to,
    holding,
    own_turn,
    paste,
    press,
    resign,
    select,
    set_up,
    sheet,
    type_moves,
    visiting,
)

pytestmark = pytest.mark.process

FILL = """(name) => {
    for (let size = 2 ** 22, key = 0; size >= 1; key += 1) {
        try { window[name].setItem(`junk${key}`, "x".repeat(size)); } catch { size /= 2; }
    }
}"""


def link(page, text):
    return page.get_by_role("button", name=text)


def put_by(page):
    """The links to all the games that are not on the board, the latest first."""
    if page.locator(".games").get_attribute("open") is None:
        page.locator(".games summary").click()
    return page.locator(".games td:first-child button")


def new_game(page):
    press(page, "New game")
    expect(sheet(page)).to_have_count(0)


def test_a_pasted_game_that_is_played_on_is_kept_and_reaches_the_profile(page, server):
    give_name(page, name := uuid4().hex)
    paste(page, "1. e4 e5 2. Nf3 Nc6 *")
    expect(sheet(page)).to_have_count(4)
    choose(page, "Black", "champion")
    expect(page.get_by_text("Unrated: it began as a replay")).to_be_visible()
    type_moves(page, "h3")
    expect(sheet(page)).to_have_count(6)
    choose(page, "Game", "tictactoe")
    press(page, "Back to your game of chess, at ply 6")
    expect(sheet(page)).to_have_count(6)
    resign(page)
    [game] = games_of(server, name, 1)
    assert (len(game["line"]["moves"]), game["level"]) == (6, None)


def test_a_resignation_asks_first_and_a_game_played_on_after_it_is_kept(page, server):
    give_name(page, name := uuid4().hex)
    set_up(page, "chess", opponent="champion")
    type_moves(page, "e4")
    press(page, "Resign")
    press(page, "Cancel")
    expect(sheet(page)).to_have_count(2)
    resign(page)
    expect(page.locator(".status")).to_have_text("White resigns")
    press(page, "Undo")
    expect(page.locator(".status")).to_have_text("White to move")
    type_moves(page, "h3")
    expect(sheet(page)).to_have_count(4)
    new_game(page)
    press(page, "Back to your game of chess, at ply 4")
    expect(sheet(page)).to_have_count(4)
    resign(page)
    kept = [(len(it["line"]["moves"]), it["level"]) for it in games_of(server, name, 2)]
    assert kept == [(4, None), (2, 3)]
    expect(page.get_by_role("cell", name=date.today().isoformat())).to_have_count(2)


def test_every_game_stays_until_it_is_deleted_and_a_swap_adds_none(page):
    set_up(page, "tictactoe")
    firsts = ["a1", "a2", "a3", "b1", "b2", "b3", "c1"]
    for move in firsts:
        type_moves(page, move)
        new_game(page)
    type_moves(page, "c3")
    put_by(page).last.click()
    expect(sheet(page)).to_have_text(["a1"])
    for _ in range(3):
        with page.expect_response("**/api/position"):
            press(page, "Swap sides")
    page.reload()
    expect(put_by(page)).to_have_count(7)
    link(page, "Delete tictactoe").first.click()
    press(page, "Cancel")
    link(page, "Delete tictactoe").last.click()
    press(page, "Yes, delete")
    expect(put_by(page)).to_have_count(6)
    put_by(page).last.click()
    expect(sheet(page)).to_have_text(["a3"])


def test_a_swap_that_costs_the_profile_a_game_asks_first(page):
    set_up(page, "tictactoe", opponent="champion")
    type_moves(page, "a1")
    press(page, "Swap sides")
    press(page, "Cancel")
    expect(page.get_by_text("Rated, while")).to_be_visible()
    press(page, "Swap sides")
    press(page, "Yes, swap")
    expect(page.get_by_text("a side has changed hands")).to_be_visible()


def test_a_step_back_or_an_undo_keeps_the_later_moves(page):
    set_up(page, "tictactoe")
    type_moves(page, "a1 b1 a2 b2")
    sheet(page).first.click()
    expect(page.locator(".sheet [aria-current]")).to_have_text("a1")
    for move in ("b1", "c3"):  # the first is only a step along the line
        page.get_by_label("Type a move").fill(move)
        page.keyboard.press("Enter")
        expect(page.locator(".sheet [aria-current]")).to_have_text(move)
        expect(sheet(page)).to_have_count(4 if move == "b1" else 3)
    press(page, "Undo")
    press(page, "Undo")
    expect(sheet(page)).to_have_text(["a1"])
    page.reload()
    expect(link(page, "Back to the line")).to_have_count(2)
    link(page, "line of 4 plies").click()
    expect(sheet(page)).to_have_text(["a1", "b1", "a2", "b2"])
    link(page, "line of 3 plies").click()
    expect(sheet(page)).to_have_text(["a1", "b1", "c3"])


def test_two_tabs_that_play_on_from_one_game_keep_both_lines(page, context, server):
    set_up(page, "tictactoe")
    type_moves(page, "a1")
    with visiting(context, server.address) as other:
        type_moves(page, "b1 b2")
        type_moves(other, "c1")
    page.reload()
    expect(sheet(page)).to_have_text(["a1", "b1", "b2"])
    link(page, "line of 2 plies").click()
    expect(sheet(page)).to_have_text(["a1", "c1"])


def test_a_move_on_its_way_outlasts_whatever_is_pressed_next(page):
    set_up(page, "tictactoe")
    with holding(page, "position") as sent:
        page.get_by_label("Type a move").fill("a1")
        page.keyboard.press("Enter")
        sent()
        press(page, "New game")
    expect(link(page, "Back to your game of tictactoe, at ply 1")).to_be_visible()


def test_games_outlast_a_full_storage(page, context, server):
    set_up(page, "tictactoe")
    type_moves(page, "a1")
    for name in ("localStorage", "sessionStorage"):
        page.evaluate(FILL, name)
    type_moves(page, "b1 c1")
    new_game(page)
    type_moves(page, "b2 c2")
    with visiting(context, server.address) as other:
        own_turn(other)
        choose(other, "Game", "pig")
        expect(put_by(other)).to_have_text(["tictactoe, 2 plies", "tictactoe, 3 plies"])
        put_by(other).last.click()
        expect(sheet(other)).to_have_text(["a1", "b1", "c1"])


def test_a_browser_that_saves_nothing_says_so_and_asks_before_it_is_left(context, server):
    context.add_init_script(
        """for (const name of ["localStorage", "sessionStorage", "indexedDB"])
            Object.defineProperty(window, name, { get() { throw new Error("Forbidden"); } });"""
    )
    with visiting(context, server.address) as page:
        paste(page, "1. e4 e5 *")
        expect(sheet(page)).to_have_count(2)
        expect(page.get_by_text("no room to save your games")).to_be_visible()
        new_game(page)
        put_by(page).click()
        expect(sheet(page)).to_have_text(["e4", "e5"])
        with page.expect_event("dialog") as asked:
            page.close(run_before_unload=True)
        asked.value.accept()


def test_the_games_that_the_last_release_kept_still_open(page):
    stored = json.loads((ROOT / "tests/stored/format-1/browser.json").read_text())
    page.evaluate(
        """(stored) => {
            sessionStorage.clear();
            for (const key in stored) localStorage.setItem(key, JSON.stringify(stored[key]));
        }""",
        stored,
    )
    page.reload()
    expect(sheet(page)).to_have_text(["b2", "a1"])
    press(page, "Back to your game of tictactoe, at ply 4")
    expect(page.get_by_text("Unrated: a hint was taken")).to_be_visible()
    expect(link(page, "Back to your game of tictactoe, at ply 2")).to_be_visible()


@pytest.mark.parametrize(
    ("view", "shown"), [("Look inside", "best first"), ("Search tree", "Step 1")]
)
def test_a_game_that_was_looked_into_is_not_rated(page, context, server, view, shown):
    set_up(page, "tictactoe", opponent="champion")
    type_moves(page, "a1")
    expect(sheet(page)).to_have_count(2)
    expect(page.get_by_text("Rated, while")).to_be_visible()
    with visiting(context, server.address) as other:
        go_to(other, view)
        expect(other.get_by_text(shown).first).to_be_visible()
    expect(page.get_by_text(f"Unrated: {view} showed")).to_be_visible()
    new_game(page)
    expect(page.get_by_text("Rated, while")).to_be_visible()


def test_the_seat_of_a_deleted_player_waits_for_another(page, server):
    path = server.folder / f"{uuid4().hex}.toml"
    plybreed.load_player("classic", load_game("tictactoe")).save(path)
    second = set_up(page, "tictactoe", opponent=f"./{path.name}").side_names[1]
    path.unlink()
    page.reload()
    type_moves(page, "a1")
    expect(page.locator(".status")).to_contain_text(f"{path.name} has been deleted")
    expect(select(page, second).locator(":checked")).to_have_text(f"{path.name} (deleted)")
    choose(page, second, "random")
    expect(sheet(page)).to_have_count(2)


def test_a_profile_shows_no_level_that_there_is_not(page, server):
    opponent, name = {"source": "champion", "level": 1}, uuid4().hex
    lost = {"game": "tictactoe", "names": [name, "champion"], "resigned": 0, "side": 0}
    for _ in range(3):
        shown = server.post("profile", **lost, profile=name, opponent=opponent, helped=False)
    assert shown["ratings"]["tictactoe"]["level"] < 0
    give_name(page, name)
    rating = page.get_by_role("row", name="below 1")
    expect(rating).to_have_text(re.compile(r"tictactoebelow 1(below 1|\d\.\d or less)3"))


def test_an_arrow_key_only_chooses_a_generation(page, server):
    shutil.copytree(ROOT / "tests/stored/format-1/run", server.folder / (name := uuid4().hex))
    go_to(page, "Breed")
    expect(hall := select(page, f"Play a generation of {name}")).to_be_enabled()
    hall.press("ArrowDown")
    expect(link(page, "Play it")).to_be_visible()
    assert not list(server.folder.glob(f"players/{name}*"))
    press(page, "Play it")
    expect(page.locator(".player :checked", has_text=f"{name}-generation")).to_be_attached()
