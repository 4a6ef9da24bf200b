"""Dice in the game loop, and wherever else a game is played, saved or read."""

import io
import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest

import plybreed
from plybreed import CHANCE, InputError
from plybreed.arena.play.arena import open_arena
from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.hosting import Conditions
from plybreed.brains.seats import NO_SCORE
from plybreed.engines.service import Service
from plybreed.games.dice import next_roll
from plybreed.native import mix
from plybreed.players.strategy import Scored
from plybreed.records.game_files import GameFile
from plybreed.search.limits import Limits
from tests.helpers import load_game, play_batch, play_moves

SECRET_DICE = str(Path(__file__).parents[2] / "cases" / "secret_dice.py")
HOLDER = """
def choose(position):
    assert position.mover >= 0
    return "hold" if int(str(position).split()[-2]) >= {} else "roll"
"""


def strategy(game, text):
    return plybreed.load_player(text, load_game(game)).strategy


def holding_at(total, asked=None):
    def score_moves(position, limits, seed):
        assert position.mover != CHANCE
        if asked is not None:
            asked.append(seed)
        return {"hold" if int(str(position).split()[-2]) >= total else "roll": 1}

    return Scored(score_moves, Limits())


def games_of(game, *matchup, **more):
    """Each one's positions."""
    game = load_game(game)
    with open_arena(game, 1, Conditions(recorded=True)) as arena:
        batches = list(arena.stream([Matchup(*matchup, **more)]))
    return [it.course(game).position.past() for _, reports in batches for it in reports.values()]


def rolls_of(positions, side):
    return [
        roll.last_move_name
        for before, roll in zip(positions, positions[2:], strict=False)
        if before.mover == side and roll.previous.mover == CHANCE
    ]


def test_dice_keep_their_weights():
    """Half the games are folded. The first side wins a bet with high against low: 3 in 16."""
    random = strategy(SECRET_DICE, "random")
    for opening_plies in (0, 1):
        matchup = Matchup(random, random, 80_000, 1, opening_plies)
        results = play_batch(load_game(SECRET_DICE), [matchup])[::2]
        shares = np.bincount(results.points) / len(results)
        assert shares == pytest.approx([13 / 32, 1 / 2, 3 / 32], abs=0.007)
        assert set(zip(results.plies, results.rolls, strict=True)) == {(3, 2)}
        assert results.candidates.sum() == 2 * len(results) * (1 - opening_plies)


def test_a_pair_gives_each_side_the_same_dice_whatever_is_played():
    first, second, third, _ = games_of("pig", holding_at(25), holding_at(10), 4, 7, 0)
    for side in (0, 1):
        one, twin, other = (rolls_of(it, side)[:12] for it in (first, second, third))
        assert len(one) == 12 and one == twin != other
    assert rolls_of(first, 0)[:12] != rolls_of(first, 1)[:12]
    assert list(map(str, first)) != list(map(str, second))


def test_a_seat_s_seed_does_not_foretell_the_roll():
    seeds = []
    player, faces = holding_at(1000, seeds), []
    for positions in games_of("pig", player, player, 2, 1, 0, max_plies=1200):
        faces += [int(it.last_move_name) for it in positions[2::2]]
    for address in (None, *range(-5, 5)):
        guesses = [
            (it if address is None else mix(it, address)) * 6 // 2**63 + 1 for it in map(int, seeds)
        ]
        assert np.mean(np.equal(guesses, faces)) < 0.25


def test_an_opening_counts_moves_and_not_rolls():
    game, player = load_game("einstein"), strategy("einstein", "mcts,nodes=4")
    conditions = Conditions(last_states=True, plies_kept=200)
    with open_arena(game, 1, conditions) as arena:
        first, second = arena.play([Matchup(player, player, 2, 3, 2)])
        short = arena.play([Matchup(player, player, 2, 3, 2, max_plies=5)])
    opening = 12 + 2 * 2 + 1
    assert first.moves[:opening].tolist() == second.moves[:opening].tolist()
    assert set(first.scores[:opening]) == set(first.scores[12::2]) == {NO_SCORE}
    assert first.scores[opening] != NO_SCORE and short.plies.tolist() == [5, 5]


def test_games_that_fresh_dice_repeat_are_fresh_samples():
    game = load_game(SECRET_DICE)
    player = plybreed.load_player("random", game)
    assert plybreed.match(game, player, player, games=200).distinct_pairs == 100


def test_python_players_under_a_clock_save_games_that_read_back(cli):
    for total in (20, 5):
        Path(f"at{total}.py").write_text(HOLDER.format(total))
    command = [
        "tournament",
        "pig",
        "at20.py",
        "at5.py",
        "random",
        "--games=4",
        "--clock=60+1",
        "--out=t",
        "--json",
    ]
    played = cli(*command, "--save=a.pgn").json
    again = cli(*command, "--save=b.pgn").json
    assert (played["forfeit_reasons"], again["resumed_from"]) == ([], 12)
    assert Path("a.pgn").read_text() == Path("b.pgn").read_text()
    records = list(GameFile(Path("a.pgn")))
    assert len(records) == 12
    for record in records:
        assert (record.error, record.plies) == (None, int(record.transcript.tag("PlyCount")))
        assert record.position.outcome.winner == 1 - record.first_score


