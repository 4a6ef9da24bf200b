// The page's game: a deal, and the plies since then.
import { CHANCE } from "./bot.js";

export class Line {
  /** Each has its `move`, and the position `before` it. */
  plies = [];

  /** `deal` is a seed, which settles the dice too. */
  constructor(bot, deal, moves = []) {
    this.deal = deal;
    this.end = bot.start(deal);
    for (const move of moves) this.play(move);
  }

  play(move) {
    const before = this.end;
    this.end = before.play(move);
    this.plies.push({ move, before });
  }

  /** As in the served page, a roll that is taken back comes again, whatever is played instead. */
  nextRoll() {
    const rolls = this.plies.filter((it) => it.before.mover === CHANCE).length;
    return this.end.roll(this.deal + rolls);
  }

  /** The index of the latest ply by a side that passes the test, or -1. */
  lastBy(test) {
    return this.plies.findLastIndex(({ before }) => before.mover !== CHANCE && test(before.mover));
  }

  takeBack(index) {
    this.end = this.plies[index].before;
    this.plies.length = index;
  }

  /**
   * The plies from an index on that a side may be told of. Choices that are made at once are told
   * when the last is made, if they are all that the game hides.
   */
  toldTo(viewer, first, hidesOnlyChoices) {
    const plies = this.plies.slice(first);
    if (viewer === null) return plies;
    if (!hidesOnlyChoices) return plies.filter((it) => !it.before.isSecret(it.move, viewer));
    const isOpen = ({ before, move }) => !before.isSecret(move, before.mover ? 0 : 1);
    const opened = plies.findLastIndex(isOpen);
    return plies.filter((it, index) => index <= opened || it.before.mover === viewer);
  }
}
