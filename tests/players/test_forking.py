"""Python players' processes are forked only where that is safe."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import plybreed
from plybreed.players.python import process

GAME = """\
import os, threading
from plybreed.kit import ONGOING
{head}
WIDTH = HEIGHT = 1
def legal_moves(state):
    yield 0
    yield 1
def play(state, move):
    state.board[0, 0] = 1 + move
    return 1
def winner(state):
    return state.board[0, 0] - 1 if state.board[0, 0] else ONGOING
"""
WATCH = "os.register_at_fork(before=lambda: open('forked', 'w').close())"
THREAD = "threading.Thread(target=threading.Event().wait, daemon=True).start()"


@pytest.mark.process
@pytest.mark.skipif(sys.platform != "linux", reason="Linux stands in for the others")
@pytest.mark.parametrize(
    ("platform", "thread", "forks"),
    [("linux", "", True), ("darwin", "", False), ("linux", THREAD, False)],
)
def test_a_fork_needs_one_thread_and_no_macos(tmp_path, monkeypatch, platform, thread, forks):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(process, "sys", SimpleNamespace(**vars(sys) | {"platform": platform}))
    only_in_the_server = f"if os.getppid() == {os.getpid()}: "
    lines = [only_in_the_server + it for it in (WATCH, thread) if it]
    Path("game.py").write_text(GAME.format(head="\n".join(lines)))
    Path("last.py").write_text("def choose(position): return position.legal_moves()[-1]")
    game = plybreed.load_game("game.py")
    first, second = (plybreed.load_player("last.py", game) for _ in range(2))
    assert [it.analyse(game.position()).best for it in (first, second, first)] == ["1"] * 3
    assert Path("forked").exists() == forks
