"""Playing written moves in compiled code, a game or many at a time.

A move's text says which bits of its code matter, and what they must be. The game works that out
once for each text, and the kernel looks for the one legal move that fits. Where there is none, or
more than one, the game itself reads the text in that position.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import accumulate, chain
from struct import Struct
from typing import NamedTuple

import numpy as np

from plybreed.games.caching import kept_for_each_game
from plybreed.games.courses import Course
from plybreed.games.game import Game
from plybreed.games.notation import NO_MOVE, MoveMask
from plybreed.games.position import Position
from plybreed.games.rules import HISTORY_LENGTH, Rules, judge
from plybreed.games.worthwhile import bind_for
from plybreed.native import WordGrid, Words, kernel, unsigned
from plybreed.records.transcript import SetUp, Transcript
from plybreed.support.errors import InputError
from plybreed.support.threads import Helper

MOST_TEXTS = 1 << 17
PLY_COST = 100
EVERY_BIT = -1
FIRST_PLY, END_PLY, PLY, RESULT = range(4)  # a game's, with the plies of all counted end to end

_pack = Struct("2q").pack
UNKNOWN = _pack(*NO_MOVE)


class _Masks(dict[str | SetUp, bytes]):
    """By a move's text: its `MoveMask`, packed."""

    def __init__(self, game: Game) -> None:
        self._game = game

    def __missing__(self, text: str | SetUp) -> bytes:
        if len(self) >= MOST_TEXTS:
            self.clear()
        mask = self._game.move_mask(text) if isinstance(text, str) else None
        self[text] = packed = _pack(*mask) if mask else UNKNOWN
        return packed

    def learn(self, position: Position, text: str, move: int) -> None:
        """From a game that cannot tell a text's mask until it has met the move."""
        if self[text] == UNKNOWN and self._game.have_fixed_names([move]):
            self[text] = _pack(EVERY_BIT, move) if position.name(move) == text else UNKNOWN


_masks_of = kept_for_each_game(_Masks)


class _Table(NamedTuple):
    rules: Rules
    legal: Words
    history: Words


class _Following:
    """Some games under way. Each has a row of `games` and of `states`."""

    def __init__(self, game: Game, transcripts: Sequence[Transcript], starts: WordGrid) -> None:
        self.game, self.starts = game, starts
        self.sources = [it.tag("FEN") for it in transcripts]
        lines = [it.moves for it in transcripts]
        packed = bytearray().join(map(_masks_of(game).__getitem__, chain.from_iterable(lines)))
        self.masks = np.frombuffer(packed, np.int64).reshape(-1, len(MoveMask._fields))
        self.moves, self.states = np.zeros(len(self.masks), np.int64), starts.copy()
        bounds = list(accumulate(map(len, lines), initial=0))
        self.games = np.array(
            [bounds[:-1], bounds[1:], bounds[:-1], bounds[:-1]], np.int64
        ).T.copy()
        room = np.zeros(game.max_moves, np.int64), np.zeros(HISTORY_LENGTH, np.int64)
        self._follow = bind_for(PLY_COST * len(self.moves), _follow, _Table(game.rules, *room))

    def go_on(self) -> None:
        """Only a lone game can go on a second time, since they share one history."""
        self._follow(self.games, self.states, self.masks, self.moves)

    def courses(self) -> list[Course | None]:
        """Of those that have reached their ends."""
        rows = zip(self.games.tolist(), self.starts, self.states, self.sources, strict=True)
        return [
            Course(self.game, start, self.moves[first:end], last, result, source)
            if ply == end
            else None
            for (first, end, ply, result), start, last, source in rows
        ]


def follow(transcript: Transcript, start: Position) -> Course | None:
    """None unless each of its moves names just one that is legal."""
    game = start.game
    if game.is_interpreted:  # where a kernel would gain nothing
        return None
    following = _Following(game, [transcript], start.state()[None])
    following.go_on()
    with suppress(InputError):
        while (ply := following.games.item(0, PLY)) < len(transcript.moves):
            if not isinstance(text := transcript.moves[ply], str):
                return None
            position = Position(game, following.states[0].copy()).played_on()
            following.masks[ply] = EVERY_BIT, (move := position.read_move(text))
            _masks_of(game).learn(position, text, move)
            following.go_on()
        [course] = following.courses()
        return course
    return None


def follow_ahead(
    game: Game | None, transcripts: Sequence[Transcript], helper: Helper
) -> Callable[[], None]:
    """Start on them. The function that is returned ends the work.

    Each transcript then has its `course`, if the kernel could play it unaided.
    """
    if game is None or game.is_interpreted or not transcripts:
        return lambda: None
    starts = np.tile(game.position().state(), (len(transcripts), 1))
    texts = [it.tag("FEN") for it in transcripts]
    is_known, set_up = np.ones(len(texts), bool), np.flatnonzero(list(map(bool, texts)))
    if len(set_up):
        starts[set_up], unread = game.read_plain_states(list(filter(None, texts)))
        is_known[set_up[list(unread)]] = False
    known = [it for it, keep in zip(transcripts, is_known.tolist(), strict=True) if keep]
    following = _Following(game, known, starts[is_known])
    wait = helper.start(following.go_on)

    def finish() -> None:
        wait()
        for transcript, course in zip(known, following.courses(), strict=True):
            transcript.course = course

    return finish


@kernel
def _follow(
    table: _Table, games: WordGrid, states: WordGrid, masks: WordGrid, moves: Words
) -> None:
    rules, legal = table.rules, table.legal
    for index in range(len(games)):
        game, state = games[index], states[index]
        if rules.repeats and game[PLY] == game[FIRST_PLY]:
            table.history.fill(0)
        for ply in range(game[PLY], game[END_PLY] + 1):
            count = rules.legal_moves(state, legal)
            game[PLY], game[RESULT] = ply, judge(rules, state, table.history, count)
            if ply == game[END_PLY]:
                break
            mask, value = masks[unsigned(ply), 0], masks[unsigned(ply), 1]
            in_all, in_any = EVERY_BIT, 0  # of the moves that fit. With one, both are that move
            for at in range(count):
                fits = -int(legal[unsigned(at)] & mask == value)
                in_all &= legal[unsigned(at)] | ~fits
                in_any |= legal[unsigned(at)] & fits
            if in_all != in_any:
                break
            moves[unsigned(ply)] = in_any
            rules.play(state, in_any)
