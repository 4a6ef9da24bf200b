"""`train --data`: reading what people have, and fitting to it."""

import math
import shutil
from random import Random

import chess
import numpy as np
import pytest

import plybreed
from plybreed.training.self_play.recipe import Learning
from plybreed.training.supervised import store
from plybreed.training.supervised.sources import read_data
from tests.helpers import ROOT, load_game, random_line

CHESS = load_game("chess")
QUICK = {"measure.retest_games": 2, "shape.nnue_units": 0}
WHITE_AHEAD = "4k3/8/8/8/8/8/P7/4K3 b - -"
VALUES = dict(zip(chess.PIECE_TYPES, (100, 300, 300, 500, 900, 0), strict=True))


def read(path, game=CHESS, **learning):
    states, targets = zip(*read_data(path, game, Learning(**learning)), strict=True)
    return np.concatenate(states), np.concatenate(targets)


def fens(games):
    return [str(it) for seed in range(games) for it in random_line(CHESS, Random(seed))[:150]]


@pytest.fixture(scope="module")
def material(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "material.txt"
    with path.open("w") as file:
        for fen in fens(100):
            pieces = chess.Board(fen).piece_map().values()
            print(
                fen,
                "|",
                sum(VALUES[it.piece_type] * (2 * it.color - 1) for it in pieces),
                "|",
                file=file,
            )
    return path


def test_the_quick_reader_of_fens_agrees_with_the_careful_one_or_declines():
    random, plain = Random(1), fens(12)
    raw = [chess.Board(it).epd(en_passant="fen") for it in plain] + [
        "8/8/8/8/k2Pp2Q/8/8/3K4 b - d3 0 1"
    ]
    damaged = [
        it[:at] + random.choice("Kkp/8 w-e3é0") + it[at + 1 :]
        for it in plain * 3
        for at in [random.randrange(len(it))]
    ]
    texts = [*plain, *raw, *damaged, *(it[: random.randrange(len(it))] for it in plain)]
    states, unread = CHESS.read_plain_states(texts)
    assert len(plain) + len(raw) <= min(unread) and len(unread) > len(plain)
    for index in set(range(len(texts))) - set(unread):
        assert states[index].tolist() == CHESS.position(texts[index]).state().tolist(), texts[index]


@pytest.mark.parametrize(
    ("line", "score", "result"),
    [
        (f"{WHITE_AHEAD} 0 1 | 150 | 1.0", -1.5, 0),
        (f"{WHITE_AHEAD} 0 1 | 150 | 1.0 |", -1.5, 0),
        (f"{WHITE_AHEAD}|+150|1/2-1/2\r", -1.5, 0.5),
        (f"\ufeffFEN | score | result\n\n# a note\n{WHITE_AHEAD} 0 1 | | 0-1", None, 1),
        (f"{WHITE_AHEAD} 0 1 [0.5]", None, 0.5),
        (f"{WHITE_AHEAD} 0 1 [1.0] 150", -1.5, 0),
        (f'{WHITE_AHEAD} c9 "1-0";', None, 0),
        (f'{WHITE_AHEAD} ce -150; id "a | [b]"; c2 "1/2-1/2";', -1.5, 0.5),
        (f"{WHITE_AHEAD} ce -150;", -1.5, None),
    ],
)
def test_each_form_of_line_gives_the_mover_s_target(tmp_path, line, score, result):
    (path := tmp_path / "data.epd").write_text(line, "utf-8")
    parts = [1 / (1 + math.exp(-score / 2))] * 3 if score else []
    parts += [result] * (result is not None)
    [state], [target] = read(path, scale=2.0, search_weight=0.75)
    assert state.tolist() == CHESS.position(WHITE_AHEAD).state().tolist()
    assert target == pytest.approx(np.mean(parts))


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("4k3/8/8/8/8/8/P7/4K4 w - - 0 1 | 0 | 1", "has 9 squares"),
        (f"{WHITE_AHEAD} | 1,5 | 1", "A score is a number"),
        (f"{WHITE_AHEAD} | 15 | -1", "A result is from 0 to 1"),
        (f"{WHITE_AHEAD} | 15", "It has 2 fields, not 3"),
        (f"{WHITE_AHEAD} 0 1 | 12 | 15 | 1", "It has 4 fields, not 3"),
        (f"{WHITE_AHEAD} 0 1,+56", "It has no score and no result"),
    ],
)
def test_a_bad_line_is_named_by_its_number(cli, tmp_path, line, said):
    (tmp_path / "data.txt").write_text(f"{WHITE_AHEAD} | 0 | 1\n" * 12_000 + f"\n{line}\n")
    error = cli("train", "chess", "--data", "data.txt").refusal
    assert "data.txt, line 12,002: " in error and said in error


