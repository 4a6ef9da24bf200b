// Choosing a game and a player.
import { get, latestOnly } from "./api.js";
import { button, field, fill, html, setOptions } from "./dom.js";
import { count } from "./numbers.js";

export const PERSON = "";
const OTHER_GAME = " ";
const DEPTHS = [1, 2, 3, 4, 6, 8];
const SECONDS = [0.1, 1, 5];
const SIMULATIONS = [100, 1000, 10_000, 100_000];
const USUAL_SIMULATIONS = "nodes=10000";
const UNITS = {
  level: (level) => `Level ${level}`,
  depth: (depth) => `Depth ${depth}`,
  nodes: (nodes) => `${count(nodes)} simulations`,
  time: (time) => `${time} s a move`,
};

export class GamePicker {
  constructor(catalogue, onchange) {
    this.games = catalogue.games;
    this.select = html("select", { onchange: () => this.#changed(onchange) });
    this.element = field("Game", this.select);
    this.value = this.games[0];
  }

  get value() {
    return this.chosen;
  }

  set value(game) {
    this.chosen = game;
    setOptions(
      this.select,
      [...new Set([...this.games, game]), [OTHER_GAME, "With options…"]],
      game,
    );
  }

  async #changed(onchange) {
    const typed = this.select.value === OTHER_GAME;
    const game = typed ? prompt("A game with its options:", "gomoku,size=10") : this.select.value;
    if (typed) this.value = this.chosen;
    if (typed && game) await get("players", { game }); // which refuses an unknown one
    if (!game) return;
    this.value = game;
    await onchange(game);
  }
}

export class PlayerPicker {
  #players = [];
  #levels = [];
  #start = latestOnly();

  /**
   * `kinds` may ask for a `person`, for `evaluators` alone, or for no `limits` or `levels`.
   * With `keepsMissing`, a wanted player that the folder no longer has stays chosen, and says so.
   * Its `onHome` goes to the game that a player was bred for.
   */
  constructor(label, catalogue, onchange, kinds = {}) {
    this.kinds = { limits: true, levels: true, limit: "level=3", ...kinds };
    const changed = () => {
      this.#showLimit();
      return onchange();
    };
    this.source = html("select", { onchange: changed });
    this.limit = html("select", { onchange: changed, hidden: true });
    this.level = html("select", { onchange: changed, hidden: true }); // for one that cannot search
    this.caption = html("span");
    this.manner = html("p", { class: "note manner" });
    this.warning = html("p", { class: "note warning" });
    this.label = label;
    const choice = html("label", { class: "field" }, this.caption, this.source);
    const notes = [this.manner, this.warning];
    this.element = html("div", { class: "player" }, choice, this.limit, this.level, notes);
    this.#levels = [...Array(this.kinds.levels ? catalogue.levels : 0).keys()].map((at) => at + 1);
    const levels = this.#levels.map((it) => [`${it}`, UNITS.level(it)]);
    setOptions(this.level, [["", "Full strength"], ...levels]);
  }

  /** Offers the game's players. It takes `wanted`, or keeps a choice, or else has the strongest. */
  async load(game, wanted = null) {
    const isChosen = this.source.options.length && this.source.value !== this.strongest;
    const before = isChosen ? this.source.value : null;
    const { players, file_type: fileType } = await this.#start()(get("players", { game }));
    this.#players = players.filter((it) => it.evaluates || !this.kinds.evaluators);
    this.fileType = fileType;
    const options = this.#players.map((it) => [it.source, it.label]);
    if (this.kinds.person) options.push([PERSON, "A person"]);
    if (this.kinds.keepsMissing && wanted && !options.some(([it]) => it === wanted.source))
      options.push([wanted.source, `${nameOf({ source: wanted.source })} (deleted)`]);
    setOptions(this.source, options, wanted?.source ?? before);
    const limit = Object.keys(UNITS).find((key) => wanted?.[key]);
    this.#showLimit(limit && `${limit}=${wanted[limit]}`);
    if (wanted) this.level.value = (!this.level.hidden && wanted.level) || "";
  }

  get value() {
    const [key, size] = this.limit.value.split("=");
    const limit = !this.limit.hidden && { [key]: Number(size) };
    const level = !this.level.hidden && this.level.value && { level: Number(this.level.value) };
    return { source: this.source.value, ...limit, ...level };
  }

  set label(text) {
    this.caption.textContent = text;
    this.limit.ariaLabel = `${text}: strength`;
    this.level.ariaLabel = `${text}: level`;
  }

  set disabled(disabled) {
    this.source.disabled = this.limit.disabled = this.level.disabled = disabled;
  }

  get strongest() {
    return this.#players[0].source;
  }

  get isLoaded() {
    return this.#players.length > 0;
  }

  get isMissing() {
    return this.source.value !== PERSON && !this.#chosen();
  }

  get searches() {
    return Boolean(this.#chosen()?.searches);
  }

  get simulates() {
    return Boolean(this.#chosen()?.simulates);
  }

  #chosen() {
    return this.#players.find((it) => it.source === this.source.value);
  }

  #showLimit(wanted = this.limit.value) {
    const player = this.#chosen();
    const efforts = this.simulates ? { nodes: SIMULATIONS } : { depth: DEPTHS };
    const limits = Object.entries({ level: this.#levels, ...efforts, time: SECONDS }).flatMap(
      ([key, sizes]) => sizes.map((size) => [`${key}=${size}`, UNITS[key](size)]),
    );
    const usable = [wanted, this.kinds.limit, USUAL_SIMULATIONS];
    setOptions(
      this.limit,
      limits,
      usable.find((it) => limits.some(([limit]) => limit === it)),
    );
    this.limit.hidden = !(this.kinds.limits && player?.searches);
    const onlyScores = player && !player.searches && player.source !== "random";
    this.level.hidden = !(this.kinds.limits && this.kinds.levels && onlyScores);
    this.manner.textContent = player?.description ?? "";
    const isAway = player && player.game !== this.#players[0].game;
    const goHome = () => this.kinds.onHome(player.game);
    const link = isAway && this.kinds.onHome && button("Use that game", goHome, { class: "link" });
    fill(this.warning, isAway ? [`It was bred for ${player.game}. `, link] : null);
  }
}

/** A person's is PERSON. */
export function nameOf({ source, ...limits }) {
  const limit = Object.entries(limits).map(([key, size]) => UNITS[key](size).toLowerCase());
  return [source.replace(/^\.\//, ""), ...limit].join(", ");
}
