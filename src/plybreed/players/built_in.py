"""The players that come with plybreed."""

from pathlib import Path
from typing import Any

from plybreed.brains.brain import Brain
from plybreed.brains.ladders import Ladder
from plybreed.brains.predictors import PlayoutBrain
from plybreed.brains.uniform import UniformBrain
from plybreed.brains.weights import WeightsBrain
from plybreed.games.caching import kept_for_each_game
from plybreed.games.game import Game
from plybreed.players.storage import BRAINS, TENSOR_SUFFIX, read_player
from plybreed.support.errors import InputError, known_name
from plybreed.support.files import read_toml

BUILT_IN = {
    "random": "Any legal move, in any game",
    "mcts": "Monte Carlo tree search, which plays any game from its rules alone",
    "reference": "A hand-written gomoku script that extends and blocks rows",
    "material": "Counts the pieces, in draughts, checkers and your own games",
    "zones": "Draughts and checkers: a man's worth depends on where it stands",
    "lecture": "A lecture's simple evaluations of tic-tac-toe and chess",
    "classic": "Each game's best hand-set evaluation, or else a few sensors fitted to random games",
    "champion": "The trained player that is shipped for each game",
}
CHAMPIONS = Path(__file__).parent / "champions"


def built_in_for(game: Game) -> list[str]:
    reference = ["reference"] if game.reference_scripts else []
    champion = ["champion"] if _champion_file(game).exists() else []
    return ["random", "mcts", *reference, *game.evaluations, *champion]


def built_in_brain(name: str, game: Game) -> Brain:
    name = known_name(name, BUILT_IN, "built-in player")
    if name == "random":
        return UniformBrain()
    if name == "mcts":
        return PlayoutBrain()
    if name == "reference" and game.reference_scripts:
        return BRAINS["script"].from_fields(game.reference_scripts, game)
    if name in game.evaluations:
        return WeightsBrain.hand_set(name, game)
    if name == "champion" and name in built_in_for(game):
        return _champion(game)
    raise InputError(f"{name} does not play {game.name}. Try: {', '.join(built_in_for(game))}.")


def evaluation_scale(game: Game) -> float:
    """The units for each logit of the expected score, in which the game's evaluations count."""
    return _record(game.name).get("scale", 1.0)


def champion_ladder(title: str) -> Ladder | None:
    """It was measured in the game's usual variant, and says nothing of another."""
    fields = _record(title).get("ladder")
    return Ladder.from_fields(fields) if fields else None


@kept_for_each_game
def _champion(game: Game) -> Brain:
    brain = read_player(_champion_file(game), game).brain.with_ladder(champion_ladder(game.title))
    return brain.under(_record(game.name).get("searcher", brain.searcher))


def _record(name: str) -> dict[str, Any]:
    return read_toml(CHAMPIONS / "record.toml").get(name, {})


def _champion_file(game: Game) -> Path:
    return CHAMPIONS / (game.name + TENSOR_SUFFIX)
