"""Routes that look inside a player: its scores, terms, tables and scripts."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from plybreed.brains.blindness import blindness_of
from plybreed.brains.learned.brain import LearnedBrain
from plybreed.brains.learned.explaining import table_title
from plybreed.brains.scripts.brain import ScriptBrain
from plybreed.brains.scripts.interpreter import follow_move
from plybreed.brains.scripts.parser import ScriptError
from plybreed.brains.scripts.pseudocode import describe_sensors, write_line
from plybreed.brains.scripts.reading import read_readable, write_readable
from plybreed.brains.scripts.syntax import ROLES, VARIABLES, print_line, print_script
from plybreed.games.board import Square
from plybreed.games.dice import awaits_roll
from plybreed.games.features import Evaluation
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.search.analysis import moves_to_mate, plies_to_mate
from plybreed.support.errors import InputError
from plybreed.web.choices import SEARCHED, PlayerChoice, save_player, unique_name
from plybreed.web.file_names import FileName
from plybreed.web.lines import Body, Data, Move, Text
from plybreed.web.playing import Question, position_of
from plybreed.web.workspace import Served

UNSCORED = "?"

routes = APIRouter()


class Subject(Body):
    game: Text
    player: PlayerChoice


class NamedEdit(Subject):
    name: FileName = ""


class ScriptQuestion(Question):
    move: Move


class ReadableScript(Body):
    game: Text
    text: str = Field(max_length=20_000)


@routes.post("/scores")
def score_moves(workspace: Served, question: Question) -> Data:
    position = position_of(workspace, question)
    player = question.player.player(workspace, position.game)
    if question.hides_mover(position) or awaits_roll(position):
        chances = {} if question.hides_mover(position) else position.chances()
        outcomes = [_show_move(position, move, f"{it:.1%}", 0.5) for move, it in chances.items()]
        return {"moves": outcomes, "depth": None, "terms": [], "total": None}
    with workspace.search_slot():
        found = player.analyse(position, all_moves=True)
    scores, searched = found.moves or {}, bool(player.brain and player.brain.offers & SEARCHED)
    scores = found.policy or scores
    as_chances = found.policy or ((found.samples or found.chances) and not found.returns)
    ranked = sorted(scores.values())
    moves = [
        _show_move(
            position,
            move,
            f"{score:.0%}"
            if as_chances
            else _show_score(position, move, score, searched and not found.returns),
            (bisect_left(ranked, score) + bisect_right(ranked, score)) / 2 / len(ranked),
        )
        for move, score in scores.items()
    ]
    if visits := found.visits:
        moves += [
            _show_move(position, move, UNSCORED, 0.5) for move in visits if move not in scores
        ]
        moves.sort(key=lambda it: [*visits].index(it["move"]))
        moves = [it | _show_visits(visits, it["move"]) for it in moves]
    terms = player.terms(position)
    return {
        "moves": moves,
        "depth": found.depth if searched else None,
        "returns": found.returns,
        "mixes": bool(found.policy),
        "simulations": found.nodes if found.visits else None,
        "terms": [term._asdict() for term in terms],
        "total": sum(term.score for term in terms) if terms else None,
    }


def _show_move(position: Position, move: str, text: str, heat: float) -> Data:
    return {"move": move, "label": position.describe(move), "text": text, "heat": heat}


def _show_visits(visits: Mapping[str, int], move: str) -> Data:
    """The best few take nearly all of them, so the heat goes by their square root."""
    return {"visits": visits[move], "visit_heat": (visits[move] / max(visits.values())) ** 0.5}


def _show_score(position: Position, move: str, score: float, searched: bool) -> str:
    if searched and plies_to_mate(score):
        mate = moves_to_mate(position, [move], score)
        return f"#{mate}" if mate else "win" if score > 0 else "loss"
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(score) >= size:
            return f"{score / size:.3g}{letter}"
    return f"{round(score, 2):z.3g}"


@routes.post("/brain")
def explain(workspace: Served, subject: Subject) -> Data:
    game = workspace.game(subject.game)
    brain = subject.player.brain(workspace, game)
    explanation = brain.explain(game)
    return {
        "kind": brain.kind,
        "id": brain.identity(),
        "warning": blindness_of(brain, game),
        "text": "\n\n".join([explanation.text, *explanation.sketches]),
        "maps": {title: _show_map(values) for title, values in explanation.maps.items()},
        "editable": brain.editable(),
        "labels": {name: game.label(name) for name in brain.editable()},
        "meanings": {
            name: it.meaning for each in _feature_sets(game) for name, it in each.features.items()
        },
        **(_show_learned(brain, game) if isinstance(brain, LearnedBrain) else {}),
        **(_show_scripts(brain, game) if isinstance(brain, ScriptBrain) else {}),
    }


def _feature_sets(game: Game) -> list[Evaluation]:
    return [game.sensor_features, *game.evaluations.values(), *game.further_features.values()]


def _show_learned(brain: LearnedBrain, game: Game) -> Data:
    """A king that both sides always have is worth nothing that could be shown."""
    worths, pieces, first = brain.worths(game), game.pieces, game.look.names[0]
    other = f"{game.look.names[-1]} has the same table, from its own side." * bool(pieces.turned)
    return {
        "worths": {name: worth for name, worth in worths.items() if name != pieces.king},
        "pieces": {it: game.label(it) for it in pieces.kinds if it in worths and it != pieces.king},
        "captions": {
            table_title(game, kind): f"{first}'s {game.label(kind)}: what each square adds to the "
            f"worth of one. {other}".strip()
            for kind in pieces.kinds
        },
    }


def _show_scripts(brain: ScriptBrain, game: Game) -> Data:
    texts = (write_readable(script, game.sensors) for script in brain.scripts)
    return {
        "readable": dict(zip(ROLES, texts, strict=True)),
        "sensors": describe_sensors(game.sensors),
    }


@routes.post("/read-script")
def read_script(workspace: Served, script: ReadableScript) -> Data:
    """Its compact form, which an edit takes, or else its fault."""
    try:
        return {
            "script": print_script(read_readable(script.text, workspace.game(script.game).sensors))
        }
    except ScriptError as error:
        return {"fault": {"message": str(error), "offset": error.offset}}


def _show_map(values: Mapping[Square, float]) -> list[Data]:
    largest = max(map(abs, values.values()), default=0) or 1
    return [
        {"at": at, "text": f"{value:+z.2f}", "heat": (1 + value / largest) / 2}
        for at, value in values.items()
    ]


@routes.post("/script")
def follow_script(workspace: Served, question: ScriptQuestion) -> Data:
    position = position_of(workspace, question)
    brain, sensors = question.player.brain(workspace, position.game), position.game.sensors
    position = position.determinized(0)
    if not isinstance(brain, ScriptBrain):
        raise InputError("This player has no scripts.")
    index = position.move_codes().tolist().index(position.read_move(question.move))
    steps: list[dict[str, Any]] = []
    for role, number, passed, variables in follow_move(brain.parameters(), position, index):
        script = brain.scripts[role]
        steps.append(
            {
                "role": ROLES[role],
                "code": print_line(script[number]),
                "meaning": write_line(script[number], len(script), sensors),
                "passed": bool(passed),
                "variables": dict(zip(VARIABLES, variables, strict=True)),
            }
        )
    return {"steps": steps}


@routes.post("/save-edit")
def save_edit(workspace: Served, subject: NamedEdit) -> Data:
    game = workspace.game(subject.game)
    brain = subject.player.brain(workspace, game)
    stem = re.sub(r"\W+", "-", game.name.replace(".py", "")).strip("-")
    name = subject.name or unique_name(f"{stem}-edit", brain)
    return {"source": save_player(workspace, name, game, brain)}
