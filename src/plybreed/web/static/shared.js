// What the views have in common.

export const CHANCE = -2; // the mover, where dice are to be rolled

/** `open(view, errand)` goes to another view, and hands it something to do. */
export const links = { open: null };

/** The line that Look inside and Search tree show: the last one on any board. */
export const study = { line: null };

export function newLine(game, start = null) {
  return { game, start, moves: [] };
}

export function recall(key, otherwise) {
  return JSON.parse(localStorage.getItem(`plybreed.${key}`)) ?? otherwise;
}

export function remember(key, value) {
  localStorage.setItem(`plybreed.${key}`, JSON.stringify(value));
}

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
