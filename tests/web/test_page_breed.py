"""The Breed and Arena views."""

import re
import shutil

import pytest
from playwright.sync_api import expect

import plybreed
from tests.web.pages import (
    choose,
    choose_scripts,
    go_to,
    on_both_screens,
    press,
    select,
    visiting,
)

pytestmark = pytest.mark.process
QUICK = {"population": 12, "measure.retest_games": 2, "playoff.entrants": 2, "playoff.games": 2}


@pytest.fixture(scope="module")
def server(serving, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("served")) as running:
        yield running


@pytest.fixture
def breed(page, server):
    """Each test starts with no runs."""
    go_to(page, "Breed")
    choose_scripts(page)
    yield page
    page.close()
    for run in server.get("runs")["runs"]:
        if run["status"] == "training":
            server.post("stop", run=run["run"])
    for path in server.folder.iterdir():
        shutil.rmtree(path, ignore_errors=True)


def train(server, name, generations=3, seed=1):
    out = server.folder / name
    return plybreed.train(
        "gomoku-scripts", out=out, generations=generations, seed=seed, settings=QUICK
    )


def fill_in(page, name, **settings):
    page.get_by_label("Name", exact=True).fill(name)
    page.locator("form details").evaluate("it => it.open = true")
    for key, value in (QUICK | {"generations": 2} | settings).items():
        page.locator(f'[name="{key}"]').fill(str(value))


def row(page, name):
    return page.get_by_role("article", name=name, exact=True)


def act(run, name):
    run.get_by_role("button", name=name, exact=True).click()


def names(server):
    return sorted(it["run"] for it in server.get("runs")["runs"])


@on_both_screens
def test_a_run_named_runs_hides_no_later_one_and_a_name_may_have_accents(breed, server):
    for name in ("runs", "Zoe\N{COMBINING DIAERESIS} première"):
        fill_in(breed, name)
        press(breed, "Start")
        expect(breed.get_by_role("article", name=name[:2])).to_contain_text("finished")
    assert names(server) == ["runs/Zoë première", "runs/runs"]


def test_runs_that_an_earlier_release_hid_are_listed(breed, server):
    train(server, "runs"), train(server, "runs/later")
    expect(row(breed, "runs/later")).to_be_visible()
    assert "other runs" in server.refusal("delete", run="runs")


@on_both_screens
def test_a_double_click_starts_one_run_and_a_name_used_again_is_a_question(breed, server):
    fill_in(breed, "")
    breed.get_by_role("button", name="Start").dblclick(delay=150)
    expect(row(breed, "gomoku-scripts")).to_contain_text("finished")
    fill_in(breed, "gomoku-scripts")
    press(breed, "Start")
    press(breed, "Cancel")
    assert names(server) == ["gomoku-scripts"]
    press(breed, "Start")
    press(breed, "Start this one as gomoku-scripts-2")
    expect(row(breed, "gomoku-scripts-2")).to_be_visible()


@on_both_screens
def test_a_champion_stays_when_further_training_is_stopped(breed, server):
    champion, run = train(server, "kept").champion_id, row(breed, "kept")
    act(run, "Train 2 more minutes")
    server.wait_for(lambda: server.run("kept"), lambda it: it["generation"] > 3)
    act(run, "Stop")
    expect(run).to_contain_text("stopped")
    expect(run).to_contain_text("Its champion scores")
    saved = server.post("save-edit", game="gomoku,size=10", player={"source": "./kept"})["source"]
    assert champion[:8] in saved
    act(run, "Play the champion")
    expect(select(breed, "O (white)")).to_have_value("./kept")


@on_both_screens
def test_a_changed_setting_outlasts_a_reload_but_not_its_recipe(breed, server):
    fill_in(breed, "mine", **{"measure.games": 6})
    breed.reload()
    expect(breed.locator('[name="measure.games"]')).to_have_value("6")
    expect(breed.locator("form summary")).to_contain_text("4 changed")
    choose(breed, "Recipe", "gomoku-weights")
    breed.reload()
    expect(breed.locator("form summary")).to_have_text("More settings")
    with breed.expect_request(lambda it: it.method == "POST" and it.url.endswith("runs")) as sent:
        press(breed, "Start")
    assert sent.value.post_data_json["settings"].keys() == {"generations", "minutes"}
    expect(row(breed, "mine")).to_be_visible()


@on_both_screens
def test_a_champion_is_rated_on_its_own_board(breed, server):
    train(server, "small")
    act(row(breed, "small"), "Rate it")
    expect(breed.get_by_text("100 of 100 games")).to_be_visible()
    event = server.get("events")["events"][0]
    assert (event["game"], event["title"]) == ("gomoku,size=10", "small against champion,level=5")
    choose(breed, "Game", "gomoku")
    expect(breed.get_by_text("It was bred for gomoku,size=10")).to_be_visible()
    press(breed, "Use that game")
    expect(select(breed, "Game")).to_have_value("gomoku,size=10")


