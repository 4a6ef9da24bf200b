"""A player's options, from `SOURCE[,option=value...]`."""

import os
import re
from collections.abc import Collection, Mapping
from types import MappingProxyType

from plybreed.brains.ladders import TOP_LEVEL, Ladder, Level
from plybreed.players.built_in import BUILT_IN
from plybreed.search.alpha_beta.features import FEATURES, feature_name
from plybreed.search.clocks import read_clock, read_seconds
from plybreed.search.levels import ALPHA_BETA, Efforts
from plybreed.search.limits import (
    DEFAULT_DEPTH,
    DEFAULT_HASH_MEGABYTES,
    MAX_DEPTH,
    MAX_HASH_MEGABYTES,
    MAX_MARGIN,
    MAX_NODES,
    MAX_SAMPLES,
    MAX_THREADS,
    Limits,
    Margins,
)
from plybreed.support.errors import InputError, check_range, quote, suggest
from plybreed.support.files import find_path
from plybreed.support.old_names import OLD_NAMES
from plybreed.support.options import TypedOptions

LIMIT_OPTIONS = ("depth", "nodes", "time", "clock", "level")
MARGIN_OPTIONS = tuple(f"{name}_margin" for name in Margins._fields)
ENGINE_OPTIONS = (
    *LIMIT_OPTIONS,
    "search",
    "ordering",
    "hash",
    "selective",
    "without",
    "threads",
    *MARGIN_OPTIONS,
)
TREE_SWITCHES = "rave", "mast", "solver"
TREE_NUMBERS = {"exploration": 100, "playouts": 1, "horizon": 2000, "candidates": 10_000}
CALIBRATION = {"sharpness": 10, "optimism": 10}  # which change what it states, and never a move
TREE_NUMBERS |= CALIBRATION
TREE_OPTIONS = (*TREE_NUMBERS, *TREE_SWITCHES)
TIME_OPTIONS = ("time", "clock", "timeout")
COMMON_OPTIONS = ("name", "book")
OPTIONS = (*COMMON_OPTIONS, *ENGINE_OPTIONS, *TREE_OPTIONS, "samples", "timeout", "dir", "keep")
ENGINES_OWN = "option."  # starts the name of an outside engine's option


def split_options(text: str) -> tuple[str, "Options"]:
    """Peel known options off the right, so that the path on the left may hold commas.

    A path may end like an option too. It is kept whole if less of it names nothing, or if a slash
    follows it.
    """
    options = Options()
    while "," in text:
        rest, _, last = text.rpartition(",")
        if find_path(text) and (text.endswith(("/", os.sep)) or not _names_a_source(rest)):
            break
        key, equals, value = (part.strip() for part in last.partition("="))
        own = key.lower().startswith(ENGINES_OWN)
        key = ENGINES_OWN + key[len(ENGINES_OWN) :] if own else key.lower()
        if equals and key in OLD_NAMES["player option"]:
            raise InputError(f"Unknown player option {quote(key)}. {suggest(key, OPTIONS)}")
        if not equals or not (own or key in OPTIONS):
            break
        options.add(key, value, "player option")
        text, options.typed = rest, (f"{key}={value}", *options.typed)
    return text, options


def _names_a_source(text: str) -> bool:
    source, _ = split_options(text)
    return source.strip().lower() in BUILT_IN or find_path(source) is not None


