"""A game as the page holds it, a start and its moves, and what the page is shown of it."""

import hmac
from collections import OrderedDict
from itertools import pairwise
from pathlib import Path
from secrets import token_hex
from threading import Lock
from typing import Annotated, Any, NamedTuple

from pydantic import ConfigDict, Field

from plybreed.games.dice import awaits_roll, next_roll
from plybreed.games.game import Game
from plybreed.games.notes import gathering_notes
from plybreed.games.position import Position
from plybreed.games.rules import MAX_PLAYERS
from plybreed.games.secret_moves import SECRET, is_sealed, is_secret
from plybreed.native import MAX_SEED
from plybreed.records.replay import move_numbers
from plybreed.support.errors import InputError
from plybreed.support.settings import Settings
from plybreed.support.writing import write_safely
from plybreed.web.drawing import drawing_data

MAX_PLIES = 20_000
LINES_KEPT = 128
PLIES_SOUGHT = 64  # back from a line's end, for one that is kept
SEAL_BYTES = 8

Text = Annotated[str, Field(max_length=250)]
Move = Annotated[str, Field(max_length=1000)]
Side = Annotated[int, Field(ge=0, lt=MAX_PLAYERS)]
Data = dict[str, Any]


class Body(Settings):
    """What a request holds. FastAPI warns of a model that is built late."""

    model_config = ConfigDict(defer_build=False)


class GameLine(Body):
    game: Text
    start: str | None = None
    moves: list[Move] = Field(default=[], max_length=MAX_PLIES)
    """A roll that the viewer may not see is SECRET, and such a move is its seal."""
    deal: Text = ""
    """This stands for any dice, and any hidden start, which only the server can work out."""
    viewer: Side | None = None
    """The side that the page shows it to, or None to show everything. Each has other deals."""
    shared: bool = Field(default=False, exclude=True)
    """Whether people take turns at the screen. Then they are all viewers of one deal."""

    def hides_mover(self, position: Position) -> bool:
        return position.game.hides_information and self.viewer not in (None, position.mover)

    def hides_roll(self, position: Position) -> bool:
        is_open = position.game.hides_only_choices or not self.hides_mover(position)
        return awaits_roll(position) and not is_open


class Replayed(NamedTuple):
    end: Position
    labels: tuple[str, ...]
    """Each move as people write it."""
    notes: list[str]
    """On what was dropped from the start."""
    secrets: tuple[bool, ...] = ()
    """Whether each move is kept from the viewer. Those that are still sealed have no entry."""

    def is_secret(self, ply: int, mover: int, viewer: int | None) -> bool:
        return self.secrets[ply] if ply < len(self.secrets) else viewer not in (None, mover)


