"""Cutting the text of PGN or PDN into tokens, by the million. Comments are dropped here.

A file has few distinct words, so the kernel only numbers them, and Python reads each one once.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from plybreed.games.worthwhile import bind_for
from plybreed.native import (
    Ints,
    WordGrid,
    Words,
    inline_kernel,
    kernel,
    mix,
    unsigned,
    wrapping_product,
)
from plybreed.support.errors import InputError
from plybreed.support.threads import Helper

MAX_TAG_LENGTH = 5000
CHARACTER_COST = 3
SLOTS = 1 << 17
MOST_WORDS = SLOTS // 2  # that are remembered
HASH_MULTIPLIER = 0x100000001B3  # FNV's
MOST_SQUARES, MOST_NUMBER_DIGITS = 26, 5  # of a move in draughts, and of a move's number


# The shapes of tokens
TAGS = 0  # well-formed ones in a row, of which only the first could start a game
BRACKET = 1  # the rest of a line, from a bracket that opens no such tag
UNCLOSED = 2  # a comment that is given up, since a game begins. Its START is its first line
WORD, NUMBER, STRING, SET_UP, MARK, NOTHING = range(3, 9)

ID, START, END, LINE, AFTER_BLANK = TOKEN_FIELDS = range(5)
"""A token's. The first three shapes are their own ids, and each distinct word has a later one."""
LINES, WAS_BLANK, COMMENT_FROM, TOKENS, WORDS, NEW_WORDS = COUNTERS = range(6)

SPACE, GAP, STOP, NAME, DIGIT, DOT, JOINT = (1 << it for it in range(7))
CLASSES = {
    SPACE: r"[^\S\n]",
    GAP: r"[^\S\n]|[\ufeff\x1a]",
    STOP: r"[\s\ufeff\x1a{()\[;$*]",
    NAME: r"\w",
    DIGIT: "[0-9]",
    DOT: "[.…]",
    JOINT: "[-x:]",
}
NEWLINE, BLANK, QUOTE, BACKSLASH, SLASH, DASH, PERCENT, SEMICOLON, DOLLAR = b'\n "\\/-%;$'
OPEN_TAG, CLOSE_TAG, OPEN_COMMENT, CLOSE_COMMENT, OPEN_VARIATION, CLOSE_VARIATION = b"[]{}()"
EVENT, FEN = tuple(b"Event"), tuple(b"/FEN")


class Tokens(NamedTuple):
    text: str
    rows: WordGrid
    new_words: list[tuple[int, str]]
    """With their shapes. Their ids run from `first_id` on, in place of any that had those."""
    first_id: int


class _Memory(NamedTuple):
    classes: Ints
    """By character."""
    known: WordGrid
    """A hash table with linear probing. A row is a word's hash, and its id or 0."""
    counters: Words


class Lexer:
    def __init__(self) -> None:
        classes, self._met = np.zeros(0x110000, np.int32), set[str]()
        known, counters = np.zeros((SLOTS, 2), np.int64), np.zeros(len(COUNTERS), np.int64)
        counters[WAS_BLANK], counters[WORDS] = True, WORD
        self._memory = _Memory(classes, known, counters)
        classes[: len(_ASCII_CLASSES)] = _ASCII_CLASSES

    @property
    def lines(self) -> int:
        """How many it has read."""
        return int(self._memory.counters[LINES])

    @property
    def comment_from(self) -> int:
        """The line on which a comment that is still open began, or else 0."""
        return int(self._memory.counters[COMMENT_FROM])

    def read(self, blocks: Iterable[str], helper: Helper) -> Iterator[Tokens]:
        """Each block of whole lines is cut while the one before is in use."""
        coming: Callable[[], Tokens] | None = None
        try:
            for text in filter(None, blocks):
                ready = [coming()] if coming else []
                coming = self._start(text if text.endswith("\n") else f"{text}\n", helper)
                yield from ready
        except InputError:
            yield from [coming()] if coming else []
            raise
        yield from [coming()] if coming else []

    def _start(self, text: str, helper: Helper) -> Callable[[], Tokens]:
        memory, counters = self._memory, self._memory.counters
        codes = np.frombuffer(bytearray(text, "utf-32-le", "surrogatepass"), np.int32)
        if not text.isascii():
            self._meet(np.unique(codes[codes >= 128]).tolist())
        if counters[WORDS] >= MOST_WORDS:
            memory.known.fill(0)
            counters[WORDS] = WORD
        first_id, counters[TOKENS], counters[NEW_WORDS] = int(counters[WORDS]), 0, 0
        rows = np.empty((len(text), len(TOKEN_FIELDS)), np.int64)
        new = np.empty((len(text), 3), np.int64)
        read_lines = bind_for(CHARACTER_COST * len(text), _read_lines, memory)
        wait = helper.start(partial(read_lines, codes, rows, new))

        def finish() -> Tokens:
            wait()
            spans = new[: counters[NEW_WORDS]].tolist()
            words = [(shape, text[start:end]) for shape, start, end in spans]
            return Tokens(text, rows[: counters[TOKENS]], words, first_id)

        return finish

    def _meet(self, codes: Sequence[int]) -> None:
        for character in set(map(chr, codes)) - self._met:
            self._met.add(character)
            self._memory.classes[ord(character)] = _classes_of(character)


