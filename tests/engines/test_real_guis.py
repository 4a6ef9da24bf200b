"""Other people's clients drive our engines, through launchers."""

import json
import os
import re
import socket
import subprocess
import threading
from itertools import islice
from pathlib import Path

import chess
import chess.engine
import draughts
import draughts.engine
import pytest

from plybreed import InputError
from plybreed.engines.launcher import launcher_text
from plybreed.players.built_in import CHAMPIONS
from plybreed.support.files import read_toml
from tests.helpers import PLYBREED

pytestmark = pytest.mark.process

LICHESS_BOT_OPTIONS = {
    "Move Overhead": 100,
    "Threads": 4,
    "Hash": 512,
    "SyzygyPath": "./syzygy/",
    "UCI_ShowWDL": True,
}


def test_python_chess_drives_the_uci_engine(cli):
    launcher = cli("launcher", "chess", "classic", "--json").json["launcher"]
    with chess.engine.SimpleEngine.popen_uci(launcher, timeout=300) as engine:
        assert engine.id["name"] == "plybreed 0.1.0 classic"
        engine.configure(LICHESS_BOT_OPTIONS)
        assert engine.play(chess.Board(), chess.engine.Limit(depth=1)).move
        engine.configure({"Hash": 4, "Level": 3})
        for game, limit in enumerate(
            [
                chess.engine.Limit(depth=2),
                chess.engine.Limit(white_clock=1, black_clock=1, white_inc=0.01),
            ]
        ):
            board = chess.Board()
            while not board.is_game_over():  # which goes past draws that are not claimed
                board.push(engine.play(board, limit, game=game, ponder=bool(game)).move)
        engine.configure({"Level": 10})
        with engine.analysis(chess.Board(), multipv=3) as analysis:
            lines = list(islice((info for info in analysis if info["depth"] == 4), 3))
            analysis.stop()
            assert analysis.wait().move in chess.Board().legal_moves
        assert [info["multipv"] for info in lines] == [1, 2, 3]
        assert len({info["pv"][0] for info in lines}) == 3
        board = chess.Board("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
        assert engine.analyse(board, chess.engine.Limit(nodes=5000))["score"].white().mate() == 1
        only = [chess.Move.from_uci("e1e2")]
        assert engine.play(board, chess.engine.Limit(time=0.01), root_moves=only).move == only[0]


@pytest.mark.long
def test_pydraughts_drives_the_hub_engine(cli):
    launcher = cli("launcher", "draughts", "classic,hash=4", "--json").json["launcher"]
    engine = draughts.engine.HubEngine([launcher, "hub"])
    try:
        assert engine.options == {"variant", "hash", "level"}
        engine.init()
        starts = "startpos", "W:W28,32,33,38,K46:B12,13,18,19,K5"
        for fen, limit in zip(starts, ({"depth": 2}, {"time": 1, "inc": 0.01}), strict=True):
            engine.send("new-game")
            engine.ping()
            board = draughts.Board(fen=fen)
            while not board.is_over():
                board.push(engine.play(board, draughts.engine.Limit(**limit), ponder=False).move)
        threading.Timer(0.2, engine.stop).start()
        best, _ = engine.go("W" + "b" * 20 + "e" * 10 + "w" * 20, movetime=1000)
        assert best in {move.hub_move for move in draughts.Board().legal_moves()}
    finally:
        engine.kill_process()


def test_a_launcher_needs_no_path_or_folder(cli, tmp_path):
    name = "it's $(a) player.toml"
    fields = 'format=1\ngame="gomoku"\nbrain="script"\nattack="A=T;"\ndefence=""\ncombine="A=U+O;"'
    Path(name).write_text(fields)
    launcher = cli("launcher", "gomoku", name, "--out", "my brains", "--json").json["launcher"]
    assert Path(launcher).name == "pbrain-plybreed-gomoku-it-s-a-player"
    assert "--force" in cli("launcher", "gomoku", name, "--out", "my brains").refusal
    done = subprocess.run(
        [launcher],
        input=b"START 15\r\nSTART 20\r\nTURN 19,19\r\nEND\r\n",
        capture_output=True,
        cwd="/",
        env=os.environ | {"PATH": ""},
        timeout=300,
    )
    assert re.fullmatch(rb"OK\r\nMESSAGE Note: .*size=20.\r\nOK\r\n\d+,\d+\r\n", done.stdout)


def test_a_bat_file_keeps_text_as_text():
    text = launcher_text([r"C:\Program Files\python.exe", "100%&more", "C:\\runs\\"], windows=True)
    assert text.endswith('"C:\\Program Files\\python.exe" "100%%&more" "C:\\runs\\\\"\r\n')
    with pytest.raises(InputError, match="cannot hold a quote"):
        launcher_text(['name=" & del'], windows=True)


def test_a_port_serves_one_connection_after_another(cli):
    command = [*PLYBREED, "engine", "tictactoe", "classic", "--port", "0", "--log", "lines.log"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            host, port = next(it for it in server.stderr if "Serving" in it).split()[-1].split(":")
            assert host == "127.0.0.1"
            for _ in range(2):
                with socket.create_connection((host, int(port)), timeout=300) as connection:
                    connection.sendall(b'{"command": "go", "moves": ["a1", "b1", "a2", "b2"]}\n')
                    events = map(json.loads, connection.makefile())
                    assert next(it for it in events if it["event"] == "move")["move"] == "a3"
            assert "Cannot listen" in cli("engine", "tictactoe", "random", "--port", port).refusal
        finally:
            server.kill()
    assert Path("lines.log").read_text().count('< {"event": "move"') == 2


def test_python_chess_reads_the_chances_and_limits_the_strength(cli):
    launcher = cli("launcher", "chess", "champion", "--json").json["launcher"]
    with chess.engine.SimpleEngine.popen_uci(launcher, timeout=300) as engine:
        engine.configure({"UCI_ShowWDL": True})
        start, queen_down = (
            engine.analyse(chess.Board(fen), chess.engine.Limit(depth=5))["wdl"].white()
            for fen in (chess.STARTING_FEN, chess.STARTING_FEN.replace("RNBQ", "RNB1"))
        )
        assert start.total() == queen_down.total() == 1000
        assert 0.45 < start.expectation() < 0.65 and queen_down.losses > 950

        def nodes(elo):
            engine.configure({"UCI_LimitStrength": True, "UCI_Elo": elo})
            return engine.analyse(chess.Board(), chess.engine.Limit(time=60))["nodes"]

        third, fourth = read_toml(CHAMPIONS / "record.toml")["chess"]["ladder"]["nodes"][2:4]
        halfway = round((third * fourth) ** 0.5)
        assert [nodes(1000), nodes(1150), nodes(1300)] == [third, halfway, fourth]
