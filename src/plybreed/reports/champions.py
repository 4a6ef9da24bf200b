"""A run's champion and its ancestry, as part of a page."""

from collections.abc import Iterator, Sequence
from html import escape

import numpy as np

from plybreed.brains.brain import Brain, VectorBrain, describe_sources
from plybreed.games.game import Game
from plybreed.players.storage import read_player
from plybreed.reports.charts import LineChart, Series, as_text, bar_chart, heat_map
from plybreed.reports.histories import History
from plybreed.support.errors import InputError
from plybreed.training.folder import LINEAGE_FILE

LINEAGE_KEYS = ("format", "generation", "number", "parent")


def champion_section(run: History, own_game: Game | None) -> tuple[str, dict[str, str]]:
    """Its HTML, and the drawings in it by name."""
    try:
        wanted = own_game if own_game and own_game.title == run.recipe.game else None
        game, brain = read_player(run.folder.path, wanted)
        ancestors = _read_ancestors(run, type(brain), game)
    except InputError as error:
        return f"<p>The champion cannot be shown. {as_text(error)}</p>", {}
    explanation, drawings = brain.explain(game), {}
    if explanation.bars:
        drawings["champion"] = bar_chart("Its weights", explanation.bars)
    for number, (title, values) in enumerate(explanation.maps.items(), 1):
        drawings[f"champion-board-{number}"] = heat_map(title, game.position().board(), values)
    text = "" if explanation.bars else f"<pre>{escape(explanation.text)}</pre>"
    if brain.started_from:
        text = f"<p>{escape(describe_sources(brain.started_from))}</p>{text}"
    own = f'{text}<div class="charts">{"".join(drawings.values())}</div>'
    own += "".join(f"<pre>{escape(sketch)}</pre>" for sketch in explanation.sketches)
    if not ancestors:
        return own, drawings
    drawings["ancestry"] = _ancestry_chart(ancestors).svg()
    rows = "".join(_ancestry_rows(ancestors, game))
    return (
        f'{own}<h3>Its ancestry</h3><div class="charts">{drawings["ancestry"]}</div>'
        f"<details><summary>{len(ancestors)} of its line, from the first generation</summary>"
        '<div class="wide"><table><tr><th>Generation<th>Number<th>Parent<th class="text">Player'
        f"{rows}</table></div></details>"
    ), drawings


Ancestors = Sequence[tuple[dict[str, int | None], Brain]]


def _read_ancestors(run: History, kind: type[Brain], game: Game) -> Ancestors:
    return [
        (
            {key: record.get(key) for key in LINEAGE_KEYS[1:]},
            kind.from_fields(
                {key: it for key, it in record.items() if key not in LINEAGE_KEYS}, game
            ),
        )
        for record in run.folder.read_records(LINEAGE_FILE)
    ]


def _ancestry_chart(ancestors: Ancestors) -> LineChart:
    generations = np.array([facts["generation"] for facts, _ in ancestors], float)
    brains = [brain for _, brain in ancestors]
    vectors = np.array([brain.vector() for brain in brains if isinstance(brain, VectorBrain)])
    if len(vectors):
        title, label = "Ancestors' distance from the champion", "root mean square, by weight"
        figures = np.sqrt(((vectors - vectors[-1]) ** 2).mean(axis=1))
    else:
        title, label = "Ancestors' size", "terms"
        figures = np.array([brain.size() for brain in brains], float)
    series = Series(label, generations, figures, points=(generations, figures))
    return LineChart("ancestry", title, "generation of birth", [series])


def _ancestry_rows(ancestors: Ancestors, game: Game) -> Iterator[str]:
    for facts, brain in ancestors:
        cells = "".join(f"<td>{'' if it is None else as_text(it)}" for it in facts.values())
        if isinstance(brain, VectorBrain):
            lines = [", ".join(f"{name} {it:.3g}" for name, it in brain.vitals().items())]
        else:
            lines = brain.explain(game).brief
        yield f'<tr>{cells}<td class="text"><code>{"<br>".join(map(as_text, lines))}</code>'
