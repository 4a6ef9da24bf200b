// Choosing a game and a player.
import { get, latestOnly } from "./api.js";
import { field, html, setOptions } from "./dom.js";

export const PERSON = "";
const OTHER_GAME = " ";
const DEPTHS = [1, 2, 3, 4, 6, 8];
const SECONDS = [0.1, 1, 5];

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
  #start = latestOnly();

  /** `kinds` may ask for a `person`, for `evaluators` alone, or for no `limits`. */
  constructor(label, catalogue, onchange, kinds = {}) {
    this.kinds = { limits: true, ...kinds };
    const changed = () => {
      this.#showLimit();
      return onchange();
    };
    this.source = html("select", { onchange: changed });
    this.limit = html("select", { onchange: changed });
    this.caption = html("span");
    this.label = label;
    this.element = html(
      "div",
      { class: "player" },
      html("label", { class: "field" }, this.caption, this.source),
      this.limit,
    );
    const levels = [...Array(catalogue.levels).keys()].map((at) => at + 1);
    const limits = [
      ...(kinds.levels === false
        ? []
        : levels.map((level) => [`level=${level}`, `Level ${level}`])),
      ...DEPTHS.map((depth) => [`depth=${depth}`, `Depth ${depth}`]),
      ...SECONDS.map((time) => [`time=${time}`, `${time} s a move`]),
    ];
    setOptions(this.limit, limits, kinds.limit ?? "level=3");
    this.limit.hidden = true;
  }

  /** Offers the game's players. `wanted` may be one that they do not list, such as a generation's best. */
  async load(game, wanted = null) {
    const before = this.source.options.length ? this.source.value : undefined;
    const { players } = await this.#start()(get("players", { game }));
    this.#players = players.filter((it) => it.evaluates || !this.kinds.evaluators);
    if (wanted?.source && !this.#players.some((it) => it.source === wanted.source)) {
      this.#players.push({
        source: wanted.source,
        label: wanted.source.replace(/^\.\//, ""),
        searches: true,
      });
    }
    const options = this.#players.map((it) => [it.source, it.label]);
    if (this.kinds.person) options.push([PERSON, "A person"]);
    setOptions(this.source, options, wanted?.source ?? before ?? options[0][0]);
    const limit = ["level", "depth", "time"].find((key) => wanted?.[key]);
    if (limit) this.limit.value = `${limit}=${wanted[limit]}`;
    this.#showLimit();
  }

  get value() {
    const [key, size] = this.limit.value.split("=");
    return { source: this.source.value, ...(this.limit.hidden ? {} : { [key]: Number(size) }) };
  }

  set label(text) {
    this.caption.textContent = text;
    this.limit.ariaLabel = `${text}: strength`;
  }

  set disabled(disabled) {
    this.source.disabled = this.limit.disabled = disabled;
  }

  get strongest() {
    return this.#players[0].source;
  }

  #showLimit() {
    const player = this.#players.find((it) => it.source === this.source.value);
    this.limit.hidden = !(this.kinds.limits && player?.searches);
  }
}

export function nameOf({ source, level, depth, time }) {
  const limit = level ? `level ${level}` : depth ? `depth ${depth}` : time && `${time} s`;
  return [source.replace(/^\.\//, ""), limit].filter(Boolean).join(", ");
}
