import subprocess
from collections import Counter
from pathlib import Path

import chess
import chess.pgn
import chess.polyglot
import pytest

import plybreed
from plybreed.records.books import open_book
from plybreed.records.openings import PackedLine
from plybreed.records.polyglot import key_of
from tests.helpers import ROOT, load_game, peer, play_moves, shared_data

# Both castlings, a promotion, and an en passant that a pin forbids
GAMES = """
[Result "1-0"] 1. e4 e5 2. Nf3 Nc6 3. Bc4 d6 4. O-O Bg4 5. d3 Qd7 6. a3 O-O-O 1-0
[Result "1/2-1/2"] 1. e4 e5 2. Nf3 Nc6 3. Bc4 d6 4. O-O Bg4 5. d3 Qd7 6. a3 O-O-O 1/2-1/2
[Result "0-1"] 1. d4 d5 2. c4 e5 3. dxe5 d4 4. e3 Bb4+ 5. Bd2 dxe3 6. Bxb4 exf2+ 7. Ke2 fxg1=N+ 0-1
[Result "1/2-1/2"] 1. e4 e5 2. f4 Qe7 3. fxe5 d5 4. Nc3 d4 5. Nf3 f5 6. d3 1/2-1/2
[Result "1/2-1/2"] 1. e4 e5 2. d4 exd4 3. e5 Qe7 4. a3 f5 5. Nf3 1/2-1/2
""".replace("] ", "]\n\n").replace("\n[", "\n\n[")


def entries(path):
    with chess.polyglot.open_reader(path) as reader:
        return {(entry.key, entry.raw_move, entry.weight) for entry in reader}


def test_the_published_keys_and_other_people_s_books():
    game = load_game("chess")
    for line in shared_data("books/polyglot-expected.txt").read_text().splitlines():
        if not line.startswith("#"):
            fen, *fields = line.split(" ;")
            facts, position = dict(field.split(" ", 1) for field in fields), game.position(fen)
            if "key" in facts:
                assert key_of(position) == int(facts["key"], 16)
            else:
                found = open_book(str(shared_data("books") / facts["book"]), game).moves(position)
                assert {f"{move}:{n}" for move, n in found.items()} == set(facts["moves"].split())


@pytest.mark.parametrize(
    "moves", ["e4", "e4 a6 e5 d5", "e4 e5 d4 exd4 e5 Qe7 a3 f5", "Nf3 Nf6 Rg1 Rg8 Rh1 Rh8"]
)
def test_a_key_is_the_same_played_or_read(moves):
    game, board = load_game("chess"), chess.Board()
    for move in moves.split():
        board.push_san(move)
    positions = (
        play_moves(game.position(), moves),
        game.position(board.fen(en_passant="fen")),
        PackedLine.leading_to(game.position(board.epd(en_passant="xfen"))).end(game),
    )
    assert set(map(key_of, positions)) == {chess.polyglot.zobrist_hash(board)}


def test_dropped_rights_are_no_part_of_a_key():
    game, fen = load_game("chess"), "4k3/8/8/4P3/8/8/8/4K3 w {} 0 1"
    assert key_of(game.position(fen.format("KQkq d6"))) == key_of(game.position(fen.format("- -")))


