"""Breeding weights and networks."""

import json
import shutil
import signal
import subprocess
import time
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pytest

import plybreed
from plybreed.arena.play.results import Results
from plybreed.players.storage import read_player
from plybreed.training.evolution.genomes import MlpGenome, SpatialGenome, WeightsGenome
from plybreed.training.evolution.scoring import ByMargin, ByResult
from plybreed.training.evolution.selection import MatingPool
from plybreed.training.evolution.variation import Generation, GenomeType
from plybreed.training.evolution.vectors.cma_es import CmaEs
from plybreed.training.evolution.vectors.variations import (
    CrossAndMutate,
    RecombineOrMutate,
    SelfAdaptive,
)
from plybreed.training.recipe_files import SHIPPED
from tests.helpers import PLYBREED, ROOT, load_game

QUICK = {
    "population": 6,
    "search.depth": 1,
    "measure.games": 2,
    "measure.retest_games": 2,
    "playoff.entrants": 3,
    "playoff.games": 2,
}
FEW_PARENTS = QUICK | {"selection.parents": 2}
NEW_RECIPES = [
    name for name in SHIPPED if name.endswith(("-weights", "mlp", "blondie", "e-classic"))
]
TREASURE = """
from plybreed.kit import DRAW, EMPTY, ONGOING

WIDTH, HEIGHT = 12, 1  # players take cells in turn, and cell n is worth n

def legal_moves(state):
    return [cell for cell in range(WIDTH) if state.board[cell, 0] == EMPTY]

def play(state, move):
    state.board[move, 0] = state.side + 1
    return 1 - state.side

def winner(state):
    lead = 0
    for cell in range(WIDTH):
        if state.board[cell, 0] == EMPTY:
            return ONGOING
        lead += cell if state.board[cell, 0] == 1 else -cell
    return DRAW if lead == 0 else 0 if lead > 0 else 1
"""


def options(settings):
    return [f"--set={key}={value}" for key, value in settings.items()]


def breed(variation, genome, name, parents):
    """Two founders, and the children of `parents`."""
    game, random = load_game(name), Random(1)
    genome_type = GenomeType(game, "", 2, genome.space(game))
    members = [variation.initial(genome_type, random) for _ in range(2)]
    played = Generation(members, [0, 1], MatingPool([], parents), {})
    return members, variation.offspring(played, genome_type, random).children


@pytest.mark.parametrize(
    ("recipe", "extra"),
    [*((name, {}) for name in NEW_RECIPES), ("checkers-weights", {"variation.kind": "cma-es"})],
)
def test_workers_and_resumptions_change_nothing(tmp_path, recipe, extra):
    def train(out, generations, workers):
        settings = FEW_PARENTS | extra
        return plybreed.train(
            recipe, out=tmp_path / out, generations=generations, workers=workers, settings=settings
        )

    whole, _, resumed = train("a", 4, workers=1), train("b", 2, workers=3), train("b", 4, workers=2)
    assert (resumed.resumed_from, resumed.champion_id) == (2, whole.champion_id)
    assert [it | {"seconds": 0} for it in resumed.metrics] == [
        it | {"seconds": 0} for it in whole.metrics
    ]
    assert read_player(whole.folder, None).brain.identity() == whole.champion_id
    assert list(whole.folder.glob(f"champions/{whole.champion_id}.*"))


@pytest.mark.process
def test_a_killed_network_run_resumes_to_the_same_champion(cli):
    arguments = ["train", "checkers-blondie", *options(FEW_PARENTS), "--out"]
    with subprocess.Popen([*PLYBREED, *arguments, "killed", "--generations=100000"]) as process:
        while not Path("killed/checkpoint.jsonl").exists():
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(signal.SIGKILL)
    limit = (
        "--generations",
        len(Path("killed/metrics.jsonl").read_text().splitlines()) + 3,
        "--json",
    )
    resumed, whole = (cli(*arguments, out, *limit).json for out in ("killed", "whole"))
    assert resumed["resumed_from"] > 0 and resumed["champion_id"] == whole["champion_id"]


def test_a_stored_network_run_resumes(tmp_path):
    shutil.copytree(ROOT / "tests/stored/format-1/network-run", tmp_path / "run")
    run = plybreed.train(tmp_path / "run", generations=3)
    assert (run.resumed_from, run.generations, run.champion.suffix) == (2, 3, ".safetensors")


