"""The names that earlier releases used, and what each is now.

A stored file is read through this table. An old name that is typed is refused, with its new one.
"""

import re
from collections.abc import Collection, Mapping
from typing import Any

OLD_NAMES = {
    "player option": {"patience": "timeout", "table": "hash"},
    "metric": {"fitness": "benchmark_score"},
    "search feature": {
        "correction": "correction-history",
        "exchanges": "see",
        "extensions": "check-extension",
        "forced": "single-reply-extension",
        "nearby": "near-stones",
        "parries": "threat-replies",
        "passing": "null-move",
        "recall": "tt-eval",
        "reductions": "lmr",
        "sequels": "continuation-history",
        "table": "tt-cutoffs",
        "thinning": "lmp",
    },
    "setting": {
        "design.memory": "design.recurrent_units",
        "design.view": "design.encoding",
        "genome.others": "genome.default_bounds",
        "genome.start": "genome.init_range",
        "hall": "hall_of_fame",
        "learning.first_trust": "learning.initial_search_weight",
        "learning.foresight": "learning.td_lambda",
        "learning.halving": "learning.decay_generations",
        "learning.network_rate": "learning.nnue_learning_rate",
        "learning.passes": "learning.epochs",
        "learning.rate": "learning.learning_rate",
        "learning.spread": "learning.league_rate_ratio",
        "learning.steadying": "learning.activity_regularization",
        "learning.table_rate": "learning.table_learning_rate",
        "learning.trust": "learning.search_weight",
        "learning.trust_generations": "learning.search_weight_generations",
        "learning.updates": "learning.replay_ratio",
        "learning.window": "learning.replay_window",
        "learning.window_megabytes": "learning.replay_megabytes",
        "selection.parents_survive": "selection.elitism",
        "shape.anywhere": "shape.weight_sharing",
        "shape.blocks": "shape.ntuple_blocks",
        "shape.hidden": "shape.nnue_units",
        "shape.lines": "shape.ntuple_lines",
        "shape.squares": "shape.piece_square_tables",
        "variation.crossover": "variation.crossover_rate",
        "variation.rate": "variation.mutation_rate",
    },
}
OLD_SETTINGS = {new: old for old, new in OLD_NAMES["setting"].items()}
_OPTION = re.compile(r"(?<=,)(\w+)=([^,/\\]*)(?=,|$)")


def successor(name: str, known: Collection[str]) -> str | None:
    """Whichever of `known` was once called `name`. A setting may be given without its table."""
    pairs = [pair for names in OLD_NAMES.values() for pair in names.items()]
    pairs += [(old.rpartition(".")[2], new.rpartition(".")[2]) for old, new in pairs]
    return next((new for old, new in pairs if old == name and new in known), None)


def migrate_feature(name: Any) -> Any:
    return OLD_NAMES["search feature"].get(str(name).strip().lower(), name)


def migrate_player(text: str) -> str:
    """A player's text, as an event stored it."""

    def migrate(option: re.Match[str]) -> str:
        key, value = option.groups()
        if key == "without":
            value = "+".join(map(migrate_feature, value.split("+")))
        return f"{OLD_NAMES['player option'].get(key, key)}={value}"

    return _OPTION.sub(migrate, text)


def from_player_file(table: str, settings: object) -> object:
    """A brain's settings keep their old names in its file, because a player's id hashes them."""
    return _rekeyed(table, settings, OLD_NAMES["setting"]) if type(settings) is dict else settings


def to_player_file(table: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    return _rekeyed(table, settings, OLD_SETTINGS)


def _rekeyed(table: str, settings: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    prefix = f"{table}."
    return {names.get(prefix + key, key).removeprefix(prefix): it for key, it in settings.items()}
