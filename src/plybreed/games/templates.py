"""How a state is written as text, in a form that a kernel can follow.

A *template* is a row of fields. Each reads a value from the state, and writes it as a number or
as one of its choices.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from plybreed.native import WordGrid, Words, inline_kernel, unsigned

UNKNOWN = "?"
GAP = None
"""The choice for an empty cell. A run of those is written as its length, as in FEN."""
NO_WORD = UNWRITABLE = -1
LONGEST_NUMBER = len(str(-(2**63)))
WORD, TESTS_END, FIRST_CHOICE, LOWEST, HIGHEST = range(5)  # of a field's row
ZERO, MINUS = ord("0"), ord("-")

Choices = tuple[str | None, ...]


class Bits(NamedTuple):
    """They add their weight to a field's value if the word has any of them."""

    word: int
    mask: int
    weight: int = 1


class Field(NamedTuple):
    choices: Choices = ()
    """By its value, from the `lowest`. Without any, it is a number."""
    word: int = NO_WORD
    tests: Sequence[Bits] = ()
    """Its value is that word, and what these add."""
    lowest: int = 0


class Template(NamedTuple):
    fields: WordGrid
    tests: WordGrid
    choices: WordGrid
    """Where each one's letters start and end. A gap ends before it starts."""
    letters: Words
    longest: int
    """Of the texts that it can write."""
    unseen: int


def new_template(parts: Iterable[Field | str], unseen: int = -(2**63)) -> Template:
    """Any field writes the value `unseen` as UNKNOWN."""
    fields = [Field((it,)) if isinstance(it, str) else it for it in parts]
    distinct = dict.fromkeys([(UNKNOWN,), *(it.choices for it in fields)])
    firsts = dict(zip(distinct, accumulate(map(len, distinct), initial=0), strict=False))
    texts = [text for choices in distinct for text in choices]
    bounds = pairwise(accumulate((len(it or "") for it in texts), initial=0))
    spans = [(0, -1) if text is GAP else span for text, span in zip(texts, bounds, strict=True)]
    rows = [
        (it.word, end, firsts[it.choices], it.lowest, it.lowest + len(it.choices) - 1)
        for it, end in zip(fields, accumulate(len(it.tests) for it in fields), strict=True)
    ]
    widths = {it: max([1, *(len(text or "") for text in it)]) for it in distinct}
    return Template(
        np.array(rows, np.int64).reshape(-1, HIGHEST + 1),
        np.array([n for it in fields for test in it.tests for n in test], np.int64).reshape(-1, 3),
        np.array(spans, np.int64),
        np.array([ord(letter) for it in texts for letter in it or ""], np.int64),
        sum(widths[it.choices] if it.choices else LONGEST_NUMBER for it in fields),
        unseen,
    )


def joined(between: str, groups: Iterable[Iterable[Field | str]]) -> Iterator[Field | str]:
    """As `str.join`."""
    for index, group in enumerate(groups):
        yield from [between] if index and between else ()
        yield from group


@inline_kernel
def fill_in(template: Template, state: Words, text: Words, end: int) -> int:
    """Add the state's code points to the text. Returns their end, or UNWRITABLE.

    That is for a value that has no choice. The last field is no gap.
    """
    gap = test = 0
    for index in range(len(template.fields)):
        field = template.fields[index]
        value = 0 if field[WORD] == NO_WORD else int(state[unsigned(field[WORD])])
        while test < field[TESTS_END]:
            bits = template.tests[unsigned(test)]
            value, test = value + bits[2] * (state[unsigned(bits[0])] & bits[1] != 0), test + 1
        choice = 0
        if value != template.unseen:
            if field[HIGHEST] < field[LOWEST]:
                end = _add_number(text, end, value)
                continue
            if not field[LOWEST] <= value <= field[HIGHEST]:
                return UNWRITABLE
            choice = field[FIRST_CHOICE] + value - field[LOWEST]
        first, last = template.choices[unsigned(choice), 0], template.choices[unsigned(choice), 1]
        if last < first:
            gap += 1
            continue
        if gap:
            end, gap = _add_number(text, end, gap), 0
        while first < last:
            text[unsigned(end)] = template.letters[unsigned(first)]
            end, first = end + 1, first + 1
    return end


@inline_kernel
def _add_number(text: Words, end: int, number: int) -> int:
    """It works on the number below 0, since the least word has no opposite."""
    text[unsigned(end)] = MINUS
    first = end = end + (number < 0)
    rest = min(number, 0) - max(number, 0)
    while rest or end == first:
        digit = -(rest % -10)
        text[unsigned(end)], rest, end = ZERO + digit, (rest + digit) // 10, end + 1
    for at in range((end - first) >> 1):
        text[first + at], text[end - 1 - at] = text[end - 1 - at], text[first + at]
    return end
