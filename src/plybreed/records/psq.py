"""Piskvork's .psq: one game of gomoku, with neither its rule nor a result that can be trusted."""

import re
from collections.abc import Iterable, Iterator

from plybreed.games.board import square_name
from plybreed.games.catalogue import load_game
from plybreed.games.game import Game
from plybreed.records.movetext import as_text
from plybreed.records.replay import Record, replay
from plybreed.records.transcript import UNKNOWN_RESULT, Ending, Heading, PlayedGame, Transcript
from plybreed.support.errors import InputError, quote

HEADER = re.compile(r"piskvorky\s+([0-9]{1,3})x([0-9]{1,3})(?:\s*,[^,]*,\s*([01]))?", re.IGNORECASE)
MOVE = re.compile(r"([0-9]{1,3})\s*,\s*([0-9]{1,3})\s*(?:,\s*-?[0-9]*)?")
END_CODE = re.compile(r"-?[0-9]+")
CUT_SHORT = "It is cut short, with no end code. If it is whole, add a last line of -1."
MAX_SIDE = 26  # as many as have a letter
MAX_TRAILER_LINES = 10
BRAIN = 7  # a player's code: 0 is a person, and the rest are levels of time
END_CODES = {Ending.NORMAL: 0, Ending.TIME: 15}
NOT_RECORDED = -1


def scan(lines: Iterable[str]) -> Iterator[Transcript | int]:
    """A file holds one game, but files may have been joined."""
    game, trailer, second_began = None, list[str](), False
    previous = ""
    for number, text in enumerate(lines, 1):
        line = text.strip("\ufeff\x1a \t\n")
        if header := HEADER.match(line):
            yield from _with_trailer(game, trailer, second_began)
            game = Transcript(number, {"Width": header[1], "Height": header[2]})
            trailer, second_began, previous = [], header[3] == "1", line
        elif game is None:
            yield from [number] if line and not trailer else []
            trailer = trailer or line.split()[:1]
        elif line and not game.fault:
            if not (trailer or text.endswith("\n")) and _is_torn(line, previous):
                game.fault = f"It is cut short in line {number:,}, {quote(line)}."
            else:
                _read_line(game, trailer, line, number)
            previous = line
    yield from _with_trailer(game, trailer, second_began)


def read(number: int, transcript: Transcript, game: Game | None) -> Record:
    """It is played as five or more in a row, unless it goes on past such a row."""
    width, height = int(transcript.tag("Width")), int(transcript.tag("Height"))
    title = f"gomoku,size={width}" if width == height else f"mnk,m={width},n={height},k=5"
    games = [load_game(title), load_game(f"{title},exact=true")]
    record = replay(number, transcript, [game] if game in games and game else games)
    if record.error or transcript.terminator or record.result != UNKNOWN_RESULT:
        return record
    return record._replace(error=CUT_SHORT)


def write(played: PlayedGame, heading: Heading) -> str:
    start, *positions = played.position.past()
    if start != start.game.position():
        raise InputError("A .psq file cannot start from a set-up position. Save it as .pgn.")
    board = start.board()
    lines = [f"Piskvorky {board.width}x{board.height}, {BRAIN}:{BRAIN}, 0"]
    for before, after in zip([start, *positions], positions, strict=False):
        [(x, y)] = before.path(after.last_move_name)
        lines.append(f"{x + 1},{y + 1},0")
    # A reader would take a name that starts with a digit for a move or the end code.
    names = (as_text(name).strip() for name in heading.names)
    lines += [
        name if name[:1].isalpha() and not HEADER.match(name) else f"_{name}" for name in names
    ]
    return "\r\n".join([*lines, str(END_CODES.get(played.ending, NOT_RECORDED)), ""])


def _is_torn(last_line: str, previous: str) -> bool:
    """Whether it starts as a move does, and has fewer numbers than the line before it."""
    return bool(re.match("[1-9]", last_line)) and last_line.count(",") < previous.count(",")


def _read_line(game: Transcript, trailer: list[str], line: str, number: int) -> None:
    move = MOVE.fullmatch(line)
    if not move and not trailer and re.match(r"-?[0-9]+\s*[,;]", line):
        game.fault = f"Line {number:,}, {quote(line)}, is not a move: x,y,milliseconds."
    elif not move:
        trailer += [line] if len(trailer) < MAX_TRAILER_LINES else []
    elif trailer:
        game.fault = f"Line {number:,} is a move, but {quote(trailer[0])} before it is not."
    elif not all(1 <= int(each) <= MAX_SIDE for each in move.groups()):
        game.fault = f"Line {number:,}, {quote(line)}, is off the board, which counts from 1."
    elif len(game.moves) <= MAX_SIDE**2:  # by then a cell is taken twice
        game.moves.append(square_name((int(move[1]) - 1, int(move[2]) - 1)))


def _with_trailer(
    game: Transcript | None, trailer: list[str], swapped: bool
) -> Iterator[Transcript]:
    """Piskvork follows the moves with the names, if it has them, and always with an end code."""
    if game:
        if len(trailer) >= 2 and not END_CODE.fullmatch(trailer[0]):
            game.tags["White"], game.tags["Black"] = trailer[:2][:: -1 if swapped else 1]
        if any(map(END_CODE.fullmatch, trailer)):
            game.terminator = UNKNOWN_RESULT
        yield game
