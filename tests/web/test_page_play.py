"""The Play view keeps people's games, and takes only the moves that they mean."""

import re
from contextlib import ExitStack
from datetime import date
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import pytest
from playwright.sync_api import expect

import plybreed
from tests.helpers import load_game
from tests.web.pages import (
    choose,
    deal_to_two_people,
    games_of,
    give_name,
    go_to,
    holding,
    on_both_screens,
    paste,
    press,
    resign,
    select,
    set_up,
    sheet,
    square,
    type_moves,
    visiting,
)

pytestmark = pytest.mark.process

MARRIAGE = "KH,QH,JD,AC,TC/AS,TS,KS,QS,JH/AH,TH,KC,QC,JC,AD,TD,JS,QD,KD"
FOOLS_MATE = '[White "Ann"]\n[Black "Bo"]\n[Date "2001.02.03"]\n\n1. f3 e5 2. g4 Qh4# 0-1'


def download(page):
    if not page.get_by_label("A position").is_visible():
        page.get_by_text("Positions and game files").click()
    with page.expect_download() as file:
        press(page, "Download this game")
    return Path(file.value.path()).read_text()


def forgive_the_outage(page):
    """The browser itself logs each request that a stopped server did not answer."""
    page.faults[:] = [it for it in page.faults if "net::ERR_" not in it]


@on_both_screens
def test_a_pasted_game_loads_whatever_is_on_the_board(page):
    paste(page, FOOLS_MATE)
    expect(sheet(page)).to_have_text(["f3", "e5", "g4", "Qh4#"])
    assert '[Date "2001.02.03"]' in download(page)
    paste(page, "d4 d5 c4")
    expect(sheet(page)).to_have_text(["d4", "d5", "c4"])
    paste(page, "1. 32-28 19-23 2. 28x19 14x23 *")
    expect(select(page, "Game")).to_have_value("draughts")
    paste(page, "W:W99:B1")
    expect(page.get_by_role("alert")).to_contain_text("99")


@on_both_screens
@pytest.mark.parametrize("way", ["game", "replay"])
def test_there_is_a_way_back_to_an_unfinished_game(page, way):
    set_up(page, "chess", opponent="random")
    type_moves(page, "e4")
    expect(sheet(page)).to_have_count(2)
    moves = sheet(page).all_inner_texts()
    if way == "game":
        choose(page, "Game", "checkers")
    else:
        go_to(page, "Arena")
        page.get_by_label("Games in each meeting").fill("2")
        page.reload()
        press(page, "Start")
        press(page, "Game 1")
    back = page.get_by_role("button", name="Back to your game of chess, at ply 2")
    expect(back).to_be_visible()
    page.reload()
    back.click()
    expect(sheet(page)).to_have_text(moves)
    expect(select(page, "White")).to_have_value("")
    expect(select(page, "Black")).to_have_value("random")


@pytest.mark.parametrize("screen", ["phone"])
def test_a_scroll_or_a_pinch_places_no_stone_and_a_tap_does(page):
    set_up(page, "gomoku")
    box, fingers = page.locator(".board").bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def gesture(*frames):
        for kind, points in zip(["Start", *["Move"] * len(frames)], frames, strict=False):
            touches = [{"x": x + dx, "y": y + dy, "id": at} for at, (dx, dy) in enumerate(points)]
            fingers.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches}
            )
        page.wait_for_timeout(200)  # fingers that lift while moving would fling the page
        fingers.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    gesture([(0, 0), (40, 0)], [(0, 0), (42, 0)])
    page.evaluate("addEventListener('scrollend', () => { window.restedAt = scrollY })")
    gesture(*([(0, -20 * step)] for step in range(6)))
    page.wait_for_function("() => window.restedAt > 0")  # a touch before then only stops the page
    square(page, "c9").tap()
    expect(sheet(page)).to_have_text(["c9"])


@on_both_screens
def test_a_double_click_plays_one_card(page):
    deal_to_two_people(page, "AC,TC,KD/QD,JD/- trump=H points=20,20 led=QC turn=1")
    expect(page.locator(".playable")).to_have_count(2)
    page.locator(".playable").first.dblclick(delay=100)
    expect(sheet(page)).to_have_count(1)
    page.locator('button[data-card="KD"]').click()
    press(page, "Show what Dealer sees")
    expect(sheet(page)).to_have_text([re.compile(".C"), "KD"])


