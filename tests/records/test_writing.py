import errno
import io
import subprocess
from pathlib import Path

import chess.pgn
import draughts.PDN
import pytest

from plybreed.games.courses import Course
from plybreed.records.game_files import GameFile, saving_games
from plybreed.records.transcript import Heading, PlayedGame
from tests.helpers import OTHELLO, load_game, peer

NASTY = 'a "b" \\ ] {c}\n[Event "d"]'
SHOWN = NASTY.replace("\n", "\\n")


def save(cli, game, name, *options, games=10):
    players = f"random,name={NASTY}", "classic,depth=1"
    return cli("match", game, *players, "--games", games, "--save", name, "--json", *options).json


@pytest.mark.parametrize(
    ("game", "name"),
    [
        ("chess", "a.pgn"),
        ("draughts", "a.PDN"),
        ("checkers", "a.pdn"),
        ("checkers", "a.pgn"),
        ("gomoku,size=9,exact=true", "a.psq"),
        ("gomoku", "a.pgn"),
        ("tictactoe", "a.pgn"),
        (OTHELLO, "a.pgn"),
    ],
)
def test_saved_games_read_back_as_the_match(cli, game, name):
    result = save(cli, game, name)
    rules = load_game(game) if game == OTHELLO or "exact" in game else None
    records = [record for path in sorted(Path().iterdir()) for record in GameFile(path, rules)]
    assert [record.error for record in records] == [None] * 10
    assert [record.names[number % 2] for number, record in enumerate(records)] == [SHOWN] * 10
    scores = [abs(number % 2 - record.first_score) for number, record in enumerate(records)]
    assert sum(scores) == result["wins"] + result["draws"] / 2
    for record in records:
        assert record.first_score == {0: 1, 1: 0, None: 0.5}[record.position.outcome.winner]


def test_saving_changes_no_game(cli):
    plain = cli("match", "chess", "random", "classic,depth=1", "--games", 10, "--json").json
    saved = save(cli, "chess", "a.pgn", "--resign", 1e7)
    assert (saved["pairs"], saved["draws"]) == (plain["pairs"], plain["draws"])


def test_pgn_extract_and_python_chess_read_our_pgn(cli):
    Path("start.epd").write_text("r3k2r/1P4p1/8/7P/8/8/1p6/R3K2R b KQkq - 3 20\n")
    save(cli, "chess", "a.pgn", games=30)
    save(cli, "chess", "b.pgn", "--openings", "start.epd", "--max-plies", 21)
    for name in ("a.pgn", "b.pgn"):
        command = [
            peer("pgn-extract"),
            "--quiet",
            "-s",
            "-Wuci",
            "--notags",
            "--noresults",
            "-C",
            name,
        ]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        records = list(GameFile(Path(name)))
        moves = [it.last_move_name for record in records for it in record.positions()[1:]]
        assert (done.stdout.lower().split(), done.stderr) == (moves, "")
        with Path(name).open() as file:
            for record in records:
                game = chess.pgn.read_game(file)
                assert (game.end().board().fen(), game.errors) == (str(record.position), [])


@pytest.mark.parametrize(("game", "variant"), [("draughts", "standard"), ("checkers", "english")])
def test_pydraughts_reads_our_pdn(cli, game, variant):
    cli("match", game, "random", "random", "--games", 2, "--save", "a.pdn", "--max-plies", 40)
    theirs = draughts.PDN.PDNReader(filename="a.pdn").games
    ours = [[it.last_move_name for it in each.positions()[1:]] for each in GameFile(Path("a.pdn"))]
    assert [(each.variant, each.moves) for each in theirs] == [(variant, moves) for moves in ours]


def test_play_saves_an_unfinished_game(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("h8\nundo\na1\nquit\n"))
    assert cli("play", "gomoku", "reference", "--save", "mine.psq").code == 0
    lines = Path("mine.psq").read_bytes().decode().split("\r\n")
    assert lines[:2] + lines[3:] == [
        "Piskvorky 15x15, 7:7, 0",
        "1,1,0",
        "Human",
        "reference",
        "-1",
        "",
    ]


def test_no_file_is_replaced_unasked_or_by_a_command_that_fails(cli):
    Path("a.pgn").write_text("mine")
    assert "--force" in cli("match", "chess", "random", "random", "--save", "a.pgn").refusal
    assert (
        "no file"
        in cli(
            "match", "chess", "random", "random", "--save", "a.pgn", "--force", "--openings", "x"
        ).refusal
    )
    assert Path("a.pgn").read_text() == "mine"
    assert "saved as .pgn, not" in cli("play", "chess", "random", "--save", "a.pdn").refusal
    position = "5/5/2x2/5/5"
    refusal = cli(
        "play", "gomoku,size=5", "random", "--position", position, "--save", "a.psq"
    ).refusal
    assert "set-up position" in refusal


def test_force_leaves_no_game_of_an_earlier_match(cli):
    def match(*options):
        return cli("match", "gomoku,size=6", "random", "random", "--save", "a[1].psq", *options)

    match("--games=6")
    Path("a[1]-2024.psq").write_text("mine")
    Path("a[1]-0001.psq").unlink()
    assert "a[1]-0002.psq exists" in match("--games=2").refusal
    match("--games=2", "--force")
    assert sorted(path.stem[-4:] for path in Path().iterdir()) == ["0001", "0002", "2024"]


def test_a_full_disk_is_reported_after_the_games_and_tears_none(tmp_path):
    resource, path, game = pytest.importorskip("resource"), tmp_path / "a.pgn", load_game("chess")
    played, offered = PlayedGame.by_the_rules(Course.leading_to(game.position().play("e4"))), 0
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(OSError) as failure, saving_games(path, game, force=False) as save:
        for offered in range(1, 6):
            room = path.stat().st_size * 5 // 4 + 50 if offered == 3 else limits[0]
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
            try:
                save([(played, Heading("", "", ("a", "b")))] * 2)
            finally:
                resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (offered, failure.value.errno, failure.value.filename) == (5, errno.EFBIG, str(path))
    assert failure.value.__notes__ == ["Games saved before that: 5."]
    assert [record.error for record in GameFile(path)] == [None] * 5


def test_every_move_is_in_the_san_of_python_chess(cli):
    """Many queens need files, ranks and both."""
    Path("a.epd").write_text("krb5/ppp4q/2q2q2/8/8/2Q2Q1Q/PPP2Q1Q/KRB5 w - -\n")
    for options in ([], ["--openings=a.epd"]):
        cli("match", "chess", "random", "random", "--games=8", "--save=a.pgn", "--force", *options)
        with Path("a.pgn").open() as file:
            for record in GameFile(Path("a.pgn")):
                expected = [it.san() for it in chess.pgn.read_game(file).mainline()]
                assert record.transcript.moves == expected
                assert [it.describe_last_move() for it in record.positions()[1:30]] == expected[:29]
