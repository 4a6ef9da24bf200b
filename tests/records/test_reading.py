import csv
import gc
import io
import json
import re
import tracemalloc
from pathlib import Path
from random import Random

import pytest

from plybreed import InputError
from plybreed.records.game_files import GameFile
from plybreed.records.openings import read_openings
from tests.helpers import load_game, shared_data

SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "latin-1": lambda text: text.encode("latin-1", "replace"),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "spaces": lambda text: text.replace("\n", " \t\n").rstrip().encode(),
}


def read(cli, text, name="games.pgn", *options):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    done = cli("replay", name, "--json", *options)
    games = json.loads(done.out)["games"]
    assert done.code == any(game["error"] for game in games)
    return games


def reading(path, workers=None):
    records = GameFile(path, workers=workers)
    return [(it.plies, it.result, str(it.position), bool(it.error)) for it in records]


def table(name):
    with shared_data(f"games/{name}").open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_real_pgn_files():
    rows = table("pgn-expected.tsv")
    for path in shared_data("games/pgn").iterdir():
        own = [row for row in rows if row["file"] == path.name]
        assert reading(path) == [
            (int(row["mainline_plies"]), row["result_tag"], row["final_fen"], False) for row in own
        ]


def test_real_pdn_files():
    for row in table("pdn-survey.tsv"):
        records = list(GameFile(shared_data("games/pdn") / row["file"]))
        errors = [record.error for record in records if record.error]
        assert len(records) == int(row["games"])
        if row["file"] == "mrcd2006.pdn":
            assert sum("another variant of draughts" in error for error in errors) == len(records)
            continue
        assert errors == []
        games = [record.position.game.name for record in records if record.plies]
        expected = "checkers" if int(row["replay_as_english"]) else "draughts"
        assert games == [expected] * int(row["games_with_moves"])


def test_real_psq_files():
    results = {"first": "1-0", "second": "0-1", "none": "*"}
    for row in table("psq-expected.tsv"):
        [record] = GameFile(shared_data("games/psq") / row["file"])
        assert (record.plies, record.result) == (int(row["moves"]), results[row["winner"]])
        assert row["board"].startswith(str(record.position.board().width))


@pytest.mark.parametrize("kind", ["pgn", "pdn", "psq"])
def test_real_files_as_people_save_them(kind, tmp_path):
    for path in shared_data(f"games/{kind}").iterdir():
        text, expected = path.read_text("utf-8-sig", errors="replace"), reading(path)
        for variant, save in SAVED_AS.items():
            (copy := tmp_path / path.name.upper()).write_bytes(save(text))
            assert reading(copy) == expected, (path.name, variant)


@pytest.mark.parametrize("kind", ["pgn", "pdn"])
def test_a_long_file_reads_as_its_games_do_alone(kind, tmp_path, monkeypatch):
    """It is compiled, played ahead on another thread, and cut into blocks in mid-comment."""
    fen, null = '[FEN "4k3/8/8/8/8/8/4P3/4K3 w - - 0 9"]', "1. d4 -- 2. c4"
    games = {
        "pgn": ["1. f3 {a\nb} e5 (1... c5\n) 2. g4 Qh4#", f"{fen} 9. e4", "1. e4 e4", null, "1 a3"],
        "pdn": ["1. 11-15 22-18 2. 15x22", "1. 32 - 28\n19-23", f"{AMBIGUOUS} 37-41", "1. 1-50"],
    }[kind]
    games += ['[Variant "tictactoe"] 1. a1 B1 2. a2 b2 3. a3', "1. " + "Nf3 Nf6 Ng1 Ng8 " * 2]
    path, alone = tmp_path / f"a.{kind}", {}
    monkeypatch.setattr("plybreed.games.worthwhile.PATIENCE", 10**15)
    for game in games:
        path.write_text(text := f'[Event "é \\"\\\\"]\n{game} *\n\n', "utf-8")
        [alone[text]] = reading(path)
    texts = Random(1).choices(list(alone), k=300)
    path.write_text("".join(texts), "utf-8")
    monkeypatch.setattr("plybreed.games.worthwhile.PATIENCE", 0)
    for length, workers in (1, 1), (100, 2), (100_000, 2):
        monkeypatch.setattr("plybreed.support.files.BLOCK_LENGTH", length)
        assert reading(path, workers) == [alone[it] for it in texts]
    assert {it.transcript.tag("Event") for it in GameFile(path)} == {'é "\\'}


