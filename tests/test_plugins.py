"""Installs the package that docs/guides/extending.md builds, and uses its parts in commands."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from tests.helpers import PLYBREED, ROOT, code_blocks

pytestmark = pytest.mark.process
BLOCKS = code_blocks(ROOT / "docs/guides/extending.md")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    for _, title, body in BLOCKS:
        if title:
            (folder / title).parent.mkdir(parents=True, exist_ok=True)
            (folder / title).write_text(body)
    install = "install --quiet --no-index --no-build-isolation --target site ./extras"
    subprocess.run([sys.executable, "-m", "pip", *install.split()], cwd=folder, check=True)
    points = next((folder / "site").glob("extras-*/entry_points.txt"))
    broken = "[plybreed.brains]\nmissing = extras.nowhere:Brain\nwrong = extras.greedy:Greedy"
    points.write_text(points.read_text().replace("[plybreed.brains]", broken))
    for kind in ("missing", "wrong"):
        (folder / f"{kind}.toml").write_text(f'format = 1\ngame = "checkers"\nbrain = "{kind}"')
    path = os.pathsep.join([str(folder / "site"), os.environ.get("PYTHONPATH", "")])

    def run(command):
        done = subprocess.run(
            [*PLYBREED, *shlex.split(command), "--json"],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": path},
            capture_output=True,
            text=True,
        )
        return json.loads(done.stdout) if done.returncode == 0 else done.stderr

    return run


def test_the_pages_commands_use_each_part(run):
    [script] = [body for kind, _, body in BLOCKS if kind == "sh"]
    greedy, mobile, trained = (run(it.removeprefix("plybreed")) for it in script.splitlines()[1:])
    assert (greedy["games"], greedy["forfeits"], mobile["games"], mobile["forfeits"]) == (
        20,
        0,
        4,
        0,
    )
    recipe = run(f"show {trained['folder']}/recipe.toml")["settings"]
    assert (recipe["game"], recipe["selection"]) == (
        "subtraction",
        {"kind": "tournament", "size": 2},
    )


def test_the_brain_and_the_searcher_decide_the_scores(run):
    """The opponent has 7 replies to any first move, each worth 0.5 to it."""
    scores = run("analyse checkers mobile.toml,search=greedy --all")["moves"]
    assert list(scores.values()) == [-3.5] * 7
    listed = run("list")
    assert "subtraction" in listed["games"] and listed["searchers"]["greedy"]


@pytest.mark.parametrize(
    ("player", "said"),
    [
        ("mobile.toml,search=engine", "needs compiled code"),
        ("random,search=greedy", "needs a position's value"),
        ("missing.toml", "of the package extras fails to load: ModuleNotFoundError"),
        ("wrong.toml", "which is no brain"),
    ],
)
def test_parts_that_do_not_fit_are_refused(run, player, said):
    assert said in run(f"analyse checkers {player}")
