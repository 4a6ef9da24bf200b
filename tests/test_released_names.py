"""Each public name of the release works. `python -m tests.test_released_names` lists a tree's."""

import dataclasses
import inspect
import json
import tempfile
from pathlib import Path

import pytest
import typer

import plybreed
from plybreed import kit

RELEASED = Path(__file__).parent / "stored" / "format-1" / "names.json"


def public_names():
    from plybreed.cli import build_app

    game = plybreed.load_game("tictactoe")
    player = plybreed.load_player("lecture,depth=1", game)
    with tempfile.TemporaryDirectory() as folder:
        run = plybreed.train("tictactoe-weights", generations=1, out=folder)
        metrics = list(run.metrics[0])
    results = run, run.retest["random"], player.analyse(game.position())
    functions = [
        it for name in plybreed.__all__ if inspect.isfunction(it := getattr(plybreed, name))
    ]
    return {
        "plybreed": plybreed.__all__,
        "kit": kit.__all__,
        "metrics": metrics,
        **{type(it).__name__: [field.name for field in dataclasses.fields(it)] for it in results},
        **{
            f"{it.__name__}()": list(inspect.signature(it).parameters)
            for it in (*functions, game.position, player.analyse)
        },
        **{
            f"plybreed {name}": [
                flag for it in command.params for flag in it.opts if flag[0] == "-"
            ]
            for name, command in typer.main.get_command(build_app()).commands.items()
        },
    }


def test_no_released_name_is_gone():
    names = public_names()
    for owner, released in json.loads(RELEASED.read_text()).items():
        assert set(released) <= set(names[owner]), owner


@pytest.mark.parametrize(
    "text",
    [
        "classic,name=old,level=3,depth=2,nodes=500,time=5,clock=10+0.1,hash=1,ordering=false",
        "classic,search=engine,selective=false,without=null-move+lmr+lmp",
        "lecture,search=alphabeta,ordering=true,depth=2",
        "lecture,search=minimax,depth=1",
    ],
)
def test_a_program_written_for_the_release_runs(tmp_path, text):
    game = plybreed.load_game("tictactoe")
    position = game.position(str(game.position(seed=0).play("b2")))
    assert (position.mover, position.outcome, position.pieces(0)) == (1, None, {"b2": "X"})
    assert position.view(1) == str(position)
    player, counts = plybreed.load_player(text, game), []
    assert player.analyse(position, all_moves=True, seed=1).best in position.legal_moves()
    options = {"games": 4, "seed": 1, "workers": 1, "scheduler": None, "openings": "none"}
    result = plybreed.match(
        game,
        player,
        player,
        sprt=(0, 5),
        save=tmp_path / "a.pgn",
        progress=counts.append,
        **options,
    )
    assert result.games == sum(counts) == 4


if __name__ == "__main__":
    print(json.dumps(public_names(), indent=1))