def test_more_distinct_words_than_are_remembered_change_no_game(cli):
    numbers = " ".join(f"{it}.." for it in range(2, 70_000))
    games = read(cli, f'[Event "a"]\n1. e4\n{numbers}\ne5 *\n' * 2)
    assert [(it["plies"], it["error"]) for it in games] == [(2, None)] * 2


@pytest.mark.parametrize(
    "text",
    [
        '[Event "a"]\n\n[White "b"]\n\n1. e4 e5 *',
        '[Event "a"]\n[White "b"]\n\n\n1. e4 e5 *',
        '\ufeff[Event "a"][White "b"] 1.e4 1...e5',
        '[Event "a"]\n[White "b"]\n{[%clk 1]\n[Event "c"]} '
        "1 e4!? $1 +- (1. d4 1-0 {)} (1. c4)) e5 ; d4",
        '% note\n[Event "a"]\n[White “b”]\n1.\u00a0e2\u2013e4 1… e5\n\x1a',
    ],
)
def test_one_game_however_it_is_laid_out(cli, text):
    [game] = read(cli, text)
    assert (game["tags"], game["plies"], game["error"]) == ({"Event": "a", "White": "b"}, 2, None)


def test_games_without_moves_or_results_stay_apart(cli):
    text = (
        '\ufeff[White "White vs 1...c5"]\n\n' * 2
        + '[White "c"]\n1. f3 e5 2. g4 Qh4#\n[Site "d"]\n1. e4 ½-½'
    )
    assert [(it["plies"], it["result"], it["error"]) for it in read(cli, text)] == [
        (0, "*", None),
        (0, "*", None),
        (4, "0-1", None),
        (1, "1/2-1/2", None),
    ]


@pytest.mark.parametrize(
    ("moves", "plies", "said"),
    [
        ("1. e4 e5 2. Ke3 Nc6 1-0", 2, "Move 2, White: Ke3 is not legal here."),
        ("1. e4 then e5 1-0", 1, "Move 1, Black: 'then' is not a move."),
        ("1. Nf3 a6 2. d3 a5 3. Nd2 *", 4, "Move 3, White: Nd2 is ambiguous."),
        ("1. e4 {oops e5 1-0", 1, "The comment that opens on line 2 is never closed."),
        ("1. e4 (1. d4 e5 1-0", 1, "The variation that opens on line 2 is never closed."),
        ("1. e4 ) e5 1-0", 1, "Line 2 closes a variation that was never opened."),
        ('[Site "x\n1. e4 *', 0, "Line 2 has '[Site \"x' in place of"),
        (
            "1. f3 e5 2. g4 Qh4# 3. a3 *",
            4,
            "Move 3, White: 'a3' cannot be played: the game is over",
        ),
        ('[FEN "8/8 w"]\n*', 0, "Its FEN: "),
        ('[Variant "Atomic"]\n1. e4 *', 0, "It is the variant 'Atomic'"),
        ('[Variant "evil.py"]\n*', 0, "It is for the game in 'evil.py'."),
        ("e4 " * 20_001, 1, "Move 1, Black: e4 is not legal here."),
    ],
    ids=lambda it: str(it)[:30],
)
def test_a_bad_game_is_reported_and_the_next_is_read(cli, moves, plies, said):
    bad, good = read(cli, f'[Event "a"]\n{moves}\n\n[Event "b"]\n1. d4 *')
    assert bad["error"].startswith(f"Game 1 (line 1): {said}") and bad["plies"] == plies
    assert (good["plies"], good["error"]) == (1, None)


def test_games_with_neither_tags_nor_results_stay_apart(cli):
    text = '1. e4 1... e5\n\n1. d4 d5 2. c4\n[Event "a"]\n[Event "b"]\n'
    assert [it["plies"] for it in read(cli, text)] == [2, 3, 0, 0]


def test_a_game_may_go_on_past_a_draw_that_nobody_claimed(cli):
    [game] = read(cli, "Nf3 Nf6 Ng1 Ng8 " * 40 + "e4 1-0")
    assert (game["plies"], game["error"]) == (161, None)


