"""Exported ES modules, under Node."""

import json
import subprocess

import pytest

import plybreed
from benchmarks.exports.agreement import agreement, player_text
from plybreed.players.casts import list_cast
from tests.helpers import ROOT, code_blocks, load_game, peer

NAME = '</script>"*/ ${x} \\ é'
ATTEMPT = "const code = (action) => { try { action(); } catch (error) { return error.code; } };"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("module")
    plybreed.export(f"classic,name={NAME}", folder / "bot.mjs", game=load_game("connect-four"))
    return folder


def in_node(folder, script):
    """What the script returns. It has a `bot`."""
    head = f'import {{ load }} from "./bot.mjs"; const bot = await load(); {ATTEMPT}'
    tail = f"console.log(JSON.stringify(await (async () => {{ {script} }})()));"
    command = [peer("node"), "--expose-gc", "--input-type=module", "-e", head + tail]
    return json.loads(
        subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout
    )


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("connect-four", "classic,book"),
        ("connect-four", "classic"),
        ("pig", "classic"),
        ("goofspiel,cards=3", "cfr"),
    ],
)
def test_it_plays_as_its_player_does(title, name, tmp_path):
    peer("node")
    text = player_text(name, game := load_game(title), tmp_path)
    tally = agreement(game, text, "mjs", 12, tmp_path)
    assert tally.same_choices == tally.choices >= 12


def test_each_style_of_a_cast_plays_as_its_own_file_does(tmp_path):
    game, run = load_game("pig"), ROOT / "tests/stored/format-1/styles-run"
    plybreed.export(str(run), tmp_path / "bot.mjs", game=game)
    script = """
        const choices = bot.styles.map(() => []);
        for (let now = bot.start(), rolls = 0; rolls < 30; rolls++) {
          now = now.play("roll").play("2");
          bot.styles.forEach(({ name }, at) => choices[at].push(bot.choose(now, { style: name })));
        }
        return [bot.styles, choices, code(() => bot.choose(bot.start(), { style: "nobody" }))];"""
    styles, choices, refusal = in_node(tmp_path, script)
    roles, line = list_cast(run), [game.position()]
    for _ in range(30):
        line.append(line[-1].play("roll").play("2"))
    players = [plybreed.load_player(it.file, game) for it in roles]
    assert choices == [[it.analyse(position).best for position in line[1:]] for it in players]
    assert choices[0] != choices[1] != choices[2] and refusal == "BAD_ARGUMENT"
    assert styles == [{"name": it.name, "description": it.description} for it in roles]


def test_the_guides_program_runs(folder):
    blocks = code_blocks(ROOT / "docs/guides/web.md")
    [program] = (text for _, title, text in blocks if title == "game.mjs")
    (folder / "game.mjs").write_text(program)
    assert subprocess.check_output([peer("node"), "game.mjs"], cwd=folder).startswith(b"[ ")
    assert "export function load()" in (folder / "bot.d.mts").read_text()


def test_positions_are_values_and_names_are_text(folder):
    script = """
        const start = bot.start(), next = start.play("d");
        next.board[3][0] = 2; next.legalMoves().pop();
        const other = await load(), again = other.restore(JSON.parse(JSON.stringify(next)));
        const setUp = bot.setUp({ mover: 1, board: next.board, extra: next.extra });
        const choices = [bot.choose(next), other.choose(again), other.choose(setUp)];
        return [bot.player, start.board[3], next.board[3], next.legalMoves(), choices];"""
    name, before, after, moves, choices = in_node(folder, script)
    game = load_game("connect-four")
    best = plybreed.load_player("classic", game).analyse(game.position().play("d")).best
    assert (name, before, after) == (NAME, [0] * 6, [1] + [0] * 5)
    assert (moves, choices) == (game.position().legal_moves(), [best] * 3)


def test_bad_calls_are_errors_that_leave_it_usable(folder):
    script = """
        const start = bot.start(), { board, extra } = start;
        const end = [..."abababa"].reduce((it, move) => it.play(move), start);
        const codes = {
          ILLEGAL_MOVE: [() => start.play("z"), () => start.play(3), () => end.play("c")],
          BAD_POSITION: [
            () => bot.choose({ ...start }), () => bot.choose(null), () => bot.restore(""),
            () => bot.restore(`${start.toJSON()} 1`), () => bot.setUp({ board: [[1]] }),
            () => bot.setUp({ mover: 2, board, extra }),
            () => bot.setUp({ board: board.map((it) => it.map(() => 3)), extra }),
          ],
          BAD_ARGUMENT: [
            ...[{ level: 11 }, { nodes: 0 }, { depth: 1.5 }, { seconds: NaN }, { seed: -1 }]
              .concat({ time: 1 }, 3).map((options) => () => bot.choose(start, options)),
            () => bot.start("1"), () => start.seenBy(2),
          ],
          NO_MOVE: [() => bot.choose(end), () => start.roll()],
        };
        const found = Object.entries(codes).map(([name, calls]) => [name, calls.map(code)]);
        return [found, end.returns, bot.choose(start, { seconds: 0.001 })];"""
    found, returns, move = in_node(folder, script)
    assert all(set(codes) == {name} for name, codes in found), found
    assert (returns, move in "abcdefg") == ([1, -1], True)


def test_ten_thousand_moves_take_no_more_memory(folder):
    script = """
        let position = bot.start();
        function play(count) {
          for (let seed = 0; seed < count; seed++) {
            if (position.over) position = bot.start();
            position = position.play(bot.choose(position, { nodes: 20, seed }));
          }
          gc(), gc();
          return process.memoryUsage().heapUsed + process.memoryUsage().external;
        }
        return [play(1000), play(10000)];"""
    before, after = in_node(folder, script)
    assert after - before < 500_000


def test_the_command_guards_the_types_too_and_takes_no_target(cli, folder):
    (folder / "other.d.ts").write_text("mine")
    command = "export", "classic", folder / "other.js", "--game=connect-four"
    assert "other.d.ts" in cli(*command).refusal
    assert "takes no target" in cli(*command, "--target=windows-x86_64").refusal
    assert not (folder / "other.js").exists()