class Options(TypedOptions):
    typed: tuple[str, ...] = ()
    """Each as `key=value`, in the order given."""
    defaults: Mapping[str, str] = MappingProxyType({})
    """A command's, for the players that can take them."""
    lenient = False
    """Whether those that a player cannot take are dropped, as a folder's are."""

    def allow_only(self, allowed: Collection[str], reason: str) -> "Options":
        """These options, and the defaults that are allowed too."""
        own = {
            key: it for key, it in self.items() if key.split(".")[0] in (*allowed, *COMMON_OPTIONS)
        }
        if (refused := self.keys() - own.keys()) and not self.lenient:
            raise InputError(f"{reason}, so it takes no {quote(min(refused))}.")
        overruled = ("clock",) if "time" in self else ()
        taken = (self.defaults.keys() & allowed).difference(overruled)
        return Options({key: self.defaults[key] for key in taken} | own)

    @property
    def bounded(self) -> bool:
        return bool(self.keys() & LIMIT_OPTIONS)

    def default_to_top_level(self) -> None:
        """Unless it has some limit."""
        if not self.bounded and not self.defaults.keys() & LIMIT_OPTIONS:
            self.defaults = {**self.defaults, "level": str(TOP_LEVEL)}

    def for_engine(self) -> dict[str, str]:
        own = {
            key[len(ENGINES_OWN) :]: it for key, it in self.items() if key.startswith(ENGINES_OWN)
        }
        for text in (*own, *own.values()):
            if not text.isprintable():
                raise InputError(
                    f"An engine's option must be plain text on one line: {quote(text)}."
                )
        return own

    def rules_kept(self) -> set[int]:
        """The numbers of a script's rules, or none if it keeps them all."""
        numbers = self["keep"].split("+") if "keep" in self else []
        if not all(re.fullmatch(r"\s*[0-9]{1,9}\s*", it) for it in numbers):
            raise InputError(f"keep takes rules' numbers, as in 1+4+5, not {quote(self['keep'])}.")
        return set(map(int, numbers))

    def timeout(self) -> float | None:
        return read_seconds("timeout", self["timeout"]) if "timeout" in self else None

    def limits(self, efforts: Efforts = ALPHA_BETA, ladder: Ladder | None = None) -> Limits:
        level = self._level(efforts, ladder or efforts.usual_ladder())
        without = frozenset(map(feature_name, filter(None, self.get("without", "").split("+"))))
        return Limits(
            depth=self._count("depth", MAX_DEPTH, MAX_DEPTH if self.bounded else DEFAULT_DEPTH),
            nodes=min(self._count("nodes", MAX_NODES, MAX_NODES), level.nodes),
            seconds=read_seconds("time", self["time"]) if "time" in self else None,
            clock=read_clock(self["clock"]) if "clock" in self else None,
            hash_megabytes=self._count("hash", MAX_HASH_MEGABYTES, DEFAULT_HASH_MEGABYTES),
            ordering=self.switch("ordering", True),
            without=without if self.switch("selective", True) else frozenset(FEATURES),
            oversight=level.oversight if "level" in self else None,
            samples=self._count("samples", MAX_SAMPLES, 1) if "samples" in self else None,
            tree_options=tuple(
                (key, self._tree_option(key)) for key in TREE_OPTIONS if key in self
            ),
            margins=Margins._make(
                self.number(key, 0, MAX_MARGIN) if key in self else usual
                for key, usual in zip(MARGIN_OPTIONS, Margins(), strict=True)
            ),
            threads=self._count("threads", MAX_THREADS, 1),
        )

    def _tree_option(self, key: str) -> float:
        if key in TREE_SWITCHES:
            return self.switch(key, True)
        if key == "candidates":
            return self._count(key, TREE_NUMBERS[key], 1)
        return self.number(key, 0, TREE_NUMBERS[key])

    def _level(self, efforts: Efforts, ladder: Ladder) -> Level:
        """Beside another limit the top one holds nothing back, and fractions lead up to that."""
        number = self.number("level", 1, TOP_LEVEL) if "level" in self else TOP_LEVEL
        if self.keys() & LIMIT_OPTIONS == {"level"}:
            return ladder.level_at(number)
        if number == TOP_LEVEL:
            return Level(MAX_NODES, 0)
        return ladder._replace(levels=(*ladder.levels[:-1], efforts.level(1))).level_at(number)

    def _count(self, key: str, most: int, default: int) -> int:
        return check_range(key, self.whole_number(key, default), 1, most)
