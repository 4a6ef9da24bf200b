"""What the Breed view says of a finished run."""

import re

import pytest
from playwright.sync_api import expect

import plybreed
from plybreed.training import effort
from tests.web.pages import go_to

pytestmark = pytest.mark.process


def test_a_run_says_first_that_nothing_trained_won(page, server, monkeypatch, cli):
    monkeypatch.setattr(effort, "ALPHA_BETA_NODES", 1)
    settings = {"methods": ["self-play"], "games": 1, "measure.retest_games": 2}
    out = server.folder / "untaught"
    run = plybreed.train("auto", game="tictactoe", generations=1, settings=settings, out=out)
    go_to(page, "Breed")
    first_line = page.get_by_role("article", name="untaught").locator("p").first
    expect(first_line).to_have_text(run.verdict)
    assert run.verdict.startswith("Nothing that was trained beat mcts")
    [(opponent, retest)] = run.retest.items()
    figures = page.get_by_role("article", name="untaught").get_by_text("did not train")
    interval = r"\([\d.]+% to [\d.]+%\)"
    expect(figures).to_have_text(
        re.compile(f"{interval} against {opponent}, in {retest.games} games")
    )
    assert "nothing that was trained won" in cli("report", out).out
    assert "which this run did not train" in (out / "report.html").read_text("utf-8")
