"""The players that need no file."""

from plybreed.brains.brain import Brain
from plybreed.brains.scripts.brain import ScriptBrain
from plybreed.brains.uniform import UniformBrain
from plybreed.brains.weights import WeightsBrain
from plybreed.errors import InputError, known_name
from plybreed.games.game import Game

BUILT_IN = {
    "random": "Any legal move, in any game",
    "reference": "A hand-written gomoku script that extends and blocks rows",
    "material": "Counts the pieces, in draughts, checkers and your own games",
    "zones": "Draughts and checkers: a man's worth depends on where it stands",
    "lecture": "A lecture's simple evaluations of tic-tac-toe and chess",
    "classic": "Each game's best hand-set evaluation",
}


def built_in_for(game: Game) -> list[str]:
    return ["random", *(["reference"] if game.reference_scripts else []), *game.evaluations]


def built_in_brain(name: str, game: Game) -> Brain:
    name = known_name(name, BUILT_IN, "built-in player")
    if name == "random":
        return UniformBrain()
    if name == "reference" and game.reference_scripts:
        return ScriptBrain.from_fields(game.reference_scripts, game)
    if name in game.evaluations:
        return WeightsBrain.hand_set(name, game)
    raise InputError(f"{name} does not play {game.name}. Try: {', '.join(built_in_for(game))}.")
