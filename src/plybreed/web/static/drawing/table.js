// Draws any game from its look and a position's numbers, and takes a person's move.
import { button, fill, html } from "../dom.js";
import { Board } from "./board.js";
import { Picker } from "./picker.js";
import { DIRECTIONS, routerOf } from "./routes.js";
import { isOnBoard, sceneOf } from "./scene.js";
import { drawSide, drawThing, hasHands } from "./sides.js";
import { titleOf } from "./words.js";

const EARLY_PICK = 600; // milliseconds for which a tap that comes before its turn is kept

export class Table {
  flipped = false;
  #look = null;
  #position = null;
  #scene = null;
  #routesOf = null;
  #moves = [];
  #picker = null;
  #overlay = {};
  #faced = null;
  #early = null;
  #made = null; // the name of the person's latest move
  #isWaiting = false; // for the turn after it
  #lostFocus = null;
  #idle = []; // the buttons stay while a move is on its way, and through any roll after it

  /** `onMove(name)`. Without it this is a picture, of which `onPlace(id)` may hear the touches. */
  constructor(onMove, onPlace) {
    this.onMove = onMove;
    this.board = new Board(
      onMove ? (id, isUnsure) => this.#pick(id, isUnsure) : onPlace,
      (direction) => this.#swipe(direction),
    );
    [this.far, this.common, this.near, this.picture] = ["far", "common", "near", "picture"].map(
      (part) => html("div", { class: `table-${part}` }),
    );
    this.choices = html("div", { class: "choices", role: "group", "aria-label": "Choose a move" });
    this.question = html("div", {
      class: "choices over-board",
      role: "group",
      "aria-label": "Which move?",
    });
    this.goal = html("p", { class: "goal" });
    const parts = [this.far, this.board.element, this.picture, this.common, this.near];
    this.element = html("div", { class: "table" }, parts, this.choices, this.question, this.goal);
    this.element.append(this.board.speech);
  }

