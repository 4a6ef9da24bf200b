// The Search tree view: minimax, alpha-beta and Monte Carlo tree search, a step at a time.
import { explaining, latestOnly, post } from "./api.js";
import {
  button,
  card,
  checkbox,
  field,
  fill,
  form,
  html,
  note,
  row,
  setOptions,
  stepper,
} from "./dom.js";
import { Table } from "./drawing/table.js";
import { noteHelp } from "./help.js";
import { clamp, count } from "./numbers.js";
import { GamePicker, PlayerPicker } from "./pickers.js";
import { newLine, study } from "./shared.js";
import { recall, remember } from "./storage.js";
import { TreeDrawing } from "./tree-drawing.js";

const PACE = 900; // milliseconds for each step, while it runs by itself
const METHODS = [
  ["board", "Minimax, on the board"],
  ["textbook", "A textbook tree"],
  ["mcts", "Monte Carlo tree search"],
];
const DEPTHS = [[0, "To fit"], 1, 2, 3, 4, 5, 6, 7, 8, 9];
const SIMULATIONS = [10, 30, 100, 300, 1000];
const USUAL = {
  method: "board",
  depth: 0,
  simulations: 30,
  textbook: "[[3,12,8],[2,4,6],[14,5,2]]",
  pruning: true,
  ordering: false,
};
const KEYS = {
  minimax:
    "▲ Max  ▼ Min  ● Chance  ▭ evaluated. A thick line shows where a value came from, and a dashed one a cut.",
  mcts: "A node shows its points and its visits, for the side that last chose a move, or at the root for the side to move.",
};

