import re
import runpy
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tests.helpers import ROOT

FOLDER = ROOT / "examples/research"
LEAST_SCORES = {"deap_weights": 54, "torch_value": 70, "q_learning": 90}


def run(name, capsys):
    path = FOLDER / f"{name}.py"
    assert len(path.read_text().splitlines()) <= 40
    runpy.run_path(str(path))
    return capsys.readouterr().out


@pytest.mark.parametrize("name", LEAST_SCORES)
def test_it_learns(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert float(re.search(r"It scores ([0-9.]+)%", run(name, capsys))[1]) > LEAST_SCORES[name]


def test_two_selections_are_charted_over_five_seeds(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    first, second = (
        re.findall("[01][.][0-9]+", it) for it in run("selection", capsys).splitlines()
    )
    assert len(first) == len(second) == 5 and first != second
    assert Path("selection.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.process
def test_a_notebook_shows_progress_draws_results_and_saves_when_interrupted(tmp_path):
    cells = [
        "import os, signal, time, plybreed\n"
        "def slowly(record):\n"
        "    time.sleep(0.6)\n"
        "    if record['generation'] == 2:\n"
        "        os.kill(os.getpid(), signal.SIGINT)\n"
        "        time.sleep(30)\n"
        "plybreed.train('tictactoe-weights', out='run', generations=3, on_generation=slowly)",
        "run = plybreed.train('run')\nprint(run.resumed_from)\nrun",
        "plybreed.tournament('tictactoe', ['random', run], games=10)",
    ]
    notebook, bars = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)]), []

    class Client(NotebookClient):
        def process_message(self, message, cell, index):
            if message["msg_type"] == "update_display_data" and index == 0:
                bars.append(message["content"]["data"]["text/html"])
            return super().process_message(message, cell, index)

    own = {"metadata": {"path": tmp_path}}
    Client(notebook, allow_errors=True, resources=own, timeout=300).execute()
    stopped, resumed, table = (cell.outputs[-1] for cell in notebook.cells)
    assert stopped.ename == "KeyboardInterrupt" and "saved at generation 2" in "".join(
        stopped.traceback
    )
    assert "<progress" in bars[-2] and "Generation 2" in bars[-2] and bars[-1] == ""
    assert "2\n" in [it.get("text") for it in notebook.cells[1].outputs]
    assert all(
        "<svg" in it.data["text/html"] and "<table" in it.data["text/html"]
        for it in (resumed, table)
    )
