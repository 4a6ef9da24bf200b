"""The Search tree and Look inside views."""

import re

import pytest
from playwright.sync_api import expect

from tests.helpers import load_game
from tests.web.pages import (
    choose,
    go_to,
    on_both_screens,
    paste,
    press,
    set_up,
    sheet,
    square,
    type_moves,
)

pytestmark = pytest.mark.process
WIDE_TREE = "[[[3,12],[8,1]],[[2,1],[6,7]],[[14,5],[2,9]],[[0,1],[2,3]]]"


def open_textbook(page, tree=None):
    go_to(page, "Search tree")
    choose(page, "Search", "textbook")
    if tree:
        page.get_by_label("Leaves").fill(tree)
        page.keyboard.press("Enter")
    expect(page.locator(".node")).to_have_count(29 if tree else 13)


def bottom(box):
    return box["y"] + box["height"]


@pytest.mark.parametrize("tree", [None, WIDE_TREE])
def test_a_textbook_tree_fits_the_screen_with_its_controls(page, tree):
    open_textbook(page, tree)
    press(page, "To the end")
    window = page.locator(".viewport").bounding_box()
    assert page.evaluate("scrollY") == 0 and bottom(window) <= 720
    for box in (it.bounding_box() for it in page.locator(".node").all()):
        assert window["y"] <= box["y"] and bottom(box) <= bottom(window)
        assert window["x"] <= box["x"] <= window["x"] + window["width"] - box["width"]
    assert page.locator(".value").last.bounding_box()["height"] >= 14


@on_both_screens
def test_alpha_and_beta_the_cut_leaves_and_the_best_move_are_shown(page):
    open_textbook(page)
    press(page, "To the end")
    expect(page.locator(".telling")).to_contain_text("The best move is branch 1, with the value 3.")
    expect(page.locator(".node.cut .value")).to_have_text(["4", "6"])
    labels = ["\N{GREEK SMALL LETTER ALPHA} = 3", "β = 2"]
    expect(page.locator(".node.min").nth(1).locator(".window")).to_have_text(labels)
    page.reload()
    expect(page.locator(".telling")).to_contain_text("The best move")


@on_both_screens
def test_chess_at_depth_three_opens_folds_zooms_and_pans(page):
    set_up(page, "chess")
    go_to(page, "Search tree")
    choose(page, "Depth", "3")
    expect(page.locator(".telling")).to_contain_text(re.compile("Step 1 of [0-9],"))
    expect(page.locator(".node")).to_have_count(21)
    press(page, "Fit")
    page.locator(".fold").nth(10).click()
    expect(page.locator(".node")).to_have_count(41)
    tree = page.locator(".tree")

    def view_box():
        return list(map(float, tree.get_attribute("viewBox").split()))

    before = view_box()
    press(page, "Zoom in")
    assert (zoomed := view_box())[2] < before[2]
    tree.drag_to(tree, source_position={"x": 200, "y": 60}, target_position={"x": 100, "y": 60})
    assert view_box()[0] > zoomed[0]


@on_both_screens
def test_tree_search_grows_its_tree_and_shows_its_visits(page):
    set_up(page, "connect-four")
    go_to(page, "Search tree")
    choose(page, "Search", "mcts")
    expect(page.locator(".node")).to_have_count(1)
    press(page, "Forward")
    expect(page.locator(".telling")).to_contain_text("Expansion adds")
    expect(page.locator(".node")).to_have_count(2)
    press(page, "To the end")
    expect(page.locator(".node .value").first).to_contain_text("/30")
    go_to(page, "Look inside")
    choose(page, "Player", "mcts")
    expect(page.get_by_role("heading", name="after 10,000 simulations")).to_be_visible()
    visits = [int(it.replace(",", "")) for it in page.locator(".figure").all_text_contents()]
    assert len(visits) == 7 and sum(visits) == 10_000


