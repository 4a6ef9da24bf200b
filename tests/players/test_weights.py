from random import Random

import pytest

import plybreed
from plybreed import InputError
from plybreed.players.storage import write_player
from tests.helpers import ROOT, load_game, open_games, random_line
from tests.plain_scripts import DIRECTIONS, square

STORED = ROOT / "tests" / "stored" / "format-1" / "weights.toml"


@pytest.mark.parametrize("name", open_games())
def test_the_terms_add_up_to_what_the_search_sees_and_survive_a_file(tmp_path, name):
    game = load_game(name)
    position = random_line(game, Random(5))[4]
    for evaluation in game.evaluations:
        brain = plybreed.load_player(evaluation, game).brain
        write_player(tmp_path / "player.toml", game, brain)
        player = plybreed.load_player(f"{tmp_path / 'player.toml'},depth=1,selective=false", game)
        assert player.brain == brain
        for move, score in player.analyse(position, all_moves=True).moves.items():
            if not position.play(move).outcome:
                total = sum(term.score for term in player.terms(position.play(move)))
                assert score == pytest.approx(-total, abs=0.00051)


def test_gomokus_rows_agree_with_a_plain_count():
    game = load_game("gomoku,size=9")
    player = plybreed.load_player("classic", game)
    for position in random_line(game, Random(8))[:-1]:
        stones = {square(at): side for side in (0, 1) for at in position.pieces(side)}
        leads = {term.feature: 0 for term in player.terms(position)}
        for (x, y), side in stones.items():
            for dx, dy in DIRECTIONS:
                length = 1
                while stones.get((x + length * dx, y + length * dy)) == side:
                    length += 1
                ends = [(x - dx, y - dy), (x + length * dx, y + length * dy)]
                empty = sum(end not in stones and 0 <= min(end) <= max(end) < 9 for end in ends)
                if empty and stones.get(ends[0]) != side:
                    leads[f"{'half_' * (empty == 1)}open_{length}"] += (
                        1 if side == position.mover else -1
                    )
        assert {term.feature: term.lead for term in player.terms(position)} == leads


def test_format_1_still_opens():
    brain = plybreed.load_player(STORED, load_game("checkers")).brain
    assert brain.fields() == {"evaluation": "material", "weights": {"kings": 2.0, "men": 1.0}}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("kings", "king", "Did you mean 'kings'"),
        ("kings = 2", "", "missing: kings"),
        ("kings = 2", "kings = nan", "must be a number"),
        ("kings = 2", 'kings = "2"', "must be a number"),
        ("material", "lecture", "Unknown evaluation"),
        ("checkers", "draughts", "cannot play checkers"),
    ],
)
def test_bad_files(tmp_path, old, new, cause):
    (tmp_path / "bad.toml").write_text(STORED.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        plybreed.load_player(tmp_path / "bad.toml", load_game("checkers"))


def test_huge_weights_never_outbid_a_win(tmp_path):
    game = load_game("checkers")
    (tmp_path / "big.toml").write_text(STORED.read_text().replace("= 2", "= 1e6"))
    found = plybreed.load_player(tmp_path / "big.toml", game).analyse(
        game.position("B:W29:B18,25,K1,K2")
    )
    assert (found.best, found.mate) == ("18-22", 1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("depth=0", "from 1 to 64"),
        ("depth=two", "whole number"),
        ("time=0", "from 0.001"),
        ("time=nan", "from 0.001"),
        ("clock=10+x", "clock=10\\+0.1"),
        ("hash=99999", "from 1 to 4,096"),
        ("search=minmax", "Did you mean 'minimax'"),
        ("search=minimax,nodes=9", "takes no 'nodes'"),
        ("ordering=maybe", "Unknown value of ordering"),
        ("without=futile", "Did you mean 'futility'"),
        ("depth=3,dpth=2", "Did you mean 'depth'"),
        ("dpth=2,depth=3", "Did you mean 'depth'"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(InputError, match=cause):
        plybreed.load_player(f"classic,{options}", load_game("chess"))
