import shlex
import sys
from pathlib import Path

import chess
import pytest

import plybreed
from plybreed.engines.hub import client as hub
from plybreed.engines.launcher import engine_command
from plybreed.engines.uci import client as uci
from plybreed.players.strategy import ForfeitError, Turn
from plybreed.search.clocks import Clock
from plybreed.search.requests import Request
from plybreed.support.cancellation import Cancellation
from plybreed.support.processes import EngineProcess
from tests.engines.processes import has_ended
from tests.helpers import engine_text, load_game, peer, play_moves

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
        ("hangs", ",time=0.01,timeout=3", "sent no move within 3.01 s"),
        ("hangs", ",depth=3,timeout=3", "sent no move within 3 s"),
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
        ("mute", ",timeout=2", "sent no uciok within 2 s"),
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
        ("chess", "uci:x,dir=nowhere", "dir must name a folder"),
        ("chess", "classic,dir=.", "takes no 'dir'"),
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


UCI_HANDSHAKE = "> uci\n< uciok\n> isready\n< readyok\n"
HUB_HANDSHAKE = "> hub\n< wait\n> init\n< ready\n"


@pytest.mark.parametrize(
    ("options", "go", "level"),
    [
        ("depth=64", "go depth 64", "level depth=64"),
        (f"nodes={10**15}", f"go nodes {10**15}", f"level nodes={10**15}"),
        ("clock=40/1:30", "go wtime 90000 .* movestogo 40", "level moves=40 time=90.000"),
        ("clock=0+1", "go wtime 1000 btime 1000 winc 1000 binc 1000", "level time=0.000 inc=1.000"),
    ],
)
def test_limits_reach_the_engine(tmp_path, options, go, level):
    for protocol, name, transcript, move in (
        ("uci", "chess", f"{UCI_HANDSHAKE}> position .*\n> {go}\n< bestmove ", "e2e4"),
        ("hub", "draughts", f"{HUB_HANDSHAKE}> pos .*\n> {level}\n> go.*\n< done move=", "32-28"),
    ):
        game = load_game(name)
        host = scripted(protocol, game, transcript + move, tmp_path, f",{options}")
        choice = host.choose(Turn(game.position(), 0, Request(host.clock)))
        assert game.position().name(choice.move) == move
        host.close()


def test_a_brain_s_limits_rise_with_its_clock(tmp_path):
    game = load_game("gomoku")
    transcript = """
        > START 15\n< OK\n> INFO rule 0\n> INFO game_type 1
        > INFO timeout_turn 1000\n> INFO timeout_match 1000\n> INFO time_increment 1000
        > INFO time_left 1000\n> BEGIN\n< 7,7
        > INFO timeout_turn 1750\n> INFO timeout_match 1750
        > INFO time_left 1750\n> TURN 0,0\n< 7,8
        > INFO time_left 1250\n> TURN 1,0\n< 7,9
    """
    host, position = scripted("gomocup", game, transcript, tmp_path, ",clock=0+1"), game.position()
    clock = host.clock
    for seconds, reply in (0.25, "a1"), (1.5, "b1"), (0, "c1"):
        position = position.after(host.choose(Turn(position, 0, Request(clock))).move).play(reply)
        clock = clock.after_move(seconds, host.clock)
    host.close()
    assert position.pieces(0).keys() == {"h8", "h9", "h10"}


@pytest.mark.parametrize(
    ("infos", "score"),
    [
        (["depth 8 score cp 20", "depth 9 score cp -900 upperbound"], 0.2),
        (["depth 8 score cp 20 pv d2d4", "depth 9 score mate 3 lowerbound pv e2e4"], 0.2),
        (["depth 8 score cp 20 pv e2e4 string a note", "string score cp 5 pv e2e4"], 0.2),
        (["score cp 20", "depth 9 multipv 2 score cp -50 pv a2a3", "depth 9 pv e2e4"], 0.2),
        (["depth 1 score cp -900 upperbound pv e2e4"], None),
    ],
)
def test_the_score_is_the_last_exact_one(tmp_path, infos, score):
    game, said = load_game("chess"), "".join(f"< info {it}\n" for it in infos)
    transcript = f"{UCI_HANDSHAKE}> position .*\n> go .*\n{said}< bestmove e2e4"
    host = scripted("uci", game, transcript, tmp_path)
    assert host.choose(Turn(game.position(), 0)).score == score
    host.close()


@pytest.mark.parametrize(("info", "score"), [("depth=3 score=0.5", 0.5), ("depth=3", None)])
def test_a_hub_line_without_a_score_is_no_draw(tmp_path, info, score):
    game, said = load_game("draughts"), f'< info {info}\n< info depth=4 pv="32-28"\n'
    transcript = f"{HUB_HANDSHAKE}> pos .*\n> level .*\n> go .*\n{said}< done move=32-28"
    host = scripted("hub", game, transcript, tmp_path)
    assert host.choose(Turn(game.position(), 0)).score == score
    host.close()


@pytest.mark.parametrize("command", ["my engine", "./my engine", "home/my engine"])
@pytest.mark.parametrize("arguments", [False, True])
def test_an_engine_runs_in_its_folder(cli, tmp_path, command, arguments):
    program = tmp_path / "home" / "my engine"
    program.parent.mkdir()
    words = shlex.join([sys.executable, str(HERE / "mock_engine.py"), "none", "."])
    program.write_text(f"#!/bin/sh\nexec {words}\n")
    program.chmod(0o755)
    player = f"uci:{shlex.join([command, 'uci']) if arguments else command},dir=home"
    assert cli("analyse", "chess", player, "--json").json["best"] == "a2a3"
    assert len(list(program.parent.glob("*.pid"))) == 1
    in_full = engine_text("uci", program, *["uci"] * arguments) + f",dir={program.parent}"
    assert engine_command(load_game("chess"), player)[-1] == in_full


@pytest.mark.parametrize(("fault", "heard"), [("mute", 0), ("hangs", 3)])
def test_an_interrupt_ends_the_engine(monkeypatch, tmp_path, fault, heard):
    lines, receive = [], EngineProcess.receive

    def receive_until_interrupted(self, seconds):
        if len(lines) >= heard and any(tmp_path.glob("*.pid")):
            raise KeyboardInterrupt
        lines.extend(filter(None, [line := receive(self, seconds)]))
        return line

    monkeypatch.setattr(EngineProcess, "receive", receive_until_interrupted)
    game = load_game("chess")
    player = plybreed.load_player(mock(fault, tmp_path), game)
    with pytest.raises(KeyboardInterrupt):
        player.analyse(game.position())
    assert_all_ended(tmp_path)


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