@on_both_screens
def test_seeds_of_different_lengths_are_each_charted_whole(breed, server):
    train(server, "short", 3), train(server, "long", 12, seed=2)
    for name in ("short", "long"):
        row(breed, name).get_by_role("checkbox").check()
    breed.reload()
    chart = breed.locator(".charts svg").first
    for name in ("short", "long"):
        expect(chart).to_contain_text(name)
    curves = chart.locator('path[d*="L"][d$="h0"]').all()
    assert sorted(1 + it.get_attribute("d").count("L") for it in curves) == [3, 12]


@on_both_screens
def test_bad_numbers_get_plain_words(breed):
    for typed, said in (
        ("many", "It must be a whole number"),
        ("1,000", "with no comma"),
        ("1", "at least 2"),
    ):
        fill_in(breed, "", population=typed)
        press(breed, "Start")
        expect(breed.get_by_role("alert")).to_contain_text(said)
    fill_in(breed, "a/b")
    press(breed, "Start")
    expect(breed.get_by_role("alert")).to_contain_text("cannot name a folder")
    go_to(breed, "Arena")
    breed.get_by_label("Games in each meeting").fill("2.5")
    press(breed, "Start")
    expect(breed.get_by_role("alert")).to_contain_text("as a whole number from 1")


@on_both_screens
def test_a_run_with_no_limit_is_finished_by_hand_shown_and_deleted(breed, server):
    fill_in(breed, "endless", generations="")
    press(breed, "Start")
    act(run := row(breed, "endless"), "Finish now")
    expect(run).to_contain_text("finished")
    run.get_by_text("Its settings").click()
    expect(run.get_by_role("row", name="population 12")).to_be_visible()
    act(run, "Delete")
    press(breed, "Cancel")
    assert (server.folder / "endless/champion.toml").exists()
    act(run, "Delete")
    press(breed, "Delete it")
    expect(run).to_be_hidden()
    assert not (server.folder / "endless").exists()


def test_blank_limits_are_none(breed, server):
    blank = {"generations": "", "minutes": " ", "population": "12"}
    server.post("runs", recipe="gomoku-scripts", name="on", settings=blank)
    server.wait_for(lambda: server.run("on"), lambda it: it["game"])
    settings = server.get("settings", run="on")["settings"]
    assert int(settings["generations"]) == 10**9 and "minutes" not in settings


def test_a_run_says_when_it_is_compiling(context, serving, tmp_path, monkeypatch):
    monkeypatch.setenv("PLYBREED_CACHE", str(tmp_path / "cache"))
    with serving(tmp_path / "served") as cold, visiting(context, cold.address) as page:
        go_to(page, "Breed")
        choose_scripts(page)
        press(page, "Start")
        expect(page.locator(".state")).to_have_text("compiling")
        page.close()


@on_both_screens
@pytest.mark.parametrize("players", [2, 3])
def test_a_stopped_event_has_its_figures_so_far(page, players):
    go_to(page, "Arena")
    choose(page, "Game", "checkers")
    if players == 3:
        press(page, "Add a player")
        expect(select(page, "Player 3")).to_have_value("champion")
    choose(page, "Player 1: strength", "level=6")
    page.get_by_label("Games in each meeting").fill("1500")
    press(page, "Start")
    expect(
        page.get_by_role("status").filter(has_text=re.compile("^[1-9].* playing"))
    ).to_be_visible()
    press(page, "Stop")
    expect(page.get_by_text("These are the figures so far")).to_be_visible()
    expect(page.get_by_text("95% interval").first).to_be_visible()


@on_both_screens
def test_an_event_takes_a_seed_and_the_form_outlasts_a_reload(page):
    go_to(page, "Arena")
    choose(page, "Game", "checkers")
    choose(page, "Player 2", "material")
    page.get_by_label("Seed").fill("7")
    page.reload()
    expect(select(page, "Player 2")).to_have_value("material")
    press(page, "Start")
    wanted = plybreed.match("checkers", "champion,level=4", "material,level=3", games=40, seed=7)
    expect(page.get_by_text(f"points: {', '.join(map(str, wanted.pairs))}.")).to_be_visible()


@pytest.mark.long
def test_a_game_s_balance_is_reported(page):
    go_to(page, "Arena")
    press(page, "Measure its balance")
    expect(page.locator(".conclusions")).to_contain_text("are drawn")
    expect(page.get_by_role("columnheader", name="X (black) wins")).to_be_visible()
