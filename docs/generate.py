"""Writes three pages of docs/reference from the code, each from its notice on.

`make docs` runs it, and a test checks that it has been.
"""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomli_w
import typer

import plybreed
from plybreed import kit, parts
from plybreed.arena.events.matches import MatchResult
from plybreed.arena.events.standings import Standing, TournamentResult
from plybreed.cli import build_app
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.interop.datasets.writing import Dataset
from plybreed.players.player import Player
from plybreed.search.analysis import Analysis
from plybreed.support.settings import Settings
from plybreed.training.evolution.genomes import GENOMES
from plybreed.training.evolution.recipe import OPERATORS
from plybreed.training.recipe import Recipe
from plybreed.training.run_loop import Run
from plybreed.training.trainers import TRAINERS

NOTICE = (
    "<!-- docs/generate.py writes the rest from the code. Edit the code, and run `make docs`. -->"
)
PUBLIC_METHODS = {
    Game: ["position", "plane_names"],
    Position: [
        *("legal_moves", "play", "mover", "outcome", "pieces", "view", "chances", "rolled"),
        *("to_array", "features"),
    ],
    Player: ["analyse", "weights", "weight_names", "with_weights", "save"],
    Run: ["metrics"],
    parts.Brain: ["from_fields", "fields", "value_function", "policy"],
    parts.Searcher: ["score_moves"],
    parts.Selection: ["select", "check"],
}


def commands() -> Iterator[str]:
    for name, command in typer.main.get_command(build_app()).commands.items():
        context = typer.Context(command, info_name=name)
        usage = re.sub("[{}]", "", " ".join(command.collect_usage_pieces(context)))
        yield f"## {name}"
        yield command.help
        yield f"```text\nplybreed {name} {usage}\n```"
        records = filter(None, (it.get_help_record(context) for it in command.params))
        yield _table(
            ["Argument", "Meaning"],
            [[f"`{re.sub(' <.*>', '', flag)}`", about] for flag, about in records],
        )


def settings() -> Iterator[str]:
    yield "## Every recipe"
    yield from _settings(Recipe, "", {"origin"})  # which only a run writes
    seen = set(Recipe.model_fields)
    for name, method in TRAINERS.built_in.items():
        yield f"## Trainer: {name}"
        base = {"islands": "evolution", "styles": "evolution", "auto": "self-play"}.get(name)
        inherited = TRAINERS[base].recipe.model_fields if base else {}
        yield f"It takes the settings of {base} too." if base else ""
        yield from _settings(method.recipe, "", {*seen, *inherited, *OPERATORS, "genome"})
    for name, genome in GENOMES.items():
        yield f"## Genome: {name}"
        yield from _settings(genome, "genome.", set())
    for role, registry in OPERATORS.items():
        for name, operator in registry.built_in.items():
            yield f"## {role.capitalize()}: {name}"
            yield _prose(operator.__doc__)
            yield from _settings(operator, f"{role}.", {"kind"})


def python() -> Iterator[str]:
    for module, guide in ((plybreed, "python"), (kit, "your-game"), (parts, "extending")):
        yield f"## {module.__name__}"
        yield f"See [the guide](../guides/{guide}.md)."
        for name in module.__all__:
            yield from _member(name, getattr(module, name))
    yield "## What the functions return"
    for kind in (Analysis, MatchResult, TournamentResult, Standing, Run, Dataset):
        yield from _member(kind.__name__, kind)


def _settings(model: type[Settings], prefix: str, skipped: set[str]) -> Iterator[str]:
    if rows := list(_setting_rows(model, prefix, skipped)):
        yield _table(["Setting", "Default", "Meaning"], rows)


def _setting_rows(model: type[Settings], prefix: str, skipped: set[str]) -> Iterator[list[str]]:
    for name, field in model.model_fields.items():
        kinds = [field.annotation, *getattr(field.annotation, "__args__", ())]
        section = next(
            (it for it in kinds if inspect.isclass(it) and issubclass(it, Settings)), None
        )
        if name in skipped:
            continue
        if section:
            yield from _setting_rows(section, f"{prefix}{name}.", set())
            continue
        assert model.describe(name), f"{model.__name__}.{name} needs a docstring"
        yield [f"`{prefix}{name}`", _default(field), model.describe(name)]


def _default(field: Any) -> str:
    if field.is_required():
        return "Required"
    value = field.get_default(call_default_factory=True)
    written = "" if value is None else tomli_w.dumps({"x": value}).removeprefix("x = ")
    on_one_line = re.sub(r",? ?(?=])|(?<=\[) ", "", " ".join(written.split()))
    return f"`{on_one_line}`" if written else "None"


def _member(name: str, value: Any) -> Iterator[str]:
    if inspect.isfunction(inspect.unwrap(value)):
        yield from (
            f"### {name}",
            f"```text\n{name}{_signature(value)}\n```",
            _prose(value.__doc__),
        )
    elif inspect.isclass(value):
        yield from (f"### {name}", _prose(value.__doc__))
        rows = [*_attributes(value), *(_method(value, it) for it in PUBLIC_METHODS.get(value, ()))]
        plain, rows = [name for name, about in rows if not about], [row for row in rows if row[1]]
        yield f"It has {', '.join(plain)}{', and these:' if rows else '.'}" if plain else ""
        yield _table(["Member", "Meaning"], rows) if rows else ""
    else:
        yield from (f"### {name}", f"The constant {value}.")


def _attributes(kind: type) -> list[list[str]]:
    """Those of a record, each with the docstring under it."""
    if kind in (Game, Position, Player) or issubclass(kind, Exception):
        return []
    declared = r'^    (\w+)(?:: | = auto).*\n(?:    """((?s:.*?))""")?'
    return [
        [f"`{name}`", about] for name, about in re.findall(declared, inspect.getsource(kind), re.M)
    ]


def _method(kind: type, name: str) -> list[str]:
    member = getattr(kind, name)
    call = "" if isinstance(member, property) else _signature(member)
    assert member.__doc__, f"{kind.__name__}.{name} needs a docstring"
    return [f"`{name}{call}`", member.__doc__]


def _signature(function: Any) -> str:
    parameters = inspect.signature(function).parameters.values()
    bare = [it.replace(annotation=it.empty) for it in parameters if it.name != "self"]
    return str(inspect.Signature(bare))


def _prose(docstring: str | None) -> str:
    """A record without one is given its own signature, which says nothing new."""
    return "" if re.match(r"\w+\(", docstring or "") else inspect.cleandoc(docstring or "")


def _table(heading: list[str], rows: list[list[str]]) -> str:
    def cell(text: str) -> str:
        return " ".join(text.split()).replace("|", " / ")

    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join(f"| {' | '.join(map(cell, line))} |" for line in lines)


def pages() -> dict[Path, str]:
    texts = {}
    for page in (commands, settings, python):
        path = Path(__file__).with_name("reference") / f"{page.__name__}.md"
        introduction, _ = path.read_text("utf-8").split(NOTICE)
        texts[path] = introduction + "\n\n".join(filter(None, [NOTICE, *page()])) + "\n"
    return texts


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
