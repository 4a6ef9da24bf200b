"""Every cluster here is started by the test, on loopback."""

import os
import pickle
import signal
import socket
from importlib.metadata import distribution, version
from pathlib import Path

import pytest

import plybreed
from plybreed import InputError
from plybreed.arena.play.arena import open_arena
from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.cluster import connection, executor, tasks
from plybreed.training.runs import open_run
from tests.helpers import CONNECT_FOUR, ROOT, engine_text, peer
from tests.loopback import LoopbackCluster
from tests.small_runs import SMALL_RUNS

pytestmark = pytest.mark.process


def started(folder, workers):
    with LoopbackCluster(folder) as cluster:
        for _ in range(workers):
            cluster.add_worker()
        assert cluster.bound_hosts() == {"127.0.0.1"}
        yield cluster
        assert cluster.bound_hosts() <= {"127.0.0.1"}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    yield from started(tmp_path_factory.mktemp("cluster"), 2)


@pytest.fixture
def own_cluster(tmp_path):
    yield from started(tmp_path / "cluster", 1)


@pytest.fixture
def impatient(monkeypatch):
    for name in ("ANSWER_SECONDS", "EMPTY_SECONDS", "FETCH_SECONDS"):
        monkeypatch.setattr(connection, name, 3)


def without_times(result):
    return result | {"seconds": 0}


@pytest.mark.parametrize("kind", SMALL_RUNS)
def test_a_worker_killed_and_another_added_change_nothing(tmp_path, cluster, monkeypatch, kind):
    recipe, settings = SMALL_RUNS[kind]
    local = plybreed.train(recipe, out=tmp_path / "local", generations=6, settings=settings)
    wait_for, victims = connection.SchedulerLink.wait_for, [cluster.workers[-2]]

    def wait_through_a_death(self, future):
        while victims:  # while the round's tasks are out
            victims.pop().kill()
        return wait_for(self, future)

    settings = settings | {"generations": 6}
    with open_run(recipe, tmp_path / "far", settings, None, cluster.address) as resumption:
        resumption.warm_up()
        generations = resumption.generations()
        next(generations)
        monkeypatch.setattr(connection.SchedulerLink, "wait_for", wait_through_a_death)
        next(generations)
        cluster.add_worker()
        assert len(list(generations)) >= 1
        far = resumption.finish()
    assert (far.champion_id, far.games) == (local.champion_id, local.games)
    assert list(map(without_times, far.metrics)) == list(map(without_times, local.metrics))


def test_matches_tournaments_and_sweeps_give_the_local_results(cli, cluster):
    Path("openings.txt").write_text("11-15\n9-13\n10-14 22-18\n")
    cli("book", "checkers", "own.book", "--player", "random", "--games", 4)
    greedy = ROOT / "examples" / "greedy.py"
    players = ["classic,depth=2,book=own.book", "zones,search=minimax,depth=1", greedy, "random"]
    commands = [
        ["match", "checkers", "classic,depth=2", "random", "--sprt", "0,200"],
        ["match", "checkers", *players[:2], "--games=7", "--openings=openings.txt", "--resign=3"],
        ["tournament", "checkers", *players, "--games=2", "--max-plies=30", "--system=swiss"],
    ]
    for command in commands:
        local = cli(*command, "--json", "--save=local.pdn", "--force").json
        far = cli(*command, "--json", "--save=far.pdn", "--force", "--scheduler", cluster.address)
        assert without_times(far.json) == without_times(local)
        assert Path("far.pdn").read_text() == Path("local.pdn").read_text()
    sweep = ["sweep", "tictactoe", "--seeds=1-2", "--generations=2", "--json"]
    local, far = cli(*sweep, "--out=a"), cli(*sweep, "--out=b", "--scheduler", cluster.address)
    assert [it["champion_id"] for it in far.json["runs"]] == [
        it["champion_id"] for it in local.json["runs"]
    ]


def test_a_table_of_three_gives_the_local_results(cli, cluster):
    command = "match", "pig,goal=5,players=3", "random", "mcts,nodes=5", "random", "--json"
    far = cli(*command, "--games=30", "--scheduler", cluster.address).json
    assert without_times(far) == without_times(cli(*command, "--games=30").json)


def test_an_outside_engine_runs_on_the_workers(cli, cluster):
    engine = engine_text("uci", peer("stockfish")) + ",depth=2"
    far = cli(
        "match", "chess", engine, "random", "--games=4", "--scheduler", cluster.address, "--json"
    )
    assert (far.json["wins"], far.json["forfeits"]) == (4, 0)


def test_a_users_game_is_sent_and_compiled_once_and_another_copy_is_refused(cli, own_cluster):
    never_cached = "import numba\nhas_four = numba.njit(has_four)\n"
    Path("game.py").write_text(text := Path(CONNECT_FOUR).read_text() + never_cached)
    match = ["match", "game.py", "material,depth=2", "random", "--games=20", "--json"]
    far = [*match, "--scheduler", own_cluster.address]
    assert without_times(cli(*far).json) == without_times(cli(*match).json)
    assert cli(*far, "--seed=2").json["games"] == 20
    assert own_cluster.log(0).read_text().count("Compiling game.py") == 1
    (own_cluster.folder / "game.py").write_text(text)
    Path("game.py").write_text(text + "\nVERSION = 2\n")
    assert "game.py differs from yours" in cli(*far).refusal


