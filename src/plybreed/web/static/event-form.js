// Choosing the game, the players and the length of an event.
import { command } from "./api.js";
import { button, card, field, fill, form, html, note, once, row, setOptions } from "./dom.js";
import { readWholeNumber } from "./numbers.js";
import { GamePicker, PlayerPicker } from "./pickers.js";
import { recall, remember } from "./storage.js";

const SYSTEMS = [
  ["round-robin", "Round robin"],
  ["swiss", "Swiss"],
  ["knockout", "Knockout"],
  ["gauntlet", "Gauntlet, for the first"],
];
const USUAL = { players: [null, null], length: "40", seed: "1" };
const MOST_PLAYERS = 16;
const RATING = { level: 5, games: "100" };

export function eventForm(catalogue, onStart) {
  const saved = { ...USUAL, ...recall("event") };
  let entrants = [];
  let seating = null; // until it is done, the lists have the last game's players

  const games = new GamePicker(catalogue, () => seat(entrants.map(() => null)));
  const list = html("div", { class: "stack tight" });
  const system = setOptions(html("select"), SYSTEMS, saved.system);
  const systemField = field("System", system);
  const length = html("input", { inputmode: "numeric", value: saved.length });
  const seed = html("input", { inputmode: "numeric", value: saved.seed });
  const more = button("Add a player", () => seat([...players(), null]));
  const isFull = note(
    `An event here has up to ${MOST_PLAYERS} players. A terminal's may have more.`,
  );
  const fewer = button("Remove the last", () => seat(players().slice(0, -1)));
  const fields = form(
    once(start),
    games.element,
    list,
    row(more, fewer),
    isFull,
    systemField,
    html("div", { class: "pair" }, field("Games in each meeting", length), field("Seed", seed)),
    html("button", { class: "primary" }, "Start"),
  );
  fields.addEventListener("input", save);
  const vary = html("input", { placeholder: "size=7,9" });
  const balance = card(
    "Is the game fair?",
    note(
      "Players of rising strength play it for half a minute, to show whether a side has the advantage, and whether skill matters.",
    ),
    field("Variants to compare, if any", vary),
    button("Measure its balance", once(study)),
  );

  const players = () => entrants.map((it) => (it.value.source ? it.value : null));
  const readSeed = () => readWholeNumber(seed.value, "the seed", 0);

  function newEntrant(at) {
    const limit = `level=${Math.max(4 - at, 1)}`;
    const onHome = (game) => ((games.value = game), seat(players()));
    return new PlayerPicker(`Player ${at + 1}`, catalogue, save, { limit, onHome });
  }

  async function seat(wanted) {
    entrants = wanted.slice(0, MOST_PLAYERS).map((_, at) => entrants[at] ?? newEntrant(at));
    fill(
      list,
      entrants.map((it) => it.element),
    );
    fewer.disabled = systemField.hidden = entrants.length <= 2;
    more.disabled = !(isFull.hidden = entrants.length < MOST_PLAYERS);
    await (seating = Promise.all(entrants.map((it, at) => it.load(games.value, wanted[at]))));
    save();
  }

  function save() {
    const texts = { system: system.value, length: length.value, seed: seed.value };
    remember("event", { game: games.value, players: players(), ...texts });
  }

  async function start() {
    await seating;
    const size = readWholeNumber(length.value, "the number of games", 1);
    const event = { players: players(), system: system.value, games: size, seed: readSeed() };
    await onStart(await command("events", { game: games.value, ...event }));
  }

  async function study() {
    const wanted = { game: games.value, vary: vary.value, seed: readSeed() };
    await onStart(await command("events/balance", wanted));
  }

  /** A match against the strongest built-in player, at the game that the player was bred for. */
  async function rate(game, source) {
    [games.value, length.value] = [game, RATING.games];
    await seat([{ source, level: RATING.level }, null]);
    const rated = entrants[0].searches ? entrants[0].value : { source };
    await seat([rated, { source: entrants[1].strongest, level: RATING.level }]);
    await start();
  }

  function load() {
    if (!entrants.length && catalogue.offers(saved.game)) games.value = saved.game;
    return seat(entrants.length ? players() : saved.players);
  }

  const element = html("div", { class: "stack" }, card("A new event", fields), balance);
  return { element, load, rate };
}
