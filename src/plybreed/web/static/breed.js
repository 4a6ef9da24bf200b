// The Breed view: the folder's runs, and their live charts.
import { get, latestOnly, post } from "./api.js";
import { card, checkbox, fill, html, note } from "./dom.js";
import { recipeForm } from "./recipe-form.js";
import { runRow } from "./run-row.js";
import { poller } from "./shared.js";
import { recall, remember } from "./storage.js";

const POLL = 1500; // milliseconds
const NO_RUNS = "There are no runs yet. Start one here, or with plybreed train in a terminal.";

export function breedView(catalogue) {
  const saved = recall("breed", {});
  let runs = [];
  let drawn = "";
  let charted = saved.charted && new Set(saved.charted); // the names of the runs in the charts
  const rows = new Map();
  const startTask = latestOnly();
  const polling = poller(refresh, POLL);

  const recipe = recipeForm(
    catalogue,
    ({ run }) => ((charted ??= new Set()).add(run), polling.start()),
  );
  const list = html("div", { class: "runs" });
  const charts = html("div", { class: "charts" });
  const everything = checkbox("Show every chart", saved.everything ?? false, drawCharts);
  const element = html(
    "div",
    { class: "with-form" },
    recipe.element,
    html("div", { class: "stack" }, card("Runs", list), card("Charts", charts, everything.element)),
  );

  function onTick(name, isCharted) {
    charted[isCharted ? "add" : "delete"](name);
    return drawCharts();
  }

  async function refresh() {
    ({ runs } = await get("runs"));
    charted ??= new Set(runs.slice(0, 1).map((it) => it.run));
    const wanted = runs.map((run) => {
      if (!rows.has(run.run))
        rows.set(run.run, runRow(run.run, { onChange: polling.start, onTick }));
      rows.get(run.run).update(run, charted.has(run.run));
      return rows.get(run.run).element;
    });
    const isSame =
      wanted.length === list.children.length && wanted.every((it, at) => it === list.children[at]);
    if (!runs.length) fill(list, note(NO_RUNS));
    else if (!isSame) fill(list, wanted);
    await drawCharts();
  }

  async function drawCharts() {
    const all = everything.input.checked;
    remember("breed", { charted: charted && [...charted], everything: all });
    const ticked = runs.filter((it) => charted.has(it.run));
    const shown = ticked.filter((it) => it.generation);
    const state = JSON.stringify([ticked.map((it) => [it.run, it.generation]), all]);
    if (state === drawn) return;
    drawn = state;
    const guard = startTask();
    if (!shown.length) {
      const why = ticked.length
        ? "Its first generation is yet to come."
        : "Tick runs to chart them together.";
      return fill(charts, note(why));
    }
    const answer = await guard(
      post("charts", { runs: shown.map((it) => it.run), everything: all }),
    );
    const parse = (it) => new DOMParser().parseFromString(it.svg, "image/svg+xml").documentElement;
    fill(charts, answer.charts.map(parse));
  }

  return {
    element,
    enter: () => Promise.all([recipe.load(), polling.start()]),
    leave: polling.stop,
  };
}
