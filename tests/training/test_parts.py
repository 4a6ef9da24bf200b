from collections import Counter
from random import Random

import pytest

import plybreed
from plybreed.arena.play.arena import open_arena
from plybreed.brains.scripts.brain import ScriptBrain
from plybreed.brains.scripts.syntax import Jump, calls, script_size
from plybreed.search.limits import Limits
from plybreed.training.evolution.contest import Contest, GameSettings, Standing, ranking
from plybreed.training.evolution.individuals import (
    HallEntry,
    Individual,
    ancestors_of_child,
    enter_hall,
)
from plybreed.training.evolution.pairing import Knockout, Racing
from plybreed.training.evolution.scoring import ByResult
from plybreed.training.evolution.scripts.changes import CHANGES
from plybreed.training.evolution.scripts.mutation import ScriptMutation
from plybreed.training.evolution.scripts.parts import Parts
from plybreed.training.evolution.selection import Best, ByRound, ByRoundAndCost
from plybreed.training.evolution.variation import GenomeType
from plybreed.training.recipe_files import SHIPPED, read_recipe_table, resolve
from tests.helpers import script_player

ROUNDS = [stage for stage, count in enumerate([64, 32, 16, 8, 4, 2, 1, 1], 1) for _ in range(count)]


def children(selection, standings):
    counts = Counter(selection.select(standings, Random(1)).parents)
    return [counts[player] for player in range(len(standings))]


def test_children_by_round_are_simonek_s_numbers():
    expected = [[0, 1, 2, 3, 4, 5, 6, 8][stage - 1] for stage in ROUNDS]
    assert children(ByRound(), [Standing(stage, 0, 0) for stage in ROUNDS]) == expected


def test_children_by_fitness_round_down_and_the_best_gets_the_rest():
    standings = [Standing(1, 0, 500), Standing(1, 0, 100), Standing(2, 0, 0), Standing(3, 0, 300)]
    # The merits are 0, 100, 400 and 300, out of 800.
    assert children(ByRoundAndCost(), standings) == [0, 0, 3, 1]


@pytest.mark.parametrize("selection", [ByRoundAndCost(), Best(parents=1, elitism=False)])
def test_the_least_negative_is_favoured(selection):
    standings = [Standing(1, fitness, 200 - fitness) for fitness in (-3, -1, -2)]
    assert children(selection, standings) == [0, 3, 0]


@pytest.mark.parametrize("selection", [ByRound(), ByRoundAndCost(), Best(parents=2)])
@pytest.mark.parametrize("stage", [1, 9])
def test_equal_players_still_fill_the_population(selection, stage):
    pool = selection.select([Standing(stage, 0, 200)] * 3, Random(1))
    assert len(pool.survivors) + len(pool.parents) == 3


@pytest.mark.parametrize("pairing", [Knockout(), Racing(finalists=2, size_penalty=0)])
def test_a_pairing_finds_the_one_good_player(gomoku, pairing):
    brains = [script_player(gomoku).brain] * 16
    brains[11] = plybreed.load_player("reference", gomoku).brain
    with open_arena(gomoku) as arena:
        hall = [script_player(gomoku, combine="A=T;").brain]
        standings = pairing.compete(
            Contest(arena, brains, Random(1), GameSettings(Limits(), 0, 0, ByResult())), hall
        )
    assert ranking(standings)[0] == 11
    assert standings[11].cost == pytest.approx(100, abs=1)
    assert standings[0].cost == 0


@pytest.mark.parametrize("name", CHANGES)
def test_each_change_gives_a_different_valid_script(gomoku, name):
    brain = script_player(gomoku, "A=T*3;IA<5)F3;IB=C)B+=VA,1)-D;A-=B;").brain
    _, rates = ScriptMutation().initial(GenomeType(gomoku, "script", 2, None), Random(0))
    mate = script_player(gomoku, "A=S;").brain
    results = {
        CHANGES[name](brain.scripts[0], Parts(gomoku, rates, "attack", [mate], Random(seed)))
        for seed in range(40)
    }
    assert results - {brain.scripts[0], None}
    for script in results - {None}:
        mutant = ScriptBrain((script, (), ()))
        assert ScriptBrain.from_fields(mutant.fields(), gomoku) == mutant


def test_jumps_follow_their_line(gomoku):
    script = script_player(gomoku, "IC=1)F3;A=1;A=2;B=77;").brain.scripts[0]
    _, rates = ScriptMutation().initial(GenomeType(gomoku, "script", 2, None), Random(0))
    for seed in range(40):
        longer = CHANGES["add_line"](script, Parts(gomoku, rates, "attack", [], Random(seed)))
        target = next(line.action.line for line in longer if isinstance(line.action, Jump))
        assert script[3] in longer[target : target + 2]  # the new line may stand just before it


def descend(variation, game, generations):
    random = Random(4)
    line = [variation.initial(GenomeType(game, "script", 2, None), random)]
    for _ in range(generations):
        line.append(variation.child(line[-1], [line[-1][0]], game, random))
    return line


def test_the_classic_recipe_adapts_its_rates_and_never_uses_k(gomoku):
    table = read_recipe_table(SHIPPED["gomoku-scripts-classic"])
    line = descend(resolve(table, {"variation.max_terms": 12}, "").variation, gomoku, 1500)
    scripts = [script for brain, _ in line for script in brain.scripts]
    assert {call.letter for script in scripts for call in calls(script)} == set("TSWVNHJUO")
    assert max(map(script_size, scripts)) == 12
    first, last = line[0][1], line[-1][1]
    assert all(first[group] != last[group] for group in first)
    assert last["changes"]["copy_script"] == 0


def test_the_past_is_thinned_to_a_fixed_size():
    hall, individual = (), Individual(1, 0, None, None, {})
    for generation in range(1, 5001):
        hall = enter_hall(hall, HallEntry(generation, individual))
        ancestors = ancestors_of_child(individual, generation + 1)
        individual = Individual(generation + 1, generation, individual.number, None, {}, ancestors)
        assert len(hall) <= 96
        assert len(ancestors) <= 32
    kept = [entry.generation for entry in hall]
    assert kept[:3] == [1, 128, 256]
    assert kept[-32:] == list(range(4969, 5001))
    assert [ancestor.generation for ancestor in ancestors] == [1, *range(256, 5000, 256)]
