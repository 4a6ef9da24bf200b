"""What a row of the sweep is, and how it is timed."""

import resource
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from itertools import count
from random import Random
from statistics import median
from typing import NamedTuple
from unittest.mock import patch

import plybreed
from plybreed import cli
from plybreed.native.records import Bound
from tests.commands import PLYBREED

MOST_ROUNDS, SECONDS_A_ROW = 5, 1.0
BARE = 0.5
"""The usual target beside bare work: what surrounds it may cost as much again."""
BUILT_IN, KIT, CLASS = GAMES = "chess", "connect-four", "no-thanks"

_numbers = count()


class Done(NamedTuple):
    """From work that keeps its own time, so as to leave out its start or its checks."""

    count: float
    seconds: float


Work = Callable[[], object]
"""Returns how many things it did, or `Done`. Anything else counts as one thing."""


class Row(NamedTuple):
    title: str
    """The feature, game, input and interface, as in `replay chess, 40 games, command`."""
    beside: str
    target: float
    """The least speed that will do."""
    prepare: Callable[[], tuple[Work, Work]]
    """Makes the inputs, untimed, in the current folder, which all rows share. Ours comes first."""
    on_the_clock: bool = False
    """For work on several cores, which needs a quiet machine. The rest is in processor time."""
    is_warm: bool = False
    """Whether `prepare` has compiled all that is needed, so that the first round counts too."""


class Figure(NamedTuple):
    title: str
    beside: str
    target: float
    speeds: list[float]
    seconds: float
    """Ours, for one thing."""

    @property
    def speed(self) -> float:
        return median(self.speeds)

    @property
    def share_of_target(self) -> float:
        return self.speed / self.target


def measure(row: Row, most_rounds: int = MOST_ROUNDS) -> Figure:
    clock = time.perf_counter if row.on_the_clock else processor_time
    works, rounds = row.prepare(), []
    if not row.is_warm:
        for work in works:
            work()
    end = clock() + SECONDS_A_ROW
    while not rounds or (len(rounds) < most_rounds and clock() < end):
        rounds.append([seconds_each(work, clock) for work in works])
    speeds = [theirs / ours for ours, theirs in rounds]
    return Figure(row.title, row.beside, row.target, speeds, median(it for it, _ in rounds))


def seconds_each(work: Work, clock: Callable[[], float]) -> float:
    started = clock()
    done = work()
    seconds = clock() - started
    if isinstance(done, Done):
        return done.seconds / done.count
    return seconds / count_of(done)


def count_of(done: object) -> float:
    return done if type(done) in (int, float) else 1


def processor_time() -> float:
    """With that of the child processes that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def program(*words: object, given: str = "") -> Callable[[], str]:
    """Work that runs a program with that input, and returns its output."""

    def run() -> str:
        done = subprocess.run(list(map(str, words)), input=given, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{' '.join(map(str, words))} failed: {done.stderr[-500:]}")
        return done.stdout

    return run


def command(*words: object, given: str = "") -> Callable[[], str]:
    """The same, for one of plybreed's commands."""
    return program(*PLYBREED, *words, given=given)


def here(text: str) -> Work:
    """Work that runs a command in this process, and so without its start. `{out}` is a new name."""

    def run() -> None:
        words = text.format(out=new_name()).split()
        with (
            patch("sys.argv", ["plybreed", *words]),
            redirect_stdout(StringIO()),
            redirect_stderr(said := StringIO()),
        ):
            try:
                cli.run()
            except SystemExit as end:
                if end.code:
                    raise RuntimeError(f"{text} failed: {said.getvalue()[-500:]}") from None

    return run


def new_name() -> str:
    return f"out{next(_numbers)}"


def beside_kernels(work: Work) -> tuple[Work, Work]:
    """The work, and then the time that it has just spent in compiled code and all that this calls.

    In a game that is written in Python, that includes its rules.
    """
    spent, last, call, depth = list[float](), list[Done](), Bound.__call__, threading.local()

    def timed_call(bound: Bound, *arguments: object) -> object:
        if getattr(depth, "is_inside", False):
            return call(bound, *arguments)
        depth.is_inside, started = True, time.thread_time()
        try:
            return call(bound, *arguments)
        finally:
            spent.append(time.thread_time() - started)
            depth.is_inside = False

    def whole() -> object:
        spent.clear()
        with patch.object(Bound, "__call__", timed_call):
            done = work()
        last[:] = [Done(count_of(done), sum(spent))]
        return done

    return whole, last.pop


def kernels_row(title: str, prepare: Callable[[], Work], target: float = BARE) -> Row:
    return Row(title, "the kernels inside it", target, lambda: beside_kernels(prepare()))


def repeated(work: Callable[[], object], times: int) -> Work:
    def run() -> int:
        for _ in range(times):
            work()
        return times

    return run


def some_way_in(game: plybreed.Game, plies: int) -> plybreed.Position:
    """After so many random moves, or a few more, where a side has a choice."""
    random, position = Random(1), game.position()
    while len(position.past()) <= plies or position.mover < 0 or len(position.legal_moves()) < 2:
        moves = position.legal_moves()
        position = position.play(random.choice(moves)) if moves else game.position()
    return position


def timed(work: Callable[[], object]) -> Done:
    """For work that has something to do first."""
    started = processor_time()
    work()
    return Done(1, processor_time() - started)
