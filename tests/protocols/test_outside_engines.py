import sys
from pathlib import Path

import chess
import pytest

import plybreed
from plybreed.cancellation import Cancellation
from plybreed.players.strategy import ForfeitError, Turn
from plybreed.protocols import hub, uci
from plybreed.search.clocks import Clock
from plybreed.search.requests import Request
from tests.helpers import engine_text, load_game, peer, play_moves
from tests.protocols.processes import has_ended

HERE = Path(__file__).parent


def mock(fault, folder):
    return engine_text("uci", sys.executable, HERE / "mock_engine.py", fault, folder)


def scripted(protocol, game, transcript, folder, options=""):
    (folder / "script.txt").write_text(transcript)
    text = engine_text(protocol, sys.executable, HERE / "scripted_engine.py", folder / "script.txt")
    return plybreed.load_player(text + options, game).strategy.host(game, Cancellation())


def assert_all_ended(folder):
    pids = [int(path.stem) for path in folder.glob("*.pid")]
    assert pids and all(map(has_ended, pids))


@pytest.mark.parametrize(
    ("fault", "options", "reason"),
    [
        ("hangs", ",time=0.01,patience=3", "sent no move within 3.01 s"),
        ("hangs", ",depth=3,patience=3", "sent no move within 3 s"),
        ("hangs", ",clock=0.3", "ran out of time"),
        ("crashes", "", "exited with code 1, saying 'out of cheese'"),
        ("floods", "", "flooded its output"),
        ("floods-errors", "", "flooded its output"),
        ("floods-one-line", "", "flooded its output"),
        ("illegal", "", "played 'e2e5', which is not a legal move"),
    ],
)
def test_a_faulty_engine_loses_each_game_and_is_ended(cli, tmp_path, fault, options, reason):
    faulty = f"{mock(fault, tmp_path)}{options},name=faulty"
    arguments = "--games", 2, "--openings", "none", "--workers", 1, "--save", "games.pgn", "--json"
    result = cli("match", "chess", faulty, "random", *arguments).json
    assert (result["losses"], result["forfeits"], result["forfeits_by"]) == (2, 2, [2, 0])
    assert result["forfeit_reasons"][1] == f"Game 2 is forfeited by faulty. The engine {reason}."
    assert Path("games.pgn").read_text().count(reason) == 2
    assert_all_ended(tmp_path)


def test_a_tournament_goes_on_and_shows_the_forfeits(cli, tmp_path):
    players = f"{mock('crashes', tmp_path)},name=bad", f"{mock('none', tmp_path)},name=good"
    result = cli("tournament", "chess", *players, "random", "--games", 2, "--json").json
    forfeits = {each["name"]: each["forfeits"] for each in result["standings"]}
    assert (forfeits, result["games"]) == ({"bad": 4, "good": 0, "random": 0}, 6)
    assert_all_ended(tmp_path)


@pytest.mark.parametrize(
    ("position", "draws"), [("8/8/3rk3/8/8/2K5/8/8 b", 1), ("8/8/8/4k3/4p3/4N3/4K3/8 b", 0)]
)
def test_a_flag_loses_only_to_a_side_that_could_mate(cli, tmp_path, position, draws):
    Path("one.epd").write_text(position)
    slow = mock("hangs", tmp_path) + ",clock=0.1"
    arguments = "--games", 1, "--openings", "one.epd", "--json"
    result = cli("match", "chess", "random", slow, *arguments).json
    assert (result["wins"], result["draws"], result["forfeits_by"]) == (1 - draws, draws, [0, 1])


@pytest.mark.parametrize("white", ["", "N", "B", "NN", "NB", "BB", "R", "P"])
@pytest.mark.parametrize("black", ["", "n", "b", "1b", "q", "r", "p"])
def test_who_could_mate_agrees_with_python_chess(white, black):
    def row(text):
        return text + str(8 - len(text))

    fen, game = f"5k2/8/{row(black)}/8/8/7K/{row(white)}/8 w - - 0 1", load_game("chess")
    state, board = game.position(fen).state(), chess.Board(fen)
    for side, colour in enumerate(chess.COLORS):
        assert game.can_win(state, side) != board.has_insufficient_material(colour)


@pytest.mark.parametrize(
    ("fault", "options", "said"),
    [
        ("dies-at-once", "", "exited with code 1, saying 'no weights file'"),
        ("mute", ",patience=2", "sent no uciok within 2 s"),
        ("none", ",option.Skil Level=3", "no option 'Skil Level'. Did you mean 'skill level'?"),
        ("none", ",option.skill level=21", "from 0 to 20, not '21'"),
    ],
)
def test_an_engine_that_cannot_start_stops_the_event(cli, tmp_path, fault, options, said):
    refusal = cli("match", "chess", "random", mock(fault, tmp_path) + options).refusal
    assert "cannot start" in refusal and said in refusal
    assert_all_ended(tmp_path)


@pytest.mark.parametrize(
    ("game", "player", "said"),
    [
        (
            "chess",
            "uci:./no-such-engine",
            "cannot be run (No such file or directory). Give its whole",
        ),
        ("chess", "uci:", "needs its command"),
        ("chess", "uci:'open", "No closing quotation"),
        ("chess", "hub:x", "Write uci:COMMAND"),
        ("checkers", "hub:x", "does not play checkers"),
        ("gomoku", "gomocup:x,depth=3", "takes no 'depth'"),
        ("chess", "uci:x,option.Book=a\nquit", "on one line"),
        ("chess", "classic,option.Hash=1", "takes no 'option.Hash'"),
    ],
)
def test_bad_engine_texts(cli, game, player, said):
    assert said in cli("match", game, player, "random").refusal


