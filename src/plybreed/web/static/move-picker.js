// Turns picked squares into one of the server's legal moves. A move is known only by its path.
import { Board, same } from "./board.js";
import { button, fill, html } from "./dom.js";

const FEW_TARGETS = 16; // one-square moves are marked only while there are so few

export class MovePicker {
  #view = null;
  #legal = [];
  #chosen = [];
  #arrow = [];

  constructor(onMove) {
    this.onMove = onMove;
    this.board = new Board((at) => this.#pick(at));
    this.choices = html("div", { class: "choices", role: "group", "aria-label": "Choose a move" });
  }

  show(view, mayMove) {
    this.#view = view;
    this.#legal = mayMove ? view.legal : [];
    this.#arrow = [];
    this.#choose([]);
  }

  point(path) {
    this.#arrow = path;
    this.#choose(this.#chosen);
  }

  #following(squares) {
    return this.#legal.filter(({ path }) =>
      squares.every((at, hop) => path[hop] && same(path[hop], at)),
    );
  }

  #pick(at) {
    const chosen = this.#chosen;
    if (chosen.length && same(chosen.at(-1), at)) return;
    if (this.#following([...chosen, at]).length) return this.#choose([...chosen, at]);
    const ending = chosen.length
      ? this.#following(chosen).filter(({ path }) => same(path.at(-1), at))
      : [];
    if (ending.length === 1) return this.#play(ending[0]);
    if (ending.length)
      return this.#offer(ending, "Several moves end there. Go hop by hop, or choose:");
    this.#choose(this.#following([at]).length ? [at] : []);
  }

  #choose(squares) {
    const open = this.#following(squares);
    const complete = open.filter(({ path }) => path.length === squares.length);
    if (squares.length && open.length === 1 && complete.length) return this.#play(open[0]);
    this.#chosen = squares;
    const rolled = this.#view.rolls.length > 0; // and so the pieces that may move are worth marking
    const next = open.filter(({ path }) =>
      squares.length || rolled ? path.length > squares.length : path.length === 1,
    );
    const hops = new Map(next.map(({ path }) => [`${path[squares.length]}`, path[squares.length]]));
    const targets = squares.length || hops.size <= FEW_TARGETS ? [...hops.values()] : [];
    this.board.draw(this.#view.board, {
      last: this.#view.last,
      chosen: squares,
      targets,
      arrow: this.#arrow,
    });
    this.#offer(complete, "Choose:");
  }

  #offer(moves, prompt) {
    const buttons = moves.map((move) => button(move.label, () => this.#play(move)));
    this.choices.classList.toggle("over-board", this.#chosen.length > 0);
    fill(this.choices, moves.length > 0 && [html("span", {}, prompt), buttons]);
    if (document.activeElement === this.board.drawing) buttons[0]?.focus();
  }

  #play({ move }) {
    if (
      this.choices.contains(document.activeElement) &&
      document.activeElement.matches(":focus-visible")
    ) {
      this.board.drawing.focus();
    }
    this.#legal = [];
    this.#choose([]);
    this.onMove(move);
  }
}
