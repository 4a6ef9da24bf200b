"""Piskvork's .psq: one game of gomoku, with neither its rule nor a result that can be trusted."""

import re
from collections.abc import Iterable, Iterator, Sequence

from plybreed.games.board import square_name
from plybreed.games.caching import kept_for_each_game
from plybreed.games.catalogue import load_game
from plybreed.games.game import Game
from plybreed.records.movetext import as_text, set_up_positions
from plybreed.records.replay import Record, replay
from plybreed.records.transcript import (
    UNKNOWN_RESULT,
    Ending,
    Headed,
    Heading,
    PlayedGame,
    Transcript,
)
from plybreed.support.errors import InputError, quote
from plybreed.support.files import lines_in
from plybreed.support.threads import Helper

HEADER = re.compile(r"piskvorky\s+([0-9]{1,3})x([0-9]{1,3})(?:\s*,[^,]*,\s*([01]))?", re.IGNORECASE)
MOVE = re.compile(r"([0-9]{1,3})\s*,\s*([0-9]{1,3})\s*(?:,\s*-?[0-9]*)?")
END_CODE = re.compile(r"-?[0-9]+")
CUT_SHORT = "It is cut short, with no end code. If it is whole, add a last line of -1."
MAX_SIDE = 26  # as many as have a letter
MAX_TRAILER_LINES = 10
BRAIN = 7  # a player's code: 0 is a person, and the rest are levels of time
END_CODES = {Ending.NORMAL: 0, Ending.TIME: 15}
NOT_RECORDED = -1


def scan(blocks: Iterable[str], helper: Helper) -> Iterator[Transcript | int]:
    """A file holds one game, but files may have been joined."""
    game, trailer, second_began = None, list[str](), False
    previous = ""
    for number, text in enumerate(lines_in(blocks), 1):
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


def write(games: Sequence[Headed]) -> list[str]:
    if any(set_up_positions([played.course for played, _ in games])):
        raise InputError("A .psq file cannot start from a set-up position. Save it as .pgn.")
    board = games[0][0].game.position().board()
    header = f"Piskvorky {board.width}x{board.height}, {BRAIN}:{BRAIN}, 0"
    return [_write_game(header, *it) for it in games]


@kept_for_each_game
def _lines_by_move(game: Game) -> dict[int, str]:
    """Every move can be made at the start."""
    start = game.position()
    squares = {move: game.path(start.state(), move) for move in start.move_codes().tolist()}
    return {move: f"{x + 1},{y + 1},0" for move, [(x, y)] in squares.items()}


def _write_game(header: str, played: PlayedGame, heading: Heading) -> str:
    lines = [header, *map(_lines_by_move(played.game).__getitem__, played.course.moves.tolist())]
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
