"""Games as their looks draw them, and moves as a person makes them there."""

import json
from random import Random

import pytest
from playwright.sync_api import expect

from plybreed.games.catalogue import GAMES
from plybreed.games.examples import EXAMPLES
from plybreed.web.drawing import drawing_data
from tests.helpers import ROOT, load_game, play_moves
from tests.web.pages import (
    choose,
    offer,
    on_both_screens,
    own_turn,
    paste,
    press,
    set_up,
    sheet,
    square,
    visiting,
)

pytestmark = pytest.mark.process
CASES = ROOT / "tests" / "cases"
RED, BLUE = "#e0483b", "#3f7fe0"

# A table of its own, as an exported page has, which is given nothing but JSON.
ALONE = """async () => {
    const { Table } = await import("./drawing/table.js");
    window.made = [];
    window.table = new Table((name) => made.push(name));
    document.body.replaceChildren(table.element);
}"""
SCENE = """async (text) => {
    const { look, position } = JSON.parse(text);
    const { sceneOf } = await import("./drawing/scene.js");
    return sceneOf(look, position).board.map(({ id, ...thing }) => thing);
}"""
# Makes each move with the mouse, at the middle of its places, and returns what was made.
MAKE_EACH = """([text, names]) => {
    const { look, position } = JSON.parse(text);
    const click = (element, share) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        const at = { clientX: x + share * width, clientY: y + share * height };
        const event = { ...at, pointerId: 1, pointerType: "mouse", isPrimary: true, bubbles: true };
        for (const kind of ["pointerdown", "pointerup"])
            table.board.element.dispatchEvent(new PointerEvent(kind, event));
    };
    const find = (key, it) => table.element.querySelector(`[data-${key}="${CSS.escape(it)}"]`);
    return names.map((name) => {
        table.show(look, position);
        made.length = 0;
        const route = table.routeOf(name);
        for (const id of route) {
            const place = find("place", id);
            if (place) click(place, look.things[id].size?.includes(0.2) ? 0.35 : 0.5);
            else table.element.querySelector(`button[data-card="${name}"]`).click();
        }
        if (!made.length) find("move", name)?.click();
        return [made[0], route.length];
    });
}"""


@pytest.fixture(scope="module")
def server(serving, tmp_path_factory):
    games = (f"--game={CASES / name}" for name in ("own_drawing.py", "dots.py"))
    with serving(tmp_path_factory.mktemp("looks"), *games) as running:
        yield running


@pytest.fixture
def page(context, server):
    with visiting(context, server.address) as page:
        own_turn(page)
        yield page


def some_positions(game, every=9, most=5):
    random, position, found = Random(1), game.position(seed=1).rolled(1), []
    while not position.outcome and len(found) < every * most:
        found.append(position)
        position = position.play(random.choice(position.legal_moves())).rolled(len(found))
    return found[::every]


def show(page, position):
    page.evaluate(ALONE)
    data = json.dumps(drawing_data(position, position.mover))
    page.evaluate("(it) => table.show(JSON.parse(it).look, JSON.parse(it).position)", data)


def test_each_move_of_each_game_can_be_made_and_the_board_is_the_game_s(page):
    page.evaluate(ALONE)
    for name in [*GAMES, *EXAMPLES, "hearts,passing=true", str(CASES / "dots.py")]:
        game, buttons = load_game(name), set()
        for position in some_positions(game):
            seen = position.seen_by(position.mover)
            data = json.dumps(drawing_data(position, position.mover))
            moves = Random(1).sample(legal := position.legal_moves(), min(len(legal), 8))
            made = page.evaluate(MAKE_EACH, [data, moves])
            assert [it for it, _ in made] == moves, (name, str(position))
            buttons |= {it for it, places in made if not places}
            drawn, read = page.evaluate(SCENE, data), game.look.reader(seen)
            things = [it for it in game.look.things if it["kind"] in ("place", "line", "label")]
            assert drawn == json.loads(json.dumps([{k: read(it[k]) for k in it} for it in things]))
            pieces = {
                tuple(it["square"]): game.look.pieces[it["holds"] - 1]["side"]
                for it in drawn
                if it.get("shows") == "piece" and it.get("holds")
            }
            if any("square" in it for it in drawn):
                assert pieces == {at: it.side for at, it in position.board().pieces.items()}
        if game.look.data["extent"] and name != "2048":
            assert buttons <= {"pass"}, name


def test_chess_has_each_man_on_its_square(page):
    position = play_moves(load_game("chess").position(), "e4 d5 exd5 Nf6")
    drawn = page.evaluate(SCENE, json.dumps(drawing_data(position, None)))
    figures = {
        tuple(it["square"]): position.game.look.pieces[it["holds"] - 1]["figure"]
        for it in drawn
        if it.get("holds")
    }
    assert figures == {at: it.figure for at, it in position.board().pieces.items()}


