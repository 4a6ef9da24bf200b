"""OpenSpiel's games as ours, with OpenSpiel itself as the oracle."""

import pickle
from collections import Counter
from itertools import islice, pairwise
from random import Random

import numpy as np
import pyspiel
import pytest

import plybreed
from plybreed import CHANCE, InputError
from plybreed.games.python.openspiel import guessing
from plybreed.games.python.openspiel.views import text_seen_by
from plybreed.support import errors
from tests.helpers import load_game, random_line

Kind = pyspiel.GameType
ALL = [
    it.short_name
    for it in pyspiel.registered_games()
    if it.default_loadable
    and it.dynamics != Kind.Dynamics.MEAN_FIELD
    and not it.short_name.startswith("python_")
]
REFUSED = {"crossword": "no list of actions"}
SOME = ["tic_tac_toe", "pig(players=3)", "goofspiel(num_cards=4)", "kuhn_poker", "cliff_walking"]


def spiel(name):
    return load_game(f"openspiel:{name}")


def replayed(name, line):
    """OpenSpiel's own state after the line, whose moves and movers it checks on the way."""
    state, chosen = pyspiel.load_game(name).new_initial_state(), {}
    for position, after in pairwise(line):
        codes, side = position.move_codes().tolist(), position.mover
        if state.is_simultaneous_node():
            assert codes == state.legal_actions(side)
            chosen[side] = after.last_move
            if not any(map(state.legal_actions, range(side + 1, state.num_players()))):
                state.apply_actions([chosen.pop(it, -1) for it in range(state.num_players())])
        else:
            assert codes == state.legal_actions()
            assert side == (CHANCE if state.is_chance_node() else state.current_player())
            state.apply_action(after.last_move)
    return state


