"""`plybreed sweep`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from plybreed.cli import train
from plybreed.cli.common import AsJson, Scheduler, Workers, report, tell
from plybreed.cli.report import PAGE_NAME, write_report


def sweep(
    recipe: train.RecipeName,
    seeds: Annotated[str, Option(metavar="1-5", help="A run for each of these.")] = "1-5",
    vary: Annotated[
        list[str] | None, Option(metavar="KEY=A,B", help="And for each value. It may be repeated.")
    ] = None,
    game: train.OtherGame = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="The runs' folder; runs there are resumed.  [default: in runs]"),
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    generations: train.Generations = None,
    minutes: train.Minutes = None,
    settings: train.Changes = None,
    as_json: AsJson = False,
) -> None:
    """Train a recipe over several seeds and settings."""
    from plybreed.native import working_time
    from plybreed.reports.histories import read_groups
    from plybreed.training.recipe_files import find_recipe, read_setting
    from plybreed.training.runs import gather_settings, open_run
    from plybreed.training.sweeps import check_trial, open_sweep, read_seeds, read_variation

    changes = dict(map(read_setting, settings or ()))
    given = gather_settings(changes, game=game, generations=generations, minutes=minutes)
    varied = list(map(read_variation, vary or ()))
    runs = []
    with open_sweep(recipe, out, read_seeds(seeds), varied, given) as (folder, trials):
        try:
            for number, trial in enumerate(trials, 1):
                tell(f"Run {number} of {len(trials)}")
                check_trial(find_recipe(recipe), trial)  # a file may have been edited meanwhile
                place, chosen = trial
                started = working_time()
                with open_run(recipe, place, chosen, workers, scheduler) as resumption:
                    run = train.train_in_view(resumption, started)
                runs.append(run.summary() | {"settings": chosen})
        except KeyboardInterrupt:
            there = "" if out else f" with --out {folder}"
            tell(f"\nThe runs so far are saved in {folder}. Repeat the command{there} to go on.")
            raise
        groups = read_groups([str(trial.folder) for trial in trials])
        data, text = write_report(groups, folder / PAGE_NAME, game)
    report(as_json, {"runs": runs, "report": data["report"], "groups": data["groups"]}, text)
