from collections import Counter
from random import Random

import numpy as np
import pytest

import plybreed
from plybreed.brains.scripts.guide import SCALE, GuideBrain
from plybreed.brains.scripts.guiding import EVEN_SHARE
from plybreed.native import mix
from tests.helpers import load_game, random_line, script_player


def softmax(scores):
    odds = np.exp((np.array(scores) - max(scores)) / SCALE)
    return odds / odds.sum()


def test_priors_and_playouts_follow_the_softmax_of_each_script_s_scores(gomoku):
    priors, playouts = (script_player(gomoku, combine=it).brain for it in ("A=T*700;", "A=C*900;"))
    guide = GuideBrain(priors.scripts, playouts).guide(gomoku, candidates=1000)
    for position in random_line(gomoku, Random(2))[-2::-9]:  # backwards, as a search may go
        moves = position.move_codes()
        guide.fill_priors(position.state(), moves, found := np.zeros(len(moves), np.float32))
        shares = softmax(priors.policy(gomoku)(position))
        assert found == pytest.approx((1 - EVEN_SHARE) * shares + EVEN_SHARE / len(moves), 1e-5)
    guide.begin_playout()
    drawn = Counter(guide.choose(position.state(), moves.copy(), mix(1, it)) for it in range(4000))
    shares = softmax(playouts.policy(gomoku)(position))
    assert [drawn[it] / 4000 for it in moves.tolist()] == pytest.approx(shares, abs=0.02)


@pytest.mark.parametrize("candidates", [1, 6])
def test_a_script_makes_the_same_simulations_far_stronger(gomoku, candidates):
    guided = f"reference,search=mcts,nodes=60,candidates={candidates}"
    assert plybreed.match(gomoku, guided, "mcts,nodes=60", games=20, workers=1).score > 0.8


def test_guides_that_share_a_worker_keep_their_own_scripts(gomoku, tmp_path):
    for name, combine in ("good", "A=T*T*T;"), ("bad", "A=0-T;"):
        script_player(gomoku, combine=combine).save(tmp_path / f"{name}.toml")
    good, bad = (f"{tmp_path / it}.toml,search=mcts,nodes=20" for it in ("good", "bad"))
    assert plybreed.match(gomoku, good, bad, games=10, workers=1).score > 0.8


@pytest.mark.parametrize("search", ["ismcts", "pimc"])
def test_with_hidden_cards_it_follows_its_script_and_sees_no_more(search, tmp_path):
    game = load_game("schnapsen")
    script_player(game, combine="A=[move_rank];").save(path := tmp_path / "last.toml")
    player = plybreed.load_player(f"{path},search={search},nodes=4,candidates=2", game)
    position = game.position(seed=3)
    visits = player.analyse(position).visits
    assert visits[position.name(int(position.move_codes().max()))] > 0
    assert visits[position.name(int(position.move_codes().min()))] == 0
    deeper = plybreed.load_player(f"{path},search={search},nodes=200,candidates=2", game)
    assert deeper.analyse(position).visits == deeper.analyse(position.determinized(8)).visits


def test_only_a_script_takes_candidates():
    with pytest.raises(plybreed.InputError, match="Only a script"):
        plybreed.load_player("mcts,candidates=3", load_game("tictactoe"))
