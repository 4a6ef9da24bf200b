// What the views have in common.
import { recall, remember } from "./storage.js";

export const CHANCE = -2; // the mover, where dice are to be rolled
export const ALL_SIDES = [...Array(8).keys()];

/** `open(view, errand)` goes to another view, and hands it something to do. */
export const links = { open: null };

/** The line that Look inside and Search tree show: the last one to change on any board. */
export const study = {
  get line() {
    return recall("study", null);
  },
  set line(line) {
    remember("study", line);
  },
  /** The Play board's line, which takes over only if it has changed. */
  follow(line) {
    if (JSON.stringify(line) !== JSON.stringify(recall("played"))) this.line = line;
    remember("played", line);
  },
};

export function newLine(game, start = null) {
  return { game, start, moves: [] };
}

/** What stands before a side's move in a list. */
export function numbering(number, side, sides) {
  if (sides.length > 2 && side !== CHANCE) return `${number}. ${sides[side]}`;
  return `${number}${side === 1 ? "…" : "."}`;
}

export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** Runs `work` now, and again so long after each time that it ends, until `stop`. */
export function poller(work, milliseconds) {
  let round = 0;
  let timer;
  const stop = () => {
    round += 1;
    clearTimeout(timer);
  };
  const start = async () => {
    stop();
    const own = round;
    try {
      await work();
    } finally {
      if (own === round) timer = setTimeout(start, milliseconds);
    }
  };
  return { start, stop };
}
