"""A player as a program of entry kernels, ready to be linked for any target."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from plybreed.brains.brain import MoveBrain, Offer
from plybreed.brains.ladders import Ladder, Level
from plybreed.brains.seats import Seat
from plybreed.games.game import Game
from plybreed.games.information import new_memory, new_recall
from plybreed.games.rules import HISTORY_LENGTH
from plybreed.games.user.game import UserGame
from plybreed.games.user.state import UNSEEN
from plybreed.interop.export import entries
from plybreed.interop.export.entries import Bot, Layout, Mind, Parts, Room
from plybreed.interop.export.texts.machine import Bytes
from plybreed.interop.export.texts.writers import TEXT_BYTES, move_namer, picture_writer
from plybreed.interop.export.thinking import scoring_seat, searching_seat
from plybreed.native import Nothing, Words, bind, bind_all, derive_seed, kernel
from plybreed.native.shipping import Program
from plybreed.players.booked import Booked
from plybreed.players.casts import Style
from plybreed.players.player import Player
from plybreed.players.searching import LimitedSearch
from plybreed.players.strategy import MoveScoring, Strategy
from plybreed.records.book_entries import Weigh
from plybreed.search.limits import MAX_DEPTH
from plybreed.support.cancellation import Cancellation
from plybreed.support.errors import InputError

BUFFERS = "position", "words", "numbers", "text"


class BuiltBot(NamedTuple):
    program: Program
    facts: dict[str, Any]
    """Of the game and the player, as plain data."""


def build_bot(player: Player) -> BuiltBot:
    """Raises InputError, with the cure, unless the rules and the player are compiled."""
    game = player.game
    _check_rules(game)
    mind, levels = _new_mind(player)
    _check_rules(game)  # now with all that the player asks of them
    remembers = isinstance(player.brain, MoveBrain) and player.brain.remembers
    position, parts = _new_position(game, mind, remembers and not game.hides_information)
    layout, states = _layout_of(game), np.zeros((5, game.state_size), np.int64)
    moves, text = np.zeros((3, game.max_moves), np.int64), np.zeros((2, TEXT_BYTES), np.uint8)
    room = Room._make([*moves, _words(HISTORY_LENGTH), states[0], states[1:], text[0]])
    write_picture = picture_writer(game)
    bot = Bot(
        game.rules,
        game.observer,
        game.has_chance,
        game.hides_information,
        game.hides_only_choices,
        game.has_scores or game.hints_scores,
        game.max_plies,
        derive_seed(game.rules_version, game.title, *game.fingerprints.values()),
        layout,
        move_namer(game),
        write_picture or bind(_no_picture, Nothing()),
        mind,
        room,
        parts,
        position,
        _words(game.state_size + layout.cell_count),
        np.zeros(game.max_moves + game.players),
        text[1],
    )
    names = (it.__name__ for it in entries.ENTRIES)
    bound = dict(zip(names, bind_all(bot, *entries.ENTRIES), strict=True))
    program = Program(entries=bound, buffers={name: getattr(bot, name) for name in BUFFERS})
    return BuiltBot(program, _facts(player, bot) | levels | {"has_picture": bool(write_picture)})


def _check_rules(game: Game) -> None:
    if isinstance(game, UserGame) and (game.is_interpreted or game.binder.failures):
        raise InputError(
            f"{game} does not compile, and an export holds only compiled code. "
            f"`plybreed check-game {game}` names the line in the way, and what to write there."
        )
    if game.is_interpreted:
        raise InputError(
            f"The rules of {game} run as Python, and an export holds only compiled code. "
            "Write them with the kit, which `plybreed new-game` starts for you."
        )


def _new_mind(player: Player) -> tuple[Mind, dict[str, int]]:
    """With facts of its levels: their count, which is its own, if any is, and its full nodes."""
    game, strategy, asked = player.game, player.strategy, _words(4)
    if player.brain is None or Offer.COMPILED not in player.brain.offers:
        raise InputError(
            f"{player.name} runs as Python or as another program, and an export holds only "
            "compiled code. Export a player that `plybreed train` made, or classic or mcts. "
            "A kit game's own evaluation compiles once it is written as features(state, side)."
        )
    book: Weigh = bind(_no_book, Nothing())
    if isinstance(strategy, Booked):
        book, strategy = strategy.book.compiled(game), strategy.strategy
    parameters = [strategy.parameters(), *(it.brain.parameters() for it in _cast_of(player))]
    bounds, capacity = np.cumsum([0, *map(len, parameters)]), max(map(len, parameters))
    ladder, levels = strategy.ladder, {"levels": 0, "level": 0, "full_nodes": 0, "top_nodes": 0}
    if ladder and isinstance(strategy, LimitedSearch):
        seat = searching_seat(strategy, ladder, game, asked)
    elif ladder and isinstance(strategy, MoveScoring):
        seat = scoring_seat(strategy, ladder, game, asked, capacity)
    else:
        seat = _own_seat(player.name, strategy, game, capacity)
    if ladder and strategy.efforts:
        levels = {
            "levels": len(ladder.levels),
            "level": _own_level(strategy, ladder),
            "full_nodes": strategy.efforts.full_nodes,
            "top_nodes": ladder.levels[-1].nodes,
        }
    # A search has the player's own already, and a second copy of a network would be large.
    joined = np.concatenate(parameters) if parameters[1:] else parameters[0]
    return Mind(seat, joined, bounds, _words(1), asked, book, new_recall(game)), levels


def _cast_of(player: Player) -> Sequence[Style]:
    """The styles share the player's seat, and they were bred to play without search."""
    strategy = player.strategy.strategy if isinstance(player.strategy, Booked) else player.strategy
    if not isinstance(strategy, MoveScoring):
        return ()
    for style in player.cast:
        if style.brain.kind != strategy.brain.kind or style.brain.kind != "script":
            raise InputError(f"A cast and its champion are scripts, and {style.name} does not fit.")
    return player.cast