BRAINS = {
    "weights": {"genome.evaluation": "squares"},
    "mlp": {"genome.hidden": [3]},
    "spatial": {"genome.hidden": [3]},
}
VARIATIONS = ("recombine-or-mutate", "cross-and-mutate", "self-adaptive", "cma-es")
PAIRINGS = ("knockout", "racing", "random-opponents", "swiss", "round-robin", "tables")


@pytest.mark.long
@pytest.mark.parametrize("pairing", PAIRINGS)
@pytest.mark.parametrize("selection", ["best", "by-round", "by-round-and-cost"])
def test_every_mix_runs(tmp_path, pairing, selection):
    for brain, variation in [*product(BRAINS, VARIATIONS), ("script", "script-mutation")]:
        parts = {"pairing.kind": pairing, "selection.kind": selection, "variation.kind": variation}
        settings = QUICK | parts | {"population": 9, "brain": brain} | BRAINS.get(brain, {})
        out = tmp_path / f"{brain}-{variation}"
        run = plybreed.train(
            "tictactoe-weights", out=out, generations=2, workers=1, settings=settings
        )
        assert (run.generations, read_player(out, None).brain.kind) == (2, brain)


@pytest.mark.parametrize(
    ("recipe", "setting", "said"),
    [
        ("gomoku-scripts", "variation.kind=cma-es", "breeds weights and networks, not script"),
        ("gomoku-scripts", "genome.hidden=[3]", "no genome"),
        ("draughts-mlp", "variation.kind=script-mutation", "breeds script brains, not mlp"),
        ("checkers-blondie", "variation.kind=cma-es", "2 to 1,000 weights"),
        ("checkers-blondie", "game=chess", "two kinds of piece at most"),
        ("checkers-blondie", "variation.step=5", "from min_step to max_step"),
        ("checkers-blondie", "scoring.loss=3", "loss below win"),
        ("checkers-blondie", "population=5000", "5,000,000 in a generation"),
        ("draughts-mlp", "game=gomoku", "a number for each of: stones"),
        ("draughts-mlp", "genome.hidden=[5000]", "1 to 4,096 units"),
        ("draughts-mlp", "genome.hidden=[1000]", "50,000 weights in a brain"),
        ("draughts-mlp", "genome.hiden=[1]", "Did you mean 'hidden'"),
        ("draughts-mlp", "start_from=['nowhere']", "no player file"),
        ("draughts-weights", "genome.bounds.king=[0,1]", "Did you mean 'kings'"),
        ("draughts-weights", "genome.default_bounds=[1,0]", "in that order"),
        ("draughts-weights", "genome.default_bounds=[0,nan]", "genome.default_bounds"),
    ],
)
def test_a_mix_that_cannot_work_says_why(cli, recipe, setting, said):
    assert said in cli("train", recipe, "--set", setting).refusal
    assert not Path("runs").exists()


def test_jurczynski_s_scheme_recombines_one_child_and_mutates_the_other():
    genome = WeightsGenome(evaluation="squares", default_bounds=[0.0, 2.0])
    members, children = breed(RecombineOrMutate(), genome, "chess", [0, 1, 0, 1])
    first, second = (brain.vector() for brain, _ in members)
    mutant, _, blend, _ = (brain.vector() for brain, _ in children)
    assert np.all((blend - first) * (blend - second) <= 0) and np.mean(blend != first) > 0.99
    assert np.mean(mutant != first) == pytest.approx(0.5, abs=0.07)
    assert (mutant.min(), mutant.max()) == (0, 2)


def test_makarov_s_rates():
    members, children = breed(CrossAndMutate(), MlpGenome(hidden=[200]), "draughts", [0, 1])
    first, second, child = (brain.vector() for brain, _ in [*members, children[0]])
    assert (first.min(), first.max()) == pytest.approx((-1, 1), abs=0.01)
    assert np.mean(child == first) == pytest.approx(0.75 * 0.75, abs=0.01)
    assert np.mean(child == second) == pytest.approx(0.25 * 0.75, abs=0.01)
    assert np.minimum(abs(child - first), abs(child - second)).max() == pytest.approx(
        0.25, abs=0.005
    )


