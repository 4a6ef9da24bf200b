import json
import math
import shutil
from pathlib import Path
from random import Random

import chess.pgn
import pytest

import plybreed
from plybreed.arena.ratings.joint import performance
from plybreed.players.casts import list_cast
from plybreed.reports.histories import Follower
from plybreed.training.recipe_files import SHIPPED, flatten, read_recipe_table
from tests.helpers import ROOT, load_game, play_moves

pytestmark = pytest.mark.process
ALPHA = "\N{GREEK SMALL LETTER ALPHA}"
FOOLS_MATE = ["f3", "e5", "g4", "Qh4"]
QUICK = {"population": "16", "measure.retest_games": "2", "playoff.entrants": "2"}


def test_a_position_has_python_chess_s_moves_at_each_ply(server):
    board, random, moves = chess.Board(), Random(1), []
    for _ in range(60):
        view = server.post("position", game="chess", moves=moves)
        assert {it["name"]: it["label"] for it in view["position"]["moves"]} == {
            it.uci(): board.san(it) for it in board.legal_moves
        }
        moves.append(random.choice(sorted(it.uci() for it in board.legal_moves)))
        board.push_uci(moves[-1])
    back = server.post("position", game="chess", moves=moves, ply=0)
    assert (back["text"], len(back["sheet"]), back["sheet"][-1]["number"]) == (
        chess.STARTING_FEN,
        60,
        30,
    )
    assert "e5" in server.refusal("position", game="chess", moves=["e5"])


def test_scores_are_the_command_line_s(server, cli):
    wanted = cli("analyse", "checkers", "classic,depth=3", "--moves=11-15", "--all", "--json").json
    got = server.post(
        "scores", game="checkers", moves=["11-15"], player={"source": "classic", "depth": 3}
    )
    assert {it["move"]: float(it["text"]) for it in got["moves"]} == pytest.approx(
        wanted["moves"], abs=0.006
    )
    assert got["terms"] == wanted["terms"]


@pytest.mark.parametrize(("source", "name"), [("classic", "pawns"), ("champion", "pawns")])
def test_an_edited_weight_moves_the_evaluation_and_can_be_saved(server, source, name):
    subject, line = (
        {"game": "chess", "player": {"source": source, "depth": 1}},
        ["e4", "d5", "exd5"],
    )
    weight = server.post("brain", **subject)["editable"][name]
    edited = subject | {"player": subject["player"] | {"edits": {name: weight + 2}}}
    before, after = (server.post("scores", **it, moves=line)["total"] for it in (subject, edited))
    assert after == pytest.approx(before - 2, abs=0.002)
    saved = server.post("save-edit", **edited)["source"]
    assert f"./{saved}" in [it["source"] for it in server.get("players", game="chess")["players"]]
    player = plybreed.load_player(server.folder / saved, load_game("chess"))
    terms = player.terms(play_moves(load_game("chess").position(), " ".join(line)))
    assert sum(term.score for term in terms) == pytest.approx(after)


def test_a_script_is_followed_line_by_line(server):
    edits = {"attack": "A=3;B+=1;A+=B;IB<2)F1;", "defence": "", "combine": "IA>0)A=99;A=U*2;"}
    asked = {"game": "gomoku", "moves": ["h8"], "player": {"source": "reference", "edits": edits}}
    steps = server.post("script", **asked, move="a1")["steps"]
    assert [(it["role"][0], it["passed"], it["variables"]["A"]) for it in steps] == [
        *[("a", True, a) for a in (3, 3, 4, 4, 4, 6)],
        ("a", False, 6),
        ("c", False, 0),
        ("c", True, 12),
    ]
    asked["player"]["edits"] = {"attack": "A=("}
    assert "attack script" in server.refusal("scores", **asked)


def test_the_textbook_tree_is_told_step_by_step(server):
    story = server.post("textbook-tree", tree="[[3,12,8],[2,4,6],[14,5,2]]", pruning=True)
    texts = [step["text"] for step in story["steps"]]
    assert f"Branch 1 passes up 3, the best for Max so far. So {ALPHA} rises to 3." in texts
    assert [it for it in texts if "cut" in it] == [
        f"Now {ALPHA} ≥ β (3 ≥ 2): Max can do as well elsewhere. The other 2 moves are cut."
    ]
    assert texts[-2] == "Max is done: the value is 3." and "11 of 13" in story["summary"]


