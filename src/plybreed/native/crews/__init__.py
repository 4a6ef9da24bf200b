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
from plybreed.native.clock import nanoseconds
from plybreed.native.crews.atomics import compare_and_swap, give_way, read_shared
from plybreed.native.kernels import inline_kernel, kernel
from plybreed.native.records import bind
from plybreed.support.cancellation import Pool
from plybreed.support.threads import HANDOVER_SECONDS

PATIENCE = 1_000_000  # nanoseconds, for which an idle helper looks out for more tasks
SHIFT = 50_000_000  # nanoseconds, after which the calling thread returns, to hear any signal
SPINS = 200  # looks at the counters, before it gives way to other threads

# In `counts`, each on a cache line of its own. From the last on, whether each thread is at work.
OFFERED, TAKEN, DONE, STOPPED, PRESENT = range(0, 80, 16)
NO_TASK = -1
CALLER = 0
BACK_BITS = 16  # the low ones of TAKEN, which count those of the stage that came from its back

Perform = Callable[[int], None]
"""A bound kernel that does the task of that number."""


class _Hand(NamedTuple):
    perform: Perform
    counts: Words
    stages: WordGrid
    """By task in the cycle: its place in its stage, and the stage's length."""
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
        self._counts = np.zeros(PRESENT + self._size, np.int64)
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
        return bind(_work, _Hand(self._new_perform(), self._counts, self._stages, place))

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
    counts, is_caller, spins = hand.counts, hand.place == CALLER, 0
    if is_caller:
        compare_and_swap(counts, OFFERED, read_shared(counts, OFFERED), offered)
    end = nanoseconds() + span
    while span and not read_shared(counts, STOPPED):
        taken = read_shared(counts, TAKEN)
        is_left = taken >> BACK_BITS < read_shared(counts, OFFERED)
        task = _take(hand, taken) if is_left else NO_TASK
        if task != NO_TASK:
            hand.perform(task)
            _count_done(counts)
            spins = 0
        elif is_caller and read_shared(counts, DONE) == offered:
            return True
        elif spins < SPINS:
            spins += 1
            continue
        else:
            give_way()
        if not is_caller and is_left:
            end = nanoseconds() + span
        elif nanoseconds() > end:
            break
    compare_and_swap(counts, PRESENT + hand.place, 1, 0)
    return False


@inline_kernel
def _take(hand: _Hand, taken: int) -> int:
    """There is NO_TASK if the stage must wait, or another thread has been quicker."""
    count, from_back = taken >> BACK_BITS, taken & (1 << BACK_BITS) - 1
    task = count - from_back
    if len(hand.stages):
        row = hand.stages[count % len(hand.stages)]
        place, length = row[0], row[1]
        if read_shared(hand.counts, DONE) < count - place:
            return NO_TASK
        if hand.place != CALLER:
            task, from_back = task - place + length - 1, from_back + 1
        from_back *= place < length - 1
    is_ours = compare_and_swap(hand.counts, TAKEN, taken, count + 1 << BACK_BITS | from_back)
    return task if is_ours else NO_TASK


@inline_kernel
def _count_done(counts: Words) -> None:
    done = read_shared(counts, DONE)
    while not compare_and_swap(counts, DONE, done, done + 1):
        done = read_shared(counts, DONE)
