// A named person's games, and their rating against the levels.
import { get, latestOnly, post } from "./api.js";
import { button, field, fill, html, note, table } from "./dom.js";
import { recall, remember } from "./shared.js";

const RESULTS = { 1: "Won", 0.5: "Drew", 0: "Lost" };
const RULE =
  "With a name, your finished games are kept. Those against the first player listed, at a level, " +
  "from the usual start and with no hint, undo or bar, give your rating.";

export function profilePanel(review) {
  const startTask = latestOnly();
  const known = html("datalist", { id: "profiles" });
  const input = html("input", {
    list: "profiles",
    maxlength: 60,
    value: recall("profile", ""),
    onchange: load,
  });
  const body = html("div");
  const name = () => input.value.trim();

  async function load() {
    const guard = startTask();
    remember("profile", name());
    const { profiles } = await guard(get("profiles"));
    fill(
      known,
      profiles.map((value) => html("option", { value })),
    );
    show(name() ? await guard(get("profile", { name: name() })) : { ratings: {}, games: [] });
  }

  function show({ ratings, games }) {
    const rated = Object.entries(ratings).map(([game, it]) => [
      game,
      it.level.toFixed(1),
      interval(it),
      it.games,
    ]);
    const played = games.map((it) => [
      button(it.line.game, () => review(it.line), {
        class: "link",
        title: `Replay this game of ${it.date}`,
      }),
      it.opponent,
      RESULTS[it.score] + (it.level ? "" : ", unrated"),
    ]);
    fill(
      body,
      rated.length ? table(["Game", "Your level ", "95% interval ", "Games "], rated) : note(RULE),
      played.length > 0 && table(["Replay", "Opponent", "Result"], played),
    );
  }

  async function add(game) {
    if (name()) show(await post("profile", { ...game, profile: name() }));
  }

  const summary = html("summary", {}, "Your profile");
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

function interval({ low, high }) {
  if (low === null) return `${high.toFixed(1)} or less`;
  return high === null ? `${low.toFixed(1)} or more` : `${low.toFixed(1)} to ${high.toFixed(1)}`;
}
