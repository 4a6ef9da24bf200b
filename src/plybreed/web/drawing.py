"""A look and a position as the JSON that web/static/drawing takes."""

import numpy as np

from plybreed.games.dice import before_last_rolls
from plybreed.games.game import Game
from plybreed.games.looks.fitting import Data
from plybreed.games.looks.readings import EXACT
from plybreed.games.position import Position
from plybreed.games.rules import CHANCE
from plybreed.native import Words


def drawing_data(position: Position, viewer: int | None) -> Data:
    """The `look` and the `position`, with only what the viewer may see. None sees everything."""
    game, seen, outcome = position.game, position.seen_by(viewer), position.outcome
    look = game.look_at(seen).data
    hides_mover = game.hides_information and viewer not in (None, position.mover)
    is_open = not game.hides_information or game.hides_only_choices
    moved, rolls = before_last_rolls(position)
    data: Data = {
        "words": _words(game, seen),
        "mover": position.mover,
        "viewer": viewer,
        "scores": position.open_scores(),
        "outcome": outcome and outcome.as_data(),
        "moves": [] if hides_mover else _moves(position, look["readsChanges"]),
        "rolls": rolls if is_open or viewer is None else [],
        "text": game.board(seen).picture if look["showsText"] else "",
        "svg": game.own_svg(seen),
    }
    if moved.previous and moved.last_move is not None and not game.hides_information:
        before = moved.previous.state()
        data["last"] = {"name": moved.last_move_name, "before": _words(game, before)}
        data["last"] |= _ways(game, before, moved.last_move)
        if look["readsChanges"]:
            data["last"]["after"] = _changes(before, moved.state())
    return {"look": look, "position": data}


def _moves(position: Position, with_changes: bool) -> list[Data]:
    game, state, codes = position.game, position.state(), position.move_codes().tolist()
    moves = []
    for name, code in zip(position.legal_moves(), codes, strict=True):
        label, caption = game.describe_move(state, codes, code), game.caption(state, code)
        moves.append({"name": name, "label": label, "caption": caption} | _ways(game, state, code))
        if with_changes and position.mover != CHANCE:
            game.rules.play(after := state.copy(), code)
            moves[-1]["after"] = _changes(state, after)
    return moves


def _ways(game: Game, state: Words, move: int) -> Data:
    return {"ways": ways} if (ways := game.ways(state, move)) else {}


def _changes(before: Words, after: Words) -> dict[int, int | str]:
    return {at: _exact(after.item(at)) for at in np.flatnonzero(before != after).tolist()}


def _words(game: Game, state: Words) -> list[int | str]:
    return list(map(_exact, state.tolist())) if game.look.frame.reads_words else []


def _exact(word: int) -> int | str:
    return word if abs(word) < EXACT else str(word)
