// An exported page: one game against its bot. DATA has the WebAssembly, the worker and the look.
import { button, fill, html } from "./dom.js";
import { Table } from "./drawing/table.js";
import { describeChance, describeEnding, titleOf } from "./drawing/words.js";
import { CHANCE, open, unpack } from "./bot.js";
import { Line } from "./line.js";
import { Thinker } from "./thinker.js";

const EVERY_SIDE = "all";
const MIXED_TABLE = "mixed";
const LEAST_PAUSE = 450; // milliseconds before a bot's move, so that a person can follow it
const MOST_SECONDS = 5; // for a level, on a slow phone
const MOST_TOLD = 12;

const randomSeed = () => Math.floor(Math.random() * 2 ** 48);
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

class Page {
  #turn = 0; // counts changes, so that an answer to an earlier position is dropped
  #earlier = null; // the game before this one

  constructor(bot, thinker, data) {
    Object.assign(this, { bot, thinker, data, look: data.look });
    this.table = new Table((move) => this.#guarded(() => this.#play(move)));
    this.status = html("p", { id: "status", role: "status" });
    this.told = html("p", { id: "told" });
    this.undo = button("Undo", () => this.#takeBack());
    this.hint = button("Hint", () => this.#guarded(() => this.#hint()));
    this.seat = this.#seatMenu();
    this.level = this.#levelMenu();
    this.opponent = this.#opponentMenu();
    this.manner = html("p", { id: "manner" });
    this.line = this.#restored() ?? new Line(bot, randomSeed());
    const actions = [this.undo, this.hint, button("New game", () => this.#restart())];
    const settings = [
      bot.sides.length > 1 && html("label", {}, "You play", this.seat),
      bot.styles.length > 0 && html("label", {}, "Opponent", this.opponent),
      bot.styles.length > 0 && this.manner,
      bot.levels > 0 && html("label", {}, "Level", this.level),
    ];
    fill(
      document.querySelector("main"),
      this.table.element,
      html(
        "div",
        { class: "panel" },
        html("div", { class: "news" }, this.status, this.told),
        html("div", { class: "actions" }, actions),
        html("div", { class: "settings" }, settings),
      ),
    );
    this.#sitDown();
  }

  /** The side whose view is shown, or null if nothing is hidden. */
  get #viewer() {
    return this.bot.hidesInformation ? Number(this.seat.value) : null;
  }

  get #hasMoved() {
    return this.line.lastBy(this.#isPerson) >= 0;
  }

  #isPerson = (side) => side !== CHANCE && [EVERY_SIDE, `${side}`].includes(this.seat.value);

  #seatMenu() {
    const sides = this.look.sides.map(({ name }, value) => html("option", { value }, name));
    const all = html("option", { value: EVERY_SIDE }, "Every side");
    const menu = html("select", { id: "seat" }, sides, !this.bot.hidesInformation && all);
    // A person who changed seats in a game of secrets would have seen two hands.
    menu.onchange = () => (this.bot.hidesInformation ? this.#restart(false) : this.#sitDown());
    return menu;
  }

  #levelMenu() {
    const levels = Array.from({ length: this.bot.levels }, (_, it) => html("option", {}, it + 1));
    const own = !this.data.level && html("option", { value: "" }, "Standard");
    const menu = html("select", { id: "level" }, own, levels);
    menu.value = this.data.level || "";
    menu.onchange = () => this.#save();
    return menu;
  }

  #opponentMenu() {
    const { styles, sides } = this.bot;
    const each = styles.map(({ name }, value) => html("option", { value }, name));
    const mixed = sides.length > 2 && html("option", { value: MIXED_TABLE }, "A mixed table");
    const menu = html("select", { id: "opponent" }, mixed, each);
    menu.onchange = () => this.#goOn();
    return menu;
  }

  /** There is none without a cast. At a mixed table, each deal seats the cast afresh. */
  #styleOf(side) {
    const [{ styles }, { value }] = [this.bot, this.opponent];
    return styles[value === MIXED_TABLE ? (this.line.deal + side) % styles.length : value];
  }

  #describeOpponents() {
    if (this.opponent.value !== MIXED_TABLE) return this.#styleOf(0)?.description ?? "";
    const seated = this.look.sides.map(({ name }, side) => {
      const style = !this.#isPerson(side) && this.#styleOf(side);
      return style && `${name} is ${style.name}. ${style.description}`;
    });
    return seated.filter(Boolean).join("\n");
  }