def test_blondie_s_steps_and_king():
    members, children = breed(SelfAdaptive(), SpatialGenome(), "checkers", [0] * 20)
    parent = members[0][0].vector()[:-1]
    steps = np.array([parameters["steps"][:-1] for _, parameters in children]) * 0.2
    changes = np.array([brain.vector()[:-1] for brain, _ in children]) - parent
    assert abs(parent).max() == pytest.approx(0.2, abs=0.001)
    assert np.log(steps / 0.05).std() == pytest.approx(0.0839, abs=0.001)
    assert (changes / steps).std() == pytest.approx(1, abs=0.01)
    assert {brain.king for brain, _ in children} == {1.9, 2.0, 2.1}


def test_cma_es_finds_an_optimum_from_plain_data():
    game, random, variation = load_game("draughts"), Random(1), CmaEs()
    genome_type, goal = (
        GenomeType(game, "", 12, WeightsGenome().space(game)),
        np.linspace(-0.9, 0.9, 7),
    )
    members, memory = [variation.initial(genome_type, random) for _ in range(12)], {}
    for _ in range(90):
        errors = [np.logspace(0, 2, 7) @ (brain.vector() - goal) ** 2 for brain, _ in members]
        played = Generation(members, np.argsort(errors), MatingPool([], []), memory)
        _, members, memory = variation.offspring(played, genome_type, random)
    assert members[0][0].vector() == pytest.approx(goal, abs=0.01)


def test_what_a_game_is_worth():
    game = load_game("draughts")
    results = Results.blank(4, game.state_size)
    results.last_states[:] = game.position("B:W30,31,K5:B20").state()
    results.points[:], results.plies[:] = [2, 0, 1, 2], [60, 60, 60, 900]
    a, b = ByMargin().payoffs(game, results, np.array([0, 1, 0, 0]))
    assert a / a[0] * (250 + 2 * 3 + 7 - 60) == pytest.approx([203, -203, 0, 1]) and np.all(a == -b)
    a, b = ByResult(loss=-2).payoffs(game, results, np.zeros(4))
    assert (1.5 * a - 0.5, 1.5 * b - 0.5) == (
        pytest.approx([1, -2, 0, 1]),
        pytest.approx([-2, 1, 0, -2]),
    )


def test_survivors_enter_the_hall_and_champions_found_a_run(cli):
    first = cli(
        "train", "draughts-mlp", *options(FEW_PARENTS), "--generations", 12, "--out", "a", "--json"
    ).json
    stored = json.loads(Path("a/checkpoint.jsonl").read_text().splitlines()[1])
    assert len(stored["population"]["hall"]) > 12
    still = {"start_from": ["a"], "variation.mutation_rate": 0}
    second = cli(
        "train",
        "draughts-mlp",
        *options(FEW_PARENTS | still),
        "--generations",
        1,
        "--out",
        "b",
        "--json",
    ).json
    assert second["champion_id"] == first["champion_id"]
    misfit = options(still | {"genome.hidden": [8]})
    assert "kind or shape" in cli("train", "draughts-mlp", *misfit).refusal
    shutil.rmtree("a")
    assert cli("train", "b", "--generations", 2, "--json").json["resumed_from"] == 1


@pytest.mark.long
def test_a_user_s_game_breeds_square_weights_that_rank_its_squares(cli):
    Path("treasure.py").write_text(TREASURE)
    quick = {
        "search.depth": 1,
        "playoff.entrants": 2,
        "measure.games": 2,
        "measure.retest_games": 2,
    }
    game = "--game", "treasure.py"
    run = cli("train", "tictactoe-weights", *game, "--generations=60", *options(quick), "--json")
    shown = cli("show", run.json["folder"], *game, "--json").json
    learned = np.sum([list(squares.values()) for squares in shown["maps"].values()], axis=0)
    assert np.corrcoef(learned, range(12))[0, 1] > 0.8  # with parents chosen at random, under 0.7


@pytest.mark.long
def test_networks_learn_to_beat_random_play(tmp_path):
    settings = {"playoff.entrants": 4, "measure.retest_games": 400}
    run = plybreed.train("draughts-mlp", out=tmp_path, generations=60, settings=settings)
    assert run.retest["random"].score > 0.85  # with parents chosen at random it is under 0.7