  show(look, position, mayMove = true) {
    [this.#look, this.#position] = [look, position];
    this.#scene = sceneOf(look, position);
    this.#routesOf = routerOf(this.#scene, position);
    this.#overlay = {};
    this.#drawPicture();
    if (position.mover >= 0 || position.outcome || !this.#isWaiting) this.#idle = [];
    this.#offer(mayMove && this.onMove && !position.outcome ? (position.moves ?? []) : []);
    if (!this.#moves.length) return;
    const early = this.#early;
    [this.#early, this.#isWaiting] = [null, false];
    if (early && performance.now() - early.time < EARLY_PICK) early.retry();
  }

  /** Shows a move by its name, as a hint. */
  point(name) {
    this.overlay({ move: name });
  }

  /**
   * Adds what a player thinks: a `move` to point at, `chosen` places, and `heat`. Each of those
   * has a `text`, a `heat` from 0 to 1, and a `move` or a cell's `at`. `isBare` leaves the pieces
   * out. Returns how many places have heat.
   */
  overlay({ move = null, heat = [], chosen = [], isBare = false }) {
    const cellAt = (at) => this.#scene.places.find((it) => `${it.square}` === `${at}`)?.id;
    const spots = heat.map((it) => [it.at ? cellAt(it.at) : this.routeOf(it.move).at(-1), it]);
    const placed = new Map(spots.filter(([id]) => id !== undefined).toReversed());
    this.#overlay = { move, heat: placed, chosen, isBare };
    this.#draw();
    return placed.size;
  }

  /** Seats that side at the bottom, and turns the board for it if the look has a bottom. */
  face(side, look = this.#look) {
    const bottom = look?.bottom ?? null;
    this.#faced = side;
    this.flipped = side !== null && bottom !== null && look.sides.length === 2 && side !== bottom;
    if (this.#look && look === this.#look) this.#draw();
  }

  flip() {
    this.flipped = !this.flipped;
    if (this.#look) this.#draw();
  }

  /** The ids of the places that a move touches. */
  routeOf(name) {
    if (name === null || name === undefined) return [];
    return (
      this.#routesOf(this.#position.moves?.find((it) => it.name === name) ?? { name })[0] ?? []
    );
  }

  #lastRoute() {
    const { last, words } = this.#position;
    if (!last) return [];
    const before = { ...this.#position, words: last.before, mover: Number(last.before[0]) };
    return routerOf(sceneOf(this.#look, before), before)({ after: words, ...last })[0] ?? [];
  }

  #offer(moves) {
    this.#moves = moves;
    this.#picker = new Picker(moves, this.#routesOf, Boolean(this.#look.legs));
    this.#draw();
  }

  #pick(id, isUnsure) {
    if (!this.#moves.length) return this.#keep(() => this.#pick(id, isUnsure));
    const move = this.#picker.pick(id, isUnsure);
    if (move) return this.#play(move);
    this.#draw();
    if (document.activeElement === this.board.element)
      this.question.querySelector("button")?.focus();
  }

  #press(name) {
    if (!this.#moves.length) return this.#keep(() => this.#press(name));
    if (this.#moves.some((it) => it.name === name)) this.#play({ name });
  }

  #keep(retry) {
    if (this.#isWaiting) this.#early = { retry, time: performance.now() };
  }

  #swipe(direction) {
    const isSwiped = this.element.classList.contains("swiped");
    if (isSwiped) this.#press(direction);
    return isSwiped;
  }

  #play({ name }) {
    if (
      this.question.contains(document.activeElement) &&
      document.activeElement.matches(":focus-visible")
    )
      this.board.element.focus();
    [this.#made, this.#isWaiting] = [name, true];
    this.#offer([]);
    this.onMove(name);
  }

  #draw() {
    const [look, picker] = [this.#look, this.#picker];
    const { heat, isBare, move } = this.#overlay;
    const [next, pointed] = [picker.next(), this.routeOf(move)];
    const focus = this.#keepingFocus();
    this.board.draw(this.#scene, this.flipped, {
      ...next,
      grips: picker.grips(),
      showsStarts: this.#position.rolls?.length > 0 || Boolean(look.legs),
      chosen: this.#overlay.chosen?.length ? this.#overlay.chosen : picker.chosen,
      last: heat?.size ? [] : this.#lastRoute(),
      arrows: look.legs ? pairsOf(pointed) : [pointed],
      heat,
      isBare,
    });
    this.#drawSides({
      playable: new Set([...next.starts, ...next.ends]),
      marked: new Set([...pointed, ...picker.chosen]),
      heat,
      onPick: (id) => this.#pick(id),
    });
    this.#drawChoices();
    fill(this.goal, look.goal || null);
    focus();
  }

  #drawSides(marks) {
    const [look, { mover, viewer, outcome }] = [this.#look, this.#position];
    const [count, isSeated] = [look.sides.length, hasHands(look)];
    const near = viewer ?? this.#faced ?? 0;
    const sides = look.sides.map((_, at) => (isSeated ? (near + 1 + at) % count : at));
    const drawn = sides.map((side) =>
      drawSide(this.#scene, side, side === mover && !outcome, marks),
    );
    const common = this.#scene.beside.filter((it) => it.side === undefined);
    this.element.classList.toggle("seated", isSeated);
    this.common.classList.toggle("kept", look.things.some(isCommon));
    this.element.classList.toggle("boardless", !look.extent);
    fill(this.near, isSeated && drawn.pop());
    fill(
      this.far,
      drawn.filter((it) => it.textContent),
    );
    fill(
      this.common,
      common.map((it) => drawThing(it, marks)),
    );
  }

  /** As an image, a game's own SVG can run no script and make no request. */
  #drawPicture() {
    const { text, svg: drawing } = this.#position;
    const src = drawing && `data:image/svg+xml,${encodeURIComponent(drawing)}`;
    const words =
      this.#look.showsText && text && html("pre", { class: "board-picture", tabindex: 0 }, text);
    fill(this.picture, src ? html("img", { src, alt: text || "The position" }) : words || null);
  }

  #drawChoices() {
    const { unplaced, question } = this.#picker;
    // Another button may have slid under the second half of a double click.
    const isMeant = ({ name }, { detail }) => detail !== 2 || !this.#made || name === this.#made;
    const buttonOf = (move) =>
      button(titleOf(this.#look, move), (event) => isMeant(move, event) && this.#press(move.name), {
        "data-move": move.name,
        "aria-disabled": !this.#moves.length && "true",
        class: move.name === this.#overlay.move && "marked",
      });
    const ways = DIRECTIONS.map((name) => unplaced.find((it) => it.name === name)).filter(Boolean);
    const isSwiped = ways.length > 0 && ways.length === this.#moves.length;
    if (this.#moves.length) this.element.classList.toggle("swiped", isSwiped);
    // Where a game draws itself, its board may be only where it keeps its cards.
    const isListed = (move) => this.#look.showsText || move.caption || unplaced.includes(move);
    const listed = isSwiped ? ways : this.#moves.filter(isListed);
    if (this.#moves.length) this.#idle = listed;
    fill(this.choices, this.#idle.map(buttonOf));
    fill(
      this.question,
      question && [html("span", {}, question.prompt), question.moves.map(buttonOf)],
    );
  }

  /** Buttons are made anew, so the keyboard's place among them is handed on. */
  #keepingFocus() {
    const { activeElement: old } = document;
    const isOwn = old.matches("button:focus-visible") && this.element.contains(old);
    if (isOwn) this.#lostFocus = { ...old.dataset };
    else if (old !== document.body) this.#lostFocus = null;
    return () => {
      const buttons = [...this.element.querySelectorAll("button")];
      if (!this.#lostFocus || !buttons.length || document.activeElement !== document.body) return;
      const { move, card } = this.#lostFocus;
      const same = buttons.find(({ dataset }) => dataset.move === move && dataset.card === card);
      (same ?? buttons[0]).focus({ preventScroll: true });
    };
  }
}

function isCommon(thing) {
  return !isOnBoard(thing) && !("side" in thing);
}

function pairsOf(path) {
  return path.flatMap((id, at) => (at % 2 ? [[path[at - 1], id]] : []));
}
