"""Opening files, clocks and adjudication."""

from pathlib import Path

import pytest

from plybreed.arena.play.adjudication import Adjudication, agreed_result, hear, start_hearing
from plybreed.games.rules import DRAW, ONGOING
from plybreed.records.game_files import GameFile
from plybreed.records.openings import read_openings
from tests.helpers import load_game, shared_data


def ends(path, game):
    return sorted(str(line.end(game)) for line in read_openings(path, game, 1000, seed=1))


@pytest.mark.parametrize(
    ("name", "game"), [("checkers-3move", "checkers"), ("draughts-4ply", "draughts")]
)
def test_lines_of_moves_reach_their_stated_positions(name, game):
    path = shared_data(f"openings/{name}.txt")
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    assert ends(path, load_game(game)) == sorted(it.split(";fen ")[1].split()[0] for it in lines)


def test_games_and_positions_are_the_same_openings():
    game = load_game("chess")
    games, positions = (
        ends(shared_data(f"openings/chess-8moves.{it}"), game) for it in ("pgn", "epd")
    )
    assert sorted(it.split()[:4] for it in games) == sorted(it.split()[:4] for it in positions)
    assert len(games) == 100


def test_gomocup_s_offsets():
    game = load_game("gomoku,size=20")
    lines = read_openings(shared_data("openings/gomoku-gomocup-20x20.txt"), game, 99, seed=1)
    assert {"d3": "X", "h2": "X"} in [line.end(game).pieces(0) for line in lines]
    assert len(ends(shared_data("openings/gomoku-piskvork.txt"), game)) == 41


def test_each_opening_is_played_from_both_sides_before_any_repeats(cli):
    Path("a.txt").write_bytes("\ufeff# mine\r\n1. e4 e5 ; open\r\n\r\nd4, d5\r\nc2c4\r\n".encode())
    players = "classic,depth=1", "lecture,depth=1"
    options = "--openings", "a.txt", "--games", 12, "--save", "a.pgn", "--json"
    assert cli("match", "chess", *players, *options).json["games"] == 12
    firsts = [record.transcript.moves[0] for record in GameFile(Path("a.pgn"))]
    assert firsts[::2] == firsts[1::2] and firsts[:6] == firsts[6:] and len(set(firsts)) == 3


def test_an_opening_s_positions_count_toward_a_repetition(cli):
    Path("a.txt").write_text("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1")
    Path("back.py").write_text("def choose(position):\n    return 'Ng8'\n")
    result = cli(
        "match", "chess", "back.py", "back.py", "--openings", "a.txt", "--games", 2, "--json"
    ).json
    assert (result["draws"], result["forfeits"]) == (2, 0)


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.txt", "e4\ne4 e4", "a.txt, line 2: e4 is not legal"),
        ("a.txt", "f3 e5 g4 Qh4", "over after this opening (checkmate)"),
        ("a.txt", "# nothing", "holds no opening"),
        ("a.pgn", "1. e4 -- *", "cannot skip a turn"),
        ("a.pdn", '[GameType "20"] 32-28 *', "a game of draughts, not chess"),
    ],
)
def test_bad_openings(cli, name, text, said):
    Path(name).write_text(text)
    assert said in cli("match", "chess", "random", "random", "--openings", name).refusal


def test_adjudication_needs_both_sides_to_agree_for_long_enough():
    def verdicts(scores, first_ply=0):
        judge, agreed = Adjudication(resign=5, draw=0.1).new_adjudicator(load_game("tictactoe")), []
        start_hearing(judge)
        for ply, score in enumerate(scores):
            if score is not None:
                hear(judge, ply % 2, 1000 * score, first_ply + ply)
            agreed.append(agreed_result(judge, 1))
        return agreed

    assert verdicts([-6, 6] * 3) == [ONGOING] * 5 + [1]
    assert verdicts([6, None, 6, -6, 6, -6, 6, -6])[-2:] == [ONGOING, 0]
    assert set(verdicts([6, 6] * 9) + verdicts([6, -4] * 9) + verdicts([0, 0] * 9)) == {ONGOING}
    assert verdicts([0, 0.1] * 8, first_ply=60) == [ONGOING] * 15 + [DRAW]


def test_adjudicated_games_are_shorter_and_say_so(cli):
    match = "match", "chess", "classic,depth=3", "classic,depth=1", "--games", 6, "--json", "--save"
    whole, cut = cli(*match, "a.pgn").json, cli(*match, "b.pgn", "--resign", 6).json
    assert whole["wins"] == cut["wins"] > 3
    for long, short in zip(GameFile(Path("a.pgn")), GameFile(Path("b.pgn")), strict=True):
        assert long.transcript.moves[: short.plies] == short.transcript.moves
        assert (short.transcript.tag("Termination") == "adjudication") == (short.plies < long.plies)
    assert "adjudication" in Path("b.pgn").read_text()
    assert cli(*match, "c.pgn", "--max-plies", 3).json["draws"] == 6
    assert {record.plies for record in GameFile(Path("c.pgn"))} == {3}


def test_a_match_s_clock_goes_to_those_who_can_use_it(cli):
    result = cli(
        "match", "tictactoe", "classic", "random", "--clock", "600+1", "--games", 20, "--json"
    ).json
    assert (result["losses"], result["forfeits"]) == (0, 0)
    assert (
        "clock is in seconds"
        in cli("match", "chess", "random", "random", "--clock", "3min").refusal
    )