@on_both_screens
def test_marriages_the_exchange_and_closing_are_labelled(page):
    choose(page, "Game", "schnapsen")
    expect(page.locator(".playing-card")).to_have_count(6)
    paste(page, MARRIAGE)
    offers = [
        "QH (marriage, 20)",
        "KH (marriage, 20)",
        "Exchange the trump jack",
        "Close the talon",
    ]
    expect(page.locator(".choices button")).to_have_text(offers)
    press(page, offers[2])
    press(page, offers[1])
    expect(sheet(page).nth(1)).to_have_text(offers[1])


@on_both_screens
def test_a_game_that_ends_before_there_is_a_name_reaches_the_profile(page, server):
    set_up(page, "chess", opponent="champion")
    expect(page.get_by_text("Rated, while")).to_be_visible()
    resign(page)
    expect(page.get_by_text("1 game waits for your name")).to_be_visible()
    page.reload()
    give_name(page, name := uuid4().hex)
    [game] = games_of(server, name, 1)
    assert (game["score"], game["level"]) == (0, 3)


@on_both_screens
def test_play_outlasts_the_server(context, serving, tmp_path):
    with ExitStack() as first:
        server = first.enter_context(serving(tmp_path))
        port = f"--port={urlsplit(server.address).port}"
        with visiting(context, server.address) as page:
            set_up(page, "chess", opponent="champion")
            give_name(page, "Ann")
            with holding(page, "move") as thinking:
                type_moves(page, "e4")
                thinking()
                first.close()
            expect(page.locator("#waiting")).to_contain_text("does not answer")
            with serving(tmp_path, port):
                expect(sheet(page)).to_have_count(2)
            resign(page)
            expect(page.get_by_text("1 game waits for the server")).to_be_visible()
            with serving(tmp_path, port) as again:
                assert len(games_of(again, "Ann", 1)[0]["line"]["moves"]) == 2
                expect(page.get_by_role("cell", name="Lost")).to_be_visible()
            forgive_the_outage(page)


@on_both_screens
def test_a_game_that_was_watched_is_nobody_s(page, server):
    give_name(page, name := uuid4().hex)
    rules = set_up(page, "tictactoe", opponent="champion")
    choose(page, rules.side_names[0], "classic")
    expect(sheet(page).nth(2)).to_be_attached()
    press(page, "Pause")
    choose(page, rules.side_names[0], "")
    expect(page.get_by_text("a side has changed hands")).to_be_visible()
    resign(page)
    press(page, "New game")
    expect(sheet(page)).to_have_count(0)
    resign(page)
    assert [it["line"]["moves"] for it in games_of(server, name, 1)] == [[]]


@on_both_screens
def test_a_hint_outlasts_a_reload_and_two_tabs_file_one_game(page, context, server):
    give_name(page, name := uuid4().hex)
    set_up(page, "chess", opponent="champion")
    expect(page.get_by_text("Rated, while")).to_be_visible()
    with visiting(context, server.address) as other:
        press(page, "Hint")
        page.reload()
        expect(page.get_by_text("Unrated: a hint was taken")).to_be_visible()
        for tab in (other, page):
            with tab.expect_response("**/api/profile"):
                resign(tab)
    assert [it["level"] for it in games_of(server, name, 1)] == [None]


@on_both_screens
def test_a_game_against_a_bred_player_says_why_it_is_unrated(page, server):
    plybreed.load_player("classic", load_game("checkers")).save(server.folder / "bred.toml")
    set_up(page, "checkers", opponent="./bred.toml")
    press(page, "New game")
    expect(page.get_by_text("Unrated: only games against champion")).to_be_visible()
    press(page, "Play champion")
    expect(page.get_by_text("Rated, while")).to_be_visible()


