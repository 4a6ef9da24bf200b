import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plybreed import InputError
from plybreed.search.alpha_beta.pacing import stretch
from plybreed.search.clocks import Clock, read_clock
from plybreed.search.requests import Request


@pytest.mark.parametrize(
    ("text", "clock", "written"),
    [
        ("10+0.1", Clock(10, 0.1), "10+0.1"),
        (" 10s + 1S", Clock(10, 1), "10+1"),
        ("5", Clock(5, 0), "5+0"),
        ("1000000", Clock(1e6, 0), "1e+06+0"),
        ("1:30+1", Clock(90, 1), "90+1"),
        ("40/60", Clock(60, 0, 40), "40/60+0"),
        ("40/2:00.5+0.5", Clock(120.5, 0.5, 40), "40/120.5+0.5"),
        ("0+1", Clock(1, 1), "1+1"),
        ("40/0+1", Clock(1, 1), "1+1"),
    ],
)
def test_time_controls(text, clock, written):
    assert read_clock(text) == read_clock(written) == clock
    assert str(clock) == written


@pytest.mark.parametrize(
    "text",
    ["", "0", "0+0", "40/", "/60", "1.5/60", "1:-30", "1:2:3", "5+", "5+-1", "inf", "99999:0"],
)
def test_bad_time_controls(text):
    with pytest.raises(InputError, match=r"^clock "):
        read_clock(text)


@given(st.integers(0, 5), st.integers(0, 3), st.lists(st.integers(0, 40), max_size=30))
def test_a_clock_holds_all_that_was_granted_less_all_that_was_used(period, increment, moves):
    clock = control = Clock(60, increment, period)
    for played, seconds in enumerate(moves):
        periods = 1 + (played // period if period else 0)
        left = 60 * periods + increment * played - sum(moves[:played])
        assert clock == Clock(left, increment, period and period - played % period)
        clock = clock.after_move(seconds, control)
        assert (clock is None) == (seconds > left)
        if clock is None:
            break


@pytest.mark.parametrize("text", ["40/60", "1/5", "0+1", "0+0.1", "1:30+1"])
@pytest.mark.parametrize("overhead", [0, 0.05])
def test_a_long_game_at_the_hard_limit_uses_the_clock_and_never_flags(text, overhead):
    clock = control = read_clock(text)
    for _ in range(200):
        seconds = Request(clock, overhead=overhead).budget().hard + overhead
        clock = clock.after_move(seconds, control)
        assert clock and clock.base < 3 * control.base


def test_a_move_gets_more_time_while_it_changes_or_its_score_falls():
    def seconds(moves, scores):
        return stretch(np.array(moves), np.array(scores))

    steady, level, falling = [1] * 8, [0] * 8, [0] * 7 + [-500]
    changed = [*steady[1:], 2]
    assert seconds(steady, level) < 1 < seconds(steady, falling) < seconds(changed, level)
    assert seconds(changed, level) < seconds(changed, falling) <= 4