def test_a_match_is_the_command_line_s(server, cli):
    players = [{"source": "classic", "depth": 3}, {"source": "material", "depth": 2}]
    number = server.post("events", game="checkers", players=players, games=20)["number"]
    event = server.wait_for(
        lambda: server.get(f"events/{number}"), lambda it: it["status"] != "playing"
    )
    wanted = cli(
        "match", "checkers", "classic,depth=3", "material,depth=2", "--games=20", "--json"
    ).json
    assert event["result"] | {"seconds": 0} == wanted | {"seconds": 0}
    assert server.post("position", **event["games"][19]["line"])["outcome"]


def test_the_page_is_told_what_a_position_lost(server):
    text = '[FEN "6k1/5ppp/8/8/8/8/8/R5K1 w KQkq - 0 1"] 1. Ra8# 1-0'
    [game] = server.post("read-games", name="a.pgn", text=text, game="chess")["games"]
    for _ in range(2):  # the second time, the line is remembered
        [note] = server.post("position", **game["line"])["notes"]
        assert "'KQkq' is dropped" in note


def test_game_files_go_out_and_come_back(server, tmp_path):
    names = ['<b>"Ann"</b>', "Bo\nb"]
    file = server.post("write-game", game="chess", moves=FOOLS_MATE[:3], names=names, resigned=0)
    (tmp_path / file["name"]).write_text(file["text"])
    with (tmp_path / "game.pgn").open() as text:
        assert chess.pgn.read_game(text).headers["Result"] == "0-1"
    good, bad = server.post(
        "read-games", name="X.PGN", text=file["text"] + "1. e4 e4 *", game="gomoku"
    )["games"]
    assert good["line"] == {"game": "chess", "start": None, "moves": ["f2f3", "e7e5", "g2g4"]}
    assert good["names"][0] == names[0] and "Game 2" in bad["error"]
    assert (
        server.refusal("read-games", name="a.pgn", text="Prose.", game="chess")
        == "a.pgn holds no game."
    )


def test_a_profile_rates_only_unaided_games_against_levels(server):
    def add(**changes):
        game = {
            "game": "chess",
            "moves": FOOLS_MATE,
            "names": ["a", "b"],
            "side": 1,
            "helped": False,
        }
        opponent = {"source": "champion", "level": 3}
        return server.post(
            "profile", **game | {"profile": "../Ann", "opponent": opponent} | changes
        )

    add(helped=True)
    assert add(opponent={"source": "random"})["ratings"] == {}
    won = add()["ratings"]["chess"]
    assert won["level"] > 3 and won["high"] is None
    profile = add(side=0, profile=" ../ann")
    assert profile["ratings"]["chess"]["level"] == pytest.approx(3) and len(profile["games"]) == 4
    assert "../Ann" in server.get("profiles")["profiles"]


def test_a_performance_is_the_logistic_one():
    rating = performance([100] * 99, [1] * 74 + [0.5] + [0] * 24)
    assert rating.elo == pytest.approx(100 + 400 * math.log10(3))
    assert rating.elo_high - rating.elo == pytest.approx(1.96 * 173.72 / math.sqrt(18.75), rel=1e-3)


def test_a_runs_cast_is_among_the_players(server):
    run = shutil.copytree(ROOT / "tests/stored/format-1/styles-run", server.folder / "cast")
    offered = {it["label"]: it for it in server.get("players", game="pig")["players"]}
    for name, description, file in list_cast(run):
        style = offered[f"cast: {name}"]
        assert style["description"] == description and server.folder / style["source"] == file


def test_a_stored_profile_opens(server):
    shutil.copytree(
        ROOT / "tests/stored/format-1/profiles", server.folder / "profiles", dirs_exist_ok=True
    )
    assert server.get("profile", name="Stored")["games"][0]["reason"] == "checkmate"


