"""Writing what PGN and PDN have in common: tags, and numbered moves."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import lru_cache
from itertools import filterfalse, pairwise
from operator import add

import numpy as np

from plybreed.games.courses import Course, Plies
from plybreed.games.rules import CHANCE
from plybreed.records.replay import numbering, numbers_by_mover
from plybreed.records.scanner import is_one_word
from plybreed.records.transcript import (
    FIRST_SCORES,
    Ending,
    Headed,
    Heading,
    PlayedGame,
    player_tags,
)
from plybreed.support.errors import printable

LINE_WIDTH = 79
MAX_TEXT_LENGTH = 200  # PGN's lines hold 255 characters
TEXTS_KEPT = 1 << 16
BARE_MOVE = re.compile(r"[A-Za-z0-9][-A-Za-z0-9=+#]*")
LINE = re.compile(rf"([^\n]{{1,{LINE_WIDTH}}}|[^\t]+)\t")  # of words that each end with a tab
BRACES = str.maketrans("{}[]", "()()")


def write_games(
    games: Sequence[Headed],
    results: Sequence[str],
    tags: Mapping[str, str],
    terminators: Sequence[str],
) -> list[str]:
    """`tags` are the same for all."""
    courses, texts, today = [played.course for played, _ in games], [], date.today()
    parts = games, results, terminators, set_up_positions(courses), _numbered_moves(courses)
    for (played, heading), result, terminator, start, words in zip(*parts, strict=True):
        roster = _roster(played, heading, result, heading.day or today) | dict(tags)
        roster |= {"SetUp": "1", "FEN": start} if start else {}
        if heading.tags is None:
            roster |= {"PlyCount": str(len(words)), "Termination": played.ending.value}
        for ply, note in heading.notes.items():
            words[ply] += f"\t${note.glyph}\t{_comment(note.comment)}"
        if played.ending is not Ending.UNFINISHED and heading.tags is None:
            words.append(_comment(played.reason))
        lines = LINE.findall("\t".join([*words, terminator, ""]))
        movetext = "\n".join(lines).replace("\t", " ")
        texts.append("".join([*map(_tag_line, roster.items()), "\n", movetext, "\n\n"]))
    return texts


def set_up_positions(courses: Sequence[Course]) -> list[str]:
    """The text of each one's start, which is empty for the usual one."""
    game, starts = courses[0].game, np.array([it.start for it in courses])
    usual, texts = game.position(), [""] * len(courses)
    if others := np.flatnonzero((starts != usual.state()).any(axis=1)).tolist():
        usual_text = str(usual)
        for index, text in zip(others, game.write_states(starts[others]), strict=True):
            texts[index] = "" if text == usual_text else text
    return texts


def as_text(name: str) -> str:
    """A user's words on one line of a bounded length."""
    return printable(name)[:MAX_TEXT_LENGTH]


def _roster(played: PlayedGame, heading: Heading, result: str, day: date) -> dict[str, str]:
    names = dict(zip(player_tags(played.game), map(as_text, heading.names), strict=True))
    roster = {
        "Event": as_text(heading.event),
        "Site": "?",
        "Date": day.isoformat().replace("-", "."),
        "Round": heading.round,
        **({"White": names["White"]} if "White" in names else {}),
        **names,
        "Result": result,
    }
    if not played.game.is_plain_duel and (returns := played.returns):
        roster["Returns"] = " ".join(repr(it + 0.0).removesuffix(".0") for it in returns)
    if heading.tags is not None:
        copied = {name: it for name, it in heading.tags.items() if name != "Result"}
        roster |= {"Date": "????.??.??"} | copied
    return roster


def _numbered_moves(courses: Sequence[Course]) -> Iterator[list[str]]:
    """Each course's, with any number that stands before one."""
    game = courses[0].game
    plies = Plies.of(game, courses)
    is_move = ~plies.is_jump if plies.is_jump.any() else slice(None)
    described = game.describe_played(plies.states[is_move], plies.moves[is_move])
    for course, first in zip(courses, plies.bounds.tolist(), strict=False):
        for ply, jump in course.jumps.items():
            described.insert(first + ply, jump.name)
    distinct = set(described)
    may_join = any(it.startswith("x") for it in distinct)
    if quoted := {it: _string(it) for it in filterfalse(_is_bare, distinct)}:
        described = list(map(quoted.get, described, described))
    movers, numbered, numbers = plies.movers.astype(np.int8).tobytes(), (0, b""), list[str]()
    for course, (first, end) in zip(courses, pairwise(plies.bounds.tolist()), strict=True):
        number, turns = game.move_number(course.start), movers[first:end]
        if number != numbered[0] or not numbered[1].startswith(turns):  # most go as the last did
            numbered = number, turns
            numbers = list(_numbers(course, plies.movers[first:end].tolist()))
        moves = described[first:end]
        yield list(map(add, numbers, _kept_apart(moves, game.has_chance) if may_join else moves))


def _numbers(course: Course, movers: list[int]) -> Iterator[str]:
    """With dice a turn may have many plies, so the second side's turns are numbered too."""
    game, turn = course.game, ""
    numbers = numbers_by_mover(game, course.start, movers)
    for ply, (mover, number) in enumerate(zip(movers, numbers, strict=True)):
        is_numbered = (mover != CHANCE if game.has_chance else mover == 0) or ply == 0
        if is_numbered and turn != numbering(number, mover):
            turn = numbering(number, mover)
            yield f"{turn} "
        else:
            yield ""


def _kept_apart(moves: list[str], has_chance: bool) -> list[str]:
    """3 x2 would be read as the capture 3x2."""
    for ply, move in enumerate(moves):
        if move.startswith("x") and (has_chance or (ply and moves[ply - 1][-1].isdigit())):
            moves[ply] = _string(move)
    return moves


@lru_cache(maxsize=TEXTS_KEPT)
def _is_bare(move: str) -> bool:
    """Only a user's game has moves that need quotation marks."""
    return bool(BARE_MOVE.fullmatch(move)) and is_one_word(move) and move not in FIRST_SCORES


@lru_cache(maxsize=1024)
def _tag_line(tag: tuple[str, str]) -> str:
    return f"[{tag[0]} {_string(tag[1])}]\n"


def _string(text: str) -> str:
    return '"' + printable(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _comment(text: str) -> str:
    return "{" + as_text(text).translate(BRACES) + "}"