  /** The game so far is kept, so that a slip of the finger can be undone. */
  #restart(keeps = true) {
    this.#earlier = keeps && this.#hasMoved ? this.line : null;
    this.line = new Line(this.bot, randomSeed());
    this.#sitDown();
  }

  #sitDown() {
    this.table.face(this.seat.value === EVERY_SIDE ? null : Number(this.seat.value), this.look);
    this.#goOn();
  }

  #play(move) {
    this.line.play(move);
    this.#goOn();
  }

  #takeBack() {
    if (this.#hasMoved) this.line.takeBack(this.line.lastBy(this.#isPerson));
    else [this.line, this.#earlier] = [this.#earlier, null];
    this.#goOn();
  }

  #goOn() {
    const turn = ++this.#turn;
    this.thinker.stop();
    return this.#guarded(async () => {
      const { line } = this;
      while (line.end.mover === CHANCE && !line.end.over) line.play(line.nextRoll());
      this.#show();
      this.#save();
      if (line.end.over || this.#isPerson(line.end.mover)) return;
      const options = { ...this.#limits(), style: this.#styleOf(line.end.mover)?.name };
      const [move] = await Promise.all([this.#ask(options), pause(LEAST_PAUSE)]);
      if (turn === this.#turn) this.#play(move);
    });
  }

  async #hint() {
    const turn = this.#turn;
    this.hint.disabled = true;
    const name = await this.#ask(this.bot.levels ? this.#fullStrength() : {});
    if (turn !== this.#turn) return;
    this.hint.disabled = false;
    this.table.point(name);
    this.status.textContent = `Try ${titleOf(this.look, { name }, false)}.`;
  }

  /** Beside a time the top level holds nothing back, so one that should is given no time. */
  #limits() {
    const level = Number(this.level.value);
    if (!level) return {};
    if (level < this.bot.levels) return { level, seconds: MOST_SECONDS };
    return this.data.topNodes < this.data.fullNodes ? { level } : this.#fullStrength();
  }

  #fullStrength() {
    return { level: this.bot.levels, nodes: this.data.fullNodes, seconds: MOST_SECONDS };
  }

  #ask(limits) {
    return this.thinker.choose(this.line.end, { ...limits, seed: randomSeed() });
  }

  #show() {
    const { end } = this.line;
    const mayMove = !end.over && this.#isPerson(end.mover);
    const position = this.#drawn(mayMove);
    this.table.show(this.look, position, mayMove);
    this.undo.disabled = !this.#hasMoved && !this.#earlier;
    this.hint.disabled = !mayMove;
    this.status.className = end.over ? "over" : "";
    this.status.textContent = end.over ? describeEnding(this.look, position) : this.#whoseTurn();
    this.told.textContent = this.#latestPlies();
    this.manner.textContent = this.#describeOpponents();
  }

  /** The position as the drawing takes it. */
  #drawn(mayMove) {
    const [{ end, plies }, viewer] = [this.line, this.#viewer];
    const { readsChanges, showsText } = this.look;
    const moved = this.line.lastBy(() => true);
    const { move, before } = (viewer === null && plies[moved]) || {};
    const after = (from, name) => (readsChanges ? { after: from.play(name).state() } : {});
    return {
      words: end.state(viewer),
      mover: end.mover,
      viewer,
      scores: end.scores,
      outcome: end.over ? { winner: end.winner, returns: end.returns } : null,
      moves: mayMove ? end.legalMoves().map((name) => ({ name, ...after(end, name) })) : [],
      last: move && { name: move, before: before.state(), ...after(before, move) },
      rolls: this.line.toldTo(viewer, moved + 1, this.data.hidesOnlyChoices).map((it) => it.move),
      text: showsText ? (viewer === null ? end : end.seenBy(viewer)).picture : "",
    };
  }

  #whoseTurn() {
    const { mover } = this.line.end;
    const { name } = this.look.sides[mover];
    if (!this.#isPerson(mover)) return `${name} is thinking…`;
    return this.seat.value === EVERY_SIDE ? `${name} to move.` : "Your move.";
  }

  /** What has happened since the person's last move. */
  #latestPlies() {
    const { line, look } = this;
    const since = Math.max(line.lastBy(this.#isPerson) + 1, line.plies.length - MOST_TOLD);
    // Sides that choose at once are asked in order, and are told of the whole round.
    const first = Math.max(since - (this.data.hidesOnlyChoices ? this.#viewer + 1 : 0), 0);
    return line
      .toldTo(this.#viewer, first, this.data.hidesOnlyChoices)
      .map(({ move, before: { mover } }) =>
        mover === CHANCE
          ? describeChance(look, [move])
          : `${look.sides[mover].name} played ${titleOf(look, { name: move }, false)}`,
      )
      .filter(Boolean)
      .join(" · ");
  }

  async #guarded(action) {
    try {
      await action();
    } catch (error) {
      this.status.className = "failed";
      this.status.textContent = error.message;
    }
  }

  /** A phone may drop the page at any time. A browser that stores nothing still plays. */
  #save() {
    const { deal, plies } = this.line;
    const chosen = [this.seat, this.level, this.opponent].map((it) => it.value);
    const saved = [deal, plies.map((it) => it.move), ...chosen];
    try {
      localStorage.setItem(this.data.key, JSON.stringify(saved));
    } catch {}
  }

  #restored() {
    try {
      const [deal, moves, ...chosen] = JSON.parse(localStorage.getItem(this.data.key));
      const line = new Line(this.bot, deal, moves);
      [this.seat.value, this.level.value, this.opponent.value] = chosen;
      return line;
    } catch {
      return null;
    }
  }
}

async function begin(data) {
  const bytes = await unpack(data.packed);
  const thinker = new Thinker(data.worker, bytes);
  new Page(await open(await WebAssembly.compile(bytes)), thinker, data);
  document.body.dataset.ready = "";
}

begin(DATA).catch((error) => {
  document.querySelector("main").textContent = `This browser cannot run the game: ${error.message}`;
});
