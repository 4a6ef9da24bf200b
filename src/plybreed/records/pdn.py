"""PDN 3.0, for international draughts and English checkers."""

from collections.abc import Sequence
from dataclasses import replace

from plybreed.games.catalogue import load_game
from plybreed.games.game import Game
from plybreed.records import movetext, scanner
from plybreed.records.replay import Record, replay
from plybreed.records.transcript import UNKNOWN_RESULT, Headed, Transcript
from plybreed.support.errors import InputError, quote

INTERNATIONAL, ENGLISH = "20", "21"
GAME_TYPES = {INTERNATIONAL: "draughts", ENGLISH: "checkers"}
OTHER_TYPES = {
    "22": "Italian",
    "23": "pool",
    "24": "Spanish",
    "25": "Russian",
    "26": "Brazilian",
    "27": "Canadian",
    "28": "Portuguese",
    "29": "Czech",
    "30": "Turkish",
    "31": "Thai",
    "40": "Frisian",
    "41": "Spantsiretti",
}
INTERNATIONAL_RESULTS = {"1-0": "2-0", "1/2-1/2": "1-1", "0-1": "0-2"}
RESULTS = (*INTERNATIONAL_RESULTS, *INTERNATIONAL_RESULTS.values(), "0-0", UNKNOWN_RESULT)
TEN_POINT_RESULTS = tuple(f"{points}-{10 - points}" for points in range(11))
OTHER_VARIANT = (
    "Its moves fit neither international draughts nor English checkers, so it is damaged or is "
    "another variant of draughts, such as Russian."
)


def read(number: int, transcript: Transcript, game: Game | None) -> Record:
    """A share of ten points looks like a move. It ends the game if it cannot be played."""
    record, moves = _replay(number, transcript, game), transcript.moves
    if record.misfit and moves and moves[-1] in TEN_POINT_RESULTS:
        untold = not transcript.terminator and transcript.tag("Result") in ("", "?", UNKNOWN_RESULT)
        fault = None if transcript.fault == scanner.CUT_SHORT else transcript.fault
        ended = replace(
            transcript,
            moves=moves[:-1],
            terminator=str(moves[-1]),
            fault=fault,
            notes=[],
            course=None,
        )
        if untold or moves[-1] == transcript.tag("Result"):
            return _replay(number, ended, game)
    return record


def _replay(number: int, transcript: Transcript, game: Game | None) -> Record:
    """With no GameType and no `game`, it is the game in which its moves are legal."""
    if game_type := transcript.tag("GameType").partition(",")[0].strip():
        return replay(number, transcript, [_game_of_type(game_type)])
    if game:
        return replay(number, transcript, [game])
    # A position that fits both has nothing beyond square 32, which is rare on the large board.
    scores = (*INTERNATIONAL_RESULTS.values(), *TEN_POINT_RESULTS)
    large = not transcript.tag("FEN") or transcript.tag("Result") in scores
    record = replay(
        number, transcript, [*map(load_game, GAME_TYPES.values())][:: 1 if large else -1]
    )
    if record.game and record.misfit:
        return record._replace(error=f"{OTHER_VARIANT} As {record.game}: {record.error}")
    return record


def write(games: Sequence[Headed]) -> list[str]:
    title = games[0][0].game.title
    game_type = next(number for number, name in GAME_TYPES.items() if name == title)
    results = [played.result for played, _ in games]
    if game_type == INTERNATIONAL:
        results = [INTERNATIONAL_RESULTS.get(it, it) for it in results]
    terminators = [UNKNOWN_RESULT] * len(games)
    return movetext.write_games(games, results, {"GameType": game_type}, terminators)


def _game_of_type(game_type: str) -> Game:
    if game_type not in GAME_TYPES:
        known_as = f" ({OTHER_TYPES[game_type]})" if game_type in OTHER_TYPES else ""
        raise InputError(
            f"Its GameType {quote(game_type)} is another variant of draughts{known_as}. "
            "plybreed plays international (20) and English (21)."
        )
    return load_game(GAME_TYPES[game_type])
