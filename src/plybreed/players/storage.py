"""Player files: a header that says what the brain is for, then the brain's own fields.

A brain with arrays is one safetensors file, whose only metadata is the rest as TOML.
"""

import logging
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors.numpy
import tomli_w

from plybreed.brains.brain import Brain
from plybreed.brains.ladders import Ladder
from plybreed.games.caching import kept_for_each_game
from plybreed.games.catalogue import stored_game
from plybreed.games.game import Game
from plybreed.games.titles import are_variants, names_own_game
from plybreed.records.file_kinds import Kind, expecting
from plybreed.support.errors import InputError, quote
from plybreed.support.files import check_format, parse_toml, read_toml
from plybreed.support.registry import Registry
from plybreed.support.writing import check_new_file, replacing

FORMAT = 1
CHAMPION = "champion"
TEXT_SUFFIX, TENSOR_SUFFIX = SUFFIXES = ".toml", ".safetensors"
HEADER_KEYS = (
    "format",
    "game",
    "rules",
    "fingerprints",
    "brain",
    "searcher",
    "started_from",
    "ladder",
)
FINGERPRINTED = ("the rules", "features")  # the parts of a game that a player is fitted to
METADATA_KEY = "plybreed"
MAX_TENSOR_BYTES = 64_000_000
OWN_BRAINS = {
    "script": "plybreed.brains.scripts.brain:ScriptBrain",
    "guide": "plybreed.brains.scripts.guide:GuideBrain",
    "weights": "plybreed.brains.weights:WeightsBrain",
    "mlp": "plybreed.brains.networks.mlp:MlpBrain",
    "spatial": "plybreed.brains.networks.spatial:SpatialBrain",
    "learned": "plybreed.brains.learned.brain:LearnedBrain",
    "td": "plybreed.brains.learned.td.brain:TdBrain",
    "policy": "plybreed.brains.policy.brain:PolicyBrain",
    "cfr": "plybreed.brains.mixed.brain:MixedBrain",
    "playouts": "plybreed.brains.predictors:PlayoutBrain",
    "solved": "plybreed.search.solving.brain:SolvedBrain",
    "resnet": "plybreed.brains.resnet.brain:ResNetBrain",
}
BRAINS = Registry[type[Brain]]("brain", Brain, OWN_BRAINS)

log = logging.getLogger(__name__)


class StoredPlayer(NamedTuple):
    game: Game
    """The game that it was made for."""
    brain: Brain


class Header(NamedTuple):
    game: str
    kind: type[Brain]


def suffix_for(brain: Brain) -> str:
    has_arrays = any(isinstance(field, np.ndarray) for field in brain.fields().values())
    return TENSOR_SUFFIX if has_arrays else TEXT_SUFFIX


def write_player(path: Path, game: Game, brain: Brain) -> None:
    header: dict[str, object] = {
        "format": FORMAT,
        "game": game.title,
        "rules": game.rules_version,
        "brain": brain.kind,
    }
    if game.fingerprints:
        header["fingerprints"] = [game.fingerprints[name] for name in FINGERPRINTED]
    if brain.searcher != type(brain).searcher:
        header["searcher"] = brain.searcher
    if brain.started_from:
        header["started_from"] = list(brain.started_from)
    if brain.ladder:
        header["ladder"] = brain.ladder.fields()
    fields = header | brain.fields()
    # safetensors scrambles an array that is not contiguous.
    tensors = {
        key: np.ascontiguousarray(it) for key, it in fields.items() if isinstance(it, np.ndarray)
    }
    text = tomli_w.dumps({key: it for key, it in fields.items() if key not in tensors})
    with replacing(path) as file:
        file.write(
            safetensors.numpy.save(tensors, {METADATA_KEY: text}) if tensors else text.encode()
        )


def save_player(path: Path, game: Game, brain: Brain) -> Path:
    """As `write_player`, to a path that a user chose."""
    if brain.kind not in BRAINS:
        raise InputError(f"A {brain.kind} brain has nothing to save.")
    if path.suffix.lower() != (suffix := suffix_for(brain)):
        raise InputError(f"A {brain.kind} brain is saved as {suffix}: try {path.stem}{suffix}.")
    check_new_file(path, force=True)
    if path.exists() and not read_header(path):
        raise InputError(f"{path} exists and is no player, so it is kept. Choose another name.")
    write_player(path, game, brain)
    return path


def find_champion(folder: Path) -> Path | None:
    return next(filter(Path.exists, (folder / (CHAMPION + suffix) for suffix in SUFFIXES)), None)


