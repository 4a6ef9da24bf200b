"""Any player's choice, given its seed, is the same in any two states that it cannot tell apart."""

import zlib
from functools import cache
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import plybreed
from plybreed import CHANCE
from plybreed.brains.policy.brain import PolicyBrain
from plybreed.brains.policy.network import Design
from plybreed.games.position import Position
from plybreed.players.player import Player
from plybreed.players.searchers import strategy_for
from plybreed.players.strategy import Turn
from plybreed.search.limits import Limits
from plybreed.support.cancellation import Cancellation
from tests.brains.test_td import random_brain
from tests.cases.class_games import Blind
from tests.cases.secret_games import Tricks
from tests.helpers import BLUFF, load_game

TREES = "mcts,nodes=12", "mcts,nodes=12,search=pimc", "classic,nodes=12,search=ismcts"
LEVELS = "mcts,level=2", "classic,level=2"
DUELLISTS = "classic,nodes=200", "classic,search=alphabeta,depth=2"
ANY = "random", *TREES
PLAYERS = {
    "schnapsen": (*ANY, *DUELLISTS, *LEVELS, "spy", "champion,nodes=200"),
    BLUFF: (*ANY, *DUELLISTS, "spy"),
    "hearts": (*ANY, "spy", "td,none", "td,mcts", "policy"),
    "goofspiel": (*ANY, *DUELLISTS[:1], *LEVELS, "spy"),
    Tricks: (*ANY, *LEVELS, "td,none", "td,mcts", "policy"),
    "openspiel:leduc_poker": (*ANY, *DUELLISTS[:1]),
    "openspiel:oh_hell(num_tricks_fixed=2)": ANY,
    "openspiel:goofspiel(num_cards=4)": ANY,
}


def spy(position):
    """It goes by all that it is handed, down to the raw words."""
    seen = position.state().tobytes() + f"{position} {len(position.past())}".encode()
    return Random(zlib.crc32(seen)).choice(position.legal_moves())


def player_of(game, text):
    if text == "spy":
        return plybreed.make_player(game, choose=spy)
    if text == "policy":
        brain = PolicyBrain.at_random(Design(encoding="hashed"), game, 0.01, seed=1)
    elif text.startswith("td"):
        brain = random_brain(game, 16, False).under(text[3:])
    else:
        return plybreed.load_player(text, game)
    return Player(text, game, brain, strategy_for(brain, game, Limits(nodes=12)))


@cache
def host_of(name, text):
    game = load_game(name)
    return player_of(game, text).strategy.host(game, Cancellation())


def turns_of_a_game(game, seed):
    position, random = game.position(seed=seed), Random(seed)
    while not position.outcome:
        if position.mover != CHANCE:
            yield position
        position = position.play(random.choice(position.legal_moves()))


def twin(position, side, seed):
    """One that the side cannot tell from it."""
    state, observer = position.state(), position.game.observer
    observer.observe(state, side)
    observer.fill_in(state, side, seed)
    return Position(position.game, state)


@pytest.mark.parametrize(
    ("name", "text"), [(name, text) for name, texts in PLAYERS.items() for text in texts]
)
@settings(max_examples=3)
@given(st.integers(0, 10**6))
def test_a_choice_follows_from_the_view_and_the_seed(name, text, seed):
    """One host is asked for every side, so that what it keeps could tell of the others' cards."""
    if str(name).startswith("openspiel"):
        pytest.importorskip("pyspiel")
    host, true = host_of(name, text), list(turns_of_a_game(load_game(name), seed))[:12]
    side, choices = true[seed % len(true)].mover, []
    twins = [twin(it, side, seed + ply) for ply, it in enumerate(true)]
    for world in true, twins:
        host.begin()
        choices.append([])
        for ply, position in enumerate(world):
            if position.mover == true[ply].mover and not position.outcome:
                choice = host.choose(Turn(position.determinized(ply), ply))
                choices[-1] += [choice] * (position.mover == side)
    assert choices[0] == choices[1] != []


def lines_from(position, views=((), ())):
    """Each turn of a whole game of two, with all that its mover has seen on the way to it."""
    views = tuple((*seen, position.view(side)) for side, seen in enumerate(views))
    if not position.outcome:
        if position.mover != CHANCE:
            yield (position.mover, views[position.mover]), position
        for move in position.legal_moves():
            yield from lines_from(position.play(move), views)


@pytest.mark.parametrize("text", ["cfr", "policy", "mcts,nodes=12"])
def test_a_player_that_is_shown_the_past_goes_by_its_own_view_of_it(text, tmp_path):
    game, choices = load_game("kuhn-poker"), {}
    if text == "cfr":
        few = {"measure.games": 2, "measure.retest_games": 2}
        text = str(
            plybreed.train("cfr", game=game, generations=1, out=tmp_path, settings=few).champion
        )
    player, turns = player_of(game, text), list(lines_from(game.position()))
    for seen, position in turns:
        found = [player.analyse(position, seed=seed) for seed in range(4)]
        found = [(it.best, it.policy) for it in found]
        assert choices.setdefault(seen, found) == found
    assert (len(choices), len(turns)) == (12, 24)


@pytest.mark.parametrize("name", [Tricks, Blind, "openspiel:leduc_poker", "openspiel:liars_dice"])
def test_the_raw_words_of_a_python_game_tell_nothing(name):
    if str(name).startswith("openspiel"):
        pytest.importorskip("pyspiel")
    game, words = load_game(name), {}
    firsts = [game.position(seed=seed).rolled(seed) for seed in range(60)]
    for position in firsts:
        seen = position.determinized(1).state().tobytes()
        assert words.setdefault(position.view(0), seen) == seen
    assert len(words) < len(set(firsts))


@pytest.mark.parametrize(("game", "method"), [(Tricks, "evaluate"), (Blind, "choose")])
def test_a_file_in_its_own_process_can_still_use_them(cli, tmp_path, game, method):
    answer = {"choose": "position.legal_moves()[-1]", "evaluate": "position.features()['ranks']"}
    (tmp_path / "own.py").write_text(f"def {method}(position):\n    return {answer[method]}\n")
    player = plybreed.load_player(
        "own.py" + ",nodes=20" * (method == "evaluate"), rules := load_game(game)
    )
    assert player.analyse(start := rules.position(seed=3)).best in start.legal_moves()
