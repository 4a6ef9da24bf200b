"""A crew does each task once, and keeps to its stages."""

import pytest

from plybreed.native.crews import Crew


@pytest.mark.parametrize("workers", [1, 2, 5])
def test_a_stage_ends_before_the_next_begins(workers):
    events, stage_of = [], [0, 0, 0, 1, 2, 2]

    def perform(task):
        events.extend([task])
        sum(range(2000))
        events.extend([task])

    crew = Crew(lambda: perform, workers, [3, 1, 2])
    crew.offer(102)
    crew.finish(198)
    assert sorted(events) == sorted([*range(300)] * 2)
    stages = [(task // 6, stage_of[task % 6]) for task in events]
    assert stages == sorted(stages)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_failure_on_any_thread_reaches_the_caller(workers):
    def perform(task):
        if task == 1:
            raise KeyError(task)

    crew = Crew(lambda: perform, workers)
    crew.offer(10)
    with pytest.raises(KeyError):
        crew.finish()
