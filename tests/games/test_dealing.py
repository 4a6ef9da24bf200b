"""The kit's `deal`, against a list of all the deals that fit."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plybreed import InputError
from plybreed.games.user import dealing
from plybreed.kit import deal


def dealt(places, room, seed):
    deal(places := list(places), list(room), seed)
    return tuple(places)


def all_deals(places, room):
    choices = ([at for at in range(len(room)) if it >> at & 1] or [-1] for it in places)
    return {it for it in product(*choices) if [*map(it.count, range(len(room)))] == room}


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(-1, 3), st.integers(0, 15)), max_size=7), st.integers(0, 999))
def test_a_deal_is_found_whenever_one_fits(cards, seed):
    places = [0 if truth < 0 else others | 1 << truth for truth, others in cards]
    room = [sum(truth == at for truth, _ in cards) for at in range(4)]
    assert dealt(places, room, seed) in all_deals(places, room)


@pytest.mark.parametrize("places", [[7, 7, 0, 7, 7], [3, 3, 6, 0, 6, 7, 5]])
def test_the_deals_that_fit_are_about_equally_likely(places):
    room = [2, 2, np.count_nonzero(places) - 4]
    deals = all_deals(places, room)
    seen = Counter(dealt(places, room, seed) for seed in range(100 * len(deals)))
    assert seen.keys() == deals and 70 < min(seen.values()) <= max(seen.values()) < 130


@pytest.mark.parametrize(
    ("places", "room", "cause"),
    [([3, 3], [1, 2], "as much room"), ([1, 1], [1, 1], "no way"), ([4, 3], [1, 1], "no way")],
)
def test_a_deal_that_cannot_be_is_refused(places, room, cause, monkeypatch):
    monkeypatch.setattr(dealing, "MOST_EVICTIONS", 100)
    with pytest.raises(InputError, match=cause):
        deal(places, room, 1)