class Lines:
    """Recent ones are kept, so that one more move costs one move."""

    def __init__(self, key_file: Path) -> None:
        """The key to the deals is kept in a file, so that a game outlasts the server."""
        self._kept = OrderedDict[tuple[object, tuple[str, ...]], Replayed]()
        self._lock, self._key_file = Lock(), key_file

    def replay(self, game: Game, line: GameLine) -> Replayed:
        moves, seed = tuple(line.moves), self._seed_of(line) if game.hides_information else 0
        origin = game, line.start, seed, line.viewer
        for known in (*range(len(moves), max(len(moves) - PLIES_SOUGHT, 0), -1), 0):
            if found := self._kept.get((origin, moves[:known])):
                break
        with gathering_notes() as new:
            start = found or (game.position(line.start, seed=seed), (), new, ())
        position, labels, notes, secrets = start
        new_labels = []
        for ply, move in enumerate(moves[known:], known):
            position = self._follow(line, position, ply, move)
            new_labels.append(position.describe_last_move())
        positions = position.past()
        opened = max(ply for ply, it in enumerate(positions) if not (ply and is_sealed(it)))
        secrets += tuple(
            is_secret(positions, it, line.viewer) for it in range(len(secrets), opened)
        )
        replayed = Replayed(position, (*labels, *new_labels), notes, secrets)
        with self._lock:
            self._kept.pop((origin, moves), None)
            self._kept[origin, moves] = replayed
            if len(self._kept) > LINES_KEPT:
                self._kept.popitem(last=False)
        return replayed

    def seal(self, line: GameLine, ply: int, move: str) -> str:
        """What the page holds in place of a secret move. Only the server can tell which it is."""
        return SECRET + self._digest(line.deal, ply, move)[:SEAL_BYTES].hex()

    def rolls(self, game: Game, line: GameLine) -> list[str]:
        """Those that are due at the line's end. Taking one back does not change it."""
        position, rolls = self.replay(game, line).end, list[str]()
        while awaits_roll(position) and len(rolls) < MAX_PLIES:
            roll = next_roll(position, self._seed_of(line))
            rolls.append(SECRET if line.hides_roll(position) else roll)
            position = position.play(roll)
        return rolls

    def _follow(self, line: GameLine, position: Position, ply: int, move: str) -> Position:
        if line.hides_roll(position):
            if move != SECRET:
                raise InputError("A hidden roll cannot be chosen.")
            return position.play(next_roll(position, self._seed_of(line)))
        if move.startswith(SECRET):
            move = {self.seal(line, ply, it): it for it in position.legal_moves()}.get(move, move)
        if line.hides_mover(position) and move not in position.legal_moves():
            raise InputError("That move is not the other side's.")  # and no more is said
        return position.played_on().play(move)

    def _seed_of(self, line: GameLine) -> int:
        viewer = "shared" if line.shared and line.viewer is not None else line.viewer
        return int.from_bytes(self._digest(line.deal, viewer)) & MAX_SEED

    def _digest(self, *facts: object) -> bytes:
        with self._lock:
            if not self._key_file.exists():
                write_safely(self._key_file, token_hex())
        return hmac.digest(self._key_file.read_bytes(), ascii(facts).encode(), "sha256")


def line_to(end: Position) -> Data:
    start, *rest = end.past()
    if any(position.last_move is None for position in rest):
        raise InputError(
            "It skips a turn or jumps to another position, which the page cannot show."
        )
    is_dealt_anew = end.game.hides_information and not end.game.hides_only_choices
    usual = start == end.game.position() and not is_dealt_anew
    text = None if usual else start.source or str(start)
    moves = [position.last_move_name for position in rest]
    return {"game": end.game.title, "start": text, "moves": moves}


def show_line(lines: Lines, game: Game, line: GameLine, ply: int | None) -> Data:
    """The position after so many plies, and the whole list of moves."""
    replayed, sheet = lines.replay(game, line), []
    positions = replayed.end.past()
    position = positions[-1 if ply is None else min(ply, len(positions) - 1)]
    numbers = move_numbers(positions, by_turns=True)
    for at, (before, after) in enumerate(pairwise(positions)):
        move, label, caption = after.last_move_name, replayed.labels[at], ""
        if replayed.is_secret(at, before.mover, line.viewer):
            move, label = SECRET if awaits_roll(before) else lines.seal(line, at, move), SECRET
        elif after.last_move is not None:
            caption = game.caption(before.state(), after.last_move)
        entry = {"move": move, "label": label, "caption": caption}
        sheet.append(entry | {"side": before.mover, "number": next(numbers)})
    may_tell = line.viewer is None or not game.hides_information or game.hides_only_choices
    told = {"notes": replayed.notes * may_tell}
    has_chosen = any(it["side"] == line.viewer for it in sheet[len(replayed.secrets) :])
    private = not may_tell or has_chosen  # whether it holds what another side may not see
    whole = {"sheet": sheet, "ended": replayed.end.outcome is not None, "private": private}
    return show_position(position, line) | whole | told


def show_position(position: Position, line: GameLine) -> Data:
    game, outcome = position.game, position.outcome
    return drawing_data(position, line.viewer) | {
        "text": str(position) if line.viewer is None else position.view(line.viewer),
        "sides": game.look.names,
        "mover": position.mover,
        "outcome": outcome and outcome.as_data(),
        "plain": game.is_plain_duel,
    }