@on_both_screens
def test_a_chess_piece_has_one_worth_and_a_table_names_its_side(page):
    set_up(page, "chess", "rnbqkb1r/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1")
    go_to(page, "Look inside")
    rows = page.get_by_role("row", name=re.compile("^knights [0-9a-z]")).filter(
        has_not_text="by pawns"
    )
    expect(rows).to_have_count(2)
    listed, term = (it.get_by_role("cell").all_inner_texts() for it in rows.all())
    edited = page.get_by_role("textbox", name="knights", exact=True).input_value()
    assert [float(term[2]), float(edited)] == pytest.approx([float(listed[1])] * 2, abs=0.011)
    assert 2.5 < float(listed[2]) < 4
    choose(page, "On the board", "Where its pawns stand well")
    expect(page.get_by_text("White's pawns")).to_be_visible()
    expect(page.locator(".figure")).to_have_count(48)


def test_each_score_on_a_large_board_stays_within_its_cell(page):
    set_up(page, "gomoku")
    type_moves(page, "h8 h9 g7")
    go_to(page, "Look inside")
    expect(page.locator(".figure")).to_have_count(222)
    widths = page.locator(".figure").evaluate_all(
        "all => all.map(it => it.getBoundingClientRect().width)"
    )
    assert max(widths) < 0.95 * square(page, "a1").bounding_box()["width"]


def test_a_view_with_nothing_to_show_says_why(page):
    paste(page, "1. f3 e5 2. g4 Qh4#")
    expect(sheet(page)).to_have_count(4)
    for view in ("Search tree", "Look inside"):
        go_to(page, view)
        expect(page.get_by_text("the game is over")).to_be_visible()
    choose(page, "Player", "random")
    expect(page.get_by_text("no scripts or named weights")).to_be_visible()
    go_to(page, "Search tree")
    choose(page, "Game", "schnapsen")
    expect(page.locator(".telling")).to_contain_text("hides some")


@on_both_screens
def test_a_script_is_edited_as_it_reads_and_its_error_stays_until_mended(page):
    set_up(page, "gomoku")
    go_to(page, "Look inside")
    choose(page, "Player", "reference")
    combine = page.get_by_role("textbox", name="combine")
    expect(combine).to_have_value("A = defence + attack")
    combine.fill("B = 2\nA = atack * B")
    expect(page.locator(".error mark")).to_have_text("atack")
    go_to(page, "Play")
    go_to(page, "Look inside")
    page.reload()
    expect(page.locator(".error mark")).to_have_text("atack")
    expect(page.get_by_role("button", name="Save")).to_be_disabled()
    combine.fill("B = 2\nA = 21 * B")
    expect(page.locator(".figure").first).to_have_text("42")
    expect(page.locator(".error mark")).to_have_count(0)


@on_both_screens
def test_edits_and_the_position_survive_and_a_comma_is_no_thousand(page):
    set_up(page, "chess", "4k3/8/8/8/8/8/P7/4K3 w - - 0 1")
    go_to(page, "Look inside")
    choose(page, "Player", "lecture")
    pawns = page.get_by_role("textbox", name="pawns", exact=True)
    expect(page.locator(".weights input")).to_have_count(
        len(load_game("chess").evaluations["lecture"].features)
    )
    pawns.fill("1,5")
    expect(page.get_by_role("row", name=re.compile("^pawns"))).to_contain_text("+1.50")
    page.locator(".chips").get_by_role("button", name="a4").click()
    press(page, "Play a4")
    expect(page.locator(".status")).to_contain_text("Black to move")
    go_to(page, "Play")
    expect(page.locator(".status")).to_contain_text("White to move")
    go_to(page, "Look inside")
    page.reload()
    expect(page.get_by_role("row", name=re.compile("^pawns"))).to_contain_text("-1.50")
    pawns.fill("1,500")
    expect(page.get_by_text("It could be 1500 or 1.5")).to_be_visible()


@on_both_screens
def test_a_chosen_move_does_not_carry_over_to_another_position(page):
    set_up(page, "gomoku")
    go_to(page, "Look inside")
    expect(page.locator(".chips button")).to_have_count(225)
    square(page, "a1").click()
    expect(page.get_by_role("button", name="Play a1")).to_be_visible()
    go_to(page, "Play")
    type_moves(page, "h8")
    go_to(page, "Look inside")
    expect(page.locator(".chips button")).to_have_count(224)
    expect(page.locator(".chips button").first).to_have_attribute("aria-current", "true")
