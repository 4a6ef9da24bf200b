"""`play` with one side or many."""

import io
import sys

import pytest

from tests.helpers import ROOT

NIM, COINS, RACE, KNAPSACK = (
    ROOT / "tests" / "cases" / f"{name}.py"
    for name in ("three_nim", "odd_one_out", "team_race", "knapsack")
)


@pytest.fixture
def play(cli, monkeypatch):
    def run(typed, *arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join([*typed.split(), ""])))
        return cli("play", *arguments)

    return run


def test_a_game_for_one_needs_no_player_and_ends_with_its_score(play):
    done = play("a undo b c", KNAPSACK, "--json")
    assert (done.json["moves"], done.json["returns"]) == (["b", "c"], [16])
    assert "Scores: 12." in done.err and "Returns: 16." in done.err and "draw" not in done.err


def test_people_and_players_take_any_seats(play, cli):
    bots = "random,name=Ann", "random,name=Ben"
    done = play("1 1 1", NIM, *bots, "--side=second", "--save=a.pgn", "--json")
    [game] = cli("replay", "a.pgn", "--game", NIM, "--json").json["games"]
    assert game["players"] == ["Ann", "Human", "Ben"]
    assert game["returns"] == done.json["returns"] and sorted(game["returns"]) == [-0.5, -0.5, 1]
    assert "1 side left for players, and 2" in play("", NIM, *bots, "--side=1,3").refusal
    assert "Unknown side 'fourth'" in play("", NIM, "random", "--side=fourth").refusal


def test_partners_win_together(play):
    assert "A and C win" in play("step " * 15, RACE).out


def test_choices_are_taken_in_turn_and_shown_together(play):
    said = play("tails heads heads", COINS).out
    before, _, after = said.partition("C's move")
    assert "plays" not in before and "B's move" in before
    assert "A plays tails.\nB plays heads.\nC plays heads.\nScores: A 1, B 0, C 0." in after
    unfinished = play("position", COINS, "random", "--side=third", "--json")
    assert unfinished.json["moves"] == ["?", "?"]
    assert not {"heads", "tails"} & set(unfinished.err.replace(".", " ").split())