@pytest.mark.parametrize("name", ["a.pgn", "a.pdn", "a.psq"])
@pytest.mark.parametrize("text", ["", "Dear all,\n1. Bring 2 boards (or e4 clocks).\n", "<html>"])
def test_prose_is_not_a_game(cli, name, text):
    Path(name).write_text(text)
    assert "holds no game" in cli("replay", name, "--json").refusal


def test_prose_around_games_is_noted(cli, caplog):
    assert len(read(cli, 'My games\n\n[Event "a"]\n1. e4 *\n\nThanks for reading.\n')) == 1
    assert "line 1 of" in caplog.text and "line 6 of" in caplog.text


def test_encodings(cli):
    text = '[White "Nüss"]\n1. e4 *'
    assert (
        read(cli, text.encode("latin-1"), "a.pgn", "--encoding", "latin-1")[0]["tags"]["White"]
        == "Nüss"
    )
    assert read(cli, text.encode("utf-16"), "a.pgn", "--encoding", "utf-16")[0]["plies"] == 1
    assert "UTF-16" in cli("replay", "a.pgn").refusal
    assert "unknown encoding" in cli("replay", "a.pgn", "--encoding", "klingon").refusal


def test_a_line_past_the_limit_is_an_error_that_loses_no_earlier_game(cli):
    good, rest = read(cli, "1. e4 *\n" + "x" * 2_000_000)
    assert good["error"] is None and "Line 2 of games.pgn is past the limit" in rest["error"]


AMBIGUOUS = '[GameType "20"]\n[FEN "W:WK4:B1,13,20,32,37"]\n1. 4x15'


@pytest.mark.parametrize(
    ("text", "game", "plies", "said"),
    [
        ("1. 11-15 22-18 2. 15x22", "checkers", 3, None),
        (
            "1. 32 - 28 1. ... 19-23 2. 28:19 14x23 3. 37-32 10x14 4. 41-37 05-10 1-1",
            "draughts",
            8,
            None,
        ),
        ("1. c3d4 d6-c5", "draughts", 0, "another variant"),
        ('[GameType "21"]\n[FEN "W:Wc3:Bd6"]\n1. c3d4 d6-c5', "checkers", 2, None),
        ('[GameType "25"]\n1. c3-d4', None, 0, "another variant of draughts (Russian)"),
        ('[FEN "B:W9,11,K30:B18,K28,31"]', "checkers", 0, None),
        ('[GameType "20"] [FEN "W:WK4:B13,20,32,37"] 1. 4x27x15 *', "draughts", 1, None),
        ('1. 32-28 /FEN "B:W50:B1"/ 1-6 *', "draughts", 2, None),
        (f"{AMBIGUOUS} 37-41 *", "draughts", 2, None),
        (f"{AMBIGUOUS} 1-6 2. 15-4 32-38 *", "draughts", 4, None),
        (f"{AMBIGUOUS} 1-6 *", "draughts", 0, "Move 1, White: 4x15 is ambiguous"),
    ],
)
def test_pdn(cli, text, game, plies, said):
    [found] = read(cli, text, "a.PDN")
    assert (found["game"], found["plies"]) == (game, plies)
    assert said in found["error"] if said else found["error"] is None


@pytest.mark.parametrize(
    ("text", "plies", "result"),
    [
        ('[Result "7-3"] 1. 32-28 19-23 7-3', 2, "7-3"),
        ('[Result "7-3"] 1. 32-28 19-23 7-3 *', 2, "7-3"),
        ('[Result "12-8"] 1. 32-28 12-8', 1, "12-8"),
        ('[Event "a"] 1. 32-28 19-23 10-0', 2, "10-0"),
        ('[Result "8-2"] [FEN "W:W8:B40"] 1. 8-2 8-2', 1, "8-2"),
        ('[FEN "W:W8:B40"] 1. 8-2', 1, "*"),
    ],
)
def test_an_event_may_have_its_own_scoring(cli, text, plies, result):
    games = read(cli, f"{text}\n\n{text}\n", "a.pdn")
    assert [(it["plies"], it["result"], it["error"]) for it in games] == [(plies, result, None)] * 2


