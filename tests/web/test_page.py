"""The page in Chromium, used by mouse and keyboard. Any console error fails a test."""

import math
import re
from pathlib import Path
from random import Random

import pytest
from playwright.sync_api import expect

from tests.helpers import OTHELLO, play_moves, random_line
from tests.web.pages import (
    choose,
    choose_scripts,
    go_to,
    holding,
    offer,
    own_turn,
    press,
    resign,
    set_up,
    sheet,
    square,
)

pytestmark = pytest.mark.process
MARKUP = "<img src=x onerror=alert(1)>"
TWO_WAYS = "W:WK4:B13,20,32,37"


def cell_centres(page):
    return page.evaluate(
        """() => Object.fromEntries([...document.querySelectorAll(".cell")].map((cell) => {
            const box = cell.getBoundingClientRect();
            return [cell.dataset.at, [box.x + box.width / 2, box.y + box.height / 2]];
        }))"""
    )


def short_game(rules):
    lines = (random_line(rules, Random(seed)) for seed in range(50))
    return [position.last_move_name for position in min(lines, key=len)[1:]]


@pytest.mark.parametrize(
    "game", ["tictactoe", "mnk", "gomoku", "checkers", "draughts", "chess", OTHELLO, "hex"]
)
def test_a_whole_game_by_mouse(page, game):
    rules = set_up(page, game)
    position = rules.position()
    script = {
        "chess": "e4 d5 e5 f5 exf6 Nc6 Nf3 h6 Bd3 a6 O-O b6 Bg6+ Kd7 Ne5+ Nxe5 Qg4+ e6 Qxe6+ Kxe6 "
        "Bf7+ Nxf7 f3 Bc5+ Kh1 Qxf6 h3 Qf4 a3 Qg3 a4 Bd6 a5 Qh2#",
        "gomoku": "h8 a1 i9 a2 j10 a3 k11 o15 l12",
    }.get(game, "").split() or short_game(rules)
    for move in script:
        page.evaluate("scrollTo(0, 0)")
        centres = cell_centres(page)
        for x, y in position.path(move):
            page.mouse.click(*centres[f"{x},{y}"])
        if not position.path(move):
            offer(page, move).click()
        position = position.play(move)
        expect(sheet(page)).to_have_count(len(position.past()) - 1)
    expect(page.locator(".status")).to_contain_text(position.outcome.reason)
    expect(page.locator(".piece")).to_have_count(len(position.board().pieces))


def test_pig_is_played_by_buttons_and_undo_keeps_the_roll(page):
    set_up(page, "pig", "1 X 88 88 2 0", opponent="mcts")
    expect(page.locator(".side")).to_have_text(["Red88", "Blue88"])
    expect(page.locator(".board")).to_be_hidden()
    page.get_by_label("Evaluation bar").check()
    expect(page.locator(".bar")).to_contain_text("%")
    press(page, "Hint")
    expect(page.locator(".status")).to_contain_text("Try roll")
    choose(page, "Blue", "")
    rolls = set()
    for _ in range(4):
        press(page, "Roll")
        rolls.add(page.locator(".sheet .roll").inner_text())
        expect(page.locator(".status")).to_contain_text(f"A {min(rolls)} ")
        press(page, "Undo")
        expect(sheet(page)).to_have_count(0)
    assert len(rolls) == 1
    choose(page, "Blue", "mcts")
    press(page, "Hold")
    expect(sheet(page).nth(2)).to_be_visible()
    while own_turn(page):
        plies = sheet(page).count()
        page.locator(".choices").get_by_role("button", name="Roll").click()
        expect(sheet(page).nth(plies + 1)).to_be_visible()
    total = max(map(int, page.locator(".points").all_inner_texts()))
    expect(page.locator(".status")).to_contain_text(f"wins: {total} points, with a target of 100")
    expect(page.locator(".sheet li").nth(1)).to_contain_text("1…Roll")


def test_einstein_is_dealt_played_replayed_and_looked_into(page):
    rules = set_up(page, "einstein", opponent="random")
    expect(page.locator(".piece")).to_have_count(12)
    while own_turn(page):
        position = play_moves(
            rules.position(), " ".join(sheet(page).all_inner_texts()).replace("cube ", "deal-")
        )
        expect(page.locator(".status")).to_contain_text(f"A {position.last_move_name} is rolled.")
        move = position.legal_moves()[-1]
        for x, y in position.path(move):
            page.locator(f'[data-at="{x},{y}"]').click()
        expect(sheet(page).nth(len(position.past()) - 1)).to_have_text(move)
    sheet(page).nth(13).click()
    expect(page.locator(".status")).to_have_text("Chance to move")
    expect(page.get_by_role("button", name="Hint")).to_be_disabled()
    go_to(page, "Look inside")
    expect(page.locator(".chips button")).to_have_text([f"{face} 16.7%" for face in range(1, 7)])
    press(page, "Play 1")
    expect(page.get_by_role("heading", name="Moves, best first")).to_be_visible()
    press(page, "Take back")
    expect(page.get_by_role("heading", name="Outcomes")).to_be_visible()
    go_to(page, "Search tree")
    expect(page.locator(".node.chance path").first).to_be_visible()


