// The Look inside view: what one player makes of the position on the board.
import { latestOnly, post } from "./api.js";
import { Board, same } from "./board.js";
import { button, card, field, fill, html, note, row, setOptions, table } from "./dom.js";
import { brainEditor } from "./editor.js";
import { GamePicker, PlayerPicker } from "./pickers.js";
import { CHANCE, newLine, study } from "./shared.js";
import { describeRolls, describeTurn } from "./sheet.js";

const SCORES = "";
const signed = (number) => (number > 0 ? "+" : "") + number.toFixed(3);
const brief = (number) => String(Number(number.toPrecision(3)));

export function insideView(catalogue) {
  let view, scores, brain;
  let from = null; // the square whose moves alone are shown
  let chosen = null;
  const [startTask, startTrace] = [latestOnly(), latestOnly()];

  const games = new GamePicker(catalogue, (game) => ((study.line = newLine(game)), enter()));
  const player = new PlayerPicker("Player", catalogue, changePlayer, {
    levels: false,
    limit: "depth=2",
  });
  const board = new Board(pick);
  const overlay = html("select", { onchange: draw });
  const editor = brainEditor(() => ({ game: study.line.game, player: player.value }), refresh);
  const status = html("p", { class: "status", role: "status" });
  const playChosen = button("Play it", () => move([...study.line.moves, chosen.move]));
  const back = button("Take back", () => move(study.line.moves.slice(0, -1)));
  const [ranking, parts, steps] = [card(), card(), card()];
  const reading = html("pre", { tabindex: 0 });

  const element = html(
    "div",
    { class: "with-board" },
    html(
      "div",
      { class: "board-column" },
      status,
      board.element,
      note("Blue is better and orange is worse. Pick a square to choose a move."),
    ),
    html(
      "div",
      { class: "panel" },
      card(
        null,
        games.element,
        player.element,
        field("On the board", overlay),
        row(
          playChosen,
          back,
          button("Flip", () => board.flip()),
        ),
      ),
      ranking,
      steps,
      parts,
      editor.element,
      html("details", { class: "card" }, html("summary", {}, "What it knows, in words"), reading),
    ),
  );

  const question = () => ({ ...study.line, player: { ...player.value, edits: editor.edits() } });

  async function enter() {
    const changed = study.line?.game !== games.value || !brain;
    study.line ??= newLine(catalogue.games[0]);
    games.value = study.line.game;
    await player.load(study.line.game, changed ? null : player.value);
    await changePlayer();
  }

  async function changePlayer() {
    const subject = { game: study.line.game, player: player.value };
    brain = await startTask()(post("brain", subject));
    editor.show(`${subject.game} ${subject.player.source}`, brain.editable);
    setOptions(overlay, [[SCORES, "Each move's score"], ...Object.keys(brain.maps)]);
    reading.textContent = brain.text;
    await refresh();
  }

  function move(moves) {
    study.line = { ...study.line, moves };
    chosen = null;
    return refresh();
  }

  async function refresh() {
    const guard = startTask();
    view = await guard(post("position", study.line));
    scores = view.outcome
      ? { moves: [], terms: [], total: null }
      : await guard(post("scores", question()));
    from = null;
    const terms = scores.terms.map((it) => [
      it.feature.replaceAll("_", " "),
      brief(it.lead),
      brief(it.weight),
      signed(it.score),
    ]);
    parts.hidden = scores.total === null;
    fill(
      parts,
      html("h2", {}, `The evaluation for ${view.sides[view.mover]}, without search`),
      table(
        ["Term", "Lead ", "Weight ", "Score "],
        [...terms, [html("b", {}, "Total"), "", "", html("b", {}, signed(scores.total ?? 0))]],
      ),
    );
    await choose(scores.moves.find((it) => it.move === chosen?.move) ?? scores.moves[0]);
  }

  const shownMoves = () =>
    scores.moves.filter(({ path }) => !from || (path.length && same(path[0], from)));

  function pick(at) {
    const ends = ({ path }) => path.length && same(path.at(-1), at);
    const starts = scores.moves.find(({ path }) => path.length > 1 && same(path[0], at));
    overlay.value = SCORES;
    if (starts || !shownMoves().some(ends)) from = starts ? at : null;
    return choose(starts ?? shownMoves().find(ends) ?? chosen);
  }

  async function choose(move) {
    chosen = move;
    draw();
    const guard = startTrace();
    steps.hidden = brain.kind !== "script" || !chosen;
    if (steps.hidden) return;
    const trace = await guard(post("script", { ...question(), move: chosen.move }));
    const lines = trace.steps.map((it) => [
      it.role,
      html("code", { title: it.code }, it.meaning, !it.passed && html("em", {}, " (no)")),
      ...Object.values(it.variables),
    ]);
    fill(
      steps,
      html("h2", {}, `The scripts for ${chosen.label}, line by line`),
      table(["Script", "Line", "A ", "B ", "C ", "D "], lines),
    );
  }

  function draw() {
    const rolling = view.mover === CHANCE;
    const verb = rolling ? "has a chance of" : "scores";
    const depth = scores.depth ? `, at depth ${scores.depth}` : "";
    fill(
      status,
      describeTurn(view),
      describeRolls(view),
      chosen && html("small", {}, `${chosen.label} ${verb} ${chosen.text}`),
    );
    playChosen.disabled = !chosen;
    playChosen.textContent = chosen ? `Play ${chosen.label}` : "Play it";
    back.disabled = !study.line.moves.length;
    const focused = ranking.contains(document.activeElement);
    const chips = scores.moves.map((it) =>
      button([it.label, html("small", {}, it.text)], () => choose(it), {
        "aria-current": it === chosen && "true",
      }),
    );
    fill(
      ranking,
      html("h2", {}, rolling ? "Outcomes" : `Moves, best first${depth}`),
      html("div", { class: "chips" }, chips),
    );
    if (focused) ranking.querySelector("[aria-current]")?.focus();
    if (overlay.value !== SCORES)
      return board.draw({ ...view.board, pieces: [], counts: [] }, { heat: brain.maps[overlay.value] });
    const cells = new Map(); // each shows the best move that ends there
    for (const it of shownMoves().toReversed())
      if (it.path.length) cells.set(String(it.path.at(-1)), { ...it, at: it.path.at(-1) });
    board.draw(view.board, {
      heat: [...cells.values()],
      chosen: from && [from],
      arrow: chosen?.path,
    });
  }

  return { element, enter, keys: { f: () => board.flip() } };
}