def is_one_word(text: str) -> bool:
    """Whether some ASCII is cut as one word, when it stands alone."""
    codes = np.array([*text.encode(), NEWLINE], np.int32)
    return _token_at(_ASCII_CLASSES, codes, 0) == (WORD, len(text))


def _classes_of(character: str) -> int:
    return sum(bit for bit, pattern in CLASSES.items() if re.match(pattern, character))


_ASCII_CLASSES = np.array([_classes_of(chr(code)) for code in range(128)], np.int32)


@kernel
def _read_lines(memory: _Memory, text: Ints, tokens: WordGrid, new: WordGrid) -> None:
    classes, counters, at = memory.classes, memory.counters, 0
    follows_tag = False
    while at < len(text):
        counters[LINES] += 1
        first = _past(classes, text, at, SPACE)
        if counters[COMMENT_FROM] and counters[WAS_BLANK]:  # or one lost brace would swallow all
            end = _tag_end(classes, text, first)
            if end and text[_past(classes, text, end, SPACE)] == NEWLINE:
                _add(counters, tokens, UNCLOSED, counters[COMMENT_FROM], 0)
                counters[COMMENT_FROM] = 0
        if text[at] == PERCENT and not counters[COMMENT_FROM]:
            at, follows_tag = _up_to(text, at, NEWLINE), False
        while text[unsigned(at)] != NEWLINE:
            if counters[COMMENT_FROM]:
                at = _up_to(text, at, CLOSE_COMMENT)
                if text[at] == CLOSE_COMMENT:
                    at, counters[COMMENT_FROM] = at + 1, 0
            elif _is(classes, text, at, GAP):
                at += 1
            elif text[unsigned(at)] == OPEN_TAG:
                at, follows_tag = _read_tag(memory, text, at, tokens, follows_tag)
            elif text[unsigned(at)] == OPEN_COMMENT:
                at, follows_tag, counters[COMMENT_FROM] = at + 1, False, counters[LINES]
            else:
                shape, end = _token_at(classes, text, at)
                if shape != NOTHING:
                    _add(counters, tokens, _word_id(memory, text, shape, at, end, new), at, end)
                at, follows_tag = end, False
        counters[WAS_BLANK], at = text[first] == NEWLINE, at + 1


@inline_kernel
def _read_tag(
    memory: _Memory, text: Ints, at: int, tokens: WordGrid, follows_tag: bool
) -> tuple[int, bool]:
    """Returns where it ends, and whether it is well-formed."""
    classes, counters = memory.classes, memory.counters
    end = _tag_end(classes, text, at)
    if not end:
        end = _up_to(text, at, NEWLINE)
        _add(counters, tokens, BRACKET, at, end)
        return end, False
    name = _past(classes, text, at + 1, SPACE)
    is_event = _spells(text, name, EVENT) and not _is(classes, text, name + len(EVENT), NAME)
    if follows_tag and not (is_event or counters[WAS_BLANK]):
        tokens[counters[TOKENS] - 1, END] = end
    else:
        _add(counters, tokens, TAGS, at, end)
    return end, True


@inline_kernel
def _add(counters: Words, tokens: WordGrid, identity: int, start: int, end: int) -> None:
    row = unsigned(counters[TOKENS])
    tokens[row, ID], tokens[row, START], tokens[row, END] = identity, start, end
    tokens[row, LINE], tokens[row, AFTER_BLANK] = counters[LINES], counters[WAS_BLANK]
    counters[TOKENS] += 1


@inline_kernel
def _word_id(memory: _Memory, text: Ints, shape: int, start: int, end: int, new: WordGrid) -> int:
    known, counters, key = memory.known, memory.counters, shape
    for at in range(start, end):
        key = wrapping_product(key, HASH_MULTIPLIER) ^ int(text[unsigned(at)])
    slot = mix(key, 0) & SLOTS - 1
    while known[unsigned(slot), 1]:
        if known[unsigned(slot), 0] == key:
            return int(known[unsigned(slot), 1])
        slot = slot + 1 & SLOTS - 1
    identity, row = int(counters[WORDS]), counters[NEW_WORDS]
    if identity < MOST_WORDS:
        known[slot, 0], known[slot, 1] = key, identity
    new[row, 0], new[row, 1], new[row, 2] = shape, start, end
    counters[WORDS], counters[NEW_WORDS] = identity + 1, row + 1
    return identity