def test_options_reach_the_engine_in_its_own_spelling(cli, tmp_path):
    found = cli("analyse", "chess", mock("none", tmp_path) + ",OPTION.skill level=3", "--json").json
    assert (found["best"], found["depth"]) == ("a2a3", 0)
    assert Path("options").read_text() == "setoption name Skill Level value 3\n"


def test_a_gomocup_manager_s_transcript(tmp_path):
    game = load_game("gomoku,size=20,exact=true")
    transcript = """
        > START 20
        < MESSAGE hello
        < OK
        > INFO rule 1
        > INFO game_type 1
        > INFO max_memory 1000
        > INFO timeout_turn 500
        > INFO timeout_match 0
        > INFO time_left 2147483647
        > BEGIN
        < DEBUG thinking
        < 0,19
        > INFO time_left 2147483647
        > TURN 2,3
        < SUGGEST 5,5
        > PLAY 5,5
        < 5,5
        > RESTART
        < OK
        > INFO timeout_turn 500
        > INFO timeout_match 9000
        > INFO time_left 9000
        > BOARD
        > 1,1,2
        > 0,0,1
        > 2,0,2
        > DONE
        < ERROR unsupported rule
    """
    host = scripted("gomocup", game, transcript, tmp_path, ",time=0.5,option.max_memory=1000")
    position = game.position()
    position = position.after(host.choose(Turn(position, 0)).move).play("c4")
    position = position.after(host.choose(Turn(position, 0)).move)
    assert position.pieces(0).keys() == {"a20", "f6"}
    host.begin()
    with pytest.raises(
        ForfeitError, match="answered 'ERROR unsupported rule' where a move was due"
    ):
        host.choose(Turn(play_moves(game.position(), "b2 a1 c1"), 0, Request(Clock(9, 0))))


def test_a_brain_without_restart_is_launched_again(tmp_path):
    game = load_game("gomoku")
    turn = "> START 15\n< OK" + "\n> INFO.*" * 5 + "\n> BEGIN\n< 7,7"
    host = scripted("gomocup", game, f"{turn}\n> RESTART\n< UNKNOWN", tmp_path)
    for _ in range(2):
        host.begin()
        assert game.position().name(host.choose(Turn(game.position(), 0)).move) == "h8"
    host.close()
    assert (tmp_path / "script.done").exists()


def test_a_hub_gui_s_transcript(tmp_path):
    game = load_game("draughts")
    transcript = """
        > hub
        < id name=x version=1
        < param name=book value=true type=bool
        < wait
        > set-param name=book value=false
        > init
        < loading
        < ready
        > pos pos=WeeeWeeeeeeeebeeeeeebeeeeeeeeeeebeeeebeeeeeeeeeeeee
        > level time=9.500 inc=0.500
        > go think
        < info depth=3 score=99.99 pv="4x15x37x13x20" extra=1
        < done move=4x15x20x13x37
    """
    host = scripted("hub", game, transcript, tmp_path, ",clock=10+0.5,option.Book=FALSE")
    position = game.position("W:WK4:B13,20,32,37")
    choice = host.choose(Turn(position, 0, Request(Clock(10, 0.5))))
    assert (position.name(choice.move), choice.score) == ("4x31x42x15", 999_999)
    host.close()


def test_hub_lines_keep_text_as_text():
    line = hub.write_line("id", {"name": 'a "b"=c\nquit', "empty": "", "plain": "x"})
    expected = {"name": "a 'b'=c\\nquit", "empty": "", "plain": "x", "flag": ""}
    assert hub.read_line(f" {line}  flag") == ("id", expected)


def test_stockfish_plays_and_analyses(cli):
    stockfish = engine_text("uci", peer("stockfish"))
    result = cli("match", "chess", f"{stockfish},nodes=2000", "random", "--games", 6, "--json").json
    assert (result["wins"], result["forfeits"]) == (6, 0)
    moves = "--moves", "e4 e5 Bc4 Nc6 Qh5 Nf6", "--all", "--json"
    found = cli("analyse", "chess", f"{stockfish},depth=4,option.Hash=1", *moves).json
    assert (found["best"], found["mate"], found["score"]) == ("h5f7", 1, 999_999)
    assert found["moves"]["h5f7"] == 999_999 and found["moves"]["h5h7"] < -3


def test_dame_plays_whole_games(cli):
    dame = engine_text("hub", peer("dame"), "hub")
    result = cli("match", "draughts", f"{dame},depth=4", "random", "--games", 10, "--json").json
    assert (result["wins"], result["forfeits"]) == (10, 0)


@pytest.mark.process
@pytest.mark.parametrize("name", ["gomoku", "gomoku,size=20,exact=true", "chess", "draughts"])
def test_our_client_plays_our_engine(cli, name):
    made = cli("launcher", name.split(",")[0], "classic,depth=2", "--json").json
    ours = f"{made['protocol']}:{made['launcher']},time=20"
    result = cli("match", name, ours, "random", "--games", 4, "--workers", 1, "--json").json
    assert (result["losses"], result["forfeits"]) == (0, 0) and result["wins"] >= 3


def test_an_absurd_number_in_an_engine_s_line_is_left_out():
    words = ["info", "depth", "3", "score", "mate", "1e308", "pv", "e2e4"]
    found = uci._read_info(load_game("chess").position(), words)
    assert (found.best, found.depth, found.mate, found.score) == ("e2e4", 3, None, 0)