@pytest.mark.parametrize("name", ["chess", "checkers", "einstein"])
def test_games_and_both_kinds_of_data_set_give_the_same_positions(tmp_path, name):
    game = load_game(name)
    plybreed.match(game, "classic,depth=1", "random", games=6, save=tmp_path / "games.pgn")
    states, targets = read(tmp_path / "games.pgn", game)
    assert len(states) > 50 and set(targets) >= {0, 1}
    for file in ("games.npz", "games.parquet"):
        plybreed.dataset(game, tmp_path / file, files=[tmp_path / "games.pgn"])
        theirs = read(tmp_path / file, game)
        identity = game.rules.identity_words
        assert np.array_equal(theirs[0][:, :identity], states[:, :identity])
        assert np.array_equal(theirs[1], targets)
    (tmp_path / "cut.npz").write_bytes((tmp_path / "games.npz").read_bytes()[:-99])
    with pytest.raises(plybreed.InputError, match="damaged"):
        read(tmp_path / "cut.npz", game)


def test_a_pass_has_each_position_once_and_none_that_is_held_out(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "SHUFFLED_BYTES", 10_000)
    numbers = np.arange(10_007)[:, None]
    packed = store.Store.write(tmp_path / "data", 2, [(numbers, np.full(len(numbers), 0.25))])
    held, first, second = (
        np.concatenate([it.rows[it.order, 0] for it in parts]).tolist()
        for parts in (packed.held_out(), packed.shuffled(1), packed.shuffled(2))
    )
    assert sorted(held + first) == sorted(held + second) == numbers.ravel().tolist()
    assert 400 < len(held) < 600 and abs(np.corrcoef(first, second)[0, 1]) < 0.2
    assert max(len(it.rows) for it in packed.shuffled(1)) < 1000


def test_a_fit_recovers_the_values_that_labelled_its_data(tmp_path, material):
    run = plybreed.train(
        "chess", out=tmp_path, data=material, settings=QUICK | {"shape.features": ""}
    )
    learned = [run.metrics[-1][f"weight_{it}s"] for it in chess.PIECE_NAMES[1:6]]
    assert learned == pytest.approx([1, 3, 3, 5, 9], rel=0.1)
    assert (run.generations, run.started_from) == (10, ["the data in material.txt"])


def test_a_fit_resumes_to_the_same_champion_unless_its_data_has_changed(cli, tmp_path, material):
    (tmp_path / "a.txt").write_text(text := material.read_text())
    (tmp_path / "b.txt").write_text(text[: text.index("\n") + 1])
    command = "train", "chess", "--set=measure.retest_games=2", "--json", "--data", "a.txt", "b.txt"
    whole = cli(*command, "--generations=3", "--out=whole").json
    cli(*command, "--generations=1", "--out=parts")
    packed = tmp_path / "parts/samples/data.bin"
    packed.write_bytes(packed.read_bytes()[::-1])
    assert (
        cli("train", "parts", "--generations=3", "--json").json["champion_id"]
        == whole["champion_id"]
    )
    (tmp_path / "parts/samples/data.bin").unlink()
    (tmp_path / "b.txt").write_text(text)
    assert "(b.txt) changed after" in cli("train", "parts", "--generations=4").refusal


def test_the_champion_is_the_pass_that_did_best_on_what_was_held_out(tmp_path):
    random = Random(1)
    (tmp_path / "noise.txt").write_text(
        "".join(f"{it} | | {random.randint(0, 1)}\n" for it in fens(6))
    )
    run = plybreed.train("chess", out=tmp_path / "run", data=tmp_path / "noise.txt", settings=QUICK)
    losses = [it["validation_loss"] for it in run.metrics]
    assert run.champion_generation == 1 + np.argmin(losses) < len(losses)


def test_a_run_s_replay_buffer_is_data_and_a_game_s_name_is_a_recipe_for_it(cli):
    quick = "--generations=2", "--set=measure.retest_games=2", "--json"
    cli("train", "any-game", "--game=connect-four", "--out=games", *quick)
    fitted = cli("train", "connect-four", "--data=games", *quick).json
    assert fitted["started_from"] == ["the games of the run games"]
    assert "played connect-four, not chess" in cli("train", "chess", "--data=games").refusal
    assert "learns from data" in cli("train", "chess-weights", "--data=games").refusal
    assert "add --data" in cli("train", "chess", "games").refusal


def test_a_stored_run_resumes_without_its_first_player_or_its_files(tmp_path):
    shutil.copytree(ROOT / "tests/stored/format-1/data-run", tmp_path / "run")
    run = plybreed.train(tmp_path / "run", generations=3)
    assert run.resumed_from == 2 and run.started_from[-1] == "the data in games.npz"