@inline_kernel
def _token_at(classes: Ints, text: Ints, at: int) -> tuple[int, int]:
    """Its shape, and where it ends."""
    first, shape, end = text[unsigned(at)], WORD, 0
    if _is(classes, text, at, DIGIT):
        digits_end = _past(classes, text, at, DIGIT)
        if digits_end - at <= MOST_NUMBER_DIGITS and _is(classes, text, digits_end, DOT):
            return NUMBER, _past(classes, text, digits_end, DOT)
        end = _squares_end(classes, text, at)
    elif _is(classes, text, at, DOT):
        return NOTHING, _past(classes, text, at, DOT)
    elif first == QUOTE:
        shape, end = STRING, _string_end(text, at)
    elif first == SLASH:
        shape, end = SET_UP, _set_up_end(classes, text, at)
    elif first == SEMICOLON:
        return NOTHING, _up_to(text, at, NEWLINE)
    elif first == DOLLAR and _is(classes, text, at + 1, DIGIT):
        return NOTHING, _past(classes, text, at + 1, DIGIT)
    elif _is(classes, text, at, STOP):
        return MARK if first in (OPEN_VARIATION, CLOSE_VARIATION) else WORD, at + 1
    if end:
        return shape, end
    while not _is(classes, text, at, STOP):
        at += 1
    return WORD, at


# Each of these gives the end of what stands at a place, or 0 if it is something else.


@inline_kernel
def _tag_end(classes: Ints, text: Ints, at: int) -> int:
    """[Name "value"]"""
    if text[at] != OPEN_TAG:
        return 0
    name = _past(classes, text, at + 1, SPACE)
    name_end = _past(classes, text, name, NAME)
    value_end = _string_end(text, _past(classes, text, name_end, SPACE))
    if name == name_end or not value_end:
        return 0
    at = _past(classes, text, value_end, SPACE)
    return at + 1 if text[at] == CLOSE_TAG else 0


@inline_kernel
def _string_end(text: Ints, at: int) -> int:
    """In quotation marks, with a backslash before any that it holds."""
    if text[at] != QUOTE:
        return 0
    for _ in range(MAX_TAG_LENGTH + 1):
        at += 1
        if text[unsigned(at)] == QUOTE:
            return at + 1
        at += int(text[unsigned(at)] == BACKSLASH)
        if text[unsigned(at)] == NEWLINE:
            break
    return 0


@inline_kernel
def _set_up_end(classes: Ints, text: Ints, at: int) -> int:
    """/FEN "position"/"""
    if not _spells(text, at, FEN):
        return 0
    at = _string_end(text, _past(classes, text, at + len(FEN), SPACE))
    end = _past(classes, text, at, SPACE)
    return end + 1 if at and text[end] == SLASH else 0


@inline_kernel
def _squares_end(classes: Ints, text: Ints, at: int) -> int:
    """A move of draughts, which may have spaces in it, as 32 - 28 has."""
    end = 0
    for square in range(MOST_SQUARES):
        after = _past(classes, text, at, DIGIT)
        if not 1 <= after - at <= 2:
            break
        if square and text[after] != SLASH and text[after] != DASH:
            end = after
        at = _past_blanks(text, after)
        if not _is(classes, text, at, JOINT):
            break
        at = _past_blanks(text, at + 1)
    return end


@inline_kernel
def _is(classes: Ints, text: Ints, at: int, wanted: int) -> bool:
    return bool(classes[unsigned(text[unsigned(at)])] & wanted)


@inline_kernel
def _past(classes: Ints, text: Ints, at: int, wanted: int) -> int:
    while _is(classes, text, at, wanted):
        at += 1
    return at


@inline_kernel
def _past_blanks(text: Ints, at: int) -> int:
    while text[unsigned(at)] == BLANK:
        at += 1
    return at


@inline_kernel
def _up_to(text: Ints, at: int, wanted: int) -> int:
    """Or else to the end of the line."""
    while text[unsigned(at)] != wanted and text[unsigned(at)] != NEWLINE:
        at += 1
    return at


@inline_kernel
def _spells(text: Ints, at: int, word: tuple[int, ...]) -> bool:
    for code in word:
        if text[at] != code:
            return False
        at += 1
    return True
