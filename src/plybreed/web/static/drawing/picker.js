// Turns the places that a person picks, one after another, into one of the legal moves.

const movesOf = (routes) => [...new Set(routes.map((it) => it.move))];

export class Picker {
  /** The places picked so far. */
  chosen = [];
  /** Moves that the person is asked to choose from, and why. */
  question = null;
  #routes;

  /** With `hasLegs` a route moves several pieces, each from one place to the next. */
  constructor(moves, routesOf, hasLegs) {
    this.hasLegs = hasLegs;
    this.#routes = moves.flatMap((move) =>
      routesOf(move).map((path, at) => ({ move, path, isUsual: !at || hasLegs })),
    );
    const placed = new Set(movesOf(this.#routes));
    this.unplaced = moves.filter((it) => !placed.has(it));
  }

  /** Returns the move that this completes, if any. `isUnsure` has the person confirm it first. */
  pick(id, isUnsure = false) {
    const { chosen } = this;
    if (this.#following([...chosen, id]).length) return this.#choose([...chosen, id], isUnsure);
    if (id === chosen.at(-1)) return this.#pickAgain();
    const open = chosen.length && !this.hasLegs ? this.#following(chosen) : [];
    const ending = movesOf(open.filter(({ path }) => path.at(-1) === id));
    if (ending.length === 1) return ending[0];
    if (!ending.length) return this.#choose(this.#following([id]).length ? [id] : [], isUnsure);
    this.question = { moves: ending, prompt: "Several moves end there. Go hop by hop, or choose:" };
    return null;
  }

  /** The places that may be picked next. `starts` are those that only take a piece up. */
  next() {
    const hops = this.chosen.length;
    const open = this.#following(this.chosen).filter((it) => it.path.length > hops);
    const isStart = ({ path }) => (this.hasLegs ? hops % 2 === 0 : hops === 0) && path.length > 1;
    const idsOf = (routes) => new Set(routes.map(({ path }) => path[hops]));
    const ends = open.filter((it) => !isStart(it));
    return {
      starts: idsOf(open.filter(isStart)),
      ends: idsOf(ends),
      targets: idsOf(hops ? ends : ends.filter((it) => it.isUsual)),
    };
  }

  /** Where a piece can be taken hold of without that making a move. */
  grips() {
    const { starts, ends } = this.next();
    const fresh = this.#routes.filter(({ path }) => path.length > 1).map(({ path }) => path[0]);
    const single = this.#routes.filter(({ path }) => path.length === 1).map(({ path }) => path[0]);
    const grips = [...starts, ...fresh, ...this.chosen.slice(-1)];
    return new Set(grips.filter((it) => !ends.has(it) && !single.includes(it)));
  }

  #following(ids) {
    return this.#routes.filter(({ path }) => ids.every((id, hop) => path[hop] === id));
  }

  /** It confirms a move, or takes up again a piece that has just been put down. */
  #pickAgain() {
    if (this.question?.isConfirmation) return this.question.moves[0];
    if (this.hasLegs && this.chosen.length % 2 === 0) return this.#choose(this.chosen.slice(0, -1));
    return null;
  }

  #choose(ids, isUnsure) {
    const open = ids.length ? this.#following(ids) : [];
    const complete = movesOf(open.filter(({ path }) => path.length === ids.length));
    const isSettled = complete.length === 1 && movesOf(open).length === 1;
    if (isSettled && !isUnsure) return complete[0];
    const prompt = isSettled ? "Touch it again, or press:" : "Choose:";
    this.chosen = ids;
    this.question = complete.length ? { moves: complete, prompt, isConfirmation: isSettled } : null;
    return null;
  }
}
