"""Nothing false, stale, raw or illegible in the Breed, Arena, Look inside and tree views."""

import json
import re
import shutil
from itertools import combinations

import pytest
from playwright.sync_api import expect

import plybreed
from tests.helpers import ROOT
from tests.web.pages import choose, go_to, holding, on_both_screens, press, select

pytestmark = pytest.mark.process
NIM = "class_games.py:Nim"
STORED_RUN = ROOT / "tests/stored/format-1/run"
QUICK = {"population": "12", "measure.retest_games": "2", "playoff.entrants": "2"}

LABELS = """() => [...document.querySelectorAll('.tree .node > text')].filter(it => it.textContent)
    .map(it => ({
        text: it.textContent,
        size: parseFloat(getComputedStyle(it).fontSize) * it.getScreenCTM().a,
        ...it.getBoundingClientRect().toJSON(),
    }))"""


@pytest.fixture(scope="module")
def server(serving, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    with serving(folder, "--game", str(ROOT / "tests/cases" / NIM)) as running:
        yield running


@pytest.fixture(autouse=True)
def _empty_folder(server):
    yield
    for run in server.get("runs")["runs"]:
        server.post("stop", run=run["run"])
    for path in server.folder.iterdir():
        shutil.rmtree(path, ignore_errors=True)


def run_row(page, name):
    return page.get_by_role("article", name=name, exact=True)


def open_tree(page, game, method="board"):
    go_to(page, "Search tree")
    choose(page, "Search", method)
    route = "api/tree" if method == "board" else "api/growing-tree"
    with page.expect_response(lambda it: route in it.url and game in it.request.post_data):
        choose(page, "Game", game)
    expect(page.locator(".telling")).to_contain_text("Step 1 of")


def open_player(page, game, player):
    go_to(page, "Look inside")
    with page.expect_response(lambda it: "api/scores" in it.url and game in it.request.post_data):
        choose(page, "Game", game)
    if select(page, "Player").input_value() != player:
        with page.expect_response("**/api/scores"):
            choose(page, "Player", player)


def overlap(a, b):
    wide = min(a["right"], b["right"]) - max(a["left"], b["left"])
    return wide > 0 and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 1


def events(server):
    return [it["number"] for it in server.get("events")["events"]]


@pytest.mark.parametrize("game", ["tictactoe", "chess", "connect-four"])
def test_a_default_tree_is_legible_and_in_sight_at_every_stage(page, game):
    open_tree(page, game)
    slider, window = page.get_by_label("Step", exact=True), page.locator(".viewport").bounding_box()
    last = int(slider.get_attribute("max"))
    for step in (*range(0, last, last // 8), last):
        slider.fill(str(step))
        labels = page.evaluate(LABELS)
        assert len(labels) > 7 and min(it["size"] for it in labels) >= 12
        assert not [(a["text"], b["text"]) for a, b in combinations(labels, 2) if overlap(a, b)]
        assert min(it["left"] for it in labels) >= window["x"]
        assert max(it["right"] for it in labels) <= window["x"] + window["width"]


@on_both_screens
def test_a_textbook_tree_shows_its_leaves_and_keeps_its_cuts_to_itself(page):
    def first_sight():
        expect(page.locator(".node.leaf .value")).to_have_text(list("35691201"))
        return page.locator(".tree .node, .tree .edge").evaluate_all(
            "all => all.map(it => [it.classList.value, getComputedStyle(it).opacity])"
        )

    go_to(page, "Search tree")
    choose(page, "Search", "textbook")
    page.get_by_label("Leaves").fill("[[[3,5],[6,9]],[[1,2],[0,1]]]")
    page.keyboard.press("Enter")
    pruned = first_sight()
    assert min(it["size"] for it in page.evaluate(LABELS)) >= 12
    press(page, "To the end")
    expect(page.locator(".node.leaf.cut .value")).to_have_text(["9", "0", "1"])
    with page.expect_response("**/api/textbook-tree"):
        page.get_by_label("Alpha-beta pruning").uncheck()
    expect(page.locator(".telling")).to_contain_text("Step 1 of")
    assert first_sight() == pruned


def test_trees_with_dice_show_their_odds_and_say_when_there_is_no_evaluation(page):
    warning = page.get_by_text("no evaluation of pig")
    open_tree(page, "pig")
    expect(page.locator(".node .move", has_text="(1/6)").nth(5)).to_be_attached()
    expect(warning).to_be_visible()
    choose(page, "Search", "mcts")
    expect(page.locator(".node")).to_have_count(1)
    press(page, "To the end")
    expect(page.locator(".node .move", has_text="(1/6)").first).to_be_attached()
    expect(warning).to_be_hidden()
    open_player(page, "pig", "classic")
    expect(warning).to_be_visible()


def test_a_playout_is_told_as_it_ended_and_no_tally_passes_its_visits(server):
    story = server.post("growing-tree", game="pig", player={"source": "mcts"}, simulations=300)
    told = [it["text"] for it in story["steps"] if "playout" in it["text"]]
    assert len(told) == 300 and all("gives a win for" in it for it in told)
    tallies = {}
    for step in story["steps"]:
        for node, shown in step["others"].items():
            if "value" in shown:
                points, visits = tallies[int(node)] = [*map(float, shown["value"].split("/"))]
                assert 0 <= points <= visits
    faces = [tallies[at] for at, it in enumerate(story["nodes"]) if it["parent"] == 1]
    assert tallies[1][0] / 300 == pytest.approx(sum(a / b for a, b in faces) / 6, abs=0.003)


def test_save_takes_what_was_just_typed_and_the_player_is_listed_by_its_name(page, server):
    def saved(name):
        expect(page.get_by_text(f"Saved as players/{name}.toml")).to_be_visible()
        source = f"./players/{name}.toml"
        expect(select(page, "Player").locator(f'[value="{source}"]')).to_be_attached()
        return server.post("brain", game="gomoku", player={"source": source})["readable"]["combine"]

    open_player(page, "gomoku", "reference")
    script, name = page.get_by_role("textbox", name="combine"), page.get_by_label("Save it as")
    for number in ("1", "2"):
        name.fill(f"mine {number}")
        with holding(page, "read-script") as arrived:
            script.fill(f"A = defence + {number}7")
            press(page, "Save")
            arrived()
        assert f"{number}7" in saved(f"mine {number}")
    expect(select(page, "Player")).to_have_value("reference")
    script.fill("A = 37")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("Another player is saved as 'mine 2'")
    name.fill("broken")
    script.fill("A = atack")
    press(page, "Save")
    expect(page.locator(".error mark")).to_have_text("atack")
    assert len(list((server.folder / "players").iterdir())) == 2


def test_every_term_shows_and_every_card_follows_an_edit(page, server):
    open_player(page, "chess", "champion")
    terms = server.post("scores", game="chess", player={"source": "champion", "depth": 1})["terms"]
    card = page.locator("section", has=page.get_by_role("heading", name="The evaluation"))
    card.get_by_text("more terms are level here").click()
    expect(card.locator("tbody tr")).to_have_count(len(terms) + 1)
    for table in card.locator(".scroll").all():
        assert table.evaluate("it => it.scrollHeight <= it.clientHeight + 1")
    edited = page.get_by_role("textbox", name="bishop pair").input_value()
    expect(card.get_by_role("row", name="bishop pair")).to_contain_text(f"({float(edited):.3g})")
    expect(card).to_contain_text("In brackets is the one that you edit")
    page.get_by_role("textbox", name="knights", exact=True).fill("7.5")
    expect(page.get_by_role("row", name=re.compile(r"^knights 7\.50"))).to_be_visible()
    expect(page.locator("details.card pre")).to_contain_text(re.compile(r"knights +7\.500"))
    press(page, "Reset")
    expect(page.get_by_role("row", name=re.compile(r"^knights 7\.50"))).to_be_hidden()


def test_a_new_run_inherits_nothing_from_a_deleted_namesake(page, server):
    def train(seed):
        out, settings = server.folder / "twin", {key: int(it) for key, it in QUICK.items()}
        settings["measure.games"] = 2 * seed  # so that the charts differ
        plybreed.train("gomoku-scripts", out=out, generations=2, seed=seed, settings=settings)

    train(seed=11)
    go_to(page, "Breed")
    (run := run_row(page, "twin")).get_by_text("Its settings").click()
    expect(run.get_by_role("row", name="seed 11")).to_be_visible()
    first_chart = page.locator(".charts svg").first.inner_html()
    with holding(page, "runs?") as arrived:  # so that the page never sees it gone
        arrived()
        server.post("delete", run="twin")
        train(seed=12)
    expect(run.get_by_role("row", name="seed 12")).to_be_visible()
    expect(page.locator(".charts svg").first).not_to_have_js_property("innerHTML", first_chart)


def test_a_mixed_strategy_is_shown_as_probabilities(page):
    open_player(page, "tictactoe", "random")
    expect(page.locator(".chips small")).to_have_text(["11%"] * 9)
    expect(page.get_by_text("the probability that it plays that move")).to_be_visible()


def test_the_game_comes_first_and_only_its_recipes_are_offered(page):
    def offered():
        return (
            select(page, "Recipe").locator("option").evaluate_all("all => all.map(it => it.value)")
        )

    go_to(page, "Breed")
    expect(select(page, "Game")).to_have_value(NIM)
    expect(select(page, "Recipe")).to_have_value("auto")
    assert {"scripts", "weights"} <= {*offered()} and not {"gomoku-scripts", "chess"} & {*offered()}
    choose(page, "Game", "chess")
    expect(select(page, "Recipe")).to_have_value("chess")
    assert "chess-policy" in offered() and not {"td", "gomoku-weights"} & {*offered()}


def test_a_thirteenth_run_takes_the_place_of_the_first_in_the_charts(page, server):
    names = [f"run {number}" for number in range(1, 14)]
    for name in names:
        shutil.copytree(STORED_RUN, server.folder / name)
    page.evaluate("it => localStorage['plybreed.breed'] = it", json.dumps({"charted": names[:12]}))
    go_to(page, "Breed")
    run_row(page, "run 13").get_by_role("checkbox").check()
    expect(page.locator(".charts svg").first).to_contain_text("run 13")
    expect(page.get_by_text("no longer has run 1.")).to_be_visible()
    expect(run_row(page, "run 1").get_by_role("checkbox")).not_to_be_checked()
    expect(page.get_by_role("alert")).to_be_hidden()


def test_forms_stop_at_their_limits_or_say_so_plainly(page):
    go_to(page, "Arena")
    for _ in range(14):
        press(page, "Add a player")
    expect(page.get_by_role("button", name="Add a player")).to_be_disabled()
    expect(page.get_by_text("up to 16 players")).to_be_visible()
    page.get_by_label("Variants").fill("x" * 251)
    press(page, "Measure its balance")
    expect(page.get_by_role("alert")).to_contain_text(
        "The variants must have at most 250 characters, not 251."
    )


def test_finish_now_answers_at_once_and_bears_repeating(page, server):
    blank = {"generations": "", "minutes": ""}
    server.post("runs", recipe="gomoku-scripts", name="on", settings=QUICK | blank)
    go_to(page, "Breed")
    with holding(page, "finish") as arrived:
        run_row(page, "on").get_by_role("button", name="Finish now").dblclick()
        arrived()
        expect(page.locator(".state")).to_have_text("finishing")
    server.wait_for(lambda: server.run("on"), lambda it: it["activity"] or it["champion"])
    server.wait_for(
        lambda: server.post("finish", run="on") and server.run("on"),
        lambda it: it["status"] == "finished",
    )
    expect(page.locator(".state")).to_have_text("finished")
    expect(page.get_by_role("alert")).to_be_hidden()
    server.post("finish", run="on"), server.post("stop", run="on")
    assert server.run("on")["status"] == "finished"


@pytest.mark.parametrize("how", ["double click", "Enter twice"])
def test_each_button_that_starts_an_event_starts_one(page, server, how):
    def starts_one(name):
        sent.clear()
        button = page.get_by_role("button", name=name, exact=True)
        expect(button).to_be_enabled()
        with page.expect_response(lambda it: it.request.method == "POST" and "events" in it.url):
            if how == "double click":
                button.dblclick(delay=40)
            else:
                button.press("Enter"), page.keyboard.press("Enter")
        number = events(server)[0]
        expect(select(page, "Event")).to_have_value(str(number))
        server.post(f"events/{number}/stop")
        server.wait_for(
            lambda: server.get(f"events/{number}"), lambda it: it["status"] != "playing"
        )
        assert len(sent) == 1, name

    sent = []
    page.on("request", lambda it: it.method == "POST" and "events" in it.url and sent.append(it))
    open_player(page, "tictactoe", "classic")
    page.locator(".weights input").first.fill("3")
    starts_one("Match it against the original")
    starts_one("Start")
    starts_one("Measure its balance")
    shutil.copytree(STORED_RUN, server.folder / "stored")
    go_to(page, "Breed")
    starts_one("Rate it")


def test_a_stopped_balance_study_keeps_its_finished_rows(page, server):
    go_to(page, "Arena")
    choose(page, "Game", "tictactoe")
    with page.expect_response("**/api/events/balance") as started:
        press(page, "Measure its balance")
    route = f"events/{started.value.json()['number']}"
    server.wait_for(lambda: server.get(route), lambda it: "mcts" in it["stage"])
    press(page, "Stop")
    expect(page.get_by_text("These are the figures so far")).to_be_visible()
    expect(page.get_by_role("row", name=re.compile(r"^random [\d,]+ \d")).first).to_be_visible()
    expect(page.locator(".conclusions")).to_contain_text("ended early")


@pytest.mark.parametrize("text_size", [16, 24])
def test_each_view_fits_a_phone_with_any_size_of_text(page, server, text_size):
    def fits():
        assert page.evaluate("document.documentElement.scrollWidth") <= 390

    shutil.copytree(STORED_RUN, server.folder / "stored")
    page.set_viewport_size({"width": 390, "height": 720})
    page.evaluate(f"document.documentElement.style.fontSize = '{text_size}px'")
    open_player(page, "chess", "champion")
    expect(page.get_by_role("heading", name="The evaluation")).to_be_visible()
    fits()
    open_tree(page, "tictactoe")
    assert min(it["size"] for it in page.evaluate(LABELS)) >= 0.75 * text_size
    fits()
    go_to(page, "Breed")
    expect(page.locator(".charts svg").first).to_be_visible()
    expect(page.get_by_role("button", name="Start")).to_be_in_viewport()
    fits()
    go_to(page, "Arena")
    choose(page, "Game", "tictactoe")
    press(page, "Start")
    expect(page.get_by_text("40 of 40 games, finished")).to_be_in_viewport()
    fits()
