// The Search tree view: minimax and alpha-beta, a step at a time.
import { latestOnly, post } from "./api.js";
import { Board } from "./board.js";
import {
  button,
  card,
  checkbox,
  clamp,
  field,
  fill,
  form,
  html,
  note,
  row,
  setOptions,
  stepper,
} from "./dom.js";
import { GamePicker, PlayerPicker } from "./pickers.js";
import { newLine, study } from "./shared.js";
import { TreeDrawing } from "./tree-drawing.js";

const PACE = 900; // milliseconds for each step, while it runs by itself
const KEY =
  "▲ Max  ▼ Min  ● Chance  ▭ evaluated. A thick line shows where a value came from, and a dashed one a cut. Pick a node to see its board.";

export function treeView(catalogue) {
  let story = null;
  let line = null; // none for a textbook tree
  let step = 0;
  let timer = null;
  const [startTask, startLook] = [latestOnly(), latestOnly()];

  const source = setOptions(html("select", { onchange: search }), [
    ["board", "The board"],
    ["textbook", "A textbook tree"],
  ]);
  const games = new GamePicker(catalogue, (game) => ((study.line = newLine(game)), enter()));
  const player = new PlayerPicker("Evaluation", catalogue, search, {
    evaluators: true,
    limits: false,
  });
  const depth = setOptions(html("select", { onchange: search }), [
    [0, "To fit"],
    1,
    2,
    3,
    4,
    5,
    6,
    7,
    8,
    9,
  ]);
  const textbook = html("input", {
    value: "[[3,12,8],[2,4,6],[14,5,2]]",
    size: 30,
    spellcheck: "false",
    onchange: search,
  });
  const pruning = checkbox("Alpha-beta pruning", true, search);
  const ordering = checkbox("Best moves first", false, search);
  const forBoard = [games.element, player.element, field("Depth", depth), ordering.element];
  const forTextbook = field("Leaves, in nested lists", textbook);

  const drawing = new TreeDrawing(look);
  const board = new Board();
  const caption = note("");
  const boardCard = card(null, board.element, caption);
  const steps = stepper((change) => (stop(), goTo(step + change)));
  const run = button("Run", () => (timer ? stop() : start()));
  const slider = html("input", {
    type: "range",
    "aria-label": "Step",
    oninput: () => (stop(), goTo(slider.valueAsNumber)),
  });
  const telling = html("p", { class: "telling", role: "status" });
  const results = html(
    "div",
    { class: "tree-layout" },
    card(null, telling, row(steps.element, run, slider), drawing.element, note(KEY)),
    boardCard,
  );
  const element = html(
    "div",
    { class: "stack" },
    card(
      null,
      form(
        () => {},
        row(
          field("Search", source),
          forBoard.slice(0, 3),
          forTextbook,
          pruning.element,
          ordering.element,
        ),
      ),
    ),
    results,
  );

  async function enter() {
    study.line ??= newLine(catalogue.games[0]);
    games.value = study.line.game;
    await player.load(study.line.game);
    await search();
  }

  async function search() {
    stop();
    const onBoard = source.value === "board";
    for (const control of [...forBoard, boardCard]) control.hidden = !onBoard;
    forTextbook.hidden = onBoard;
    results.hidden = true;
    const asked = { pruning: pruning.input.checked };
    const guard = startTask();
    const root = onBoard ? await guard(pastRolls(study.line)) : null;
    story = await guard(
      onBoard
        ? post("tree", {
            ...asked,
            ...root,
            player: player.value,
            depth: Number(depth.value) || null,
            ordering: ordering.input.checked,
          })
        : post("textbook-tree", { ...asked, tree: textbook.value }),
    );
    line = root;
    results.hidden = false;
    slider.max = story.steps.length - 1;
    drawing.lay(story);
    await goTo(0);
  }

  /** A search starts where a player moves. These dice are not the game's, which it would reveal. */
  async function pastRolls(from) {
    if (catalogue.hiding.includes(from.game)) return from;
    const { moves } = await post("roll", { ...from, deal: "" });
    return { ...from, moves: [...from.moves, ...moves] };
  }

  function goTo(wanted) {
    if (!story) return;
    slider.value = step = clamp(wanted, story.steps.length - 1);
    const { text, node } = story.steps[step];
    const done = step === story.steps.length - 1;
    fill(
      telling,
      html("small", {}, `Step ${step + 1} of ${story.steps.length}`),
      text,
      done && ` ${story.summary}`,
    );
    drawing.show(step);
    if (done) stop();
    return look(node);
  }

  async function look(number) {
    if (!line) return;
    const moves = [];
    for (let node = story.nodes[number]; node.parent !== null; node = story.nodes[node.parent]) {
      if (node.kind !== "cut") moves.unshift(node.move);
    }
    const view = await startLook()(post("position", { ...line, moves: [...line.moves, ...moves] }));
    board.draw(view.board, { last: view.last });
    caption.textContent = moves.length
      ? `After ${moves.join(" ")}`
      : `The root. Max is ${view.sides[view.mover]}.`;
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

  return { element, enter, leave: stop, keys: steps.keys };
}
