// Turns picked squares into one of the server's legal moves. A move is known only by its paths.
import { Board, same } from "./board.js";
import { button, fill, html, singly } from "./dom.js";

const FEW_TARGETS = 16; // one-square moves are marked only while there are so few
const DOUBLE_CLICK = 500; // milliseconds

const movesOf = (routes) => [...new Set(routes.map((it) => it.move))];

export class MovePicker {
  #view = null;
  #routes = []; // each is a move, with one way to point it out
  #chosen = [];
  #arrow = [];
  #lastPick = null;

  constructor(onMove) {
    this.onMove = onMove;
    this.board = new Board((at) => this.#pickOnce(at));
    this.choices = html("div", { class: "choices", role: "group", "aria-label": "Choose a move" });
  }

  show(view, mayMove) {
    this.#view = view;
    this.#routes = (mayMove ? view.legal : []).flatMap((move) =>
      [move.path, ...move.other_paths].map((path) => ({ move, path })),
    );
    this.#arrow = [];
    this.#choose([]);
  }

  point(path) {
    this.#arrow = path;
    this.#choose(this.#chosen);
  }

  #following(squares) {
    return this.#routes.filter(({ path }) =>
      squares.every((at, hop) => path[hop] && same(path[hop], at)),
    );
  }

  /** After a move, another card may have slid under the second half of a double click. */
  #pickOnce(at) {
    const [last, now] = [this.#lastPick, performance.now()];
    if (last && same(last.at, at) && now - last.time < DOUBLE_CLICK) return;
    this.#lastPick = { at, time: now };
    this.#pick(at);
  }

  #pick(at) {
    const chosen = this.#chosen;
    if (chosen.length && same(chosen.at(-1), at)) return;
    if (this.#following([...chosen, at]).length) return this.#choose([...chosen, at]);
    const routes = chosen.length ? this.#following(chosen) : [];
    const ending = movesOf(routes.filter(({ path }) => same(path.at(-1), at)));
    if (ending.length === 1) return this.#play(ending[0]);
    if (ending.length)
      return this.#offer(ending, "Several moves end there. Go hop by hop, or choose:");
    this.#choose(this.#following([at]).length ? [at] : []);
  }

  #choose(squares) {
    const open = this.#following(squares);
    const complete = movesOf(open.filter(({ path }) => path.length === squares.length));
    if (squares.length && movesOf(open).length === 1 && complete.length)
      return this.#play(complete[0]);
    this.#chosen = squares;
    this.board.draw(this.#view.board, {
      last: this.#view.last,
      chosen: squares,
      targets: this.#targets(open, squares.length),
      grips: this.#grips(open, squares),
      arrow: this.#arrow,
    });
    const captioned = squares.length ? [] : movesOf(open).filter((it) => it.caption);
    // Where a game draws itself, its board may be only where it keeps its cards.
    const listed = !squares.length && this.#view.board.picture ? movesOf(open) : complete;
    const offered = [...new Set([...listed, ...captioned])];
    this.#offer(offered, listed.length ? "Choose:" : "You may also:");
  }

  /** After a roll the pieces that may move are worth marking. A drop is marked where it lands. */
  #targets(open, hops) {
    const started = hops > 0 || this.#view.rolls.length > 0;
    const next = open.filter(({ move, path }) =>
      started && path.length > 1
        ? path.length > hops
        : !hops && path.length === 1 && path === move.path,
    );
    const squares = new Map(next.map(({ path }) => [`${path[hops]}`, path[hops]]));
    return hops || squares.size <= FEW_TARGETS ? [...squares.values()] : [];
  }

  /** Where a piece can be taken hold of without that making a move. */
  #grips(open, squares) {
    const starts = this.#routes.filter(({ path }) => path.length > 1).map(({ path }) => path[0]);
    const next = squares.length ? open.map(({ path }) => path[squares.length]) : [];
    const single = this.#routes.filter(({ path }) => path.length === 1).map(({ path }) => path[0]);
    const moving = [...next, ...single].filter(Boolean);
    return [...starts, ...squares.slice(-1)].filter((at) => !moving.some((it) => same(it, at)));
  }

  #offer(moves, prompt) {
    const buttons = moves.map((move) =>
      button(
        titleOf(move),
        singly(() => this.#play(move)),
      ),
    );
    this.choices.classList.toggle("over-board", this.#chosen.length > 0);
    fill(this.choices, moves.length > 0 && [html("span", {}, prompt), buttons]);
    const asks = moves.some((it) => !it.caption);
    const isListing = !this.#chosen.length && this.#view.board.picture;
    if (asks && !isListing && document.activeElement === this.board.drawing) buttons[0].focus();
  }

  #play({ move }) {
    if (
      this.choices.contains(document.activeElement) &&
      document.activeElement.matches(":focus-visible")
    ) {
      this.board.drawing.focus();
    }
    this.#routes = [];
    this.#choose([]);
    this.onMove(move);
  }
}

export function titleOf({ label, caption }) {
  return caption.includes(label) ? caption : label + (caption && ` (${caption})`);
}