def test_kalah_shows_its_counts(page):
    set_up(page, "kalah")
    square(page, "d1").click()
    expect(page.locator(".status")).to_contain_text("South to move")
    expect(sheet(page)).to_have_text(["d1"])
    expect(page.locator("text.count")).to_have_text(list("44055544444410"))


def test_hexagons_touch_the_cells_that_the_rules_say(page):
    set_up(page, "hex")
    for _ in ("upright", "flipped"):
        centres = cell_centres(page)
        away = [
            math.dist(centres["4,4"], centres[at]) for at in ("5,3", "3,5", "5,4", "4,5", "5,5")
        ]
        assert [it / away[0] for it in away] == pytest.approx([1, 1, 1, 1, 3**0.5], abs=0.01)
        press(page, "Flip")


def test_an_ambiguous_capture_goes_hop_by_hop(page):
    set_up(page, "draughts", TWO_WAYS)
    move = "4x31x42x15"
    start, *hops = move.split("x")
    square(page, start).click()
    square(page, hops[-1]).click()
    expect(page.locator(".over-board")).to_contain_text("Several moves end there")
    for hop in hops:
        square(page, hop).click()
    expect(sheet(page)).to_have_text([move])


def test_an_under_promotion_by_dragging(page):
    set_up(page, "chess", "8/5P1k/8/8/8/7p/8/K7 w - - 0 1")
    square(page, "f7").drag_to(square(page, "f8"))
    press(page, "f8=N+")
    expect(sheet(page)).to_have_text(["f8=N+"])
    expect(page.locator(".piece.side-0.knight")).to_have_count(1)


def test_playing_a_level_by_keyboard_with_hint_undo_and_bar(page):
    set_up(page, "chess", opponent="champion")
    page.locator(".board").focus()
    for key in ["ArrowRight"] * 4 + ["ArrowUp", "Enter", "ArrowUp", "ArrowUp", "Enter"]:
        page.keyboard.press(key)
    expect(sheet(page)).to_have_count(2)
    expect(sheet(page).first).to_have_text("e4")
    press(page, "Hint")
    expect(page.locator(".arrow-head")).to_be_visible()
    page.get_by_label("Evaluation bar").check()
    expect(page.locator(".bar")).to_contain_text(".")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".sheet [aria-current]")).to_have_text("e4")
    left = square(page, "a1").bounding_box()["x"]
    page.keyboard.press("f")
    assert square(page, "a1").bounding_box()["x"] > left
    page.reload()
    expect(sheet(page)).to_have_count(2)
    press(page, "Undo")
    expect(sheet(page)).to_have_count(0)
    page.get_by_label("Type a move").fill("Nf6")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Nf6")


def test_a_seat_cannot_change_until_the_chosen_game_has_come(page):
    seats = page.locator(".player select:visible")
    with holding(page, "position") as arrived:
        choose(page, "Game", "checkers")
        arrived()
        assert [it.is_disabled() for it in seats.all()] == [True] * 3
        assert page.get_by_label("Evaluation bar", exact=True).is_disabled()
    choose(page, "White", "random")
    expect(page.locator(".piece")).to_have_count(24)


def test_watching_two_players(page):
    rules = set_up(page, "tictactoe", opponent="random")
    choose(page, rules.side_names[0], "classic")
    expect(page.locator(".status")).to_have_attribute("data-state", "over")


def test_names_from_files_and_profiles_stay_text(page):
    set_up(page, "chess", opponent="champion")
    page.get_by_text("Your profile").click()
    page.get_by_label("Your name").fill(MARKUP)
    resign(page)
    expect(page.get_by_role("cell", name="Lost")).to_be_visible()
    expect(page.get_by_role("cell", name=re.compile("or less"))).to_be_visible()
    page.get_by_text("Positions and game files").click()
    text = f'[White "{MARKUP}"]\n\n1. e4 {{{MARKUP}}} e5 *\n\n1. d4 *\n'
    page.get_by_label("Load a PGN").set_input_files(
        {"name": "a.pgn", "mimeType": "text/plain", "buffer": text.encode()}
    )
    expect(page.locator(".status")).to_contain_text(MARKUP)
    with page.expect_download() as download:
        press(page, "Download this game")
    assert "1. e4 e5" in Path(download.value.path()).read_text()
    choose(page, "Its games", "1")
    expect(sheet(page)).to_have_text(["d4"])
    expect(page.locator("main img")).to_have_count(0)


