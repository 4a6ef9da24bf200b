// One run in the Breed view. Its controls stay in place as its figures change, so polling disturbs nobody.
import { command, get, post } from "./api.js";
import {
  ask,
  button,
  checkbox,
  fill,
  html,
  note,
  once,
  row,
  saveFile,
  setOptions,
  table,
} from "./dom.js";
import { count } from "./numbers.js";
import { links } from "./shared.js";

const FURTHER_MINUTES = 2;
const ACTIVITIES = {
  stop: "stopping",
  finish: "finishing",
  resume: "starting",
  delete: "deleting",
};

export function runRow(name, { onChange, onTick }) {
  let run = null;
  let asked = null; // what it has been told to do, until the server says so itself
  const source = `./${name}`;
  const play = (opponent) => links.open("play", { game: run.game, opponent: { source: opponent } });
  const playGeneration = async (generation) =>
    play(`./${(await post("generation", { run: name, generation })).source}`);
  const download = async () => saveFile(await command("export", { run: name }));

  async function act(route, more = {}) {
    asked = ACTIVITIES[route];
    update(run);
    try {
      await command(route, { run: name, ...more });
      await onChange();
    } finally {
      asked = null;
      update(run);
    }
  }

  async function remove() {
    const question = `Delete ${name}, with its champion and all its generations? This cannot be undone.`;
    return (await ask(question, "Delete it")) && act("delete");
  }

  async function showSettings() {
    if (!details.open) return fill(settings);
    const rows = Object.entries((await get("settings", { run: name })).settings);
    const cells = rows.map((pair) => pair.map((it) => html("code", {}, it)));
    fill(settings, table(["Setting", "Value"], cells));
  }

  const tick = checkbox(name, false, () => onTick(name, tick.input.checked));
  const [state, facts] = [html("span", { class: "state" }), note("")];
  const verdict = html("p");
  const retest = note("");
  const [error, settings] = [html("p", { class: "error" }), html("div")];
  const details = html(
    "details",
    { ontoggle: showSettings },
    html("summary", {}, "Its settings"),
    settings,
  );
  const hall = html("select", {
    "aria-label": `Play a generation of ${name}`,
    onchange: () => (playChosen.hidden = !hall.value),
  });
  const playChosen = button("Play it", () => playGeneration(Number(hall.value)), { hidden: true });
  const isResting = () => ["stopped", "finished", "damaged"].includes(run.status);
  const mayFinish = () => run.status === "stopped" || (run.status === "training" && !run.activity);
  const controls = [
    ["Play the champion", () => play(source), () => run.champion, "primary"],
    [
      "Play the latest",
      () => playGeneration(run.generation),
      () => !run.champion && run.hall.length,
      "primary",
    ],
    ["Rate it", () => links.open("arena", { game: run.game, rate: source }), () => run.champion],
    ["Download as a page", download, () => run.champion],
    ["Stop", () => act("stop"), () => run.status === "training" && run.activity !== "stopping"],
    ["Resume", () => act("resume"), () => run.status === "stopped" && run.game],
    ["Finish now", () => act("finish"), () => mayFinish() && run.generation],
    [
      `Train ${FURTHER_MINUTES} more minutes`,
      () => act("resume", { minutes: FURTHER_MINUTES }),
      () => run.status === "finished",
    ],
    ["Delete", remove, isResting],
  ].map(([label, action, applies, style]) => ({
    control: button(label, once(action), { class: style }),
    applies,
  }));

  function update(latest, isCharted = tick.input.checked) {
    const hasNewSettings = run && latest.stamp !== run.stamp;
    run = latest;
    if (hasNewSettings && run.game) showSettings();
    tick.input.checked = isCharted;
    state.dataset.state = run.status;
    state.textContent = asked ?? run.activity ?? run.status;
    verdict.textContent = run.verdict ?? "";
    verdict.hidden = !run.verdict;
    retest.textContent = run.retest ?? "";
    facts.textContent = describe(run);
    error.textContent = run.error ?? "";
    for (const { control, applies } of controls)
      Object.assign(control, { hidden: !applies(), disabled: Boolean(asked) });
    details.hidden = !run.game;
    hall.hidden = !run.hall.length;
    const generations = run.hall.toReversed().map((it) => [it, `Generation ${count(it)}`]);
    if (document.activeElement !== hall)
      setOptions(hall, [["", "Play generation…"], ...generations]);
    playChosen.hidden = !hall.value;
  }

  const element = html(
    "article",
    { class: "run", "aria-label": name },
    html("div", {}, row(tick.element, state), verdict, retest, facts, error),
    row(
      controls.map((it) => it.control),
      hall,
      playChosen,
    ),
    details,
  );
  return { element, update };
}

function describe({ game, generation, games, seconds, activity, progress }) {
  if (activity === "compiling")
    return "The first run of its kind compiles, which can take a minute.";
  if (!generation) return [game, progress].filter(Boolean).join(" · ");
  const time = `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
  const totals = [`generation ${count(generation)}`, `${count(games)} games`, time];
  return [game, ...totals, progress].filter(Boolean).join(" · ");
}
