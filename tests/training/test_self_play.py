import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import plybreed
from plybreed import InputError
from plybreed.arena.play.adjudication import Adjudication
from plybreed.arena.play.arena import open_arena
from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.hosting import Conditions
from plybreed.brains.seats import NO_SCORE
from plybreed.games.position import Position
from plybreed.training import run_loop
from plybreed.training.folder import RunFolder
from plybreed.training.recipe_files import SHIPPED, read_recipe_table, resolve
from plybreed.training.self_play.samples import Targets, collect
from tests.helpers import CONNECT_FOUR, ROOT, load_game

QUICK = {"games": 6, "search.nodes": 40, "measure.games": 2, "measure.retest_games": 2}


def train(recipe, out, generations, workers=1, **settings):
    return plybreed.train(
        recipe, out=out, generations=generations, workers=workers, settings=QUICK | settings
    )


@pytest.mark.parametrize("recipe", ["tictactoe", "gomoku,size=9", "checkers", "draughts", "chess"])
def test_workers_and_resumptions_change_nothing(tmp_path, recipe):
    network = {"shape.nnue_units": 16}
    whole = train(recipe, tmp_path / "a", 6, **network)
    train(recipe, tmp_path / "b", 3, workers=3, **network)
    resumed = plybreed.train(tmp_path / "b", generations=6, workers=2)
    assert (resumed.resumed_from, resumed.champion_id) == (3, whole.champion_id)
    assert [it | {"seconds": 0} for it in resumed.metrics] == [
        it | {"seconds": 0} for it in whole.metrics
    ]
    assert [path.stem[-1] for path in sorted((tmp_path / "b/hall").iterdir())] == list("1246")


