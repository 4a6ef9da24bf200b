"""A player's options, from `SOURCE[,option=value...]`."""

import math
import os
import re
from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType

from plybreed.players.built_in import BUILT_IN
from plybreed.search.alpha_beta.features import FEATURES, feature_name
from plybreed.search.clocks import read_clock, read_seconds
from plybreed.search.levels import LEVELS, TOP_LEVEL, Level, level_at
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
from plybreed.support.errors import InputError, check_range, known_name, quote, suggest
from plybreed.support.files import find_path
from plybreed.support.old_names import OLD_NAMES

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
TREE_SWITCHES, TREE_NUMBERS = ("rave", "mast", "solver"), {"exploration": 100, "playouts": 1}
TREE_OPTIONS = (*TREE_NUMBERS, *TREE_SWITCHES)
TIME_OPTIONS = ("time", "clock", "timeout")
COMMON_OPTIONS = ("name", "book")
OPTIONS = (*COMMON_OPTIONS, *ENGINE_OPTIONS, *TREE_OPTIONS, "samples", "timeout", "dir")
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
        if key.lower() in map(str.lower, options):
            raise InputError(f"The player option {quote(key)} is given twice.")
        text, options[key] = rest, value
        options.typed = (f"{key}={value}", *options.typed)
    return text, options


def _names_a_source(text: str) -> bool:
    source, _ = split_options(text)
    return source.strip().lower() in BUILT_IN or find_path(source) is not None


class Options(dict[str, str]):
    """Options as typed, with a reader for each kind of value."""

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

    def timeout(self) -> float | None:
        return read_seconds("timeout", self["timeout"]) if "timeout" in self else None

    def _switch(self, key: str, default: bool) -> bool:
        return (
            known_name(self.get(key, str(default)), ("true", "false"), f"value of {key}") == "true"
        )

    def limits(self, levels: Sequence[Level] = LEVELS) -> Limits:
        level = self._level(levels)
        without = frozenset(map(feature_name, filter(None, self.get("without", "").split("+"))))
        return Limits(
            depth=self._whole_number(
                "depth", MAX_DEPTH, MAX_DEPTH if self.bounded else DEFAULT_DEPTH
            ),
            nodes=min(self._whole_number("nodes", MAX_NODES, MAX_NODES), level.nodes),
            seconds=read_seconds("time", self["time"]) if "time" in self else None,
            clock=read_clock(self["clock"]) if "clock" in self else None,
            hash_megabytes=self._whole_number("hash", MAX_HASH_MEGABYTES, DEFAULT_HASH_MEGABYTES),
            ordering=self._switch("ordering", True),
            without=without if self._switch("selective", True) else frozenset(FEATURES),
            oversight=level.oversight,
            samples=self._whole_number("samples", MAX_SAMPLES, 1) if "samples" in self else None,
            tree_options=tuple(
                (key, self._tree_option(key)) for key in TREE_OPTIONS if key in self
            ),
            margins=Margins._make(
                self._number(key, MAX_MARGIN) if key in self else usual
                for key, usual in zip(MARGIN_OPTIONS, Margins(), strict=True)
            ),
            threads=self._whole_number("threads", MAX_THREADS, 1),
        )

    def _tree_option(self, key: str) -> float:
        if key in TREE_SWITCHES:
            return self._switch(key, True)
        return self._number(key, TREE_NUMBERS[key])

    def _number(self, key: str, most: float, least: float = 0) -> float:
        try:
            number = float(self[key])
        except ValueError:
            number = math.nan
        if not least <= number <= most:
            raise InputError(
                f"{key} needs a number from {least} to {most}, not {quote(self[key])}."
            )
        return number

    def _level(self, levels: Sequence[Level]) -> Level:
        """The top one holds nothing back, so its nodes count only where no other limit is given."""
        number = self._number("level", TOP_LEVEL, least=1) if "level" in self else TOP_LEVEL
        if number == TOP_LEVEL and self.keys() & LIMIT_OPTIONS != {"level"}:
            return Level(MAX_NODES, 0)
        return level_at(number, levels)

    def _whole_number(self, key: str, most: int, default: int) -> int:
        text = self.get(key, str(default))
        if not re.fullmatch(r"[0-9][0-9_]{0,24}(?<!_)", text) or "__" in text:
            raise InputError(f"{key} needs a whole number, not {quote(text)}.")
        return check_range(key, int(text), 1, most)
