"""Every game, by name."""

from plybreed.errors import known_name
from plybreed.games.game import Game
from plybreed.games.mnk.game import KINDS as MNK_KINDS
from plybreed.games.options import GameKind, read_options

GAMES: dict[str, GameKind] = {**MNK_KINDS}


def load_game(text: str) -> Game:
    """The game that `text` names, such as `tictactoe` or `gomoku,size=10`."""
    name, *settings = text.split(",")
    name = known_name(name, GAMES, "game")
    return GAMES[name].build(**read_options(name, GAMES[name], settings))
