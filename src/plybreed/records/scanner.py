"""Gathering the tokens of PGN or PDN into games. Only the main line is kept."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from plybreed.native import WordGrid
from plybreed.records import lexer
from plybreed.records.lexer import BRACKET, MAX_TAG_LENGTH, TAGS, UNCLOSED, Lexer, Tokens
from plybreed.records.transcript import SetUp, Transcript
from plybreed.support.errors import quote
from plybreed.support.threads import Helper

MAX_TAGS, MAX_MOVES = 1000, 100_000
MAX_WORD_LENGTH = 200  # no move is so long, so the rest would only fill memory
CUT_SHORT = "It is cut short, with no result at its end. If it is whole, end it with one, or *."
PROGRAMS_TAGS = ("Result", "PlyCount", "Termination")
TYPED_CASTLING = "0-0"  # PGN's export format has letters, so these moves were written by hand

# What word processors and joined files make of plain characters
PLAIN = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-")
    | dict.fromkeys("\ufeff\x1a", " ")
    | dict(zip("♔♕♖♗♘♚♛♜♝♞", "KQRBN" * 2, strict=True))
    | {"½": "1/2", "\u00d7": "x", "…": "..."}
)
CARELESS_TAG = re.compile(rf'\[\s*(\w+)\s*["“](.{{0,{MAX_TAG_LENGTH}}})["”]\s*\]\s*$')
REMARK_SHAPE = re.compile(r"(?!--$)[^\w*}\]]+|e\.?p\.?[+#]?|N")  # such as +- or !?, standing alone
MOVE_SHAPE = re.compile(r"(?i)[a-z]{0,3}[0-9][-\w:=+#!?]{0,40}|O-O\S*")

# What a token means, after the lexer's first three shapes. From NUMBER on they may come in runs.
OPENS, CLOSES, REMARK, RESULT, FIRST_NUMBER, NUMBER, MOVE, QUOTED_MOVE, JUMP = range(3, 12)

Tags = tuple[Sequence[str], Sequence[str]]
"""Names, and their values."""


def scan(
    blocks: Iterable[str], helper: Helper, results: Iterable[str]
) -> Iterator[Transcript | int]:
    """Each game, or for a stretch of text that is no game, the number of its first line."""
    cutter, vocabulary, scanner = Lexer(), _Vocabulary(frozenset(results)), _Scanner()
    for tokens in cutter.read(blocks, helper):
        scanner.read(vocabulary.read(tokens))
        yield from scanner.take()
    scanner.line_number = cutter.lines
    scanner.finish(cutter.comment_from, last=True)
    yield from scanner.take()


def is_one_word(move: str) -> bool:
    """Whether a name of letters, digits and `-=+#` is read back whole, and as a move."""
    is_whole = move[0].isalpha() or lexer.is_one_word(move)
    return is_whole and len(move) <= MAX_WORD_LENGTH and not REMARK_SHAPE.fullmatch(move)


class _Word(NamedTuple):
    meaning: int
    value: str | SetUp = ""
    """A move or a result, in plain characters."""
    spelling: str = ""
    """A move with any marks that follow it."""


class _Block(NamedTuple):
    """Some lines of a file."""

    text: str
    tokens: WordGrid
    words: list[_Word]
    """By their ids."""
    moves: list[str | SetUp]
    """All that its tokens hold, in order."""
    stops: list[list[int]]
    """Columns for the tokens that are in no run: index, how many moves precede it, and fields."""


class _Vocabulary:
    """It reads each distinct word once."""

    def __init__(self, results: frozenset[str]) -> None:
        self._results = results
        self._words = list(map(_Word, (TAGS, BRACKET, UNCLOSED)))
        self._meanings = np.array([it.meaning for it in self._words], np.int8)
        self._values = np.array([it.value for it in self._words], object)

    def read(self, cut: Tokens) -> _Block:
        text, tokens, spelled, first = cut
        new = [self._word(*it) for it in spelled]
        self._words = self._words[:first] + new
        meanings = np.fromiter((it.meaning for it in new), np.int8)
        self._meanings = np.concatenate([self._meanings[:first], meanings])
        values = np.fromiter((it.value for it in new), object)
        self._values = np.concatenate([self._values[:first], values])
        ids = tokens[:, lexer.ID].copy()
        meanings = self._meanings.take(ids)
        moves, stops = np.flatnonzero(meanings >= MOVE), np.flatnonzero(meanings < NUMBER)
        rows = np.column_stack([stops, np.searchsorted(moves, stops), tokens[stops]])
        values = self._values.take(ids.take(moves))
        return _Block(text, tokens, self._words, values.tolist(), rows.T.tolist())

    def _word(self, shape: int, text: str) -> _Word:
        if shape == lexer.NUMBER:
            return _Word(FIRST_NUMBER if text.lstrip("0") == "1." else NUMBER)
        if shape == lexer.MARK:
            return _Word(OPENS if text == "(" else CLOSES)
        if shape == lexer.SET_UP:
            return _Word(JUMP, SetUp(text[text.index('"') + 1 : text.rindex('"')]))
        if shape == lexer.STRING:
            return _Word(QUOTED_MOVE, _unescape(text[1:-1]))
        if (word := _as_word(text)) in self._results:
            return _Word(RESULT, word)
        return (
            _Word(REMARK) if REMARK_SHAPE.fullmatch(word) else _Word(MOVE, word.rstrip("!?"), word)
        )


class _Scanner:
    def __init__(self) -> None:
        self.line_number = 0
        self.previous: Transcript | None = None
        self._found: list[Transcript | int] = []
        self._reset()

    def _reset(self) -> None:
        self.game: Transcript | None = None
        self.in_moves = self.numbered = self.looks_played = False
        self.depth = self.variation_from = 0

    def take(self) -> list[Transcript | int]:
        """What it has finished since it was last asked."""
        found, self._found = self._found, []
        return found

    def read(self, block: _Block) -> None:
        text, words, first, first_move = block.text, block.words, 0, 0
        for index, end_move, identity, start, end, line, after_blank in zip(
            *block.stops, strict=True
        ):
            if first < index and not self.depth:
                self._read_run(block, first, index, block.moves[first_move:end_move])
            first, first_move, self.line_number = index + 1, end_move, line
            if identity == TAGS:
                self._read_tags(_tags_in(text[start:end]), after_blank)
            elif identity == BRACKET:
                self._read_bracket(text[start:end], after_blank)
            elif identity == UNCLOSED:
                self.finish(comment_from=start)
            else:
                self._read_word(words[identity])
        if first < len(block.tokens) and not self.depth:
            self._read_run(block, first, len(block.tokens), block.moves[first_move:])

    def finish(self, comment_from: int = 0, last: bool = False) -> None:
        """`comment_from` is the line on which a comment that is still open began."""
        if comment_from:
            self._fail(f"The comment that opens on line {comment_from:,} is never closed.")
        elif self.depth:
            self._fail(f"The variation that opens on line {self.variation_from:,} is never closed.")
        game = self.game
        if game and (game.tags or self.looks_played):
            if not game.terminator and game.moves[-1:] == [_as_word(game.tag("Result"))]:
                game.terminator = str(game.moves.pop())  # an event's own scoring, such as 7-3
            if not game.terminator:
                self._check_whole(game, last)
            self.previous = game
            self._found.append(game)
        elif game:
            self._found.append(game.line)
        self._reset()

    def _check_whole(self, game: Transcript, last: bool) -> None:
        """For a game with no closing result. Programs always write one, and people may not."""
        plies = re.fullmatch(r"[0-9]{1,9}", game.tag("PlyCount"))
        short = plies and int(plies[0]) > len(game.moves)
        if not (short or (last and self._lacks_its_end(game))):
            return
        if not self.previous and any(str(move).startswith(TYPED_CASTLING) for move in game.moves):
            game.notes.append("It is taken for an excerpt, since no result follows its moves.")
        else:
            self._fail(CUT_SHORT)

    def _lacks_its_end(self, last_game: Transcript) -> bool:
        by_program = any(map(last_game.tag, PROGRAMS_TAGS))
        if not last_game.moves:  # a bare position needs no result
            return by_program or not last_game.tag("FEN")
        return bool(last_game.tags and self.previous.terminator) if self.previous else by_program

    def _read_tags(self, tags: Tags, after_blank: int) -> None:
        """Blank lines do not end a game's tags, but after one, a name that repeats does."""
        names, values = tags
        name = names[0]
        repeated = self.game and (after_blank or name == "Event") and name in self.game.tags
        if repeated or self.in_moves:
            self.finish()
        own = self._current().tags
        room = MAX_TAGS - len(own)
        own.update(zip(names[:room], values, strict=False))
        if len(names) > room:
            self._fail(f"It has more than the limit of {MAX_TAGS:,} tags.")

    def _read_bracket(self, text: str, after_blank: int) -> None:
        if tag := CARELESS_TAG.match(text):
            self._read_tags(([tag[1]], [_unescape(tag[2])]), after_blank)
            return
        if self.in_moves and after_blank:
            self.finish()
        if len(text := text.strip()) > MAX_TAG_LENGTH:
            self._fail(
                f"Line {self.line_number:,} has a tag of over {MAX_TAG_LENGTH:,} characters."
            )
        else:
            self._fail(f'Line {self.line_number:,} has {quote(text)} in place of a [Name "value"].')
            self.looks_played |= bool(self.previous) and "]" not in text  # a torn first tag

    def _read_word(self, word: _Word) -> None:
        meaning = word.meaning
        if meaning == OPENS:
            self.variation_from = self.variation_from if self.depth else self.line_number
            self.depth, self.in_moves = self.depth + 1, True
        elif self.depth:
            self.depth -= meaning == CLOSES
        elif meaning == FIRST_NUMBER:
            if self._is_past_first_move():
                self.finish()  # the game before had no result
            self.numbered = self.in_moves = True
        elif meaning == RESULT:
            self._current().terminator = str(word.value)
            self.finish()
        elif meaning == CLOSES:
            self._fail(f"Line {self.line_number:,} closes a variation that was never opened.")

    def _read_run(self, block: _Block, first: int, end: int, moves: list[str | SetUp]) -> None:
        """Of moves and their numbers."""
        self.in_moves = True
        if not (self.looks_played or (self.game and self.game.tags)):
            self._look_for_play(block, first, end)
        if moves and not (game := self._current()).fault:
            game.moves += moves
            if len(game.moves) > MAX_MOVES:
                self._fail(f"It has more than the limit of {MAX_MOVES:,} plies.")
                game.moves.clear()  # playing them would only delay the refusal

    def _look_for_play(self, block: _Block, first: int, end: int) -> None:
        """Text without tags is a game if it starts with a move, or has one after a number."""
        has_moves = bool(self.game and self.game.moves)
        for index in range(first, end):
            meaning, _, spelling = block.words[block.tokens.item(index, lexer.ID)]
            if meaning == NUMBER:
                self.numbered = True
                continue
            self.line_number = block.tokens.item(index, lexer.LINE)
            shaped = MOVE_SHAPE.fullmatch(spelling) and not spelling.isdigit()
            self.looks_played = meaning == JUMP or bool(
                self.numbered
                if meaning == QUOTED_MOVE
                else shaped and (self.numbered or not has_moves)
            )
            self.numbered, has_moves = False, not self._current().fault or has_moves
            if self.looks_played:
                return

    def _is_past_first_move(self) -> bool:
        moves = self.game.moves if self.game else []
        return len(moves) >= 2 and not any(isinstance(move, SetUp) for move in moves[-2:])

    def _fail(self, fault: str) -> None:
        self._current().fault = self._current().fault or fault

    def _current(self) -> Transcript:
        self.game = self.game or Transcript(self.line_number)
        return self.game


def _tags_in(text: str) -> Tags:
    """The lexer has found that it holds nothing else. A NUL, which no file has, stands in."""
    if "\\" not in text:
        parts = text.split('"')
        return _names_in(tuple(parts[:-1:2])), parts[1::2]
    names, values = _tags_in(text.replace("\\\\", "\0b").replace('\\"', "\0q").replace("\\", "\0b"))
    return names, [it.replace("\0b", "\\").replace("\0q", '"') for it in values]


@lru_cache(maxsize=64)
def _names_in(gaps: tuple[str, ...]) -> list[str]:
    """Each gap runs from one tag's value to the next one's."""
    return [gap.rpartition("[")[2].strip() for gap in gaps]


def _as_word(text: str) -> str:
    return text[:MAX_WORD_LENGTH].translate(PLAIN).replace(" ", "")


def _unescape(text: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", text)
