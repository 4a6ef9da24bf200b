import gc
import json
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import plybreed
from plybreed.cli import run as run_command
from plybreed.support.interrupts import stopping_on_signals

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")
gc.set_threshold(50_000, 10, 20)  # Numba keeps millions of objects, and a full pass visits them all


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out, parse_constant=pytest.fail)

    @property
    def refusal(self):
        """The message of a command that was turned down as bad input."""
        assert (self.code, self.out) == (2, ""), self.err
        return self.err


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["plybreed", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop, stopping_on_signals():
            run_command()
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def gomoku():
    return plybreed.load_game("gomoku,size=10")
