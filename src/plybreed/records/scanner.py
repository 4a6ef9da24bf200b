"""Cutting PGN or PDN into games, a line at a time. Only the main line is kept."""

import re
from collections.abc import Iterable, Iterator

from plybreed.records.transcript import SetUp, Transcript
from plybreed.support.errors import quote

MAX_TAGS, MAX_TAG_LENGTH, MAX_MOVES = 1000, 5000, 100_000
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
STRING = rf'"((?:[^"\\\n]|\\.){{0,{MAX_TAG_LENGTH}}})"'
TAG = re.compile(rf"\[\s*(\w+)\s*{STRING}\s*\]")
CARELESS_TAG = re.compile(rf'\[\s*(\w+)\s*["“](.{{0,{MAX_TAG_LENGTH}}})["”]\s*\]\s*$')
TOKEN = re.compile(
    r"(?P<skip>[\s\ufeff\x1a]+|;.*|\$[0-9]+|[.…]+)|(?P<number>[0-9]{1,5}[.…]+)|(?P<mark>[{()\[])"
    rf'|/FEN\s*"(?P<setup>[^"]{{0,{MAX_TAG_LENGTH}}})"\s*/|(?P<string>{STRING})'
    r"|(?P<word>[0-9]{1,2}(?: *[-x:] *[0-9]{1,2}){1,25}(?![0-9/-])|\*|[^\s\ufeff\x1a{()\[;$*]+|\$)"
)
REMARK = re.compile(r"(?!--$)[^\w*}\]]+|e\.?p\.?[+#]?|N")  # such as +- or !?, standing alone
MOVE_SHAPE = re.compile(r"(?i)[a-z]{0,3}[0-9][-\w:=+#!?]{0,40}|O-O\S*")


def scan(lines: Iterable[str], results: Iterable[str]) -> Iterator[Transcript | int]:
    """Each game, or for a stretch of text that is no game, the number of its first line."""
    scanner = _Scanner(frozenset(results))
    for line in lines:
        yield from scanner.read_line(line)
    yield from scanner.finish(last=True)


def is_one_word(move: str) -> bool:
    """Whether it is read back whole, and as a move, without quotation marks."""
    token = TOKEN.match(move[:MAX_WORD_LENGTH])
    return bool(token and token["word"] == move and not REMARK.fullmatch(move))


