// A game on the Play board: who made its moves, whether it counts, and the unfinished ones put by.
import { helpWith, noteHelp as noteHelpWith } from "./help.js";
import { PERSON, nameOf } from "./pickers.js";
import { ALL_SIDES } from "./shared.js";
import { SharedList } from "./storage.js";

export const shelf = new SharedList("shelf", 5);

export const noMovers = () => ALL_SIDES.map(() => []);

/**
 * `movers` has the names of those who have moved, by side. `kept` is whether it has ever ended.
 * An `open` one is a replay, in which nothing is hidden.
 */
export function freshGame(line, more = {}) {
  return {
    id: crypto.randomUUID(),
    line: { ...line, deal: line.deal || crypto.randomUUID() },
    ply: line.moves.length,
    players: null,
    movers: noMovers(),
    resigned: null,
    score: null,
    returns: null,
    date: null,
    names: null,
    kept: false,
    open: false,
    review: null,
    ...more,
  };
}

/** An earlier release kept no id, and a flag for any help. */
export function restoredGame({ game, players }) {
  const restored = freshGame(game.line, { players, id: game.line.deal, ...game });
  if (game.helped) noteHelp(restored, "there was some help");
  return restored;
}

export function peopleIn(players) {
  return ALL_SIDES.filter((side) => players[side]?.source === PERSON);
}

export function withMover(game, side) {
  const name = nameOf(game.players[side]);
  return game.movers.map((names, at) => (at === side ? [...new Set([...names, name])] : names));
}

export function noteHelp({ line }, reason) {
  noteHelpWith(line, reason);
}

export function hasPersonsMove(game) {
  return game.movers.flat().includes(PERSON);
}

export function putBy(game) {
  if (!game.kept && hasPersonsMove(game)) shelf.add(game);
}

/** `side` is the person's, if the game belongs in their profile. `text` says how it counts. */
export function standingOf(game, strongest, isPlainDuel) {
  if (!isPlainDuel) return { text: "Not kept: a profile has only games that two win or lose." };
  const [side, other] = peopleIn(game.players);
  if (side === undefined || other !== undefined)
    return { text: "Not kept: a profile has only games of a person against a player." };
  const [own, theirs] = [game.movers[side], game.movers[1 - side]];
  if (own.some((name) => name !== PERSON) || theirs.includes(PERSON))
    return { text: "Not kept: a side has changed hands." };
  const opponent = game.players[1 - side];
  const isStandard = opponent.source === strongest && Boolean(opponent.level);
  const reason =
    (!isStandard && `only games against ${strongest}, at a level, are rated`) ||
    (theirs.some((name) => name !== nameOf(opponent)) && "the opponent was changed") ||
    (game.line.start !== null && "it began from a set-up position") ||
    helpWith(game.line);
  const text = reason ? `Unrated: ${reason}.` : "Rated, while you take no hint, undo or bar.";
  return { side, isStandard, rated: !reason, text };
}

export function today() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