def test_the_previous_checkpoint_keeps_its_samples_and_older_ones_go(tmp_path, monkeypatch):
    monkeypatch.setattr(run_loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(run_loop, "MAX_SHARE_SPENT_SAVING", float("inf"))
    whole = train("tictactoe", tmp_path, 10, **{"learning.replay_window": 0.4})
    assert [int(path.stem[-2:]) for path in sorted((tmp_path / "samples").iterdir())] == [
        6,
        7,
        8,
        9,
        10,
    ]
    RunFolder(tmp_path).checkpoint.write_text("torn")
    resumed = train("tictactoe", tmp_path, 10)
    assert (resumed.resumed_from, resumed.champion_id) == (9, whole.champion_id)
    shard = tmp_path / "samples/generation-000009.safetensors"
    shard.write_bytes(shard.read_bytes()[:-1] + b"\xff")
    with pytest.raises(InputError, match="missing or damaged"):
        train("tictactoe", tmp_path, 11)


def test_the_window_keeps_to_its_memory(tmp_path):
    settings = {"games": 100, "learning.replay_window": 1.0, "learning.replay_megabytes": 1}
    sizes = [it["positions"] for it in train("checkers", tmp_path, 12, **settings).metrics]
    assert 52 * sizes[-1] > 500_000 and 52 * max(sizes) <= 1_000_000


def test_a_stored_run_resumes(tmp_path):
    shutil.copytree(ROOT / "tests/stored/format-1/self-play-run", tmp_path / "run")
    assert plybreed.train(tmp_path / "run", generations=3).resumed_from == 2


def test_targets_are_for_the_mover_in_quiet_positions():
    game = load_game("checkers")
    strong, weak = (plybreed.load_player(f"material,depth={n}", game).strategy for n in (6, 1))
    with open_arena(game, 1, Conditions(last_states=True, plies_kept=300)) as arena:
        results = arena.play(games := [Matchup(strong, weak, 1, 1, 2, max_plies=300)])
    assert results.points[0] == 2
    by_result, by_score = (
        collect(game, 1, results, games, Targets(weight, 0, 1)) for weight in (0, 1)
    )
    positions = [Position(game, state.copy()) for state in by_result.states]
    assert by_result.targets.tolist() == [1 - position.mover for position in positions]
    assert all(len(it.legal_moves()) > 1 and "x" not in it.legal_moves()[0] for it in positions)
    assert np.all(abs(by_score.targets - by_result.targets)[-4:] < 0.3)
    assert (
        collect(game, 1, results, games, Targets(1, 1, 1)).targets.tolist()
        == by_result.targets.tolist()
    )


def test_td_lambda_weighs_each_later_search_less():
    game = load_game("tictactoe")
    player = plybreed.load_player("lecture,depth=1", game).strategy
    with open_arena(game, 1, Conditions(last_states=True, plies_kept=9)) as arena:
        results = arena.play(games := [Matchup(player, player, 1, 1, 0, max_plies=3)])
    plain, blended = (
        2 * collect(game, 1, results, games, Targets(1, it, 3)).targets - 1 for it in (0, 0.5)
    )
    assert abs(plain).min() > 0.1
    assert blended[0] == pytest.approx(plain[0] / 2 - plain[1] / 4 + plain[2] / 8)


def test_most_games_are_resigned_once_both_sides_agree():
    game = load_game("checkers")
    player = plybreed.load_player("classic,nodes=100", game).strategy

    def play(resign):
        resigning = Adjudication(resign, for_training=True)
        with open_arena(
            game, 1, Conditions((), resigning, last_states=True, plies_kept=300)
        ) as arena:
            return arena.play([Matchup(player, player, 120, 1, 6, max_plies=300)])

    shortened = decisive = 0
    for number, (whole, short) in enumerate(zip(play(None), play(1.5), strict=True)):
        assert short.moves.tolist() == whole.moves[: short.plies].tolist()
        decisive += whole.points != 1
        if short.plies < whole.plies:
            shortened += 1
            leads = [
                score * (-1) ** (ply + number)
                for ply, score in enumerate(short.scores)
                if score != NO_SCORE
            ]
            assert all(lead * (short.points - 1) >= 1500 for lead in leads[-2:])
        else:
            assert short.points == whole.points
    assert decisive / 2 < shortened < 120


def test_a_run_that_diverges_keeps_its_last_good_champion(tmp_path, monkeypatch):
    good = train("checkers", tmp_path / "a", 2)
    good.champion.unlink()
    monkeypatch.setattr("plybreed.training.self_play.trainer.fit", lambda *_, **__: float("nan"))
    with pytest.raises(InputError, match=r"diverged in generation 3.*generation 2 is kept"):
        train("checkers", tmp_path / "a", 5)
    assert (
        plybreed.load_player(good.champion, load_game("checkers")).brain.identity()
        == good.champion_id
    )
    monkeypatch.undo()
    with pytest.raises(InputError, match="diverged"):
        train("checkers", tmp_path / "b", 5, **{"learning.table_learning_rate": 1000.0})


@pytest.mark.long
def test_any_game_learns_a_user_s_game(cli):
    quick = ["--set=games=100", "--set=measure.retest_games=400"]
    run = cli(
        "train", "any-game", "--game", CONNECT_FOUR, "--generations=12", *quick, "--json"
    ).json
    assert run["retest"]["classic"]["score"] > 0.5  # with no learning it is under 0.1
    page = cli("report", run["folder"], "--game", CONNECT_FOUR, "--json").json["report"]
    assert all(text in Path(page).read_text() for text in ("Logistic loss", "The best patterns"))
    assert re.search(r"from [a-e]\d", cli("show", run["folder"], "--game", CONNECT_FOUR).out)


@pytest.mark.long
@pytest.mark.parametrize(
    ("side", "shared", "games"), [(12, False, 200), (13, True, 200), (26, True, 122)]
)
def test_a_recipe_makes_room_for_a_large_board(side, shared, games):
    game = plybreed.load_game(f"connect-four,width={side},height={side}")
    table, given = read_recipe_table(SHIPPED["any-game"]), {"game": game.title, "adapt": False}
    recipe = resolve(table, given, "any-game", game)
    assert (recipe.shape.weight_sharing, recipe.shape.piece_square_tables) == (shared, not shared)
    assert recipe.games == games
    with pytest.raises(InputError, match="200 MB"):
        resolve(table, given | {"games": 10_000}, "any-game", game)


def test_checkers_learns_that_a_king_is_worth_more_than_a_man(tmp_path):
    run = plybreed.train(
        "checkers",
        out=tmp_path,
        generations=15,
        settings=QUICK | {"games": 60, "search.nodes": 150},
    )
    assert run.metrics[-1]["weight_kings"] > run.metrics[-1]["weight_men"] > 0.3


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("shape.ntuple_blocks=[[8,8]]", "up to 12 squares"),
        ("shape.ntuple_blocks=[[4,6]]", "4,000,000 entries"),
        ("shape.features=clasic", "Did you mean 'classic'"),
        ("shape.nnue_units=20", "multiple of 16"),
        ('search.without=["futile"]', "Did you mean 'futility'"),
        ("games=100000", "200 MB"),
        ("max_plies=5", "below max_plies"),
        ("population=4", "Unknown setting 'population'"),
        ("trainer=selfplay", "Did you mean 'self-play'"),
    ],
)
def test_bad_settings(cli, setting, said):
    assert said in cli("train", "draughts", "--set", setting).refusal
    assert not Path("runs").exists()
