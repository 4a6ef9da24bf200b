"""Recorded games, which a run learns from before it plays its own."""

import logging
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plybreed.arena.play.progress import Progress
from plybreed.brains.seats import NO_SCORE
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.rules import CHANCE, MOVER
from plybreed.records.game_files import FILE_TYPES
from plybreed.support.errors import InputError
from plybreed.training import replay
from plybreed.training.alphazero.shards import Shard, new_shard, points_to_come, team_shares
from plybreed.training.supervised.examples import CHUNK
from plybreed.training.supervised.sources import played_moves, read_examples

RECORDED = 0  # the generation of their shard

log = logging.getLogger(__name__)


class _Turn(NamedTuple):
    position: Position
    move: int
    """NO_SCORE if the data has none. The position then teaches only its value."""
    returns: Sequence[float]


def read_recorded(
    paths: Sequence[Path], game: Game, unit: float, megabytes: int, progress: Progress
) -> Shard:
    """Each policy is the move that was played. `unit` is that of the network's returns."""
    turns = chain.from_iterable(_turns_in(path, game) for path in paths)
    parts, size = list[Shard](), 0
    progress.begin("Reading the data", unit="positions")
    while some := list(islice(turns, CHUNK)):
        if size > megabytes * 1e6:
            count = sum(len(it.values) for it in parts)
            message = "Note: the data's first %s positions fill learning.replay_megabytes."
            log.warning(f"{message} The rest are left out.", f"{count:,}")
            break
        parts.append(_as_shard(some, game, unit))
        size += replay.size_of(parts[-1])
        progress.advance(len(some))
    if not parts:
        raise InputError("The data has no position with a move to make and a result or a score.")
    return replay.joined(parts)


def _turns_in(path: Path, game: Game) -> Iterator[_Turn]:
    if path.is_dir():
        raise InputError(f"alphazero reads files, and {path} is a folder. For a run, use --from.")
    if path.suffix.lower() in FILE_TYPES:
        return _turns_of_games(path, game)
    if not game.is_plain_duel:
        raise InputError(
            f"{path} gives one chance of winning, and {game} needs each side's return. "
            "Give a game file, such as `match --save` writes."
        )
    return _turns_of_examples(path, game)


def _turns_of_games(path: Path, game: Game) -> Iterator[_Turn]:
    """With hidden information a position is one that its mover might guess, as in self-play."""
    rows = (row for some in played_moves(path, game) for row in zip(*some, strict=True))
    for number, (state, move, returns) in enumerate(rows):
        if state[MOVER] != CHANCE:
            guess = Position(game, state).determinized(number)
            yield _Turn(guess.played_on(), int(move), returns)


def _turns_of_examples(path: Path, game: Game) -> Iterator[_Turn]:
    """Where there is no result, the score is read as log odds."""
    game.require_perfect_information("Learning from positions without their games")
    for states, scores, results, moves in read_examples(path, game):
        leads = np.where(np.isnan(results), np.tanh(scores / 2), 2 * results - 1)
        for state, move, lead in zip(states, moves.tolist(), leads.tolist(), strict=True):
            position = Position(game, state)
            if position.mover != CHANCE and not position.outcome and not np.isnan(lead):
                yield _Turn(position, move, (-lead, lead) if position.mover else (lead, -lead))


def _as_shard(turns: Sequence[_Turn], game: Game, unit: float) -> Shard:
    states = np.array([it.position.state() for it in turns])
    legal, movers = [it.position.move_codes() for it in turns], states[:, MOVER]
    counts, moves = np.array(list(map(len, legal)), np.int32), np.concatenate(legal)
    played = np.repeat([it.move for it in turns], counts)
    returns = np.array([it.returns for it in turns], float)
    if game.is_plain_duel:
        values = (1 + returns[np.arange(len(turns)), movers]) / 2
    else:
        scores = np.zeros_like(returns)
        for state, own in zip(states if game.has_scores else (), scores, strict=False):
            game.rules.stakes.scores(state, own)
        values = points_to_come(returns @ team_shares(game), scores, movers, unit)
    arrays = np.zeros((len(turns), game.array_size), np.float32)
    if game.array_size:
        read_array = game.new_array_reader()
        for state, array in zip(states, arrays, strict=True):
            read_array(state, state[MOVER], array)
    policies = (moves == played) & (played != NO_SCORE)
    return new_shard(RECORDED, states, values, counts, policies, arrays, moves)
