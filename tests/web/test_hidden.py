"""The browser is never sent a hidden card."""

import json
import re
from random import Random

import pytest

from tests.helpers import load_game

pytestmark = pytest.mark.process
PLAYER = {"source": "classic", "level": 3}
SIGNS = str.maketrans("♣♦♥♠", "CDHS")


def cards_in(answer):
    text = json.dumps(answer, ensure_ascii=False).translate(SIGNS).replace("10", "T")
    return set(re.findall(r"\b[JQKTA][CDHS]\b", text))


@pytest.mark.parametrize("viewer", [0, 1])
def test_each_answer_holds_only_what_the_viewer_has_seen(server, viewer):
    line, random, answers = (
        {"game": "schnapsen", "deal": "x", "viewer": viewer, "moves": []},
        Random(1),
        [],
    )
    look = json.loads(json.dumps(load_game("schnapsen").look.data))
    while not (view := server.post("position", **line))["outcome"]:
        reply = server.post("move", **line, player=PLAYER)
        own = view["mover"] == viewer
        assert view.pop("look") == look  # which names every card, and is the same in every deal
        assert own or (reply.keys(), view["position"]["moves"]) == ({"move", "label"}, [])
        answers.append([view, server.post("scores", **line, player=PLAYER), own and reply])
        assert "hidden" in server.refusal("write-game", **line, names=["a", "b"])
        assert "hides" in server.refusal("tree", **line, player=PLAYER, pruning=True)
        line["moves"].append(
            random.choice(view["position"]["moves"])["name"] if own else reply["move"]
        )
    dealt = re.search('FEN "(.*)"', server.post("write-game", **line, names=["a", "b"])["text"])[1]
    position, seen = load_game("schnapsen").position(dealt), set()
    for answer, move in zip(answers, line["moves"], strict=True):
        seen |= cards_in(position.view(viewer))
        assert cards_in(answer) <= seen
        assert answer[0]["position"]["words"] == position.seen_by(viewer).tolist()
        position = position.play(move)
    assert len(cards_in(answers[0])) == 6


def test_another_viewer_or_folder_gets_another_deal_and_a_restart_the_same(
    server, serving, tmp_path
):
    def own_cards(running, viewer):
        return running.post("position", game="schnapsen", deal="x", viewer=viewer)["text"][:14]

    with serving(tmp_path) as first:
        dealt = own_cards(first, 0)
        assert dealt not in (own_cards(first, None), own_cards(server, 0))
    with serving(tmp_path) as again:
        assert own_cards(again, 0) == dealt
