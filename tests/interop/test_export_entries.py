"""An exported bot's entry kernels, called here without any linking."""

import numpy as np
import pytest

import plybreed
from benchmarks.exports.agreement import player_text, random_lines
from plybreed.games.secret_moves import is_secret
from plybreed.interop.export.bots import build_bot
from plybreed.support.errors import InputError
from tests.helpers import ROOT, load_game

COUNTDOWN = """\
import textwrap

EXTRA, MAX_PLIES = 1, 6


def legal_moves(state):
    return [7, 9 * FAR]


def play(state, move):
    state.extra[0] += 1
    return 1 - state.side


def winner(state):
    return 0 if state.extra[0] == 100 else -1


def move_name(move):
    return textwrap.indent(f"{move / 2}", "½")


def describe(state):
    return textwrap.fill(str(state.extra))


from plybreed.kit import option
FAR = option("far", 1)
"""


class Kernels:
    def __init__(self, text, game):
        self.program, self.facts = build_bot(plybreed.load_player(text, game))
        vars(self).update(self.program.entries, **self.program.buffers)

    def name(self, index):
        return self.text[: self.move_name(index)].tobytes().decode()

    def following(self, line):
        """Yields each of its positions, once that is the bot's too."""
        self.start(line.seed)
        for position in line.positions:
            if before := position.previous:
                self.play(before.legal_moves().index(position.last_move_name))
            yield position


@pytest.mark.parametrize(("title", "name"), [("chess", "random,book"), ("checkers", "mlp")])
def test_books_and_brains_that_remember_give_the_players_moves(title, name, tmp_path):
    text = player_text(name, game := load_game(title), tmp_path)
    bot, player = Kernels(text, game), plybreed.load_player(text, game)
    [line] = random_lines(game, 1, [])
    for seed, position in zip(
        range(400 if "book" in name else 30), bot.following(line), strict=False
    ):
        if not position.outcome:
            assert (
                bot.name(bot.choose(0, 0, 0, 0, seed)) == player.analyse(position, seed=seed).best
            )


def test_a_polyglot_book_keeps_castling_promotion_and_en_passant(cli, tmp_path):
    moves = "e4 Nf6 e5 d5 exd6 Nc6 dxc7 Bd7 cxd8=N e6 Nf3 Be7 Be2 O-O O-O"
    (tmp_path / "one.pgn").write_text(f"{moves} 1/2-1/2\n")
    assert cli("book", "chess", "one.bin", "one.pgn", "--plies=20").code == 0
    bot, position = Kernels("random,book=one.bin", game := load_game("chess")), game.position()
    bot.start(0)
    for move in moves.split():
        position, index = position.play(move), bot.choose(0, 0, 0, 0, 1)
        assert bot.name(index) == position.last_move_name
        bot.play(index)


@pytest.mark.parametrize("title", ["hearts,passing=true", "schnapsen"])
def test_it_hides_what_plybreed_hides(title):
    bot, secrets = Kernels("random", game := load_game(title)), set()
    line = max(random_lines(game, 60, []), key=lambda it: len(it.positions))  # which passes cards
    for ply, position in enumerate(bot.following(line)):
        viewer, seen = ply // 2 % game.players, position.state()
        game.observer.observe(seen, viewer)
        assert bot.words[: bot.state(viewer)].tolist() == seen.tolist()
        assert bot.text[: bot.describe(viewer)].tobytes().decode() == _picture(position, viewer)
        assert bot.numbers[: bot.scores()].tolist() == list(position.open_scores())
        if not position.outcome:
            index = position.legal_moves().index(line.positions[ply + 1].last_move_name)
            secrets.add(secret := is_secret(line.positions[: ply + 2], ply, viewer))
            assert bot.is_secret(index, viewer) == secret
    assert secrets == {False, "passing" in title}


def _picture(position, viewer):
    describe = getattr(getattr(position.game, "definition", None), "describe", None)
    return position.board(viewer).picture if describe else ""


def test_names_that_cannot_be_translated_are_listed_or_refused(tmp_path, caplog):
    (path := tmp_path / "countdown.py").write_text(COUNTDOWN, "utf-8")
    bot = Kernels("random", plybreed.load_game(str(path)))
    bot.start(0)
    assert [bot.name(0), bot.name(1), bot.describe(-1)] == ["½3.5", "½4.5", 0]
    assert "leaves out describe" in caplog.text
    bot.words[:2] = 1, 99
    bot.set_up(2)
    bot.play(0)
    assert (bot.winner(), bot.board(-1), bot.extra(-1), bot.words[0]) == (0, 0, 1, 100)
    bot.start(0)
    for _ in range(6):
        bot.play(0)
    assert (bot.over(), bot.winner(), bot.move_count()) == (True, -1, 0)
    with pytest.raises(InputError, match="run from 7 to 9,000,000, which is too many to list"):
        Kernels("random", plybreed.load_game(f"{path},far=1000000"))


def test_any_change_to_a_position_is_noticed():
    bot = Kernels("random", load_game("tictactoe"))
    for index in range(len(bot.position)):
        bot.start(0)
        bot.position[index] ^= np.int64(1) << 63 - index
        with pytest.raises(InputError, match="no position of this bot's"):
            bot.move_count()


@pytest.mark.parametrize(
    ("player", "game", "cure"),
    [
        ("mcts", "no-thanks", "Write them with the kit"),
        ("classic,search=minimax", "tictactoe", "Give it search=engine or search=mcts"),
        ("first.py", "tictactoe", "Export a player that `plybreed train` made"),
        ("classic", ROOT / "tests/cases/class_games.py:Nim", "run as Python"),
    ],
)
def test_what_is_not_compiled_is_refused_with_the_cure(player, game, cure, cli, tmp_path):
    (tmp_path / "first.py").write_text(
        "def choose(position):\n    return position.legal_moves()[0]"
    )
    assert cure in cli("export", player, "bot.mjs", "--game", game).refusal
    assert not [*tmp_path.glob("bot.*")]