def test_hex_shows_who_joins_what(page):
    set_up(page, "hex")
    square(page, "e5").click()
    expect(page.locator(".piece circle")).to_have_attribute("fill", RED)
    expect(page.locator(".side[aria-current]")).to_have_text("Blue")
    for colour, runs_across in ((RED, True), (BLUE, False)):
        boxes = [it.bounding_box() for it in page.locator(f'.line[stroke="{colour}"]').all()]
        assert [it["width"] > it["height"] for it in boxes] == [runs_across] * 2


def test_kalah_has_stores_and_turns_for_north(page):
    set_up(page, "kalah")
    store, pit = (square(page, it).bounding_box() for it in ("h1", "b1"))
    assert store["height"] > 2 * pit["height"] and store["x"] > pit["x"]
    expect(page.locator(".seed")).to_have_count(48)
    choose(page, "South", "random")
    expect(sheet(page).first).to_be_visible()
    north, south = (square(page, it).bounding_box() for it in ("b2", "b1"))
    assert north["y"] > south["y"] and square(page, "a2").bounding_box()["x"] > north["x"]


def test_einstein_has_numbered_cubes_and_plain_words(page):
    set_up(page, "einstein")
    expect(page.locator(".status")).to_contain_text("Red to moveThe cubes are dealt. A ")
    assert sorted(page.locator(".cube.side-0").all_text_contents()) == list("123456")
    face = int(sheet(page).last.inner_text())
    expect(page.get_by_role("img", name=f"A die that shows {face}")).to_be_visible()


def test_connect_four_ends_with_its_reason(page):
    set_up(page, "connect-four")
    for plies, column in enumerate("abababa", 1):
        square(page, f"{column}6").click()
        expect(sheet(page)).to_have_count(plies)
    expect(page.locator(".status")).to_have_text("Red wins: four in a row")


@on_both_screens
def test_a_wall_goes_in_its_groove_and_a_finger_confirms_it(page, screen):
    set_up(page, "quoridor")
    expect(page.locator(".choices button")).to_have_count(0)
    below, above = (square(page, it).bounding_box() for it in ("c3", "c4"))
    x, y = below["x"] + 0.8 * below["width"], (below["y"] + above["y"] + above["height"]) / 2
    if screen == "phone":
        page.touchscreen.tap(x, y)
        expect(offer(page, "c3h")).to_be_visible()
        page.touchscreen.tap(x, y)
    else:
        page.mouse.click(x, y)
    expect(sheet(page)).to_have_text(["c3h"])
    expect(page.locator(".place.painted")).to_have_attribute("data-square", "c3h")
    expect(page.locator(".side").first).to_contain_text("walls: 9")


def test_the_keyboard_reaches_a_wall_and_is_told_of_it(page):
    show(page, load_game("quoridor").position())
    page.locator(".board").focus()
    for key in ["ArrowRight"] * 4:
        page.keyboard.press(key)
    expect(page.locator(".spoken")).to_have_text("e1 Red pawn")
    for key in ["PageDown"] * 4 + ["Enter"]:
        page.keyboard.press(key)
    assert page.evaluate("made") == ["a1v"]


def test_a_turn_of_backgammon_may_go_in_any_order_or_die_by_die(page):
    position = load_game("backgammon").position().play("6-5")
    for points, move in (("13 8 24 18", "24/18+13/8"), ("24 18 18 13", "24/13")):
        show(page, position)
        for point in points.split():
            square(page, point).click()
        assert page.evaluate("made") == [move]


def test_tiles_slide_by_a_swipe_and_by_the_arrow_keys(page):
    position = load_game("2048").position("0,0,0,0/0,1,0,0/0,0,2,0/0,0,0,0 X 0")
    show(page, position)
    square(page, "b2").drag_to(square(page, "d2"))
    assert page.evaluate("made") == ["right"]
    show(page, position)
    page.locator(".board").press("ArrowUp")
    assert page.evaluate("made") == ["up"]


def test_a_hand_of_hearts_is_the_only_one_in_the_document(page):
    position = some_positions(load_game("hearts"), every=6)[1]
    show(page, position)
    cards = page.locator("[data-card]").evaluate_all("(all) => all.map((it) => it.dataset.card)")
    assert len(cards) == 12 + 2 and {*position.legal_moves()} <= {*cards}
    expect(page.locator(".playing-back")).to_have_count(52 - 6 - 12)


def test_a_touch_on_the_talon_does_not_close_it(page):
    choose(page, "Game", "schnapsen")
    paste(page, "AC,TC,KD,QH,JS/QD,JD,KH,AS,TS/KC,QC,JC,AD,TD,AH,TH,KS,QS,JH")
    page.get_by_role("img", name="9 cards, face down").click()
    press(page, "Close the talon")
    expect(sheet(page).first).to_have_text("Close the talon")


def test_a_class_s_own_svg_draws_and_does_nothing_else(page):
    asked = []
    page.on("request", lambda it: asked.append(it.url))
    offer(page, "2").click()
    expect(sheet(page).nth(1)).to_be_visible()
    picture = page.locator(".table-picture img")
    page.wait_for_function(
        "(it) => it.complete && it.naturalWidth > 0", arg=picture.element_handle()
    )
    assert "circle" in picture.get_attribute("src") and not any("asked-for" in it for it in asked)
