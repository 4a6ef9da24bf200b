// The Look inside view: what one player makes of the position on the board.
import { explaining, latestOnly, post } from "./api.js";
import { button, card, field, fill, html, note, row, setOptions, table } from "./dom.js";
import { Table } from "./drawing/table.js";
import { brainEditor } from "./editor.js";
import { describeTerms, describeWorths } from "./evaluation.js";
import { noteHelp } from "./help.js";
import { count } from "./numbers.js";
import { GamePicker, PlayerPicker } from "./pickers.js";
import { CHANCE, newLine, study } from "./shared.js";
import { describeRolls, describeScores, describeTurn } from "./sheet.js";
import { recall, remember } from "./storage.js";

const [SCORES, VISITS] = ["", "visits"];
const NO_SCORES = { moves: [], terms: [], total: null };
const CAPTIONS = {
  [SCORES]: "Blue is better and orange is worse. Pick a square to choose a move.",
  [VISITS]: "Each figure is the simulations that began with that move. The bluer, the more.",
};

export function insideView(catalogue) {
  let view, scores, original;
  let brain; // the original with its edits
  let from = null; // the square whose moves alone are shown
  let chosen = null;
  const saved = recall("inside", {});
  const [startLoad, startEdit, startTask, startTrace] = Array.from({ length: 4 }, latestOnly);

  const changeGame = (game) => ((study.line = newLine(game)), enter());
  const games = new GamePicker(catalogue, changeGame);
  const player = new PlayerPicker("Player", catalogue, changePlayer, {
    levels: false,
    limit: "depth=2",
    onHome: changeGame,
  });
  const board = new Table(null, pick);
  const overlay = html("select", { onchange: () => view && draw() });
  const onSave = () => player.load(study.line.game, player.value);
  const editor = brainEditor({ onEdit: showBrain, onSave });
  const warning = html("p", { class: "note warning" });
  const status = html("p", { class: "status", role: "status" });
  const playChosen = button("Play it", () => move([...study.line.moves, chosen.move]));
  const back = button("Take back", () => move(study.line.moves.slice(0, -1)));
  playChosen.disabled = back.disabled = true; // until a position is drawn
  const [ranking, worths, parts, steps] = [card(), card(), card(), card()];
  const [caption, reading] = [note(""), html("pre", { tabindex: 0 })];
  const flip = () => board.flip();

  const element = html(
    "div",
    { class: "with-board inside" },
    html("div", { class: "board-column" }, status, board.element, caption),
    html(
      "div",
      { class: "panel" },
      card(
        null,
        games.element,
        player.element,
        warning,
        field("On the board", overlay),
        row(playChosen, back, button("Flip", flip)),
      ),
      ranking,
      steps,
      worths,
      parts,
      editor.element,
      html("details", { class: "card" }, html("summary", {}, "What it knows, in words"), reading),
    ),
  );

  const question = () => ({ ...study.line, player: { ...player.value, edits: editor.edits() } });

  async function enter() {
    study.line ??= newLine(catalogue.games[0]);
    games.value = study.line.game;
    await player.load(study.line.game, brain ? null : saved.player);
    await changePlayer();
  }

  async function changePlayer() {
    const subject = { game: study.line.game, player: player.value };
    original = await startLoad()(post("brain", subject));
    editor.show(subject, original);
    await showBrain();
  }

  async function showBrain() {
    const { game, player: edited } = question();
    const asking = Object.keys(edited.edits).length && post("brain", { game, player: edited });
    const wanted = brain ? overlay.value : saved.overlay;
    brain = await startEdit()(asking || original);
    warning.textContent = brain.warning;
    const visits = player.simulates ? [[VISITS, "Each move's visits"]] : [];
    const kept = wanted || brain.kind === "playouts" ? wanted || VISITS : SCORES;
    setOptions(
      overlay,
      [...visits, [SCORES, "Each move's score"], ...Object.keys(brain.maps)],
      kept,
    );
    reading.textContent = brain.text;
    worths.hidden = !fill(worths, describeWorths(brain)).hasChildNodes();
    await refresh();
  }

  function move(moves) {
    study.line = { ...study.line, moves };
    return refresh();
  }

  async function refresh() {
    const guard = startTask();
    const shown = await guard(post("position", study.line));
    const asking = shown.outcome ? NO_SCORES : post("scores", question());
    scores = await guard(asking).catch(explaining((reason) => ({ ...NO_SCORES, reason })));
    if (scores.moves.length) noteHelp(study.line, "Look inside showed the best move");
    const kept = shown.text === view?.text ? chosen?.move : null;
    [view, from] = [shown, null];
    board.show(view.look, view.position);
    const side = view.sides[view.mover];
    const terms = scores.total !== null && describeTerms(scores, brain, side, view.sides.length);
    const wasOpen = parts.querySelector("details")?.open;
    parts.hidden = !fill(parts, terms).hasChildNodes();
    parts.querySelector("details")?.toggleAttribute("open", Boolean(wasOpen));
    await choose(scores.moves.find((it) => it.move === kept) ?? scores.moves[0]);
  }

  const showsTable = () => overlay.value in brain.maps;
  const routeOf = ({ move }) => board.routeOf(move);
  const shownMoves = () => scores.moves.filter((it) => from === null || routeOf(it)[0] === from);

  function pick(at) {
    const ends = (move) => routeOf(move).at(-1) === at;
    const starts = scores.moves.find((it) => routeOf(it).length > 1 && routeOf(it)[0] === at);
    if (showsTable()) overlay.selectedIndex = 0;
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
      html("code", {}, it.meaning, !it.passed && html("em", {}, " (no)")),
      ...Object.values(it.variables),
    ]);
    fill(
      steps,
      html("h2", {}, `The scripts for ${chosen.label}, line by line`),
      table(["Script", "Line", "A ", "B ", "C ", "D "], lines),
    );
  }

  function draw() {
    remember("inside", { player: player.value, overlay: overlay.value });
    const verb = view.mover === CHANCE || scores.mixes ? "has a chance of" : "scores";
    fill(
      status,
      describeTurn(view),
      describeRolls(view),
      describeScores(view),
      chosen && html("small", {}, `${chosen.label} ${verb} ${chosen.text}`),
    );
    playChosen.disabled = !chosen;
    playChosen.textContent = chosen ? `Play ${chosen.label}` : "Play it";
    back.disabled = !study.line.moves.length;
    drawRanking();
    if (showsTable()) drawTable();
    else drawMoves();
  }

  function drawRanking() {
    const focused = ranking.contains(document.activeElement);
    const chips = scores.moves.map((it) =>
      button([it.label, " ", html("small", {}, cellOf(it).text)], () => choose(it), {
        "aria-current": it === chosen && "true",
      }),
    );
    const effort = scores.simulations
      ? `, after ${count(scores.simulations)} simulations`
      : scores.depth > 0 && `, at depth ${scores.depth}`;
    const ranked = `${chips.length > 1 ? `${count(chips.length)} moves` : "Moves"}, best first`;
    fill(
      ranking,
      html("h2", {}, view.mover === CHANCE ? "Outcomes" : [ranked, effort]),
      note(describeFigures()),
      chips.length ? html("div", { class: "chips" }, chips) : note(whyNoMoves()),
    );
    if (focused) ranking.querySelector("[aria-current]")?.focus();
  }

  function describeFigures() {
    if (overlay.value === VISITS && scores.simulations) return "Each figure is a move's visits.";
    if (scores.mixes) return "Each figure is the probability that it plays that move.";
    return scores.returns
      ? `Each figure is the return that ${view.sides[view.mover]} expects.`
      : "";
  }

  function whyNoMoves() {
    if (view.outcome) return "The game is over, so there is no move to score. Take one back.";
    return scores.reason ?? "Another side is to move, and its scores would tell what it hides.";
  }

  function cellOf(move) {
    const byVisits = overlay.value === VISITS && "visits" in move;
    const { text, heat } = byVisits
      ? { text: count(move.visits), heat: (1 + move.visit_heat) / 2 }
      : move;
    return { move: move.move, text, heat };
  }

  function drawTable() {
    caption.textContent = brain.captions?.[overlay.value] ?? `${overlay.value}.`;
    board.overlay({ heat: brain.maps[overlay.value], isBare: true });
  }

  /** A square shows the best move that ends there. */
  function drawMoves() {
    const heat = shownMoves().map(cellOf);
    const placed = board.overlay({ heat, chosen: from === null ? [] : [from], move: chosen?.move });
    const unplaced = scores.moves.length
      ? "These moves have no squares, so they are only listed."
      : "";
    caption.textContent = placed ? CAPTIONS[overlay.value] : unplaced;
  }

  return { element, enter, keys: { f: flip } };
}