def _own_level(strategy: Strategy, ladder: Ladder) -> int:
    own = None
    if isinstance(strategy, LimitedSearch):
        limits = strategy.limits
        if limits.depth == MAX_DEPTH and not limits.timed:
            own = Level(limits.nodes, limits.oversight or 0)
    elif isinstance(strategy, MoveScoring) and strategy.oversight is not None:
        own = Level(1, strategy.oversight)
    return max((number for number, it in enumerate(ladder.levels, 1) if it == own), default=0)


def _own_seat(name: str, strategy: Strategy, game: Game, capacity: int) -> Seat:
    seat = strategy.seat(game, capacity, Cancellation())
    if not isinstance(seat, Seat):
        seat.close()
        raise InputError(
            f"The search of {name} runs as Python, and an export holds only compiled code. "
            "Give it search=engine or search=mcts."
        )
    return seat


def _new_position(game: Game, mind: Mind, keeps_line: bool) -> tuple[Words, Parts]:
    sizes = (
        entries.HEADER,
        game.state_size,
        HISTORY_LENGTH * bool(game.rules.repeats),
        len(new_memory(game)) * bool(len(mind.seat.recall)),
        game.state_size * keeps_line,
        game.max_plies * keeps_line,
    )
    position = _words(sum(sizes))
    return position, Parts._make(np.split(position, np.cumsum(sizes))[1:-1])


def _layout_of(game: Game) -> Layout:
    width, height, pieces = *_board_size(game), game.pieces
    cells = np.full(max(pieces.squares) + 1, -1, np.int64)
    cells[list(pieces.squares)] = [x * height + y for x, y in pieces.squares.values()]
    is_kit = isinstance(game, UserGame)
    return Layout(
        np.array(game.extra_words if is_kit else game.other_words, np.int64),
        np.array(game.cell_words[: width * height], np.int64),
        width * height,
        pieces.lister(),
        pieces.new_sets(),
        cells,
        -1 if game.holds_counts else game.players * len(pieces.kinds),
        game.round_words.start if isinstance(game, UserGame) and game.is_simultaneous else 0,
        is_kit,
    )


def _board_size(game: Game) -> tuple[int, int]:
    if isinstance(game, UserGame) and not game.definition.has_board:
        return 0, 0
    return game.position().board()[:2]


def _facts(player: Player, bot: Bot) -> dict[str, Any]:
    game, (width, height) = player.game, _board_size(player.game)
    kinds = [f"{side} {kind}" for kind in game.pieces.kinds for side in game.side_names]
    return {
        "game": game.title,
        "player": player.name,
        "styles": [{"name": it.name, "description": it.description} for it in _cast_of(player)],
        "sides": list(game.side_names),
        "teams": list(game.teams),
        "width": width,
        "height": height,
        "extra": len(bot.layout.extra_words),
        "pieces": list(game.definition.pieces) if isinstance(game, UserGame) else kinds,
        "max_moves": game.max_moves,
        "has_chance": game.has_chance,
        "hides_information": game.hides_information,
        "simultaneous": game.is_simultaneous,
        "can_set_up": bot.layout.can_set_up,
        "position_words": len(bot.position),
        "hidden": UNSEEN,
    }


def _words(count: int) -> Words:
    return np.zeros(count, np.int64)


@kernel
def _no_book(_: Nothing, state: Words, moves: Words, weights: Words) -> None:
    weights.fill(0)


@kernel
def _no_picture(_: Nothing, state: Words, moves: Words, viewer: int, text: Bytes) -> int:
    text[0] = 0
    return 0
