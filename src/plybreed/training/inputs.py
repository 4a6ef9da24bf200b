"""What a run depends on besides its recipe, and the way on if that has changed."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from plybreed.games.game import Game
from plybreed.players.player import Player
from plybreed.players.storage import find_champion
from plybreed.support.errors import InputError
from plybreed.support.files import find_path
from plybreed.support.inputs.fingerprints import file_fingerprint, without_folders
from plybreed.support.inputs.record import Inputs
from plybreed.training.evolution.own_operators import Operators
from plybreed.training.folder import RunFolder
from plybreed.training.policy.recipe import PolicyRecipe
from plybreed.training.recipe import Recipe
from plybreed.training.replay import SAMPLES_FOLDER
from plybreed.training.starting import Start


def run_inputs(
    recipe: Recipe, game: Game, operators: Operators, opponents: Sequence[Player]
) -> Inputs:
    """A file that is gone is none of them, since the run has taken what it needs from it."""
    rules = {name: it for name, it in game.fingerprints.items() if name != "move_name"}
    given = {without_folders(it.name): it for it in opponents}
    measure = recipe.measure.model_copy(update={"fitted": False})  # a fit follows from the rules
    usual = {name: brain.identity() for name, brain in measure.brains(game).items()}
    values: dict[str, object] = {f"{name} in {game.title}": it for name, it in rules.items()}
    values |= {f"the {role}": function for role, function in operators.items()}
    values["the opponents"] = given or usual
    if isinstance(recipe, PolicyRecipe) and recipe.teacher.weight:
        values["the teacher"] = recipe.teacher.brain(game).identity()
    for number, text in enumerate(recipe.start_from, 1):
        with suppress(InputError):
            identity = Start.load(text, game).brain.identity()
            values[f"the starting player {number} ({without_folders(text)})"] = identity
    for number, text in enumerate(getattr(recipe, "data", None) or (), 1):
        if found := _data_fingerprints(find_path(text)):
            values[f"the data source {number} ({without_folders(text)})"] = found
    return Inputs(values)


def _data_fingerprints(path: Path | None) -> list[str]:
    files = sorted((path / SAMPLES_FOLDER).glob("*")) if path and path.is_dir() else [path]
    return list(filter(None, map(file_fingerprint, filter(None, files))))


def way_on(folder: RunFolder, check_start: Callable[[Mapping[str, object]], object]) -> str:
    """The run's player is offered only if a new run can start from it."""
    for player in filter(None, [find_champion(folder.path), *list(folder.hall().values())[-1:]]):
        with suppress(InputError):
            check_start({"start_from": [str(player)]})
            return f"start a new run from its player, with another --out and --from {player}"
    return "start afresh with another --out"
