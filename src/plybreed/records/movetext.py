"""Writing what PGN and PDN have in common: tags, and numbered moves."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from plybreed.games.position import Position
from plybreed.games.rules import CHANCE
from plybreed.records.replay import move_numbers, numbering
from plybreed.records.transcript import FIRST_SCORES, Ending, Heading, PlayedGame
from plybreed.support.errors import printable

LINE_WIDTH = 79
MAX_TEXT_LENGTH = 200  # PGN's lines hold 255 characters
BARE_MOVE = re.compile(r"(?!N$|ep$)[A-Za-z0-9][-A-Za-z0-9=+#]*")


def write_game(
    played: PlayedGame, heading: Heading, result: str, tags: Mapping[str, str], terminator: str
) -> str:
    positions = played.position.past()
    game, start = positions[0].game, positions[0]
    white, black = tuple(map(as_text, heading.names))[:: -1 if game.side_names[0] == "Black" else 1]
    roster = {
        "Event": as_text(heading.event),
        "Site": "?",
        "Date": f"{heading.day or date.today():%Y.%m.%d}",
        "Round": heading.round,
        "White": white,
        "Black": black,
        "Result": result,
    }
    setup = {} if start == game.position() else {"SetUp": "1", "FEN": str(start)}
    facts = {"PlyCount": str(len(positions) - 1), "Termination": played.ending.value}
    if heading.tags is not None:
        facts, copied = {}, {name: it for name, it in heading.tags.items() if name != "Result"}
        roster |= {"Date": "????.??.??"} | copied
    lines = [
        f"[{name} {_string(text)}]" for name, text in {**roster, **tags, **setup, **facts}.items()
    ]
    words = []
    for ply, move in enumerate(_numbered_moves(positions)):
        note = heading.notes.get(ply)
        words += [move, f"${note.glyph}", _comment(note.comment)] if note else [move]
    if played.ending is not Ending.UNFINISHED and heading.tags is None:
        words.append(_comment(played.reason))
    return "\n".join([*lines, "", *_wrap([*words, terminator]), "", ""])


def as_text(name: str) -> str:
    """A user's words on one line of a bounded length."""
    return printable(name)[:MAX_TEXT_LENGTH]


def _numbered_moves(positions: Sequence[Position]) -> Iterator[str]:
    """With dice a turn may have many plies, so the second side's turns are numbered too."""
    dice, turn = positions[0].game.has_chance, ""
    for before, after, number in zip(
        positions, positions[1:], move_numbers(positions), strict=False
    ):
        move = after.describe_last_move()
        joins_a_roll = dice and move.startswith("x")  # 3 x2 would be read as the capture 3x2
        if not BARE_MOVE.fullmatch(move) or move in FIRST_SCORES or joins_a_roll:
            move = _string(move)  # only in a user's game
        numbered = not before.previous or (before.mover != CHANCE if dice else before.mover == 0)
        if numbered and turn != numbering(number, before.mover):
            turn = numbering(number, before.mover)
            move = f"{turn} {move}"
        yield move


def _string(text: str) -> str:
    return '"' + printable(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _comment(text: str) -> str:
    return "{" + as_text(text).translate(str.maketrans("{}[]", "()()")) + "}"


def _wrap(words: Sequence[str]) -> list[str]:
    lines = [words[0]]
    for word in words[1:]:
        if len(lines[-1]) + len(word) < LINE_WIDTH:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