@pytest.mark.long
def test_breed_stop_resume_and_play_the_champion(page, server):
    go_to(page, "Breed")
    choose_scripts(page)
    page.get_by_label("Name", exact=True).fill("first run")
    page.locator("[name=generations]").fill("")
    page.locator("[name=minutes]").fill("0.3")
    page.locator("[name=population]").fill("32")
    press(page, "Start")
    run = page.get_by_role("article", name="first run")
    expect(run).to_contain_text(re.compile("generation [1-9]"))
    expect(page.locator(".charts svg").first).to_contain_text("Score against reference")
    run.get_by_role("button", name="Stop").click()
    expect(run).to_contain_text("stopped")
    stopped_at = server.run("first run")["generation"]
    run.get_by_role("button", name="Resume").click()
    expect(run).to_contain_text("finished")
    assert server.run("first run")["generation"] > stopped_at > 0
    run.get_by_role("button", name="Play the champion").click()
    expect(page.locator(".cell")).to_have_count(100)
    square(page, "e5").click()
    expect(sheet(page)).to_have_count(2)
    go_to(page, "Breed")
    run.get_by_role("combobox").select_option(index=1)
    press(page, "Play it")
    expect(page.get_by_role("combobox", name="O (white)", exact=True)).to_have_value(
        re.compile("players/first run-generation")
    )


def test_editing_a_script_changes_the_heat_map_and_plays_the_original(page):
    set_up(page, "gomoku")
    square(page, "h8").click()
    expect(sheet(page)).to_have_count(1)
    go_to(page, "Look inside")
    choose(page, "Player", "reference")
    square(page, "a1").click()
    expect(page.get_by_role("heading", name="The scripts for a1")).to_be_visible()
    page.get_by_role("textbox", name="combine").fill("A = 7")
    page.keyboard.press("Tab")
    expect(page.locator(".figure")).to_have_text(["7"] * 224)
    press(page, "Match it against the original")
    expect(page.locator(".telling")).to_contain_text(
        "reference is stronger than reference (edited)"
    )


def test_learned_tables_are_drawn_on_the_board(page):
    set_up(page, "chess")
    go_to(page, "Look inside")
    expect(page.locator(".chips button")).to_have_count(20)
    choose(page, "On the board", "Where its knights stand well")
    expect(page.locator(".figure")).to_have_count(64)


def test_stepping_through_a_search(page):
    set_up(page, "tictactoe")
    go_to(page, "Search tree")
    expect(page.locator(".telling")).to_contain_text("Step 1 of")
    press(page, "Forward")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".piece")).to_have_count(2)
    choose(page, "Search", "textbook")
    expect(page.locator(".node")).to_have_count(13)
    press(page, "To the end")
    expect(page.locator(".telling")).to_contain_text("11 of 13 nodes")
    page.get_by_label("Alpha-beta pruning").uncheck()
    expect(page.locator(".telling")).to_contain_text("Step 1 of")
    press(page, "To the end")
    expect(page.locator(".telling")).to_contain_text("all 13 nodes")


def test_a_tournament_and_a_replay(page):
    go_to(page, "Arena")
    choose(page, "Game", "checkers")
    press(page, "Add a player")
    choose(page, "Player 3", "random")
    page.get_by_label("Games in each meeting").fill("4")
    press(page, "Start")
    expect(page.locator(".interval")).to_have_count(3)
    press(page, "Game 12")
    expect(page.locator(".status")).to_contain_text("random")
    page.keyboard.press("End")
    expect(page.locator(".status")).to_have_attribute("data-state", "over")


def test_a_deal_of_schnapsen_by_mouse(page):
    choose(page, "Game", "schnapsen")
    expect(page.locator(".playing-card")).to_have_count(6)
    expect(page.locator(".playing-back")).to_have_count(6)
    ready = page.locator('.status[data-state="over"], .playable')
    while ready.first.wait_for() or page.locator(".playable").count():
        plies, box = sheet(page).count(), page.locator(".playable").first.bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        sheet(page).nth(plies).wait_for()
        page.wait_for_timeout(500)  # or the next click would be half of a double one
    expect(page.locator(".status")).to_contain_text("wins")


def test_a_dropped_castling_right_is_noted(page):
    set_up(page, "chess", "6k1/5ppp/8/8/8/8/8/R5K1 w KQkq - 0 1")
    expect(page.locator(".status", has_text="to move")).to_contain_text("'KQkq' is dropped")
