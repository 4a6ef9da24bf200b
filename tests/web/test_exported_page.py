"""An exported page in Chromium, opened from a disk."""

import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

import plybreed
from plybreed.players.casts import list_cast
from tests.helpers import ROOT, load_game
from tests.web.pages import PATIENCE, go_to, on_both_screens, press

WAITING = re.compile("Your move|wins|draw|is over")


@pytest.fixture(scope="module")
def four(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "four.html"
    return plybreed.export("classic,level=8", path, game=load_game("connect-four"))


@contextmanager
def opened(context, path):
    """Any console error fails the test, and so does any request but for the file and its worker."""
    page, faults, own = context.new_page(), [], (path.as_uri(), "blob:", "data:")
    page.set_default_timeout(PATIENCE)
    page.on("console", lambda it: it.type == "error" and faults.append(it.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    context.on("request", lambda it: it.url.startswith(own) or faults.append(it.url))
    page.goto(path.as_uri())
    page.wait_for_selector("body[data-ready]")
    yield page
    assert not faults


def drop(page, column):
    """Returns whether the game goes on once the bot has answered."""
    pieces = page.locator(".piece").count()
    page.locator(f'[data-square="{column}6"]').click()
    page.wait_for_function(f"document.querySelectorAll('.piece').length > {pieces}")
    expect(status := page.locator("#status")).to_have_text(WAITING)
    return "Your move" in status.inner_text()


@on_both_screens
def test_it_plays_to_the_end(context, four):
    with opened(context, four) as page:
        expect(page.locator("#level")).to_have_value("8")
        assert not all(drop(page, column) for column in "agagbfbfagbf")
        expect(page.locator("#status")).to_have_text(re.compile("wins"))
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert "under the licence MIT" in page.locator("#licences").text_content()


def test_hints_undo_and_a_reload(context, four):
    with opened(context, four) as page:
        drop(page, "d")
        page.reload()
        expect(page.locator(".piece")).to_have_count(2)
        press(page, "Hint")
        expect(page.locator("#status")).to_have_text(re.compile("Try [a-g]"))
        press(page, "New game")
        expect(page.locator(".piece")).to_have_count(0)
        press(page, "Undo")
        expect(page.locator(".piece")).to_have_count(2)
        press(page, "Undo")
        expect(page.locator(".piece")).to_have_count(0)
        page.locator("#seat").select_option("1")
        expect(page.locator(".piece")).to_have_count(1)


def test_a_cast_is_offered_with_its_sentences(context, tmp_path):
    run = shutil.copytree(ROOT / "tests/stored/format-1/styles-run", tmp_path / "run")
    first, second, _ = list_cast(run)
    renamed = (run / "cast.toml").read_text().replace(f'"{second.name}"', '"<b>Ann"')
    (run / "cast.toml").write_text(renamed)
    with opened(context, plybreed.export(str(run), tmp_path / "it.html", game="pig")) as page:
        expect(page.locator("#manner")).to_have_text(first.description)
        page.locator("#opponent").select_option(label="<b>Ann")
        page.locator("#seat").select_option("1")
        expect(page.locator("#status")).to_have_text(WAITING)
        page.reload()
        expect(page.locator("#manner")).to_have_text(second.description)


def test_a_games_name_stays_text(context, tmp_path):
    name = "<img src=x onerror=alert(1)>$title"
    (rules := tmp_path / f"{name}.py").write_text(load_game("connect-four").source, "utf-8")
    path = plybreed.export("random,name=</script><!--", tmp_path / "it.html", game=str(rules))
    with opened(context, path) as page:
        assert page.title() == page.locator("h1").inner_text() == name
        expect(page.locator("#level")).to_have_count(0)


def test_the_breed_view_offers_a_champions_page(page, context, server, tmp_path):
    run = plybreed.train("tictactoe-weights", generations=1, out=server.folder / "to-download")
    go_to(page, "Breed")
    with page.expect_download() as download:
        page.get_by_label(run.folder.name, exact=True).first.get_by_text("Download as").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    page.close()
    with opened(context, path) as exported:
        assert (path.name, exported.title()) == ("to-download.html", "Tictactoe")