def test_our_book_is_the_one_that_polyglot_makes(cli):
    Path("a.pgn").write_text(GAMES)
    cli("match", "chess", "random", "random", "--games", 40, "--save", "b.pgn")
    Path("all.pgn").write_text(GAMES + "\n" + Path("b.pgn").read_text())
    assert (
        cli("book", "chess", "ours.bin", "a.pgn", "b.pgn", "--plies", 60, "--json").json["games"]
        == 45
    )
    options = "-pgn", "all.pgn", "-bin", "theirs.bin", "-min-game", "1", "-max-ply", "60"
    subprocess.run([peer("polyglot"), "make-book", *options], check=True, capture_output=True)
    assert entries("ours.bin") == entries("theirs.bin")
    done = subprocess.run([peer("polyglot"), "info-book", "-bin", "ours.bin"], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_python_chess_finds_the_same_moves(cli):
    Path("a.pgn").write_text(GAMES)
    cli("book", "chess", "a.bin", "a.pgn", "--plies", 20)
    game, compared = load_game("chess"), Counter()
    book = open_book("a.bin", game)
    with Path("a.pgn").open() as file, chess.polyglot.open_reader("a.bin") as reader:
        while record := chess.pgn.read_game(file):
            position = game.position()
            for node in record.mainline():
                theirs = {it.move.uci(): it.weight for it in reader.find_all(node.parent.board())}
                assert book.moves(position) == theirs
                compared.update(theirs)
                position = position.play(node.uci())
    assert {"e1g1", "e8c8", "f2g1n"} <= compared.keys()


def test_a_player_follows_its_book_by_weight_and_then_thinks(cli):
    Path("a.pdn").write_text(
        "11-15 22-18 1-0\n" * 3 + "9-14 22-18 1/2-1/2\n" * 2 + "12-16 0-1\n11-17 1-0"
    )
    built = cli("book", "checkers", "a.book", "a.pdn", "--json")
    assert (built.json["games"], built.json["skipped"]) == (6, 1) and "Game 7" in built.err
    assert cli("book", "checkers", "a.book", "--json").json == {"moves": {"11-15": 6, "9-14": 2}}
    game = load_game("checkers")
    player = plybreed.load_player("classic,depth=2,book=a.book", game)
    picks = Counter(player.analyse(game.position(), seed=seed).best for seed in range(400))
    assert picks.keys() == {"11-15", "9-14"} and 270 < picks["11-15"] < 330
    assert player.analyse(play_moves(game.position(), "11-15")).depth == 2
    cli(
        "match",
        "checkers",
        "random,book=a.book",
        "random,book=a.book",
        "--games",
        20,
        "--openings",
        "none",
        "--save",
        "b.pdn",
    )
    assert (
        Path("b.pdn").read_text().count("\n1. 11-15")
        + Path("b.pdn").read_text().count("\n1. 9-14 22-18")
        == 20
    )


@pytest.mark.parametrize("name", ["tictactoe", "gomoku,size=8", "draughts", "chess"])
def test_self_play_builds_a_varied_book_that_repeats(cli, name):
    options = "--player", "classic,depth=2", "--games", 12, "--plies", 4, "--margin", 1000, "--json"
    built = cli("book", name, "a", *options, "--workers", 1).json
    cli("book", name, "b", *options, "--workers", 2)
    assert built["positions"] > 4 and Path("a").read_bytes() == Path("b").read_bytes()


def test_a_stored_book_opens():
    game = load_game("tictactoe")
    book = open_book(str(ROOT / "tests/stored/format-1/tictactoe.book"), game)
    assert book.moves(game.position()) == {"b2": 3, "a1": 1}


@pytest.mark.parametrize(
    ("game", "contents", "said"),
    [
        ("chess", b"", "empty"),
        ("chess", b"x" * 17, "16 bytes an entry"),
        ("chess", b"z" * 16 + b"a" * 16, "out of order"),
        ("checkers", b"\0" * 16, "not text"),
        ("checkers", b"", "not a book"),
        ("checkers", b'{"format": 9}', "Upgrade"),
        ("checkers", b'{"format": 1, "game": "draughts"}', "a book for 'draughts'"),
        (
            "checkers",
            b'{"format": 1, "game": "checkers"}\n{"position": "", "moves": {"a": -1}}',
            "line 2",
        ),
    ],
)
def test_bad_books(cli, game, contents, said):
    Path("a.bin").write_bytes(contents)
    assert said in cli("analyse", game, "random,book=a.bin").refusal


def test_a_game_file_is_never_taken_for_the_book(cli):
    assert "Name the book first" in cli("book", "chess", "a.pgn", "b.pgn", "--force").refusal
