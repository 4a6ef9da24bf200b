"""JSON lines with many sides, as the server and as the client."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from tests.engines.test_transcripts import talk
from tests.helpers import PLYBREED, ROOT

NIM, COINS = (str(ROOT / "tests" / "cases" / f"{it}.py") for it in ("three_nim", "odd_one_out"))
TAKES_ONE = """
import json, sys
for line in sys.stdin:
    print(line, end="", file=open("heard", "a"))
    event = {"hello": "hello", "go": "move"}.get(json.loads(line)["command"], "ready")
    print(json.dumps({"event": event, "move": sys.argv[1]}), flush=True)
"""


def answers(game, *messages):
    text = "".join(f"{json.dumps(it)}\n" for it in messages)
    return list(map(json.loads, talk(game, text, "random")))


def own_engine(move):
    Path("engine.py").write_text(TAKES_ONE)
    return "json:" + shlex.join([sys.executable, "engine.py", move])


def test_the_server_tells_of_sides_scores_and_returns():
    look, round_ = {"command": "look"}, ["tails", "heads", "heads"]
    hello, midway, end = answers(
        COINS, {"command": "hello"}, look | {"moves": round_}, look | {"moves": round_ * 2}
    )
    assert (hello["sides"], hello["teams"]) == (["A", "B", "C"], [0, 1, 2])
    assert (midway["scores"], midway["outcome"]) == ([1, 0, 0], None)
    assert (end["outcome"]["winner"], end["outcome"]["returns"]) == (0, [2, 0, 0])


def test_a_sides_look_holds_no_choice_of_anothers():
    looks = [{"command": "look", "moves": [it], "side": 2} for it in ("heads", "tails")]
    first, second = answers(COINS, *looks)
    assert first == second and first["legal_moves"] == []


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"moves": "1"}, "moves must be a list"),
        ({"time": -1}, "time must be seconds"),
        ({"depth": True}, "depth must be a whole number"),
        ({"side": 3}, "from 0 to 2"),
        ({"command": "lok"}, "Did you mean 'look'"),
    ],
)
def test_a_bad_field_is_named(fields, fault):
    assert fault in answers(NIM, {"command": "look"} | fields)[0]["message"]


@pytest.mark.process
def test_another_program_plays_and_forfeits_by_an_illegal_move(cli):
    assert cli("analyse", NIM, own_engine("1"), "--moves=2", "--json").json["best"] == "1"
    sent = next(
        it for it in map(json.loads, Path("heard").read_text().splitlines()) if "moves" in it
    )
    assert (sent["moves"], sent["time"]) == (["2"], 0.1)
    assert "'9', which is not a legal move" in cli("analyse", NIM, own_engine("9")).err


@pytest.mark.process
def test_our_client_drives_our_server(cli):
    ours = f"json:{shlex.join([*PLYBREED, 'engine', NIM, 'mcts'])},nodes=200"
    found = cli("analyse", NIM, ours, "--moves=2 2 1", "--all", "--json").json
    assert found["best"] == "2" and found["moves"]["2"] > found["moves"]["1"]
    assert "It plays 'three_nim.py', not odd_one_out.py" in cli("analyse", COINS, ours).refusal


def test_the_other_protocols_refuse_what_they_cannot_carry(cli):
    assert "UCI cannot carry" in cli("engine", NIM, "random", "--protocol=uci").refusal
    assert "Write json:COMMAND" in cli("analyse", NIM, "hub:scan").refusal
