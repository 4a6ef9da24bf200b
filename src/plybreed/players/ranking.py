"""Which built-in player a game should have, where nobody has named one."""

from plybreed.games.game import Game
from plybreed.players.built_in import built_in_for


def strongest_first(game: Game) -> list[str]:
    """Where nothing can guess at what is hidden, none that searches can play."""
    names = ["random"] if game.cannot_guess else built_in_for(game)[::-1]
    if names[0] == "classic" and not has_own_evaluation(game):
        names.sort(key=lambda name: name != "mcts")
    return names


def has_own_evaluation(game: Game) -> bool:
    """Whether it is a duel, of which `classic` knows more than the count of pieces."""
    classic = game.evaluations["classic"]
    is_weighted = any(it.weight for it in classic.features.values())
    return is_weighted and classic is not game.evaluations.get("material") and game.is_duel