def check_whole_game(name):
    game = spiel(name)
    line = random_line(game, Random(1))
    if game.adapter.deals:  # it draws its own numbers, so only its last state can be asked
        state = game.referee.snapshot(line[-1].state()).state
    else:
        state = replayed(name, line)
    assert state.is_terminal()
    assert list(line[-1].outcome.returns) == state.returns()
    for position in line[:: len(line) // 20 + 1]:
        assert len(set(position.legal_moves())) == len(position.move_codes())
        for side in range(game.players):
            assert position.view(side) is not None
            assert not game.array_size or np.isfinite(position.array_for(side)).all()
    assert game.position(str(middle := line[len(line) // 2])) == middle
    return line


@pytest.mark.parametrize("name", [*SOME, "negotiation", "python_tic_tac_toe", "python_kuhn_poker"])
def test_a_game_has_openspiel_s_moves_and_returns(name):
    check_whole_game(name)


@pytest.mark.long
@pytest.mark.parametrize("name", ALL)
def test_every_game_plays_or_is_refused_with_the_reason(name):
    if name in REFUSED:
        with pytest.raises(InputError, match=REFUSED[name]):
            spiel(name)
        return
    game, line = spiel(name), check_whole_game(name)
    assert plybreed.match(game, *["random"] * min(len(set(game.teams)), 2), games=2, workers=1)
    if game.cannot_guess:
        assert game.adapter.has_secrets
        with pytest.raises(InputError, match="would have to cheat"):
            plybreed.load_player("mcts", game)
        return
    player, turns = (
        plybreed.load_player("mcts,nodes=3", game),
        [it for it in line[:-1] if it.mover != CHANCE],
    )
    for position in (turns[0], turns[len(turns) // 2], turns[-1]):
        assert player.analyse(position).best in position.legal_moves()


def test_there_are_as_many_games_as_the_manual_says():
    assert len(ALL) == 109


def test_a_variant_has_one_title_however_it_is_named():
    game = spiel("go(board_size=5,komi=2)")
    assert str(game) == "openspiel:go(board_size=5,komi=2.0)"
    assert plybreed.load_game("openspiel:go(handicap=0,komi=2.0),board_size=5") is game
    assert plybreed.load_game(pyspiel.load_game("go", {"board_size": 5, "komi": 2.0})) is game
    assert pickle.loads(pickle.dumps(game)) is game


def test_a_game_that_has_no_name_in_openspiel_reaches_other_processes():
    made = pyspiel.create_matrix_game([[3, 0], [5, 1]], [[3, 5], [0, 1]])
    for game in (own := plybreed.load_game(made), pickle.loads(pickle.dumps(own))):
        assert game.position().after(1).after(0).outcome.returns == (5, 0)


@pytest.mark.parametrize(
    ("name", "teams", "is_duel", "has_scores"),
    [
        ("tic_tac_toe", (0, 1), True, False),
        ("kuhn_poker", (0, 1), True, True),
        ("matrix_pd", (0, 1), False, True),
        ("tiny_hanabi", (0, 0), False, True),
        ("euchre", (0, 1, 0, 1), False, True),
        ("pig(players=3)", (0, 1, 2), False, True),
    ],
)
def test_teams_and_stakes(name, teams, is_duel, has_scores):
    assert (spiel(name).teams, spiel(name).is_duel, spiel(name).has_scores) == (
        teams,
        is_duel,
        has_scores,
    )


def test_rewards_so_far_are_scores():
    game, scores = spiel("cliff_walking"), np.zeros(1)
    game.rules.stakes.scores(game.position().play("UP").play("UP").state(), scores)
    assert scores == [-2]


def test_arrays_are_openspiel_s_tensors():
    line = random_line(spiel("connect_four"), Random(1))[:9]
    assert line[-1].to_array().shape == (3, 6, 7)
    assert (
        line[-1].to_array().ravel().tolist() == replayed("connect_four", line).observation_tensor()
    )


def test_a_game_with_its_own_generator_follows_our_seed():
    views = [spiel("negotiation").position(seed=it).view(0) for it in (1, 2, 1)]
    assert views[0] == views[2] != views[1]


@pytest.mark.parametrize(
    "name", ["pig(players=3)", "go(board_size=3)", "matrix_rps", "negotiation"]
)
def test_saved_games_read_back(cli, name):
    played = cli(
        "match",
        f"openspiel:{name}",
        "random",
        "random",
        "--games",
        6,
        "--workers",
        1,
        "--save",
        "it.pgn",
    )
    assert played.code == 0
    assert cli("replay", "it.pgn").code == 0


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("pentagon", "Did you mean 'pentago'"),
        ("go(size=9)", "Unknown go parameter 'size'"),
        ("go(board_size=nine)", "board_size"),
        ("go(board_size=9", "cannot read"),
        ("go(board_size=99)", "cannot play"),
        ("hanabi(players=7)", "it crashed"),
        ("kuhn_poker(players=9)", "1 to 8 sides"),
        ("mfg_garnet", "mean-field"),
        ("misere", "cannot load"),
    ],
)
def test_a_bad_game_is_refused_in_one_line(capfd, name, said):
    with pytest.raises(InputError, match=said) as refusal:
        spiel(name)
    assert "\n" not in str(refusal.value)
    assert not capfd.readouterr().err


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install \"\.\[openspiel\]\""):
        plybreed.load_game("openspiel:y")


GUESSED = [
    "kuhn_poker(players=3)",
    "leduc_poker",
    "bargaining",
    "universal_poker",
    "oh_hell",
    "euchre",
    "spades",
    "hearts",
]


@pytest.mark.parametrize("name", GUESSED)
def test_a_guess_depends_only_on_what_its_side_knows(monkeypatch, name):
    monkeypatch.setattr(guessing, "TRIAL_GAMES", 60 if name == "bargaining" else 6)
    guess, reason = guessing.guesser_for(game := pyspiel.load_game(name))
    pairs = list(guessing.twins(game))
    assert not reason
    assert any(str(state) != str(twin) for state, twin in pairs)
    assert not guessing.leaks(game, guess)
    for seed, (state, _) in enumerate(pairs):
        guessed = guess(state, side := state.current_player(), Random(seed))
        assert text_seen_by(guessed, side) == text_seen_by(state, side)
        assert guessed.legal_actions() == state.legal_actions()


@pytest.mark.parametrize("name", ["oh_hell", "euchre", "colored_trails"])
def test_the_check_finds_the_leaks_in_openspiel_s_resampling(name):
    assert guessing.leaks(pyspiel.load_game(name), guessing._resample)


@pytest.mark.parametrize(
    "name", ["blackjack", "gin_rummy", "bridge(use_double_dummy_result=false)"]
)
def test_a_guess_holds_a_true_card_no_more_often_than_a_false_one(name):
    """These shuffle the hidden cards from their true order, so only the odds can be compared."""
    game = pyspiel.load_game(name)
    pair = next(it for it in guessing.twins(game) if str(it[0]) != str(it[1]))
    side, guess, means = pair[0].current_player(), guessing.guesser_for(game)[0], []
    for state in pair:
        guesses = [guess(state, side, Random(seed)) for seed in range(600)]
        if name == "blackjack":
            means.append(np.bincount([it.history()[2] for it in guesses], minlength=52) / 600)
        else:
            others = [it for it in range(game.num_players()) if it != side]
            means.append(
                np.mean([list(map(it.observation_tensor, others)) for it in guesses], axis=0)
            )
    assert abs(means[0] - means[1]).max() < 0.15


def test_a_guess_keeps_to_the_voids_that_play_has_shown():
    game = pyspiel.load_game("hearts")
    for state in list(guessing._random_turns(game, Random(3)))[-24::4]:
        guessed = guessing.guesser_for(game)[0](state, state.current_player(), Random(0))
        checked = game.new_initial_state()
        for action in guessed.history():
            checked.apply_action_with_legality_check(action)


@pytest.mark.parametrize("player", ["mcts", "classic,search=engine", "classic"])
def test_searchers_refuse_a_game_that_cannot_be_guessed(cli, player):
    assert "would have to cheat" in cli("match", "openspiel:liars_dice", player, "random").refusal


def test_a_player_of_such_a_game_is_given_only_what_it_sees():
    game, seen = spiel("liars_dice"), []

    def peek(position):
        seen.append(str(position))
        with pytest.raises(InputError):
            position.play(position.legal_moves()[0])
        return position.legal_moves()[0]

    bot = plybreed.openspiel_bot(plybreed.make_player(game, peek))
    for other_die in range(6):
        bot.step(pyspiel.load_game("liars_dice").new_initial_state().child(2).child(other_die))
    assert seen == ["3"] * 6


def test_the_second_side_cannot_see_a_simultaneous_choice():
    game = spiel("matrix_rps")
    player, rounds = (
        plybreed.load_player("mcts,nodes=30", game),
        map(game.position().after, range(3)),
    )
    assert (
        len({tuple(player.analyse(it, seed=seed).best for seed in range(12)) for it in rounds}) == 1
    )


def evaluated(name, seed, player="mcts,nodes=200", seat=0):
    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(it, seed) for it in range(game.num_players())]
    bots[seat] = plybreed.openspiel_bot(plybreed.load_player(player, game), side=seat, seed=seed)
    return pyspiel.evaluate_bots(state := game.new_initial_state(), bots, seed)[
        seat
    ], state.history()


def test_a_bot_wins_in_evaluate_bots_and_repeats_from_its_seed():
    games = [evaluated("connect_four", seed, seat=seed % 2) for seed in (0, 1, 2, 0)]
    assert [points for points, _ in games] == [1] * 4
    assert games[0] == games[3] != games[2]


@pytest.mark.parametrize("name", ["goofspiel(num_cards=4)", "leduc_poker", "pig(winscore=10)"])
def test_a_bot_plays_with_dice_cards_and_simultaneous_moves(name):
    assert evaluated(name, 1, "mcts,nodes=20", seat=1)


def test_a_bot_does_not_peek():
    game = pyspiel.load_game("leduc_poker")
    player, choices = plybreed.load_player("mcts,nodes=20", game), Counter()
    for state, twin in islice(guessing.twins(game), 30):
        [choice] = {plybreed.openspiel_bot(player, seed=5).step(it) for it in (state, twin)}
        choices[choice] += 1
    assert len(choices) > 1


def test_a_bot_plays_from_a_state_that_was_set_up():
    game = pyspiel.load_game("chess")
    state = game.new_initial_state("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
    bot = plybreed.openspiel_bot(plybreed.load_player("classic,depth=2", game))
    assert state.action_to_string(bot.step(state)) == "Ra8#"


def test_a_bot_says_what_it_cannot_play():
    with pytest.raises(InputError, match="no game of OpenSpiel"):
        plybreed.openspiel_bot(plybreed.load_player("random", "tictactoe"))
    with pytest.raises(InputError, match="Give its side"):
        plybreed.openspiel_bot(plybreed.load_player("random", "openspiel:matrix_rps"))
    bot = plybreed.openspiel_bot(plybreed.load_player("random", "openspiel:tic_tac_toe"))
    with pytest.raises(InputError, match="the state is of nim"):
        bot.step(pyspiel.load_game("nim").new_initial_state())
