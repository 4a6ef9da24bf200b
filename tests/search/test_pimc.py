"""Hidden information: no player can use what it cannot see, and estimates mean what they say."""

import io
import re
import sys
from pathlib import Path
from random import Random
from statistics import fmean, stdev

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import plybreed
from plybreed import InputError
from plybreed.arena.play.batches import Matchup, Worker
from plybreed.arena.play.hosting import Conditions
from plybreed.support.cancellation import Cancellation
from tests.helpers import BLUFF, load_game
from tests.plain_schnapsen import Deal

GAME = load_game("schnapsen")


def somewhere(game, seed, plies):
    position, random = game.position(seed=seed), Random(seed)
    for _ in range(plies):
        if not (after := position.play(random.choice(position.legal_moves()))).outcome:
            position = after
    return position


@pytest.mark.parametrize("name", ["schnapsen", BLUFF], ids=["schnapsen", "bluff"])
@pytest.mark.parametrize("text", ["classic,nodes=2000", "classic,search=minimax,depth=2"])
@settings(max_examples=30)
@given(st.integers(0, 10**6), st.integers(0, 14), st.integers(0, 10**6))
def test_deals_that_look_alike_get_the_same_move_and_estimates(name, text, deal, plies, seed):
    position, player = (
        somewhere(load_game(name), deal, plies),
        plybreed.load_player(text, load_game(name)),
    )
    one, other = (
        player.analyse(it, all_moves=True, seed=seed).as_data() | {"seconds": 0}
        for it in (position, position.determinized(deal))
    )
    assert one == other


@pytest.mark.parametrize("text", ["classic,nodes=300", "classic,depth=6,samples=1"])
def test_the_game_loop_gives_a_seat_no_more(text):
    player = plybreed.load_player(text, GAME).strategy
    worker = Worker(GAME, Cancellation(), Conditions(last_states=True, plies_kept=1))
    for deal in range(20):
        position = somewhere(GAME, deal, 4)
        starts = (tuple(position.determinized(it).state().tolist()) for it in range(4))
        games = [Matchup(player, player, 1, 1, 0, max_plies=1, start=it) for it in starts]
        assert len({(*it.moves, *it.scores) for it in worker.play(games).results}) == 1


def test_a_python_player_sees_only_determinizations(cli):
    Path("spy.py").write_text(
        "def choose(position):\n"
        "    print(len(position.past()), position, file=open('seen.txt', 'a'))\n"
        "    return position.legal_moves()[0]\n"
    )
    cli("match", "schnapsen", "spy.py", "random", "--games=1", "--save=deal.pgn")
    dealt = re.search('FEN "(.*)"', Path("deal.pgn").read_text())[1]
    pasts, seen = zip(
        *(it.split(" ", 1) for it in Path("seen.txt").read_text().splitlines()), strict=True
    )
    assert set(pasts) == {"1"} and seen[0] != dealt
    assert GAME.position(seen[0]).view(0) == GAME.position(dealt).view(0)


def test_with_the_talon_used_up_each_chance_is_that_of_exhaustive_search():
    player, values = plybreed.load_player("classic", GAME), []
    for seed in range(60):
        position, random = GAME.position(seed=seed), Random(seed)
        plain = Deal(str(position))
        while moves := [it for it in position.legal_moves() if it != "close"]:
            if not plain.talon:
                found = player.analyse(position)
                exact = {move: float(plain.after(move).is_won_by(plain.turn)) for move in moves}
                assert (found.moves, found.score) == (exact, max(exact.values())), position
                assert (found.samples, set(found.errors.values())) == (1, {0})
                values.append(set(exact.values()))
            position, plain = position.play(move := random.choice(moves)), plain.after(move)
    assert {0, 1} in values and len(values) > 100


def test_the_stated_error_is_the_spread_over_seeds():
    player = plybreed.load_player("classic,depth=2,samples=30", GAME)
    found = [player.analyse(GAME.position(), seed=seed) for seed in range(200)]
    for move in GAME.position().legal_moves():
        spread = stdev(each.moves[move] for each in found)
        assert fmean(each.errors[move] for each in found) == pytest.approx(spread, rel=0.2)


def test_a_time_or_a_clock_is_enough(cli):
    found = cli("analyse", "schnapsen", "classic,time=0.01", "--json").json
    assert (
        found["moves"][found["best"]] == found["score"]
        and found["errors"].keys() == found["moves"].keys()
    )
    assert (
        cli("match", "schnapsen", "classic", "random", "--clock=5", "--games=2", "--json").json[
            "games"
        ]
        == 2
    )


def test_the_terminal_shows_no_hidden_card(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("position\nhint\nmoves\nquit\n"))
    done = cli("play", "schnapsen", "classic,nodes=99", "--seed=5", "--json")
    shown = set(re.findall(r"\b[JQKTA][CDHS]\b", done.out + done.err))
    assert shown == set(re.findall(r"[JQKTA][CDHS]", GAME.position(seed=5).view(0)))
    assert len(shown) == 6


@pytest.mark.parametrize(
    "command",
    [
        "train draughts-mlp --game schnapsen",
        "book schnapsen new.book --player random",
        "analyse schnapsen classic --tree tree.svg",
    ],
)
def test_what_cannot_suit_it_says_so(cli, command):
    assert "schnapsen hides some" in cli(*command.split()).refusal


def test_a_recipe_for_chess_names_the_encoding_that_would_play_it(cli):
    assert "design.encoding=hashed" in cli("train", "chess-policy", "--game", "schnapsen").refusal


def test_samples_need_something_hidden():
    with pytest.raises(InputError, match="hides nothing"):
        plybreed.load_player("classic,samples=5", load_game("tictactoe"))


@pytest.mark.long
def test_self_play_draws_level_with_classic(tmp_path):
    quick = {"search.nodes": 100, "measure.retest_games": 400}
    run = plybreed.train("schnapsen", out=tmp_path, generations=3, settings=quick)
    assert run.retest["classic"].score > 0.45  # with no learning it is under 0.25


@pytest.mark.long
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_evolution_beats_random_play_from_every_seed(tmp_path, seed):
    """Random weights are often good here. With parents chosen at random, two of these fail."""
    quick = {"search.nodes": 30, "pairing.games": 4, "playoff.entrants": 1}
    quick |= {"measure.games": 2, "measure.retest_games": 600}
    run = plybreed.train(
        "schnapsen-weights", out=tmp_path, generations=30, seed=seed, settings=quick
    )
    assert run.retest["random"].score > 0.7


def test_a_guess_that_changes_the_view_is_found(cli):
    text = Path(BLUFF).read_text()
    Path("bad.py").write_text(
        text.replace("2 * rank + 1 - side", "2 * rank + (1 - side) * (seed < 99)")
    )
    assert "does not look like" in cli("check-game", "bad.py", "--games=1").refusal