class _Scanner:
    def __init__(self, results: frozenset[str]) -> None:
        self.results = results
        self.line_number, self.after_blank = 0, True
        self.previous: Transcript | None = None
        self._reset()

    def _reset(self) -> None:
        self.game: Transcript | None = None
        self.in_moves = self.numbered = self.looks_played = False
        self.comment_from = 0  # the line on which a comment that is still open began
        self.depth = self.variation_from = 0

    def read_line(self, line: str) -> Iterator[Transcript | int]:
        self.line_number += 1
        if self.comment_from and self.after_blank and TAG.fullmatch(line.strip()):
            yield from self.finish()  # or one lost brace would swallow the games that follow
        at = len(line) if not self.comment_from and line.startswith("%") else 0
        while at < len(line):
            if self.comment_from:
                at = self._skip_comment(line, at)
            elif line[at] == "[":
                tag = TAG.match(line, at) or CARELESS_TAG.match(line, at)
                yield from self._read_tag(tag, line[at:].strip() if tag is None else "")
                at = tag.end() if tag else len(line)
            elif token := TOKEN.match(line, at):
                yield from self._read_token(token)
                at = token.end()
        self.after_blank = line.isspace()

    def finish(self, last: bool = False) -> Iterator[Transcript | int]:
        if self.comment_from:
            self._fail(f"The comment that opens on line {self.comment_from:,} is never closed.")
        elif self.depth:
            self._fail(f"The variation that opens on line {self.variation_from:,} is never closed.")
        game = self.game
        if game and (game.tags or self.looks_played):
            if not game.terminator and game.moves[-1:] == [_as_word(game.tag("Result"))]:
                game.terminator = str(game.moves.pop())  # an event's own scoring, such as 7-3
            if not game.terminator:
                self._check_whole(game, last)
            self.previous = game
            yield game
        elif game:
            yield game.line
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

    def _skip_comment(self, line: str, at: int) -> int:
        end = line.find("}", at)
        if end < 0:
            return len(line)
        self.comment_from = 0
        return end + 1

    def _read_tag(self, tag: re.Match[str] | None, text: str) -> Iterator[Transcript | int]:
        """Blank lines do not end a game's tags, but after one, a name that repeats does."""
        fresh_start = self.after_blank or (tag and tag[1] == "Event")
        repeated = tag and self.game and fresh_start and tag[1] in self.game.tags
        if repeated or (self.in_moves and (tag or self.after_blank)):
            yield from self.finish()
        if len(text) > MAX_TAG_LENGTH:
            self._fail(
                f"Line {self.line_number:,} has a tag of over {MAX_TAG_LENGTH:,} characters."
            )
        elif tag is None:
            self._fail(f'Line {self.line_number:,} has {quote(text)} in place of a [Name "value"].')
            self.looks_played |= bool(self.previous) and "]" not in text  # a torn first tag
        elif len(self._current().tags) == MAX_TAGS:
            self._fail(f"It has more than the limit of {MAX_TAGS:,} tags.")
        else:
            self._current().tags[tag[1]] = _unescape(tag[2])

    def _read_token(self, token: re.Match[str]) -> Iterator[Transcript | int]:
        if token["mark"]:
            self._read_mark(token["mark"])
        elif token["skip"] or self.depth:
            pass
        elif token["number"]:
            if token["number"].lstrip("0") == "1." and self._is_past_first_move():
                yield from self.finish()  # the game before had no result
            self.numbered = self.in_moves = True
        elif token["setup"] is not None:
            self._add_move(SetUp(token["setup"]), plausible=True)
        elif token["string"]:
            self._add_move(_unescape(token["string"][1:-1]), plausible=self.numbered)
        elif (word := _as_word(token["word"])) in self.results:
            self._current().terminator = word
            yield from self.finish()
        elif not REMARK.fullmatch(word):
            shaped = MOVE_SHAPE.fullmatch(word) and not word.isdigit()
            expected = self.numbered or not self._current().moves
            self._add_move(word.rstrip("!?"), plausible=bool(shaped and expected))

    def _is_past_first_move(self) -> bool:
        moves = self.game.moves if self.game else []
        return len(moves) >= 2 and not any(isinstance(move, SetUp) for move in moves[-2:])

    def _read_mark(self, mark: str) -> None:
        if mark == "{":
            self.comment_from = self.line_number
        elif mark == "(":
            self.variation_from = self.variation_from if self.depth else self.line_number
            self.depth, self.in_moves = self.depth + 1, True
        elif self.depth:
            self.depth -= 1
        else:
            self._fail(f"Line {self.line_number:,} closes a variation that was never opened.")

    def _add_move(self, move: str | SetUp, plausible: bool) -> None:
        """Text without tags is a game if it starts with a move, or has one after a number."""
        game = self._current()
        self.in_moves, self.numbered = True, False
        self.looks_played |= plausible
        if len(game.moves) == MAX_MOVES:
            self._fail(f"It has more than the limit of {MAX_MOVES:,} plies.")
            game.moves.clear()  # playing them would only delay the refusal
        if not game.fault:
            game.moves.append(move)

    def _fail(self, fault: str) -> None:
        self._current().fault = self._current().fault or fault

    def _current(self) -> Transcript:
        self.game = self.game or Transcript(self.line_number)
        return self.game


def _as_word(text: str) -> str:
    return text[:MAX_WORD_LENGTH].translate(PLAIN).replace(" ", "")


def _unescape(text: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", text)
