// The Arena view: matches, tournaments and balance reports, and their games.
import { command, get, latestOnly } from "./api.js";
import { balanceReports } from "./balance.js";
import { button, card, field, fill, html, note, row, setOptions, singly, table } from "./dom.js";
import { eventForm } from "./event-form.js";
import { brief, count } from "./numbers.js";
import { links, poller } from "./shared.js";
import { matchResult, standings } from "./standings.js";
import { recall, remember } from "./storage.js";

const POLL = 700; // milliseconds

export function arenaView(catalogue) {
  let [number, first] = recall("arena", [null, 0]); // the event shown, and its first game listed
  let drawn = "";
  const startTask = latestOnly();
  const polling = poller(refresh, POLL);

  const newEvent = eventForm(catalogue, ({ number }) => showNewEvent(number));
  const events = html("select", { onchange: () => select(Number(events.value)) });
  const progress = html("progress", { "aria-label": "Games played" });
  const state = html("span", { role: "status" });
  const stop = button(
    "Stop",
    singly(() => command(`events/${number}/stop`)),
  );
  const [verdict, played] = [html("div", { class: "verdict" }), card()];
  const results = card(null, field("Event", events), row(progress, state, stop), verdict);
  const empty = card(
    "Results",
    note(
      "Two players play a match, and more a tournament. Each opening or deal is played from every side.",
    ),
  );
  results.hidden = played.hidden = true;

  const element = html(
    "div",
    { class: "with-form" },
    newEvent.element,
    html("div", { class: "stack" }, empty, results, played),
  );

  async function showNewEvent(wanted) {
    await select(wanted);
    const isLow = results.getBoundingClientRect().top > innerHeight / 2;
    results.scrollIntoView({ block: isLow ? "start" : "nearest" });
  }

  function select(wanted, from = 0) {
    [number, first] = [wanted, from];
    remember("arena", [number, first]);
    return polling.start();
  }

  async function refresh() {
    const guard = startTask();
    const all = (await guard(get("events"))).events;
    empty.hidden = all.length > 0;
    results.hidden = !all.length;
    played.hidden ||= results.hidden;
    if (!all.length) return polling.stop();
    if (!all.some((it) => it.number === number)) [number, first] = [all[0].number, 0];
    if (document.activeElement !== events)
      setOptions(
        events,
        all.map((it) => [it.number, `${it.number}. ${it.title}, at ${it.game}`]),
        number,
      );
    const event = await guard(get(`events/${number}`, { first }));
    Object.assign(progress, {
      max: event.planned || 1,
      value: event.played,
      hidden: !event.planned,
    });
    const done = event.planned
      ? `${count(event.played)} of ${count(event.planned)} games`
      : event.stage;
    state.textContent = [done, event.status].filter(Boolean).join(", ");
    played.hidden = !event.played;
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
      event.status === "stopped" &&
        !error &&
        note(
          result ? "These are the figures so far." : "It was stopped before it had any figures.",
        ),
      result &&
        (result.standings ? standings : result.reports ? balanceReports : matchResult)(result),
    );
    const rows = event.games.map((it) => [
      button(`Game ${it.number}`, () => links.open("play", it), { class: "link" }),
      ...it.names,
      it.returns?.map((each) => brief(each, 7)).join(", ") ?? it.result,
      it.reason,
    ]);
    const pages = [
      button("Earlier", () => select(number, first - page), { disabled: first === 0 }),
      button("Later", () => select(number, first + page), { disabled: !more }),
    ];
    const sides = event.games[0]?.names.map((_, at) => `Side ${at + 1}`) ?? [];
    const seats = sides.length === 2 ? ["First side", "Second side"] : sides;
    fill(
      played,
      html("h2", {}, "Games"),
      table(["Replay", ...seats, "Result", "Ending"], rows),
      (more || first > 0) && row(pages),
    );
  }

  function enter(errand) {
    if (errand?.rate) return newEvent.rate(errand.game, errand.rate);
    return Promise.all([newEvent.load(), errand ? showNewEvent(errand.number) : polling.start()]);
  }

  return { element, enter, leave: polling.stop };
}