def test_closing_the_server_saves_the_run(serving, tmp_path):
    with serving(tmp_path) as server:
        settings = QUICK | {"minutes": "10"}
        name = server.post("runs", recipe="gomoku-scripts", settings=settings)["run"]
        seen = server.wait_for(lambda: server.run(name), lambda it: it["hall"])
        assert "training already" in server.refusal("resume", run=name)
        kept = server.post("generation", run=name, generation=1)["source"]
        assert "-generation-1-" in kept
        assert server.post("move", game="gomoku,size=10", player={"source": kept})["move"]
    generations = Follower(tmp_path / name).history().columns["generation"][-1]
    assert generations >= seen["generation"]
    more = plybreed.train(tmp_path / name, generations=int(generations) + 1)
    assert more.resumed_from == generations


def test_a_run_from_a_terminal_is_listed_and_charted_as_report_does(server, cli):
    settings = [f"--set={key}={value}" for key, value in QUICK.items()]
    cli("train", "gomoku-scripts", "--generations=5", *settings, "--out", server.folder / "a/b")
    assert server.run("a/b")["status"] == "finished"
    cli("report", server.folder / "a/b", "--svg", "charts")
    for chart in server.post("charts", runs=["a/b"], everything=True)["charts"]:
        assert chart["svg"].replace("a/b", "gomoku-scripts") == Path(
            f"charts/{chart['name']}.svg"
        ).read_text("utf-8")


def test_a_follower_notices_metrics_that_were_cut_back(tmp_path):
    shutil.copytree(ROOT / "tests/stored/format-1/run", tmp_path / "run")
    follower = Follower(tmp_path / "run")
    for seconds in ([1, 2], [1, 2, 3], [1, 7], [1, 8, 9, 10]):
        records = [
            {"format": 1, "generation": at, "seconds": it} for at, it in enumerate(seconds, 1)
        ]
        follower.folder.metrics.write_text(
            "".join(json.dumps(it) + "\n" for it in records) + '{"to'
        )
        assert follower.history().columns["seconds"].tolist() == seconds


def test_the_page_offers_every_number_in_a_shipped_recipe(server):
    games = "chess", "gomoku,size=10", "checkers", "draughts", "schnapsen", "tictactoe"
    for recipe in (it for game in games for it in server.get("recipes", game=game)["recipes"]):
        table = read_recipe_table(SHIPPED[recipe["name"]])
        numbers = {key for key, it in flatten(table) if isinstance(it, int | float)}
        hidden = numbers - {it["key"] for it in recipe["settings"]}
        assert {it for it in hidden if not it.startswith("variation.rates.")} == {"format"}


def test_a_run_with_no_generation_yet_has_no_chart(server):
    assert server.post("charts", runs=["not begun"]) == {"charts": []}


def test_the_recipe_form_explains_its_settings(server):
    recipes = {it["name"]: it["settings"] for it in server.get("recipes", game="chess")["recipes"]}
    assert all(it["meaning"] for settings in recipes.values() for it in settings)
    chess = {it["key"]: it for it in recipes["chess"]}
    assert "TD(λ)" in chess["learning.td_lambda"]["meaning"]
    assert not chess.keys() & {"format", "game", "brain", "trainer", "summary"}
    old = {"learning.foresight": "1"}
    assert "now called 'learning.td_lambda'" in server.refusal("runs", recipe="chess", settings=old)
    too_large = {"learning.td_lambda": "2"}
    assert "It must be at most 1, not" in server.refusal("runs", recipe="chess", settings=too_large)


@pytest.mark.parametrize(("game", "moves"), [("tictactoe", ["b2", "a1"]), ("pig", [])])
def test_a_growing_tree_s_visits_add_up(server, game, moves):
    story = server.post(
        "growing-tree", game=game, moves=moves, player={"source": "mcts"}, simulations=60
    )
    tallies = {}
    for step in story["steps"]:
        tallies |= {int(node): it["value"] for node, it in step["others"].items() if "value" in it}
    visits = {node: int(it.partition("/")[2]) for node, it in tallies.items()}
    for number in visits:
        below = sum(visits[at] for at, it in enumerate(story["nodes"]) if it["parent"] == number)
        assert below <= visits[number] and (number or below == 60)
    firsts = {it["move"]: visits[at] for at, it in enumerate(story["nodes"]) if it["parent"] == 0}
    assert f"which had {max(firsts.values())} of the 60" in story["steps"][-1]["text"]
