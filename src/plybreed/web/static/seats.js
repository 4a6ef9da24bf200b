// Who sits on each side of the Play board, and so whom the server deals for.
import { fill, html } from "./dom.js";
import { freshGame, peopleIn } from "./games.js";
import { PlayerPicker } from "./pickers.js";
import { ALL_SIDES, newLine } from "./shared.js";

export class Seats {
  element = html("div", { class: "seats" });
  #read = new WeakSet(); // what `players` has given since the last load

  /** `onHome` goes to the game that a player was bred for. */
  constructor(catalogue, onChange, onHome) {
    const kinds = { person: true, keepsMissing: true, onHome };
    this.pickers = ALL_SIDES.map(
      (side) => new PlayerPicker(`Side ${side + 1}`, catalogue, onChange, kinds),
    );
  }

  /**
   * Where `players` names none, a seat keeps its player, or else takes the strongest. Players that
   * were read from the seats are not put back, since that could undo a later choice.
   */
  async load(game, { sides }, players) {
    if (this.#read.has(players)) return;
    this.#read = new WeakSet();
    await Promise.all(sides.map((_, side) => this.pickers[side].load(game, players?.[side])));
  }

  players({ sides }) {
    const players = this.pickers.slice(0, sides.length).map((it) => it.isLoaded && it.value);
    this.#read.add(players);
    return players;
  }

  isVacant(side) {
    return Boolean(this.pickers[side]?.isMissing);
  }

  get strongest() {
    return this.pickers[0].strongest;
  }

  get fileType() {
    return this.pickers[0].fileType;
  }

  set disabled(disabled) {
    for (const picker of this.pickers) picker.disabled = disabled;
  }

  show(sides) {
    sides.forEach((name, side) => (this.pickers[side].label = name));
    const elements = sides.map((_, side) => this.pickers[side].element);
    if (this.element.children.length !== sides.length) fill(this.element, elements);
    this.element.classList.toggle("many", sides.length > 2);
  }
}

/** The last of them takes any further sides, and a game for one has only the last that is named. */
export function oneEach(players, sides) {
  if (!players || players.length === sides.length) return players;
  if (sides.length === 1) return [players.findLast(Boolean)];
  return sides.map((_, side) => players[Math.min(side, players.length - 1)]);
}

/**
 * With hidden information the server deals for one viewer, or for `people` who share the screen.
 * Any other audience needs a new game, unless the deal was given.
 */
export function dealtFor(game, seated) {
  const [{ line, players }, people] = [game, peopleIn(game.players ?? seated)];
  if (game.open && (people.length !== 1 || game.hasRolls))
    return { ...game, line: { ...line, viewer: null, shared: false } };
  const shared = people.length > 1;
  const viewer = shared && people.includes(line.viewer) ? line.viewer : (people[0] ?? null);
  const isSame = shared ? line.shared : !line.shared && line.viewer === viewer;
  return isSame || line.start !== null || game.open
    ? { ...game, line: { ...line, viewer, shared } }
    : freshGame({ ...newLine(line.game), viewer, shared }, { players });
}

/** The same game, for which the seats are loaded anew, so that they offer today's players. */
export function reseated(game) {
  return { ...game, players: game.players && [...game.players] };
}
