import shutil
import socket
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from plybreed.web import server as web_server
from plybreed.web.jobs import BusyError
from plybreed.web.workspace import MAX_WAITING, Workspace
from tests.helpers import ROOT

pytestmark = pytest.mark.process
STORED = ROOT / "tests/stored/format-1"


def test_it_listens_on_loopback_alone(cli):
    with web_server.listen(0) as listener:
        host, port = listener.getsockname()
        assert (listener.family, host) == (socket.AF_INET, "127.0.0.1")
        assert "Choose another --port" in cli("serve", "--port", port).refusal


@pytest.mark.parametrize(
    "header",
    [
        {"Host": "example.com"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://example.com"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(server, header):
    assert server.client.get("", headers={"Origin": server.address.rstrip("/")}).status_code == 200
    assert server.client.get("", headers=header).status_code == 403
    assert (
        server.client.post("api/position", json={"game": "chess"}, headers=header).status_code
        == 403
    )


def test_no_request_names_code(server):
    for folder in (server.folder, server.folder.parent):
        (folder / "trap.py").write_text(f"open({str(server.folder / 'ran')!r}, 'w')")
    for name in ("trap.py", "../trap.py", str(server.folder / "trap.py"), "TRAP.PY"):
        assert "not offered" in server.refusal("position", game=name)
        assert "not offered" in server.refusal("runs", recipe="any-game", game=name)
        assert "Unknown recipe" in server.refusal("runs", recipe=name)
        assert "cannot set" in server.refusal("runs", recipe="any-game", settings={"game": name})
        assert (
            "here" in (said := server.refusal("move", game="chess", player={"source": name}))
            or "inside" in said
        )
    for source in ("uci:true", "classic,book=trap.py", "hub:true"):
        assert "no built-in player" in server.refusal(
            "move", game="chess", player={"source": source}
        )
    assert "cannot set" in server.refusal(
        "runs", recipe="draughts-mlp", settings={"start_from": "['..']"}
    )
    shutil.copytree(STORED / "run", run := server.folder / "planted")
    text = (run / "recipe.toml").read_text()
    (run / "recipe.toml").write_text(text.replace("gomoku,size=10", str(server.folder / "trap.py")))
    assert "not offered" in server.refusal("resume", run="planted")
    assert not (server.folder / "ran").exists()


def test_no_request_reaches_outside_the_folder(server):
    outside = server.folder.parent / "run"
    shutil.copytree(STORED / "run", outside)
    (server.folder / "link").symlink_to(outside)
    (server.folder / "hollow").mkdir()
    (server.folder / "hollow/champion.toml").symlink_to(outside / "champion.toml")
    for name in ("../run", str(outside), "link", "link/champion.toml", "a\0b", "", "."):
        assert "not inside" in server.refusal("brain", game="gomoku", player={"source": name})
        assert "not inside" in server.refusal("charts", runs=[name])
        assert "not inside" in server.refusal("resume", run=name)
    assert "not inside" in server.refusal("brain", game="gomoku", player={"source": "hollow"})
    assert "name" in server.refusal("runs", recipe="chess", name="../x")
    assert "link" not in [it["run"] for it in server.get("runs")["runs"]]
    assert server.client.get("%2e%2e/server.py").status_code == 404


PLAYER = {"source": "classic"}


@pytest.mark.parametrize(
    ("route", "body", "said"),
    [
        (
            "move",
            {"player": PLAYER | {"nodes": 10**9}},
            "The number of nodes must be at most 20,000,000",
        ),
        ("move", {"player": PLAYER | {"time": 11}}, "The seconds for a move must be at most 10"),
        ("move", {"player": PLAYER | {"depth": 65}}, "The depth must be at most 64"),
        ("move", {"player": PLAYER | {"book": "x"}}, "Unknown setting"),
        ("move", {"player": PLAYER | {"edits": {"pawns": "x"}}}, "takes a number"),
        (
            "position",
            {"moves": ["e4"] * 20_001},
            "moves must have at most 20,000 entries, not 20,001",
        ),
        ("position", {"start": "8" * 20_000}, "10,000 characters"),
        ("tree", {"player": PLAYER, "depth": 9, "pruning": False}, "over 50,000 nodes"),
        ("read-games", {"name": "a.pgn", "text": "1. e4 *\n\n" * 201}, "200 games"),
        ("read-games", {"name": "a.pgn", "text": " " * 1_000_001}, "1,000,000 characters"),
        ("read-games", {"name": "a.py", "text": ""}, "type of game file"),
        ("events", {"players": [PLAYER] * 2, "games": 5001}, "5,000"),
        (
            "events",
            {"players": [PLAYER] * 17, "games": 2},
            "players must have at most 16 entries, not 17.",
        ),
        ("runs", {"recipe": "chess", "settings": {"games": "many"}}, "games"),
    ],
)
def test_limits(server, route, body, said):
    assert said in server.refusal(route, game="chess", **body)


def test_oversized_and_malformed_requests(server):
    assert "2,000,000 bytes" in server.refusal("read-games", 413, text="x" * 2_000_000)
    assert server.client.post("api/position", content=iter([b"{}"])).status_code == 411
    for content in (b"{", b"[]", b"\xff", b'{"game": "\\ud800"}', b"[" * 100_000):
        headers = {"Content-Type": "application/json"}
        assert (
            server.client.post("api/position", content=content, headers=headers).status_code == 400
        )


def test_events_are_counted_and_can_be_stopped(server):
    slow = {"game": "checkers", "players": [PLAYER | {"time": 10}] * 2, "games": 100}
    numbers = [server.post("events", **slow)["number"] for _ in range(2)]
    assert "Stop one first" in server.refusal("events", 429, **slow)
    for number in numbers:
        server.post(f"events/{number}/stop")
        event = server.wait_for(
            lambda at=number: server.get(f"events/{at}"), lambda it: it["status"] != "playing"
        )
        assert (event["status"], event["result"], event["error"]) == ("stopped", None, None)


def test_runs_are_counted(serving, tmp_path):
    with serving(tmp_path) as server:
        wanted = {"recipe": "gomoku-scripts", "settings": {"minutes": "5"}}
        assert len({server.post("runs", **wanted)["run"] for _ in range(4)}) == 4
        assert "Stop one first" in server.refusal("runs", 429, **wanted)


def test_searches_that_wait_are_counted(tmp_path):
    workspace, (held, release) = Workspace(tmp_path, []), socket.socketpair()

    def think():
        with workspace.search_slot():
            held.recv(1)

    with held, release, ThreadPoolExecutor(MAX_WAITING + 1) as pool:
        searches = [pool.submit(think) for _ in range(MAX_WAITING + 1)]
        refused = next(as_completed(searches, timeout=60))
        release.sendall(b"x" * MAX_WAITING)
    assert isinstance(refused.exception(), BusyError)
    assert sum(search.exception() is None for search in searches) == MAX_WAITING
