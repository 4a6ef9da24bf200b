"""PGN. It is chess unless a Variant tag names another of our games."""

from plybreed.games.catalogue import load_game, stored_game
from plybreed.games.game import Game
from plybreed.games.titles import names_own_game
from plybreed.records import movetext
from plybreed.records.replay import Record, replay
from plybreed.records.transcript import Heading, PlayedGame, Transcript
from plybreed.support.errors import InputError, quote

RESULTS = ("1-0", "0-1", "1/2-1/2", "*")
USUAL_GAME = "chess"
USUAL_VARIANTS = ("standard", "normal", "from position", "fromposition")


def read(number: int, transcript: Transcript, game: Game | None) -> Record:
    variant = transcript.tag("Variant")
    if variant.lower() in USUAL_VARIANTS or not (variant or game):
        variant = USUAL_GAME
    try:
        played = game if game and not variant else stored_game(variant, game)
    except InputError:
        if names_own_game(variant) or variant.startswith("openspiel:"):
            raise
        raise InputError(
            f"It is the variant {quote(variant)}, which plybreed does not play."
        ) from None
    if played == load_game(USUAL_GAME):  # a move's number may lack its dot
        transcript.moves = [move for move in transcript.moves if not str(move).isdigit()]
    return replay(number, transcript, [played])


def write(played: PlayedGame, heading: Heading) -> str:
    title = played.position.game.title
    tags = {} if title == USUAL_GAME else {"Variant": title}
    result = played.pgn_result
    return movetext.write_game(played, heading, result, tags, terminator=result)
