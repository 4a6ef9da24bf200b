"""Sharing out compiled tasks that take microseconds, where a future would take longer than each.

The calling thread and its helpers take numbered tasks from one counter, without the interpreter
lock. So helpers work while Python goes on, and nobody waits for a helper that has not begun.
"""

from collections.abc import Callable, Sequence
from threading import Event
from typing import NamedTuple, Self

import numpy as np

from plybreed.native.ahead import available_cores
from plybreed.native.arrays import WordGrid, Words
from plybreed.native.atomics import compare_and_swap, give_way, read_shared
from plybreed.native.clock import nanoseconds
from plybreed.native.kernels import inline_kernel, kernel
from plybreed.native.lanes import LANES, aligned_singles
from plybreed.native.records import bind
from plybreed.support.cancellation import Pool
from plybreed.support.threads import HANDOVER_SECONDS

PATIENCE = 1_000_000  # nanoseconds, for which an idle helper looks out for more tasks
SHIFT = 50_000_000  # nanoseconds, after which the calling thread returns, to hear any signal
SPINS = 100  # looks at the counters, before it gives way to other threads
LONGEST_LOT = 1000
LOT_SPAN = 400_000  # nanoseconds of tasks in a row, which tend to find their data in the cache

OFFERED, TAKEN, DONE, STOPPED, PRESENT = range(5)  # in `counts`. The last is by thread
CALLER = 0
BACK_BITS = 16  # the low ones of TAKEN, which count those of the stage that came from its back

Perform = Callable[[int], None]
"""A bound kernel that does the task of that number."""


class _Hand(NamedTuple):
    perform: Perform
    counts: Words
    stages: WordGrid
    """By task in the cycle: its place in its stage, and the stage's length."""
    threads: int
    place: int


class Crew:
    """Tasks are numbered from 0. Any `stages` are counts of tasks, in a cycle that repeats.
    Each is offered whole, and begins once the one before it is done. The caller works from its
    front and the helpers from its back, so that a task's data tends to stay in one core's cache.

    Each thread calls `new_perform` for a kernel with scratch memory of its own. An exception in
    a `with` block dismisses the crew for good: its helpers do only the tasks in hand.
    """

    def __init__(
        self, new_perform: Callable[[], Perform], workers: int, stages: Sequence[int] = ()
    ) -> None:
        self._new_perform, self.offered = new_perform, 0
        places = [(it, stage) for stage in stages for it in range(stage)]
        self._stages = np.array(places, np.int64).reshape(-1, 2)
        self._size = min(workers, available_cores(), max(stages, default=workers))
        self._counts = aligned_singles(LANES + 2 * self._size).view(np.int64)
        self._pool, self._errors = Pool(self._size), list[BaseException]()
        self._works = {CALLER: self._new_work(CALLER)}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind:
            self._counts[STOPPED] = 1

    @property
    def done(self) -> int:
        return int(self._counts[DONE])

    def runs_out_within(self, tasks: int) -> bool:
        """Whether it has helpers, and no more than so many tasks are waiting for them."""
        return self._size > 1 and self._waiting() <= tasks

    def offer(self, tasks: int) -> None:
        """Have the helpers start on so many more, while this thread goes on."""
        self.offered += tasks
        if self._size > 1:
            self._works[CALLER](self.offered, 0)
            for begun in self._summon():
                begun.wait(HANDOVER_SECONDS)  # since it needs the interpreter lock to begin

    def finish(self, tasks: int = 0, meanwhile: Callable[[], object] = lambda: None) -> None:
        """Join in, until these and all that were offered are done."""
        self.offered += tasks
        with self:
            while True:
                self._summon()
                if self._works[CALLER](self.offered, SHIFT):
                    return
                if self._errors:
                    raise self._errors[0]
                meanwhile()

    def _waiting(self) -> int:
        return self.offered - (self._counts.item(TAKEN) >> BACK_BITS)

    def _new_work(self, place: int) -> Callable[[int, int], bool]:
        shared = self._counts, self._stages, self._size
        return bind(_work, _Hand(self._new_perform(), *shared, place))

    def _summon(self) -> list[Event]:
        counts, summoned = self._counts, list[Event]()
        for place in range(1, min(self._size, self._waiting())):
            if not counts.item(PRESENT + place):
                counts[PRESENT + place] = 1
                summoned.append(begun := Event())
                self._pool.submit(self._help, place, begun)
        return summoned

    def _help(self, place: int, begun: Event) -> None:
        try:
            if place not in self._works:
                self._works[place] = self._new_work(place)
            begun.set()
            self._works[place](0, PATIENCE)
        except BaseException as error:
            self._errors.append(error)
            self._counts[STOPPED] = 1


@kernel
def _work(hand: _Hand, offered: int, span: int) -> bool:
    """The caller offers tasks, works for that span, and is told whether all are done.

    A helper works until there has been nothing to take for that span.
    """
    counts, is_caller, spins, most = hand.counts, hand.place == CALLER, 0, 1
    if is_caller:
        compare_and_swap(counts, OFFERED, read_shared(counts, OFFERED), offered)
    now = nanoseconds()
    end = now + span
    while now < end and not read_shared(counts, STOPPED):
        taken = read_shared(counts, TAKEN)
        waiting = read_shared(counts, OFFERED) - (taken >> BACK_BITS)
        first, lot = _take(hand, taken, waiting, most)
        if lot:
            for task in range(first, first + lot):
                hand.perform(task)
            _count_done(counts, lot)
            before, now, spins = now, nanoseconds(), 0
            most = max(min(lot * LOT_SPAN // (now - before + 1), 4 * most, LONGEST_LOT), 1)
        elif is_caller and read_shared(counts, DONE) == offered:
            return True
        else:
            spins += 1
            if spins > SPINS:
                give_way()
            now = nanoseconds()
        if waiting and not is_caller:
            end = now + span
    compare_and_swap(counts, PRESENT + hand.place, 1, 0)
    return False


@inline_kernel
def _take(hand: _Hand, taken: int, waiting: int, most: int) -> tuple[int, int]:
    """A lot's first task and length, which is 0 if it must wait, or another thread was quicker.

    Lots shrink as the tasks run out, so that the threads end together.
    """
    count, from_back, place = taken >> BACK_BITS, taken & (1 << BACK_BITS) - 1, 0
    if len(hand.stages):
        row = hand.stages[count % len(hand.stages)]
        place, waiting = row[0], min(waiting, row[1] - row[0])
    if waiting <= 0 or (len(hand.stages) and read_shared(hand.counts, DONE) < count - place):
        return 0, 0
    first, lot = count - from_back, min(max(2 * waiting // (2 * hand.threads + 1), 1), most)
    if len(hand.stages) and hand.place != CALLER:
        first, from_back = first + waiting - lot, from_back + lot
    after = count + lot << BACK_BITS | from_back * (lot < waiting)
    return first, lot * compare_and_swap(hand.counts, TAKEN, taken, after)


@inline_kernel
def _count_done(counts: Words, tasks: int) -> None:
    done = read_shared(counts, DONE)
    while not compare_and_swap(counts, DONE, done, done + tasks):
        done = read_shared(counts, DONE)
