"""How strong each style of a cast proved to be, as data and as the columns of a table."""

from collections.abc import Mapping, Sequence
from typing import Any

from plybreed.arena.play.results import Results
from plybreed.training.meetings import write_return
from plybreed.training.trainer import Record


def retest_figures(retest: Results) -> Record:
    """Against the fixed opponent. A side that has scores and no rival has no wins to count."""
    figures = {"score": rounded(retest.score), "games": len(retest)}
    if not retest.table.has_scores:
        return figures
    mean = rounded(retest.returns_by_player[:, 0].mean())
    return figures | {"mean_return": mean} | ({} if retest.table.has_rivals else {"score": mean})


def cast_columns(styles: Sequence[Mapping[str, Any]], opponent: str) -> dict[str, list[str]]:
    """By heading. `styles` are as a run's result has them."""
    columns = {}
    if "elo" in styles[0]:
        columns["Elo"] = [f"{it['elo']:+d}" for it in styles]
    if any(it["score"] != it.get("mean_return") for it in styles):
        columns[f"Score against {opponent}"] = [f"{it['score']:.0%}" for it in styles]
    if "mean_return" in styles[0]:
        columns["Mean return"] = [write_return(it["mean_return"]) for it in styles]
    return columns | {"Games": [f"{it['games']:,}" for it in styles]}


def rounded(figure: float) -> float:
    return float(f"{figure:.5g}")
