"""PGN. It is chess unless a Variant tag names another of our games."""

from collections.abc import Sequence
from dataclasses import replace

from plybreed.games.catalogue import stored_game
from plybreed.games.game import Game
from plybreed.games.titles import names_own_game
from plybreed.records import movetext
from plybreed.records.replay import Record, replay
from plybreed.records.transcript import Headed, Transcript
from plybreed.support.errors import InputError, quote

RESULTS = ("1-0", "0-1", "1/2-1/2", "*")
USUAL_GAME = "chess"
USUAL_VARIANTS = ("standard", "normal", "from position", "fromposition")


def read(number: int, transcript: Transcript, game: Game | None) -> Record:
    played = _game_of(transcript.tag("Variant"), game)
    record = replay(number, transcript, [played])
    if record.misfit and played.title == USUAL_GAME:  # a move's number may lack its dot
        moves = [move for move in transcript.moves if not str(move).isdigit()]
        if len(moves) < len(transcript.moves):
            return replay(number, replace(transcript, moves=moves, course=None), [played])
    return record


def _game_of(variant: str, given: Game | None) -> Game:
    if variant.lower() in USUAL_VARIANTS or not (variant or given):
        variant = USUAL_GAME
    if given and variant in ("", given.title):
        return given
    try:
        return stored_game(variant, given)
    except InputError:
        if names_own_game(variant) or variant.startswith("openspiel:"):
            raise
        raise InputError(
            f"It is the variant {quote(variant)}, which plybreed does not play."
        ) from None


def write(games: Sequence[Headed]) -> list[str]:
    title = games[0][0].game.title
    tags = {} if title == USUAL_GAME else {"Variant": title}
    results = [played.pgn_result for played, _ in games]
    return movetext.write_games(games, results, tags, terminators=results)
