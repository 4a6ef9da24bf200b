"""Writing what PGN and PDN have in common: tags, and numbered moves."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from plybreed.games.position import Position
from plybreed.games.rules import CHANCE
from plybreed.records.replay import move_numbers, numbering
from plybreed.records.scanner import is_one_word
from plybreed.records.transcript import FIRST_SCORES, Ending, Heading, PlayedGame, player_tags
from plybreed.support.errors import printable

LINE_WIDTH = 79
MAX_TEXT_LENGTH = 200  # PGN's lines hold 255 characters
BARE_MOVE = re.compile(r"[A-Za-z0-9][-A-Za-z0-9=+#]*")


def write_game(
    played: PlayedGame, heading: Heading, result: str, tags: Mapping[str, str], terminator: str
) -> str:
    positions = played.position.past()
    game, start = positions[0].game, positions[0]
    seats = sorted(player_tags(game), key=lambda tag: tag != "White")
    names = dict(zip(player_tags(game), map(as_text, heading.names), strict=True))
    roster = {
        "Event": as_text(heading.event),
        "Site": "?",
        "Date": f"{heading.day or date.today():%Y.%m.%d}",
        "Round": heading.round,
        **{tag: names[tag] for tag in seats},
        "Result": result,
    }
    if not game.is_plain_duel and (returns := played.returns):
        roster["Returns"] = " ".join(repr(it + 0.0).removesuffix(".0") for it in returns)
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
    game, turn, move = positions[0].game, "", ""
    for before, after, number in zip(
        positions, positions[1:], move_numbers(positions), strict=False
    ):
        follows_a_number, move = game.has_chance or move[-1:].isdigit(), after.describe_last_move()
        joins = follows_a_number and move.startswith("x")  # 3 x2 would be read as the capture 3x2
        if not (BARE_MOVE.fullmatch(move) and is_one_word(move)) or move in FIRST_SCORES or joins:
            move = _string(move)  # only in a user's game
        numbered = before.mover != CHANCE if game.has_chance else before.mover == 0
        if (numbered or not before.previous) and turn != numbering(number, before.mover):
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
