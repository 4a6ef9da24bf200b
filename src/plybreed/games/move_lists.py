"""Several moves typed on one line, where a move's name may itself hold spaces and commas."""

import re
from collections.abc import Iterator

from plybreed.games.position import Position

GAP = re.compile(r"[\s,]*")
NUMBERED_GAP = re.compile(r"[\s,]*(?:[0-9]+\.+[\s,]*)?")
WORD = re.compile(r"[^\s,]*")
QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"')


def play_listed(position: Position, text: str, numbered: bool = False) -> Iterator[Position]:
    """The position after each move. With `numbered`, the likes of `12.` are passed over.

    The next move is the longest legal name that stands there, or else what is in double quotes,
    or else the next word.
    """
    while text := _without(GAP, text):
        if numbered and not _legal_name(position, text):
            text = _without(NUMBERED_GAP, text)
        if not text:
            return
        if move := _legal_name(position, text):
            text = text[len(move) :]
        elif quoted := QUOTED.match(text):
            move, text = re.sub(r'\\(["\\])', r"\1", quoted[1]), text[quoted.end() :]
        else:
            rest = _without(WORD, text)
            move, text = text.removesuffix(rest), rest
        yield (position := position.play(move))


def _legal_name(position: Position, text: str) -> str:
    names = (it for it in position.legal_moves() if text.startswith(it))
    return max(
        (it for it in names if GAP.fullmatch(text, len(it), len(it) + 1)), key=len, default=""
    )


def _without(start: re.Pattern[str], text: str) -> str:
    return start.sub("", text, count=1)
