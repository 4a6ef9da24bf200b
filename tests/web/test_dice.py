"""The server rolls the dice, and the browser can neither choose nor see a hidden roll."""

import json
import re

import pytest

from plybreed import CHANCE
from plybreed.games.examples import EXAMPLES
from tests.helpers import ROOT, load_game

pytestmark = pytest.mark.process
SECRET_DICE = str(ROOT / "tests" / "cases" / "secret_dice.py")


def test_the_examples_are_offered(server):
    catalogue = server.get("games")
    assert set(EXAMPLES) < set(catalogue["games"])
    for name in EXAMPLES:
        assert server.get("game", game=name)["hides"] == load_game(name).hides_information
    assert server.get("players", game="hex")["players"][0]["source"] == "mcts"


def test_a_game_s_dice_are_settled_by_its_deal(server):
    def rolls(deal):
        return server.post("roll", game="einstein", deal=deal)["moves"]

    assert len(rolls("a")) == 13 and rolls("a") == rolls("a") != rolls("b")
    view = server.post("position", game="einstein", moves=rolls("a"))
    assert (view["mover"], view["position"]["rolls"]) == (0, rolls("a"))
    assert {(it["side"], it["number"]) for it in view["sheet"]} == {(CHANCE, 1)}
    assert server.post("roll", game="einstein", moves=rolls("a"))["moves"] == []


def test_a_hidden_roll_is_never_sent(serving, tmp_path):
    line, player = {"game": "secret_dice.py", "deal": "x", "viewer": 1}, {"source": "random"}
    with serving(tmp_path, "--game", SECRET_DICE) as server:
        rolls = server.post("roll", **line)["moves"]
        answers = [
            server.post("position", **line, moves=rolls, ply=1),
            view := server.post("position", **line, moves=rolls),
            server.post("scores", **line, moves=rolls[:1], player=player),
            server.refusal("move", **line, moves=rolls[:1], player=player),
        ]
        assert rolls == ["?", "?"] and not re.search(r"\blow|high", json.dumps(answers))
        assert re.fullmatch(r"1 O \? 7[13] 0", view["text"])
        assert "hidden" in server.refusal("position", **line, moves=["low"])
        saved = server.post("write-game", **line, moves=[*rolls, "bet"], names=["a", "b"])["text"]
        assert re.search(r"1\. (low|high) (low|high) 1\.\.\. bet", saved)
        [game] = server.post("read-games", name="a.pgn", text=saved, game=line["game"])["games"]
        assert server.post("position", **game["line"])["outcome"]