def test_a_dropped_right_costs_no_game_and_is_noted_in_its_place(cli, caplog):
    fen = "6k1/5ppp/8/8/8/8/8/R5K1 w KQkq - 0 1"
    games = read(cli, f'[FEN "{fen}"] 1. Ra8# 1-0\n' * 9)
    assert [(it["plies"], it["error"]) for it in games] == [(1, None)] * 9
    assert "game 2 of games.pgn: Castling 'KQkq'" in caplog.text and caplog.text.count("Note:") == 6


def test_openings_keep_an_epd_s_counters(tmp_path, caplog):
    board = "7k/8/5K2/8/8/8/8/R7 w"
    lines = f'; hmvc 1\n{board} K - id "a #1"; hmvc 98; fmvn 120; # near the end\n{board} # 5 6\n'
    (path := tmp_path / "a.epd").write_text(lines)
    game = load_game("chess")
    found = {str(line.end(game)) for line in read_openings(path, game, 5, 1)}
    assert found == {f"{board} - - 98 120", f"{board} - - 0 1"}
    assert "line 2 of" in caplog.text


def has_error(path):
    try:
        return any(record.error for record in GameFile(path))
    except InputError:
        return True


@pytest.mark.parametrize(("game", "name"), [("chess", "a.pgn"), ("draughts", "a.pdn")])
def test_a_file_torn_anywhere_in_its_last_game_has_an_error(cli, game, name):
    cli("match", game, "random", "random", "--games=2", "--max-plies=8", "--save", name)
    text = Path(name).read_text().rstrip()
    second = text.rindex("[Event")
    for end in range(second + 1, len(text)):
        Path(name).write_text(text[:end])
        whole, torn = GameFile(Path(name))
        assert torn.error and not whole.error, text[:end]
        Path(name).write_text(text[second:end])
        assert has_error(Path(name)), text[second:end]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.pgn", '[Event "a"]\n[Result "*"]\n\n1. e4 e5 2. Nf3 *'),
        ("a.pgn", '[White "a"]\r\n[Result "0-1"]\r\n\r\n1. f3 {bad} e5 2. g4 Qh4# 0-1'),
        ("a.pgn", '[Result "1-0"]\n[FEN "k7/8/8/8/8/8/8/4K2R w K -"]\n\n1. O-O Kb7 1-0'),
        ("a.pgn", '[Variant "tictactoe"]\n[Result "1-0"]\n\n1. a1 b1 2. a2 b2 3. a3 1-0'),
        ("a.pdn", '[Event "a"]\n[Result "2-0"]\n\n1. 32-28 19-23 2. 28x19 2-0'),
        ("a.psq", "Piskvorky 15x15, 7:7, 0\n8,8,0\n12,10,250\n9,9,31\nann\nben\n-1"),
        ("a.psq", "Piskvorky 15x15, 0:0, 0\n8,8,0\n12,10,250\n0"),
    ],
)
def test_a_lone_game_is_whole_only_with_its_end(tmp_path, name, text):
    path = tmp_path / name
    for end in range(1, len(text) + 1):
        path.write_bytes(text[:end].encode())
        assert has_error(path) == (end < len(text)), text[:end]


@pytest.mark.parametrize("name", ["pgn/engine-match-fishtest.pgn", "pdn/kurnik.pdn"])
def test_a_real_game_cut_between_two_words_has_an_error(tmp_path, name):
    whole = shared_data(f"games/{name}")
    text, path = whole.read_text(errors="replace")[:700], tmp_path / whole.name
    for space in re.finditer(r"\s+", text):
        path.write_text(text[: space.start()])
        assert has_error(path), text[: space.start()]


def test_what_a_person_wrote_needs_no_closing_result(cli, caplog):
    fen = '[FEN "k7/8/8/8/8/8/8/4K2R w K -"]'
    for text in ("1. e4 e5", '[White "a"] 1. e4', fen, f'[Result "1-0"] {fen} 1. 0-0'):
        assert read(cli, text)[0]["error"] is None
    assert caplog.text.count("taken for an excerpt") == 1


def test_a_torn_psq_move_is_an_error(cli):
    assert "cut short" in read(cli, "Piskvorky 15x15, 7:7, 0\n8,8,0\n9,1", "a.psq")[0]["error"]


