// The Breed view: the folder's runs, and their live charts.
import { explaining, get, latestOnly, post } from "./api.js";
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
  let mostCharted = Infinity;
  let drawn = "";
  let charted = saved.charted && new Set(saved.charted); // the names of the runs in the charts
  const rows = new Map();
  const [startListing, startTask] = [latestOnly(), latestOnly()];
  const polling = poller(refresh, POLL);

  const recipe = recipeForm(catalogue, showNewRun);
  const unticked = html("p", { class: "note", role: "status" });
  const list = html("div", { class: "runs" });
  const charts = html("div", { class: "charts" });
  const everything = checkbox("Show every chart", saved.everything ?? false, drawCharts);
  const element = html(
    "div",
    { class: "with-form" },
    recipe.element,
    html(
      "div",
      { class: "stack" },
      card("Runs", list),
      card("Charts", unticked, charts, everything.element),
    ),
  );

  async function showNewRun({ run }) {
    tick(run, true);
    await polling.start();
    rows.get(run)?.element.scrollIntoView({ block: "nearest" });
  }

  function tick(name, isCharted) {
    (charted ??= new Set()).delete(name);
    if (isCharted) charted.add(name);
    unticked.textContent = "";
  }

  /** The runs that were ticked longest ago give way. */
  function makeRoom() {
    const dropped = [...charted].slice(0, -mostCharted);
    for (const name of dropped) charted.delete(name);
    if (dropped.length)
      unticked.textContent = `A chart holds ${mostCharted} runs, so it no longer has ${dropped.join(", ")}.`;
  }

  async function refresh() {
    ({ runs, most_charted: mostCharted } = await startListing()(get("runs")));
    const names = new Set(runs.map((it) => it.run));
    charted = new Set([...(charted ?? [runs[0]?.run])].filter((it) => names.has(it)));
    for (const name of rows.keys()) if (!names.has(name)) rows.delete(name);
    await showRuns();
  }

  async function showRuns() {
    makeRoom();
    const onTick = (name, isCharted) => (tick(name, isCharted), showRuns());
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
    const state = JSON.stringify([ticked.map((it) => [it.run, it.stamp, it.generation]), all]);
    if (state === drawn) return;
    drawn = state;
    const guard = startTask();
    if (!shown.length) {
      const why = ticked.length
        ? "Its first generation is yet to come."
        : "Tick runs to chart them together.";
      return fill(charts, note(why));
    }
    const asking = post("charts", { runs: shown.map((it) => it.run), everything: all });
    const answer = await guard(asking).catch(explaining((reason) => ({ charts: [], reason })));
    const parse = (it) => new DOMParser().parseFromString(it.svg, "image/svg+xml").documentElement;
    fill(
      charts,
      answer.charts.map(parse),
      answer.reason && html("p", { class: "error" }, answer.reason),
    );
  }

  return {
    element,
    enter: () => Promise.all([recipe.load(), polling.start()]),
    leave: polling.stop,
  };
}