export function treeView(catalogue) {
  let searching = null;
  const saved = { ...USUAL, ...recall("tree") };
  let story = null;
  let line = null; // none for a textbook tree
  let { step = 0, asked = null } = saved; // the request whose story is at that step
  let timer = null;
  const [startTask, startLook] = [latestOnly(), latestOnly()];

  const choice = (options, wanted) =>
    setOptions(html("select", { onchange: search }), options, wanted);
  const method = choice(METHODS, saved.method);
  const games = new GamePicker(catalogue, (game) => ((study.line = newLine(game)), enter()));
  const player = new PlayerPicker("Evaluation", catalogue, search, {
    evaluators: true,
    limits: false,
  });
  const depth = choice(DEPTHS, saved.depth);
  const simulations = choice(SIMULATIONS, saved.simulations);
  const textbook = html("input", {
    value: saved.textbook,
    size: 44,
    spellcheck: "false",
    onchange: search,
  });
  const pruning = checkbox("Alpha-beta pruning", saved.pruning, search);
  const ordering = checkbox("Best moves first", saved.ordering, search);
  const controls = new Map([
    [games.element, ["board", "mcts"]],
    [player.element, ["board"]],
    [field("Depth", depth), ["board"]],
    [field("Simulations", simulations), ["mcts"]],
    [field("Leaves, in nested lists", textbook), ["textbook"]],
    [pruning.element, ["board", "textbook"]],
    [ordering.element, ["board"]],
  ]);

  const drawing = new TreeDrawing(look);
  const board = new Table();
  const [caption, key] = [note(""), note("")];
  const warning = html("p", { class: "note warning" });
  const boardCard = card(null, board.element, caption);
  const steps = stepper((change) => (stop(), goTo(step + change)));
  const run = button("Run", () => (timer ? stop() : start()));
  const slider = html("input", {
    type: "range",
    "aria-label": "Step",
    oninput: () => (stop(), goTo(slider.valueAsNumber)),
  });
  const telling = html("p", { class: "telling", role: "status" });
  const stepping = [
    row(steps.element, run, slider, drawing.viewport.controls),
    drawing.element,
    warning,
    key,
  ];
  const element = html(
    "div",
    { class: "stack tree-view" },
    card(
      null,
      form(() => {}, row(field("Search", method), [...controls.keys()])),
    ),
    html("div", { class: "tree-layout" }, card(null, telling, stepping), boardCard),
  );

  async function enter() {
    study.line ??= newLine(catalogue.games[0]);
    games.value = study.line.game;
    await player
      .load(study.line.game, story ? null : saved.player)
      .then(search, explaining(showWhyNot));
  }

  function showWhyNot(reason) {
    story = null;
    for (const part of [...stepping, boardCard]) part.hidden = true;
    fill(telling, reason);
  }

  function search() {
    stop();
    for (const [control, methods] of controls) control.hidden = !methods.includes(method.value);
    showWhyNot("Searching…");
    return fetchStory(startTask()).catch(explaining((reason) => (showWhyNot(reason), save())));
  }

  async function fetchStory(guard) {
    line = method.value === "textbook" ? null : await guard(pastRolls(study.line));
    const question = request();
    await guard(Promise.allSettled([searching])); // so that long searches do not pile up
    story = await guard((searching = post(...question)));
    if (line) noteHelp(line, "Search tree showed the best move");
    if (JSON.stringify(question) !== asked) [step, asked] = [0, JSON.stringify(question)];
    for (const part of stepping) part.hidden = false;
    boardCard.hidden = !line;
    const keys = [story.grows ? KEYS.mcts : KEYS.minimax, story.unit];
    key.textContent = [...keys, line && "Pick a node to see its board."].filter(Boolean).join(" ");
    warning.textContent = story.warning ?? "";
    slider.max = story.steps.length - 1;
    drawing.lay(story);
    await goTo(step);
  }

  function request() {
    const prunes = { pruning: pruning.input.checked };
    if (method.value === "textbook") return ["textbook-tree", { ...prunes, tree: textbook.value }];
    if (method.value === "mcts")
      return [
        "growing-tree",
        { ...line, player: { source: "mcts" }, simulations: Number(simulations.value) },
      ];
    const how = { depth: Number(depth.value) || null, ordering: ordering.input.checked };
    return ["tree", { ...line, ...prunes, ...how, player: player.value }];
  }

  /** A search starts where a player moves. These dice are not the game's, which it would reveal. */
  async function pastRolls(from) {
    if ((await catalogue.describe(from.game)).hides) return from;
    const { moves } = await post("roll", { ...from, deal: "" });
    return { ...from, moves: [...from.moves, ...moves] };
  }

  function save() {
    const values = Object.entries({ method, depth, simulations, textbook, player });
    const switches = { pruning: pruning.input.checked, ordering: ordering.input.checked };
    const chosen = Object.fromEntries(values.map(([name, control]) => [name, control.value]));
    remember("tree", { ...chosen, ...switches, step, asked });
  }

  function goTo(wanted) {
    if (!story) return;
    slider.value = step = clamp(wanted, story.steps.length - 1);
    const { text, node } = story.steps[step];
    const done = step === story.steps.length - 1;
    const place = `Step ${count(step + 1)} of ${count(story.steps.length)}`;
    fill(telling, html("small", {}, place), text, done && ` ${story.summary}`);
    drawing.show(step);
    save();
    if (done) stop();
    return look(node);
  }

  async function look(number) {
    if (!line) return;
    const moves = [];
    for (let node = story.nodes[number]; node.parent !== null; node = story.nodes[node.parent])
      moves.unshift(node.move);
    const view = await startLook()(post("position", { ...line, moves: [...line.moves, ...moves] }));
    board.show(view.look, view.position);
    const side = view.sides[view.mover];
    const role =
      view.sides.length === 2 ? `${story?.grows ? "▲" : "Max"} is ${side}` : `${side} is to move`;
    caption.textContent = moves.length ? `After ${moves.join(" ")}` : `The root. ${role}.`;
  }

  function start() {
    if (step === story.steps.length - 1) goTo(0);
    timer = setInterval(() => goTo(step + 1), PACE);
    run.textContent = "Pause";
  }

  function stop() {
    clearInterval(timer);
    timer = null;
    run.textContent = "Run";
  }

  return { element, enter, leave: stop, keys: { ...steps.keys, ...drawing.viewport.keys } };
}
