// The Arena view: matches and tournaments, and their games.
import { get, latestOnly, post } from "./api.js";
import {
  button,
  card,
  count,
  field,
  fill,
  form,
  html,
  note,
  row,
  setOptions,
  table,
} from "./dom.js";
import { GamePicker, PlayerPicker } from "./pickers.js";
import { links, poller } from "./shared.js";
import { matchResult, standings } from "./standings.js";

const POLL = 700; // milliseconds
const SYSTEMS = [
  ["round-robin", "Round robin"],
  ["swiss", "Swiss"],
  ["knockout", "Knockout"],
  ["gauntlet", "Gauntlet, for the first"],
];

export function arenaView(catalogue) {
  let number = null;
  let first = 0;
  let drawn = "";
  const entrants = [];
  const startTask = latestOnly();
  const polling = poller(refresh, POLL);

  const games = new GamePicker(catalogue, loadPlayers);
  const list = html("div", { class: "stack tight" });
  const system = setOptions(html("select"), SYSTEMS);
  const systemField = field("System", system);
  const length = html("input", { type: "number", min: 1, value: 40, required: true });
  const fewer = button("Remove the last", () => (entrants.pop(), showEntrants()));
  const events = html("select", { onchange: () => select(Number(events.value)) });
  const progress = html("progress");
  const state = html("span", { role: "status" });
  const stop = button("Stop", () => post(`events/${number}/stop`));
  const [verdict, played] = [html("div"), card()];
  const results = card(null, field("Event", events), row(progress, state, stop), verdict);
  const empty = card(
    "Results",
    note(
      "Two players play a match, and more a tournament. Each opening is played from both sides.",
    ),
  );
  results.hidden = played.hidden = true;

  const element = html(
    "div",
    { class: "with-form" },
    card(
      "A new event",
      form(
        start,
        games.element,
        list,
        row(
          button("Add a player", () => addEntrant().load(games.value)),
          fewer,
        ),
        systemField,
        field("Games in each meeting", length),
        html("button", { class: "primary" }, "Start"),
      ),
    ),
    html("div", { class: "stack" }, empty, results, played),
  );

  function addEntrant() {
    const limit = `level=${Math.max(4 - entrants.length, 1)}`;
    entrants.push(
      new PlayerPicker(`Player ${entrants.length + 1}`, catalogue, () => {}, { limit }),
    );
    showEntrants();
    return entrants.at(-1);
  }

  function showEntrants() {
    fill(
      list,
      entrants.map((it) => it.element),
    );
    fewer.disabled = systemField.hidden = entrants.length <= 2;
  }

  function loadPlayers() {
    return Promise.all(entrants.map((it) => it.load(games.value)));
  }

  async function start() {
    const players = entrants.map((it) => it.value);
    const event = await post("events", {
      game: games.value,
      players,
      system: system.value,
      games: length.valueAsNumber,
    });
    await select(event.number);
  }

  function select(wanted, from = 0) {
    [number, first] = [wanted, from];
    return polling.start();
  }

  async function refresh() {
    const guard = startTask();
    const all = (await guard(get("events"))).events;
    empty.hidden = all.length > 0;
    results.hidden = played.hidden = !all.length;
    if (!all.length) return polling.stop();
    if (!all.some((it) => it.number === number)) number = all[0].number;
    if (document.activeElement !== events)
      setOptions(
        events,
        all.map((it) => [it.number, `${it.number}. ${it.title}, at ${it.game}`]),
        number,
      );
    const event = await guard(get(`events/${number}`, { first }));
    Object.assign(progress, { max: event.planned, value: event.played });
    state.textContent = `${count(event.played)} of ${count(event.planned)} games, ${event.status}`;
    stop.hidden = event.status !== "playing";
    if (stop.hidden) polling.stop();
    show(event);
  }

  function show(event) {
    const more = event.played > first + event.page;
    const signature = [number, first, event.games.length, event.status, more].join();
    if (signature === drawn) return;
    drawn = signature;
    const { result, error, page } = event;
    fill(
      verdict,
      error && html("p", { class: "error" }, error),
      result && (result.standings ? standings(result) : matchResult(result)),
    );
    const rows = event.games.map((it) => [
      button(`Game ${it.number}`, () => links.open("play", it), { class: "link" }),
      ...it.names,
      it.result,
      it.reason,
    ]);
    const pages = [
      button("Earlier", () => select(number, first - page), { disabled: first === 0 }),
      button("Later", () => select(number, first + page), { disabled: !more }),
    ];
    fill(
      played,
      html("h2", {}, "Games"),
      table(["Replay", "First side", "Second side", "Result", "Ending"], rows),
      (more || first > 0) && row(pages),
    );
  }

  addEntrant();
  addEntrant();
  return {
    element,
    enter: (errand) => Promise.all([loadPlayers(), select(errand?.number ?? number)]),
    leave: polling.stop,
  };
}
