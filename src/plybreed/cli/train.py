"""`plybreed train`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from plybreed.cli.common import (
    AsJson,
    Scheduler,
    Workers,
    columns,
    command_line,
    path_argument,
    report,
    tell,
)
from plybreed.cli.match import describe_match
from plybreed.cli.progress import Display, clock
from plybreed.support.errors import InputError, quote

if TYPE_CHECKING:
    from plybreed.games.game import Game
    from plybreed.training.run_loop import Resumption, Run
    from plybreed.training.trainer import ChosenMethod

RecipeName = Annotated[
    str, Argument(metavar="RECIPE", help="A shipped name, a game, a TOML file, or a run to resume.")
]
OtherGame = Annotated[
    str | None, Option("--game", metavar="GAME", help="In place of the recipe's game.")
]
Generations = Annotated[int | None, Option(metavar="N", help="Stop at this total.")]
Minutes = Annotated[float | None, Option(metavar="M", help="Stop at this total.")]
Changes = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change a setting, such as population=64."),
]


def train(
    recipe: RecipeName,
    more_data: Annotated[list[str] | None, Argument(metavar="", hidden=True)] = None,
    game: OtherGame = None,
    start: Annotated[
        list[str] | None,
        Option("--from", metavar="PLAYER", help="Start from a saved player, not from zero."),
    ] = None,
    data: Annotated[
        list[str] | None,
        Option(metavar="FILE...", help="Fit to games or scored positions, in place of playing."),
    ] = None,
    out: Annotated[
        str | None,
        Option(
            metavar="DIR", help="The run's folder; a run there is resumed.  [default: new, in runs]"
        ),
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="In place of the recipe's seed.")] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    generations: Generations = None,
    minutes: Minutes = None,
    device: Annotated[
        str | None,
        Option(metavar="NAME", help="Where a network is fitted, such as cuda.  [default: cpu]"),
    ] = None,
    settings: Changes = None,
    status: Annotated[Path | None, Option(hidden=True)] = None,  # a file for the page to read
    as_json: AsJson = False,
) -> None:
    """Breed a player from a recipe, or resume a run."""
    from plybreed.native import working_time

    started = working_time()
    from plybreed.training.recipe_files import read_setting
    from plybreed.training.runs import gather_settings, open_run
    from plybreed.training.status import watched

    changes = dict(map(read_setting, settings or ()))
    if more_data and not data:
        raise InputError(f"train takes one recipe. If {quote(more_data[0])} is data, add --data.")
    sources = {"start_from": start or None, "data": [*data, *(more_data or ())] if data else None}
    limits = {"generations": generations, "minutes": minutes}
    given = gather_settings(changes, game=game, seed=seed, device=device, **limits, **sources)
    resumption = None
    try:
        with (
            watched(status) as watch,
            open_run(recipe, out, given, workers, scheduler) as resumption,
        ):
            watch.resumption = resumption
            run = train_in_view(resumption, started)
    except KeyboardInterrupt:
        if resumption:
            resume = command_line(
                "train", path_argument(resumption.folder.path), *_own_game(resumption.arena.game)
            )
            tell(f"\nSaved at generation {resumption.generation:,}. To resume:\n  {resume}")
        raise
    except OSError:
        if resumption and (kept := resumption.result):
            report(as_json, kept.summary(), _describe_run(kept, resumption))
        raise
    report(as_json, run.summary(), _describe_run(run, resumption))


def train_in_view(resumption: Resumption, started: float) -> Run:
    from plybreed.cli.training_view import TrainingView, show_ending

    recipe, workers = resumption.recipe, resumption.arena.workers
    action = (
        f"Resuming from generation {resumption.resumed_from:,}"
        if resumption.resumed_from
        else "Training"
    )
    tell(
        f"{action} in {resumption.folder.path}: {recipe.game}, seed {recipe.seed}, "
        f"{workers} worker{'s' * (workers > 1)}. Ctrl-C saves."
    )
    resumption.count_from(started)
    with Display() as display:
        view = TrainingView(resumption, display)
        resumption.warm_up()
        for record in resumption.generations():
            view.add(record)
    if resumption.generation == resumption.resumed_from:
        tell("The run is at its limit. Give more --generations or --minutes to train it further.")
    tell("Choosing the champion, and retesting it.")
    with Display() as display:
        show_ending(resumption, display)
        return resumption.finish()


def _describe_run(run: Run, resumption: Resumption) -> str:
    from plybreed.brains.brain import describe_sources
    from plybreed.training.meetings import has_rivals

    folder, game = path_argument(run.folder), resumption.arena.game
    origin = f"from generation {run.champion_generation:,}" if run.champion_generation else "saved"
    lines = [
        *filter(None, [run.verdict]),
        f"Trained {run.generations:,} generations and {run.games:,} games in {clock(run.seconds)}.",
        f"The champion is {origin}: {run.champion} (id {run.champion_id})",
    ]
    if run.started_from:
        lines.append(describe_sources(run.started_from))
    if run.exploitability is not None:
        lines.append(f"Its exploitability is {run.exploitability:.3g}: what a best response gains.")
    if resumption.choice and resumption.choice.play_off:
        lines += ["", *_describe_choice(resumption.choice)]
    if run.styles:
        lines += ["", *_describe_cast(run.styles, resumption.recipe.measure.opponents[0])]
    against = "against" if has_rivals(game) else "in turn with"
    for opponent, result in run.retest.items():
        lines += [
            "",
            f"In {result.games:,} fresh games {against} {opponent}:",
            describe_match(result),
        ]
    if run.ladder:
        lines += [
            "",
            f"Its levels are placed, with {len(run.ladder['steps'])} of their 9 steps measured.",
        ]
    lines += ["", f"Chart it: {command_line('report', folder, *_own_game(game))}"]
    lines.append(f"Read it:  {command_line('show', folder, *_own_game(game))}")
    return "\n".join([*lines, f"Play it:  {command_line('play', game, folder)}"])


def _describe_choice(choice: ChosenMethod) -> list[str]:
    pace = f"{choice.move_seconds:g} s a move" if choice.move_seconds else "like efforts"
    lines = [f"The play-off, at {pace}:"]
    lines += [f"  {each}" for each in choice.play_off]
    return lines if choice.is_trained else [*lines, "More --minutes may train a better player."]


def _describe_cast(styles: list[dict[str, Any]], opponent: str) -> list[str]:
    from plybreed.training.evolution.styles.findings import cast_columns

    table = {"Style": [it["name"] for it in styles], **cast_columns(styles, opponent)}
    table["File"] = [it["file"] for it in styles]
    rows = [[*table], *zip(*table.values(), strict=True)]
    sentences = (f"{it['name']}: {it['description']}" for it in styles)
    return ["The cast, in fresh games:", columns(rows, (0, len(table) - 1)), "", *sentences]


def _own_game(game: Game) -> list[str]:
    """A run cannot load a user's game by itself, so each command must name the file again."""
    from plybreed.games.titles import names_own_game

    return ["--game", str(game)] if names_own_game(game.title) else []
