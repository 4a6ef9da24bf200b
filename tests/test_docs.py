"""Runs each page's examples in order, in an empty folder.

A block with a title is saved as that file. In a console block, the lines under a command must be in
its output, with `...` for anything.
"""

import io
import json
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from docs import generate
from tests.helpers import ROOT, code_blocks

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def has_examples(page):
    return any(kind in ("console", "python") and not title for kind, title, _ in code_blocks(page))


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, cli, monkeypatch):
    shutil.copytree(ROOT / "examples", "examples")
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    for kind, title, body in code_blocks(page):
        if title:
            Path(title).parent.mkdir(exist_ok=True)
            Path(title).write_text(body, "utf-8")
        elif kind == "python":
            exec(body, {})
        elif kind == "console":
            for example in body.split("$ plybreed ")[1:]:
                command, *expected = example.splitlines()
                done = cli(*shlex.split(command))
                assert done.code == 0, (command, done.err)
                for line in expected:
                    assert re.search(".*".join(map(re.escape, line.split("..."))), done.out), (
                        done.out
                    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
        text = (page.parent / target).read_text("utf-8", errors="replace")
        assert not anchor or f"#-{anchor}\n" in text.lower().replace(":", "").replace(" ", "-")


def test_the_reference_is_what_the_code_says():
    for path, text in generate.pages().items():
        assert path.read_text("utf-8") == text, "Run `make docs`."


def test_the_notebook_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    cells = json.loads((ROOT / "examples/experiment.ipynb").read_text("utf-8"))["cells"]
    exec("\n".join("".join(it["source"]) for it in cells if it["cell_type"] == "code"), {})
    assert re.findall(r"(\d+) players: median \d+%", capsys.readouterr().out) == ["16", "32", "64"]
