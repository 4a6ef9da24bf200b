from random import Random

import pytest

import plybreed
from tests.helpers import play_moves, script_player
from tests.plain_scripts import Board, random_script

GAMES = ["gomoku,size=6", "gomoku,size=7,exact=true", "mnk,m=7,n=4,k=4", "tictactoe"]


def agree_along_a_game(game, scripts, random, share_checked):
    """One memory follows a whole game, as in the arena, and sees only some of its positions."""
    brain = script_player(game, *scripts).brain
    seat = brain.seat(game, len(brain.parameters()))
    seat.begin(brain.parameters())
    position, history = game.position(), []
    while moves := position.legal_moves():
        if random.random() < share_checked:
            seat.work[0] = 0
            index = seat.choose(position.state(), position.history(), position.move_codes(), 5)
            board = Board(game.width, game.height, game.goal, history)
            scores, costs = zip(*(board.score(scripts, move) for move in moves), strict=True)
            assert tuple(seat.scores[: len(moves)]) == scores, (scripts, history)
            assert (scores[index], seat.work[0]) == (max(scores), sum(costs)), (scripts, history)
        history.append(random.choice(moves))
        position = position.play(history[-1])


@pytest.mark.parametrize("seed", range(60))
def test_generated_scripts_agree_with_the_plain_interpreter(seed):
    random = Random(seed)
    scripts = [random_script(random) for _ in range(3)]
    scripts[2] += "A+=U*3-O;"
    agree_along_a_game(plybreed.load_game(random.choice(GAMES)), scripts, random, 0.15)


@pytest.mark.parametrize("name", [*GAMES, "gomoku,size=10", "gomoku,size=20", "mnk,m=20,n=1,k=20"])
@pytest.mark.parametrize(
    "script",
    [
        "A=T*3+S+W0)*100+W_3)*2000+W6)*40000+W3)*800000;",
        "A=K0)+K1)*21+K2)*441+K3)*9261+K4)*194481+K5)+K_1)+K21);",
        "B=C+1;D-=1;A=VB,D)+HB,D)*30+JB,D)*150+NB,D,C,D)*300+NB,D,_1,2)*9000;",
    ],
)
def test_sensors_agree_with_the_plain_ones(name, script):
    game = plybreed.load_game(name)
    agree_along_a_game(game, [script, script, "A=U*7919+O;"], Random(name), 8 / game.max_moves)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("", 0),
        ("A=2+3*4-6/2;", 11),
        ("A=-7/2;", -3),
        ("A=7/-2*2;", -6),
        ("A=7/0;", 7),
        ("A=2147483647+1;", -(2**31)),
        ("A=-2147483648/-1;", -(2**31)),
        ("A=65536*65536+5;", 5),
        ("A=3;A-=A+1;", -1),
        ("A=1;F9;A=2;", 1),
        ("A+=1;F0;", 128),
        ("A+=1;IA<0)A=0;F0;", 86),
        ("A+=1;" * 300, 256),
        ("A=-3;IA<-2)IA>-4)A=A*-3;", 9),
        ("b+=2;a+=1;Ia<5)F0;a=b;", 10),
    ],
)
def test_worked_examples(gomoku, script, expected):
    assert script_player(gomoku, combine=script).analyse(gomoku.position()).score == expected


def test_results_are_zero_outside_combine(gomoku):
    player = script_player(gomoku, "A=5+U+O;", "A=7+U+O;", "A=U*100+OA,A);")
    assert player.analyse(gomoku.position()).score == 507


def test_ties_fall_evenly():
    game = plybreed.load_game("tictactoe")
    player, position = script_player(game, combine="IC>0)A=1;"), game.position().play("b2")
    picks = [player.analyse(position, seed=seed).best for seed in range(1000)]
    assert set(picks) == {"b1", "b3", "c1", "c2", "c3"}
    assert all(150 < picks.count(move) < 250 for move in set(picks))


def test_the_reference_wins_before_it_blocks(gomoku):
    reference = plybreed.load_player("reference", gomoku)
    position = play_moves(gomoku.position(), "a1 a5 b1 b5 c1 c5 j9 d5")
    assert reference.analyse(position).best == "e5"
    analysis = reference.analyse(play_moves(position, "d1"))
    assert (analysis.best, analysis.mate) == ("e5", 1)
