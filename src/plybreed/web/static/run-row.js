// One run in the Breed view. Its controls stay in place as its figures change, so polling disturbs nobody.
import { command, get, post } from "./api.js";
import { ask, button, checkbox, fill, html, note, row, setOptions, singly, table } from "./dom.js";
import { count } from "./numbers.js";
import { links } from "./shared.js";

const FURTHER_MINUTES = 2;

export function runRow(name, { onChange, onTick }) {
  let run = null;
  const source = `./${name}`;
  const act = (route, more) => command(route, { run: name, ...more }).then(onChange);
  const play = (opponent) => links.open("play", { game: run.game, opponent: { source: opponent } });
  const playGeneration = async (generation) =>
    play(`./${(await post("generation", { run: name, generation })).source}`);

  async function remove() {
    const question = `Delete ${name}, with its champion and all its generations? This cannot be undone.`;
    if (await ask(question, "Delete it")) await act("delete");
  }

  async function showSettings() {
    const rows = Object.entries((await get("settings", { run: name })).settings);
    const cells = rows.map((pair) => pair.map((it) => html("code", {}, it)));
    fill(settings, table(["Setting", "Value"], cells));
  }

  const tick = checkbox(name, false, () => onTick(name, tick.input.checked));
  const [state, facts] = [html("span", { class: "state" }), note("")];
  const verdict = html("p");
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
    ["Stop", () => act("stop"), () => run.status === "training"],
    ["Resume", () => act("resume"), () => run.status === "stopped" && run.game],
    ["Finish now", () => act("finish"), () => mayFinish() && run.generation],
    [
      `Train ${FURTHER_MINUTES} more minutes`,
      () => act("resume", { minutes: FURTHER_MINUTES }),
      () => run.status === "finished",
    ],
    ["Delete", remove, isResting],
  ].map(([label, action, applies, style]) => ({
    control: button(label, singly(action), { class: style }),
    applies,
  }));

  function update(latest, isCharted) {
    run = latest;
    tick.input.checked = isCharted;
    state.dataset.state = run.status;
    state.textContent = run.activity ?? run.status;
    verdict.textContent = run.verdict ?? "";
    verdict.hidden = !run.verdict;
    facts.textContent = describe(run);
    error.textContent = run.error ?? "";
    for (const { control, applies } of controls) control.hidden = !applies();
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
    html("div", {}, row(tick.element, state), verdict, facts, error),
    row(
      controls.map((it) => it.control),
      hall,
      playChosen,
    ),
    details,
  );
  return { element, update };
}

function describe({ game, generation, games, seconds, retest, activity, progress }) {
  if (activity === "compiling")
    return "The first run of its kind compiles, which can take a minute.";
  if (!generation) return [game, progress].filter(Boolean).join(" · ");
  const time = `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
  const scores = Object.values(retest).map((figure) => `its champion scores ${figure}`);
  const totals = [`generation ${count(generation)}`, `${count(games)} games`, time];
  return [game, ...totals, progress, ...scores].filter(Boolean).join(" · ");
}