@on_both_screens
@pytest.mark.parametrize(
    ("game", "move", "result"), [("gomoku", "h8", "0-1"), ("draughts", "32-28", "0-2")]
)
def test_a_resigned_game_is_downloaded_with_its_result_and_date(page, game, move, result):
    give_name(page, uuid4().hex)
    set_up(page, game, opponent="random")
    type_moves(page, move)
    resign(page)
    tags = f'[Result "{result}"]', f'[Date "{date.today():%Y.%m.%d}"]'
    assert all(it in download(page) for it in tags)
    press(page, "New game")
    press(page, game)
    expect(page.locator(".status")).to_contain_text("resigns")
    assert all(it in download(page) for it in tags)


@on_both_screens
def test_a_capture_may_take_any_of_its_routes(page):
    set_up(page, "draughts", "W:WK46:B37,19,1")
    for name in ("46", "28", "10"):
        square(page, name).click()
    expect(sheet(page)).to_have_text(["46x10"])


@on_both_screens
def test_a_person_may_resign_but_not_move_while_the_opponent_thinks(page):
    set_up(page, "chess", opponent="champion")
    with holding(page, "move") as thinking:
        type_moves(page, "e4")
        thinking()
        page.get_by_label("Type a move").fill("f6")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("not your turn")
        resign(page)
    expect(page.locator(".status")).to_have_text("White resigns")
    page.reload()
    expect(sheet(page)).to_have_text(["e4"])


def test_either_of_two_people_may_resign_from_any_ply(page):
    set_up(page, "chess")
    type_moves(page, "e4")
    press(page, "To the start")
    expect(page.locator(".status")).to_have_text("White to move")
    resign(page)
    expect(page.locator(".status")).to_have_text("Black resigns")


@on_both_screens
def test_the_board_and_the_bar_turn_for_black(page):
    set_up(page, "chess")
    page.get_by_label("Evaluation bar").check()
    choose(page, "White", "champion")
    expect(sheet(page)).to_have_count(1)
    assert square(page, "a1").bounding_box()["y"] < square(page, "a8").bounding_box()["y"]
    bar, white = page.locator(".bar").bounding_box(), page.locator(".bar div").bounding_box()
    assert white["y"] == pytest.approx(bar["y"], abs=2)


@on_both_screens
def test_a_king_castles_onto_its_rook_and_a_disc_drops_from_any_cell(page):
    set_up(page, "chess", "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1")
    square(page, "e1").click()
    square(page, "h1").click()
    expect(sheet(page)).to_have_count(1)
    square(page, "e8").drag_to(square(page, "a8"))
    expect(sheet(page)).to_have_text(["O-O", "O-O-O"])
    set_up(page, "connect-four")
    for plies, name in enumerate(("d6", "d1"), 1):
        square(page, name).click()
        expect(sheet(page)).to_have_text(["d"] * plies)


def test_no_figure_is_a_negative_zero(page):
    script = """async () => {
        const { brief, fixed, percent, signed } = await import("./numbers.js");
        return [fixed(-0.04, 1), signed(-0.001, 2), signed(0.001, 2), percent(-1e-9), brief(-0)];
    }"""
    assert page.evaluate(script) == ["0.0", "0.00", "0.00", "0.0%", "0"]


@on_both_screens
def test_a_review_draws_the_chances_and_leads_to_each_mistake(page):
    paste(page, FOOLS_MATE)
    press(page, "Review this game")
    expect(page.locator(".chances .blunder").first).to_be_visible()
    press(page, "2. g4??")
    expect(page.locator(".status")).to_contain_text("White to move")
    expect(page.locator(".arrow-head")).to_be_visible()
    page.reload()
    expect(sheet(page).nth(2)).to_have_text("g4??")


def test_a_roll_is_drawn_as_a_die(page):
    set_up(page, "pig")
    press(page, "Roll")
    face = int(page.locator(".sheet .roll").inner_text())
    expect(page.locator(".die circle")).to_have_count(face)


def test_a_player_without_search_is_at_full_strength_until_it_is_given_a_level(page):
    name = set_up(page, "gomoku", opponent="reference").look.names[1]
    expect(select(page, f"{name}: level")).to_have_value("")
    choose(page, f"{name}: level", "2")
    with page.expect_response(lambda it: '"level":2' in (it.request.post_data or "")) as answer:
        square(page, "h8").click()
    assert answer.value.ok
    expect(page.locator(".piece")).to_have_count(2)
    page.reload()
    expect(select(page, f"{name}: level")).to_have_value("2")
