// A named person's games, and their rating against the levels.
import { get, latestOnly, post } from "./api.js";
import { button, field, fill, html, note, table } from "./dom.js";
import { fixed } from "./numbers.js";
import { SharedList, recall, remember } from "./storage.js";

const RESULTS = { 1: "Won", 0.5: "Drew", 0: "Lost" };
const RULE =
  "With a name, the games that you finish against a player are kept. Those against the first player listed, at a level, " +
  "from the usual start and with no hint, undo or bar, give your rating.";

/** A finished game waits here until it has a name, and the server has taken it. */
const outbox = new SharedList("outbox");

export function profilePanel(replay, topLevel) {
  const startTask = latestOnly();
  const known = html("datalist", { id: "profiles" });
  const input = html("input", {
    list: "profiles",
    maxlength: 60,
    value: recall("profile", ""),
    onchange: load,
  });
  const [body, waiting] = [html("div", { class: "stack" }), html("small")];
  const name = () => input.value.trim();

  async function load() {
    const guard = startTask();
    remember("profile", name());
    const refusal = await send();
    const { profiles } = await guard(get("profiles"));
    fill(
      known,
      profiles.map((value) => html("option", { value })),
    );
    show(name() ? await guard(get("profile", { name: name() })) : { ratings: {}, games: [] });
    if (refusal) throw refusal;
  }

  /** Resolves to the first refusal, if any. A game that is refused holds up no other. */
  async function send() {
    let first = null;
    for (const game of outbox.items) outbox.add({ ...game, profile: game.profile || name() });
    showWaiting();
    for (const game of outbox.items.filter((it) => it.profile)) {
      try {
        await post("profile", game);
        outbox.remove(game.id);
      } catch (refusal) {
        outbox.add({ ...game, profile: "" }); // it may suit another profile, or this one mended
        first ??= refusal;
      }
      showWaiting();
    }
    return first;
  }

  function showWaiting() {
    const { length } = outbox.items;
    const games = length > 1 ? `${length} games wait` : "1 game waits";
    waiting.textContent = length ? ` ${games} for ${name() ? "the server" : "your name"}` : "";
  }

  function show({ ratings, games }) {
    const rated = Object.entries(ratings).map(([game, it]) => [
      game,
      describeLevel(it.level, topLevel),
      describeInterval(it, topLevel),
      it.games,
    ]);
    const played = games.map((it) => [
      [
        button(it.line.game, () => replay(asPlayed(it)), { class: "link" }),
        html("small", {}, it.opponent),
      ],
      html("time", {}, it.date),
      RESULTS[it.score] + (it.level ? "" : ", unrated"),
    ]);
    fill(
      body,
      rated.length ? table(["Game", "Your level ", "95% interval ", "Games "], rated) : note(RULE),
      played.length > 0 && table(["Game and opponent", "Date", "Result"], played),
    );
  }

  function add(game) {
    if (!outbox.find(game.id)) outbox.add({ ...game, profile: name() });
    return load();
  }

  const summary = html("summary", {}, "Your profile", waiting);
  const element = html(
    "details",
    { class: "card" },
    summary,
    field("Your name", input),
    known,
    body,
  );
  return { element, name, load, add };
}

function asPlayed({ line, profile, opponent, side, score, reason, date }) {
  const resigned = reason === "resignation" ? (score ? 1 - side : side) : null;
  return { line, names: side ? [opponent, profile] : [profile, opponent], resigned, date };
}

/** The fit may fall outside the levels, where there is none to compare with. */
function describeLevel(level, top) {
  return level < 1 ? "below 1" : level > top ? `above ${top}` : fixed(level, 1);
}

/** An end is null where the results set no bound. */
function describeInterval({ low, high }, top) {
  const [from, to] = [low ?? -Infinity, high ?? Infinity].map((it) => describeLevel(it, top));
  const [hasFloor, hasCeiling] = [low !== null && low >= 1, high !== null && high <= top];
  if (from === to) return from;
  if (hasFloor && hasCeiling) return `${from} to ${to}`;
  return hasFloor ? `${from} or more` : hasCeiling ? `${to} or less` : "any level";
}