@pytest.mark.parametrize(
    ("game", "moves", "written"),
    [
        ("pig", "roll 4 roll 1 roll 3 hold roll 1", "1. roll 4 roll 1 1... roll 3 hold 2. roll 1"),
        (SECRET_DICE, "low high fold", "1. low high 1... fold"),
    ],
)
def test_each_turn_is_numbered(cli, monkeypatch, game, moves, written):
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    cli("play", game, "random", "--side=second", f"--moves={moves}", "--save=a.pgn")
    assert f"\n{written} " in Path("a.pgn").read_text()
    [record] = GameFile(Path("a.pgn"), load_game(game))
    assert record.transcript.moves == moves.split() and not record.error


def test_a_replay_tells_rolls_from_moves(cli, monkeypatch):
    Path("a.pgn").write_text('[Variant "pig"]\n\n1. roll 1 1... roll 3 hold 2. roll 7 *\n')
    assert "Move 2, chance: '7' is not legal" in cli("replay", "a.pgn").out
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n" * 6))
    shown = re.findall(r"Ply \d of 6: (.*)", cli("replay", "a.pgn", "--step=1").out)
    assert shown == [
        "1. roll",
        "chance gives 1",
        "1... roll",
        "chance gives 3",
        "1... hold",
        "2. roll",
    ]


def test_openings_may_hold_rolls_or_wait_for_one(cli):
    Path("openings.txt").write_text("1. roll 6 roll 1 1... roll\n1 chance 90 95 0 1\n")
    cli("match", "pig", "random", "random", "--games=4", "--openings=openings.txt", "--save=a.pgn")
    starts = {str(record.positions()[0]): record for record in GameFile(Path("a.pgn"))}
    assert starts.keys() == {"1 X 0 0 0 0", "1 chance 90 95 0 1"}
    assert starts["1 X 0 0 0 0"].transcript.moves[:5] == ["roll", "6", "roll", "1", "roll"]
    assert not any(record.error for record in starts.values())


def test_a_book_holds_moves_and_no_rolls(cli):
    cli("match", "einstein", "random", "random", "--games=6", "--save=a.pgn")
    from_file = cli("book", "einstein", "a.book", "a.pgn", "--plies=2", "--json").json
    cli("book", "einstein", "b.book", "--player=mcts,nodes=9", "--games=4", "--plies=2")
    winners_first_moves = {
        it.positions()[14 + 2 * it.position.outcome.winner] for it in GameFile(Path("a.pgn"))
    }
    assert from_file["moves"] == len(winners_first_moves)
    for name in ("a.book", "b.book"):
        rows = list(map(json.loads, Path(name).read_text().splitlines()[1:]))
        assert rows and not any("chance" in row["position"] for row in rows)


def test_undoing_a_roll_does_not_change_it(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("roll\nundo\n" * 6))
    said = cli("play", "pig", "random", "--seed=1", "--moves=roll 5").out
    first = [re.search(r"A (\d) ", it)[1] for it in said.split("Your move:")[1:-1:2]]
    assert len(first) == 6 and len(set(first)) == 1
    assert said.count("Move taken back. A 5 is rolled.") == 6


def test_a_roll_that_is_put_off_is_still_the_next():
    start = load_game("pig").position()
    lines = "roll 5 roll", "roll 5 hold roll 2 roll 1 roll"
    rolls = [[next_roll(play_moves(start, it), seed) for it in lines] for seed in range(60)]
    assert all(now == later for now, later in rolls)
    assert {now for now, _ in rolls} == set("123456")


def test_the_terminal_shows_open_rolls_and_no_hidden_one(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    done = cli("play", "einstein", "random", "--side=second", "--json")
    *_, theirs, move, own = done.json["moves"]
    assert f"dealt. A {theirs} is rolled.\nrandom plays {move}. A {own} is rolled." in done.err
    monkeypatch.setattr(sys, "stdin", io.StringIO("undo\nhint\n"))
    said = cli("play", SECRET_DICE, "random", "--side=second").out
    assert "would play" in said and not re.search("low|high", said)


def test_nobody_analyses_a_roll(cli):
    message = cli("analyse", "pig", "mcts", "--moves=roll").refusal
    assert "1 (16.7%), 2 (16.7%)" in message
    for game in ("pig", "einstein"):
        refusal = cli("analyse", game, "random", "--moves=" + "roll" * (game == "pig")).refusal
        moves = re.search('--moves "(.*)"', refusal)[1]
        assert cli("analyse", game, "random", "--moves", moves).code == 0
    game = load_game(SECRET_DICE)
    with pytest.raises(InputError, match=r"low \(75.0%\), high \(25.0%\)"):
        plybreed.load_player("random", game).analyse(game.position())


def test_an_engine_lists_the_chances_and_leaves_the_roll_to_its_gui():
    asked = [("look", ["roll"]), ("go", ["roll"]), ("go", ["roll", "1"])]
    lines = "".join(json.dumps({"command": it, "moves": moves}) + "\n" for it, moves in asked)
    Service(load_game("pig"), "random", "json").converse(io.BytesIO(lines.encode()), out := Kept())
    look, error, *_, answer = map(json.loads, out.getvalue().splitlines())
    assert (look["mover"], look["chances"]) == (CHANCE, dict.fromkeys("123456", 1 / 6))
    assert "Chance is to move" in error["message"] and answer["move"] == "roll"


class Kept(io.BytesIO):
    def close(self):
        pass
