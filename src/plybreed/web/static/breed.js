// The Breed view: the folder's runs, and their live charts.
import { get, latestOnly, post } from "./api.js";
import {
  button,
  card,
  checkbox,
  count,
  fill,
  html,
  note,
  percent,
  row,
  setOptions,
} from "./dom.js";
import { recipeForm } from "./recipe-form.js";
import { links, poller } from "./shared.js";

const POLL = 1500; // milliseconds
const FURTHER_MINUTES = 2;

export function breedView(catalogue) {
  let runs = [];
  let drawn = "";
  let charted = null; // the names of the runs in the charts
  const rows = new Map();
  const startTask = latestOnly();
  const polling = poller(refresh, POLL);

  const recipe = recipeForm(catalogue, ({ run }) => (charted.add(run), polling.start()));
  const list = html("div", { class: "runs" });
  const charts = html("div", { class: "charts" });
  const everything = checkbox("Show every chart", false, drawCharts);
  const element = html(
    "div",
    { class: "with-form" },
    recipe.element,
    html("div", { class: "stack" }, card("Runs", list), card("Charts", charts, everything.element)),
  );

  async function refresh() {
    ({ runs } = await get("runs"));
    charted ??= new Set(runs.slice(0, 1).map((it) => it.run));
    for (const run of runs) {
      if (!rows.has(run.run)) rows.set(run.run, runRow(run.run));
      rows.get(run.run).update(run);
    }
    const wanted = runs.map((it) => rows.get(it.run).element);
    if (!runs.length)
      fill(
        list,
        note("There are no runs yet. Start one here, or with plybreed train in a terminal."),
      );
    else if (
      wanted.length !== list.children.length ||
      wanted.some((it, at) => it !== list.children[at])
    )
      fill(list, wanted);
    await drawCharts();
  }

  async function drawCharts() {
    const shown = runs.filter((it) => charted.has(it.run) && it.generation);
    const state = JSON.stringify([
      shown.map((it) => [it.run, it.generation]),
      everything.input.checked,
    ]);
    if (state === drawn) return;
    drawn = state;
    const guard = startTask();
    if (!shown.length) return fill(charts, note("Tick runs to chart them together."));
    const answer = await guard(
      post("charts", { runs: shown.map((it) => it.run), everything: everything.input.checked }),
    );
    fill(
      charts,
      answer.charts.map(
        (it) => new DOMParser().parseFromString(it.svg, "image/svg+xml").documentElement,
      ),
    );
  }

  /** Its controls stay in place while its figures change, so that polling disturbs nobody. */
  function runRow(name) {
    let run = null;
    const act = (route, more) => post(route, { run: name, ...more }).then(polling.start);
    const play = (source) =>
      links.open("play", { game: run.game, opponent: { source: `./${source}` } });
    const playGeneration = async (generation) =>
      play((await post("generation", { run: name, generation })).source);
    const tick = checkbox(
      name,
      false,
      () => (charted[tick.input.checked ? "add" : "delete"](name), drawCharts()),
    );
    const [state, facts, error] = [
      html("span", { class: "state" }),
      note(""),
      html("p", { class: "error" }),
    ];
    const hall = html("select", {
      "aria-label": `Play a generation of ${name}`,
      onchange: () => playGeneration(Number(hall.value)),
    });
    const controls = {
      stop: button("Stop", () => act("stop")),
      resume: button("Resume", () => act("resume")),
      extend: button(`Train ${FURTHER_MINUTES} more minutes`, () =>
        act("resume", { minutes: FURTHER_MINUTES }),
      ),
      play: button(
        "Play",
        () => (run.status === "finished" ? play(name) : playGeneration(run.generation)),
        { class: "primary" },
      ),
    };

    function update(latest) {
      run = latest;
      tick.input.checked = charted.has(name);
      state.textContent = state.dataset.state = run.status;
      facts.textContent = describe(run);
      error.textContent = run.error ?? "";
      controls.stop.hidden = run.status !== "training";
      controls.resume.hidden = run.status !== "stopped" || !run.game;
      controls.extend.hidden = run.status !== "finished";
      hall.hidden = !run.hall.length;
      controls.play.hidden = hall.hidden && run.status !== "finished";
      controls.play.textContent =
        run.status === "finished" ? "Play the champion" : "Play the latest";
      const generations = run.hall.toReversed().map((it) => [it, `Generation ${count(it)}`]);
      if (document.activeElement !== hall)
        setOptions(hall, [["", "Play generation…"], ...generations], "");
    }

    const element = html(
      "article",
      { class: "run", "aria-label": name },
      html("div", {}, row(tick.element, state), facts, error),
      row(Object.values(controls), hall),
    );
    return { element, update };
  }

  return {
    element,
    enter: () => Promise.all([recipe.load(), polling.start()]),
    leave: polling.stop,
  };
}

function describe({ game, generation, games, seconds, retest }) {
  if (!generation) return game ?? "";
  const time = `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
  const scores = Object.entries(retest).map(
    ([opponent, score]) => `${percent(score)} against ${opponent}`,
  );
  return [game, `generation ${count(generation)}`, `${count(games)} games`, time, ...scores].join(
    " · ",
  );
}