@pytest.mark.parametrize("huge", [str(10**400), "9" * 4900], ids=len)
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.pgn", '[FEN "k7/8/8/8/8/8/8/K6R w - - 0 1"] [PlyCount "1"] 1. Rh2 $1 1-0'),
        ("a.pgn", '[Variant "mnk,m=3,n=3,k=3"] [FEN "3/3/3"] 1. a1 *'),
        ("a.pgn", '[Variant "schnapsen"] [FEN "AC/KS/- trump=H turn=1 points=5,4"] 1. AC *'),
        ("a.pdn", '[GameType "20"] [FEN "W:WK31:BK1-2:H3"] 1. 31-26 2-0'),
        ("a.psq", "Piskvorky 15x15, 7:7, 0\n8,8,0\na\nb\n0\n"),
    ],
    ids=lambda it: it[:12],
)
def test_a_huge_number_anywhere_is_read_or_named(cli, name, text, huge):
    for number in re.finditer("[0-9]+", text):
        Path(name).write_text(text[: number.start()] + huge + text[number.end() :])
        done = cli("replay", name)
        assert done.code in (0, 1, 2) and len(done.out + done.err) < 1000, number


def test_psq(cli):
    six = "".join(f"{x},1\n{2 * x},5,30\n" for x in (1, 2, 3, 5, 6, 4))
    [game] = read(cli, f"Piskvorky 15x15, 0:7, 1\n{six}Ann\nbrain.exe\n0\n", "a.psq")
    assert (game["game"], game["plies"], game["result"]) == ("gomoku,exact=true", 12, "*")
    assert game["tags"]["White"] == "brain.exe"
    for lines, said in {
        "1,1\n1,1": "a1 is taken",
        "0,1": "counts from 1",
        "1,x": "not a move",
        "1,1\n?\n2,2": "Line 4",
    }.items():
        assert said in read(cli, f"Piskvorky 15x15, 7:7, 0\n{lines}\n", "a.psq")[0]["error"]


@pytest.mark.long
def test_memory_does_not_grow_with_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr("plybreed.support.files.BLOCK_LENGTH", 10_000)

    def peak(games):
        (path := tmp_path / "a.pgn").write_text('[Event "a"]\n\n1. e4 e5 2. Nf3 Nc6 *\n\n' * games)
        gc.collect()  # which empties Python's list of free tuples. 2,000 games fill it again
        tracemalloc.start()
        assert sum(record.plies for record in GameFile(path, workers=1)) == 4 * games
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(500)
    assert peak(6000) < 1.2 * peak(2000) + 200_000


@pytest.mark.parametrize("kind", ["pgn", "pdn", "psq"])
def test_damaged_files_never_raise_anything_else(kind, tmp_path):
    whole = {
        "pgn": '[Event "a"]\n[FEN "4k3/8/8/8/8/8/4P3/4K3 w"]\n1. e4 {c} -- (1... Kd7) 2. e5 1-0\n',
        "pdn": f'{AMBIGUOUS} 37-41 /FEN "B:W50:B1"/ 1-6 2-0\n',
        "psq": "Piskvorky 15x15, 7:7, 0\n1,1,0\n2,2,5\na\nb\n0\n",
    }[kind]
    random, path, errors = Random(1), tmp_path / f"a.{kind}", 0
    for _ in range(600):
        text = list(whole * 2)
        for _ in range(random.randint(1, 4)):
            text[random.randrange(len(text))] = random.choice([*whole, "", "\\", "²", "\x1c"])
        path.write_text("".join(text))
        try:
            errors += any(record.error for record in GameFile(path))
        except InputError:
            errors += 1
    assert 120 < errors < 600


def test_stepping(cli, monkeypatch):
    Path("a.pgn").write_text("1. d4 * 1. f3 e5 2. g4 Qh4# 0-1")
    monkeypatch.setattr("sys.stdin", io.StringIO("\n\nb\n"))
    shown = [line for line in cli("replay", "a.pgn", "--step", 2).out.splitlines() if "Ply" in line]
    assert shown[1:] == [
        "Ply 1 of 4: 1. f3",
        "Ply 2 of 4: 1... e5",
        "Ply 1 of 4: 1. f3",
        "Ply 4 of 4: 2... Qh4# (checkmate)",
    ]
    assert "its last is game 2" in cli("replay", "a.pgn", "--step", 3).refusal