def test_another_version_is_refused_before_anything_is_written(cli, cluster, monkeypatch):
    monkeypatch.setattr(tasks, "build", lambda: "plybreed 99")
    refusal = cli("train", "tictactoe", "--out=run", "--scheduler", cluster.address).refusal
    assert "is refused" in refusal and "this machine has plybreed 99" in refusal
    assert not Path("run").exists()


@pytest.mark.parametrize("role", ["scheduler", "worker"])
def test_another_dask_is_refused_by_name(cli, tmp_path, monkeypatch, recwarn, role):
    """Its stand-in is this Dask, under an older release's metadata."""
    (older := tmp_path / "older/distributed-2025.1.0.dist-info").mkdir(parents=True)
    (older / "METADATA").write_text("Name: distributed\nVersion: 2025.1.0\n")
    (older / "entry_points.txt").write_text(
        distribution("distributed").read_text("entry_points.txt")
    )
    path = os.pathsep.join([str(older.parent), *os.environ.get("PYTHONPATH", "").split(os.pathsep)])
    if role == "scheduler":
        monkeypatch.setenv("PYTHONPATH", path)
        monkeypatch.setattr(connection.distributed, "Client", pytest.fail)  # as the real one would
    with LoopbackCluster(tmp_path / "cluster") as cluster:
        if role == "worker":
            cluster.add_worker(PYTHONPATH=path)
        refusal = cli("train", "tictactoe", "--out=run", "--scheduler", cluster.address).refusal
    assert f"The {role} at tcp://127.0.0.1:" in refusal and not Path("run").exists()
    assert f"2025.1.0, and this machine has distributed {version('distributed')}" in refusal
    assert not [it for it in recwarn if "Mismatch" in str(it.message)]


def test_another_processor_gets_one_note(cli, cluster, monkeypatch, caplog):
    monkeypatch.setattr(executor, "processor_kind", lambda: "abacus")
    assert cli("match", "tictactoe", "random", "random", "--scheduler", cluster.address).code == 0
    assert caplog.text.count("another kind of processor") == 1


def test_brains_are_sent_once_for_a_round(cluster, monkeypatch):
    game, sent = plybreed.load_game("checkers"), []
    player = plybreed.load_player("champion,nodes=5", game).strategy
    submit, post = connection.SchedulerLink.submit, connection.SchedulerLink.post

    def counted(method):
        def call(self, *arguments, **options):
            sent.append(len(pickle.dumps(arguments)))
            return method(self, *arguments, **options)

        return call

    monkeypatch.setattr(connection.SchedulerLink, "submit", counted(submit))
    monkeypatch.setattr(connection.SchedulerLink, "post", counted(post))
    with open_arena(game, scheduler=cluster.address) as arena:
        assert len(arena.play([Matchup(player, player, 2, it, 4) for it in range(100)])) == 200
    assert len(sent) > 5
    assert 1 < sum(sent) / len(pickle.dumps(player)) < 1.1


@pytest.mark.long
@pytest.mark.parametrize(
    ("victim", "blow", "cause"),
    [
        ("scheduler", signal.SIGKILL, "was lost"),
        ("scheduler", signal.SIGSTOP, "was lost"),
        ("worker", signal.SIGKILL, "has no workers"),
    ],
)
def test_a_run_outlives_its_cluster(tmp_path, own_cluster, impatient, victim, blow, cause):
    recipe, settings = SMALL_RUNS["scripts"]
    settings, out = settings | {"generations": 6}, tmp_path / "run"
    process = own_cluster.scheduler if victim == "scheduler" else own_cluster.workers[0]
    with (
        pytest.raises(InputError, match=f"{cause}. The run .* is saved at generation 3"),
        open_run(recipe, out, settings, None, own_cluster.address) as resumption,
    ):
        for record in resumption.generations():
            if record["generation"] == 3:
                process.send_signal(blow)
    resumed, whole = (
        plybreed.train(recipe, out=it, settings=settings) for it in (out, tmp_path / "b")
    )
    assert (resumed.resumed_from, resumed.champion_id) == (3, whole.champion_id)


def test_pairs_go_to_the_cluster_and_a_users_object_stays_here(cluster):
    base = plybreed.load_player("classic,depth=2", "checkers")
    rivals = [base.with_weights(base.weights * k) for k in (-1, 0.5)]
    pairs = [(it, base) for it in (*rivals, lambda position: position.legal_moves()[0], "random")]
    near, far = (
        plybreed.play_pairs("checkers", pairs, games=6, scheduler=it).tolist()
        for it in (None, cluster.address)
    )
    assert near == far and len(set(near)) > 1


def test_an_address_where_nothing_answers(cli, impatient):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = "{}:{}".format(*deaf.getsockname())
        refusal = cli("train", "tictactoe", "--out=run", "--scheduler", address).refusal
    assert f"No Dask scheduler answers at {address}" in refusal
    assert not Path("run").exists()


@pytest.mark.parametrize("address", ["", " ", "127.0.0.1", ":1", "127.0.0.1:0", "inproc://a:1"])
def test_half_an_address_never_reaches_dask(cli, monkeypatch, address):
    monkeypatch.setattr(connection.distributed, "Client", pytest.fail)
    refusal = cli("match", "tictactoe", "random", "random", "--scheduler", address).refusal
    assert "address is like" in refusal