def read_player(path: Path, game: Game | None) -> StoredPlayer:
    """Read a player file or a run folder's champion, to play `game` or else its own."""
    if path.is_dir():
        if (champion := find_champion(path)) is None:
            raise InputError(
                f"The folder {path} has no {CHAMPION}{' or '.join(SUFFIXES)}. If it is an "
                "unfinished run, give it to `plybreed train` to finish it."
            )
        path = champion
    with expecting(path, Kind.PLAYER):
        fields = _read_tensors(path) if path.suffix.lower() == TENSOR_SUFFIX else read_toml(path)
        check_format(fields.pop("format", None), FORMAT, path)
        recorded, title = fields.pop("fingerprints", None), str(fields.get("game"))
        try:
            player = _read_fields(fields, game)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    if names_own_game(title) and title != player.game.title:
        _note_variant(player.game, path, title)
        return player
    recorded = recorded if isinstance(recorded, list) else ()
    for name, made_for in zip(FINGERPRINTED, recorded, strict=False):
        if player.game.fingerprints.get(name, made_for) != made_for:
            _note_change(player.game, path, name.removeprefix("the "))
    return player


@kept_for_each_game
def _note_variant(game: Game, path: Path, title: str) -> None:
    log.warning("Note: %s was made for %s, and is playing %s.", path, quote(title), game.title)


@kept_for_each_game
def _note_change(game: Game, path: Path, part: str) -> None:
    """Once, however often the file is read."""
    log.warning("Note: %s was made for other %s than %s has now.", path, part, game)


def read_header(path: Path) -> Header | None:
    """What a file says that it is, if it is a player's. No tensor is read."""
    try:
        if path.suffix.lower() == TENSOR_SUFFIX:
            with safetensors.safe_open(path, "numpy") as file:
                fields = parse_toml(file.metadata()[METADATA_KEY])
        else:
            fields = read_toml(path) if path.suffix.lower() == TEXT_SUFFIX else {}
        return None if "trainer" in fields else Header(str(fields["game"]), BRAINS[fields["brain"]])
    except (safetensors.SafetensorError, OSError, ValueError, TypeError, KeyError):
        return None


def _read_tensors(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_TENSOR_BYTES and not _is_solution(path):
        raise InputError(f"{path} is larger than the limit of {MAX_TENSOR_BYTES:,} bytes.")
    try:
        with safetensors.safe_open(path, "numpy") as file:
            header = (file.metadata() or {}).get(METADATA_KEY)
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 - no dict
        fields = parse_toml(header or "")
    except (safetensors.SafetensorError, OSError, ValueError, TypeError) as error:
        raise InputError(f"{path} is cut short, damaged, or no weights file ({error}).") from None
    if header is None or tensors.keys() & {*HEADER_KEYS, *fields}:
        raise InputError(f"{path} holds tensors, but is not a plybreed player.")
    return fields | tensors


def _is_solution(path: Path) -> bool:
    """That is as large as its game, and not as a recipe chose."""
    header = read_header(path)
    return header is not None and header.kind.kind == "solved"


def check_rules_version(version: object, game: Game) -> None:
    if version != game.rules_version:
        raise InputError(
            f"It was made under version {version!r} of {game.name}'s rules, "
            f"and this plybreed has version {game.rules_version}."
        )


def _read_fields(fields: dict[str, Any], wanted: Game | None) -> StoredPlayer:
    if fields.keys() & {"trainer", "extends"}:
        raise InputError("It names a trainer, as only a recipe does.")
    title = _take_text(fields, "game", "gomoku,size=10")
    is_variant = wanted and names_own_game(title) and are_variants(title, wanted.title)
    game = stored_game(wanted.title if wanted and is_variant else title, wanted)
    if wanted and wanted.name != game.name:
        raise InputError(f"This is a player for {game}, and cannot play {wanted}.")
    kind = BRAINS.name(_take_text(fields, "brain", "script"))
    check_rules_version(fields.pop("rules", game.rules_version), game)
    searcher = _take_text(fields, "searcher", "mcts") if "searcher" in fields else None
    sources = fields.pop("started_from", [])
    if not isinstance(sources, list) or not all(isinstance(it, str) for it in sources):
        raise InputError("started_from is a list of texts.")
    ladder = Ladder.from_fields(fields.pop("ladder")) if "ladder" in fields else None
    brain = BRAINS[kind].from_fields(fields, wanted or game).descended_from(sources)
    if wanted is None or wanted.title == title:  # it says nothing of another variant
        brain = brain.with_ladder(ladder)
    return StoredPlayer(game, brain.under(searcher) if searcher else brain)


def _take_text(fields: dict[str, Any], key: str, example: str) -> str:
    if not isinstance(fields.get(key), str):
        raise InputError(f'A player file needs a line such as {key} = "{example}".')
    return fields.pop(key)
