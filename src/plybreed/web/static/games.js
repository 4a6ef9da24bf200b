// A game on the Play board: its line, who made its moves, and whether it counts for a profile.
import { helpWith, noteHelp } from "./help.js";
import { PERSON, nameOf } from "./pickers.js";
import { ALL_SIDES } from "./shared.js";

const GOING_ON = { resigned: null, score: null, returns: null, date: null, names: null };

export const noMovers = () => ALL_SIDES.map(() => []);

/** The line's `deal` names the game with all its lines, and `id` these moves and their ending. */
export function freshGame(line, more = {}) {
  const deal = line.deal || crypto.randomUUID();
  return {
    id: deal,
    line: { ...line, deal },
    ply: line.moves.length,
    players: null,
    movers: noMovers(), // by side, the names of those who have moved
    ...GOING_ON,
    began: today(),
    filed: false, // whether its ending has been offered to the profile
    open: false, // whether it began as a replay, in which nothing is hidden
    review: null,
    ...more,
  };
}

/** A game from a file, a profile or an event. The same one is always the same game. */
export function replayOf({ line, names, score, returns, resigned, date }) {
  const given = Object.entries({ names, score, returns, resigned, date });
  const facts = Object.fromEntries(given.filter(([, it]) => it !== undefined));
  const players = ALL_SIDES.map(() => ({ source: PERSON }));
  const deal = digest(line.game, line.start, line.moves, facts);
  noteHelp({ deal }, "it began as a replay");
  return freshGame({ ...line, deal }, { ...facts, players, filed: true, open: true });
}

/** One that the browser has kept, perhaps for an earlier release, which noted help by the id. */
export function restoredGame(game) {
  const restored = freshGame(game.line, { filed: game.kept, began: null, ...game });
  noteHelp(restored.line, helpWith({ deal: game.id }));
  return restored;
}

/** The game with other moves, and no ending but `more`'s. Two tabs that do the same get one id. */
export function withMoves(game, moves, more = {}) {
  const next = { ...game, ...GOING_ON, filed: false, review: null, ply: moves.length, ...more };
  const id = digest(game.line.deal, moves, next.resigned);
  return { ...next, id, line: { ...game.line, moves } };
}

/** FNV-1a, of 64 bits. */
function digest(...facts) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(JSON.stringify(facts)))
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(36);
}

/** Whether it has an ending that its board does not show. */
export function wasEnded({ resigned, score, returns }) {
  return [resigned, score, returns].some((it) => it != null);
}

export function peopleIn(players) {
  return ALL_SIDES.filter((side) => players[side]?.source === PERSON);
}

export function withMover(game, side) {
  const name = nameOf(game.players[side]);
  return game.movers.map((names, at) => (at === side ? [...new Set([...names, name])] : names));
}

export function hasPersonsMove(game) {
  return game.movers.flat().includes(PERSON);
}

/** Those who played it, whoever has been seated since. */
export function namesIn({ names, players, movers }, person) {
  return names ?? players.map((it, side) => (movers[side].at(-1) ?? nameOf(it)) || person);
}

/** `side` is the person's, if the game belongs in their profile. `text` says how it counts. */
export function standingOf(game, strongest, isPlainDuel) {
  const leftOut = (reason) => ({ text: `Left out of profiles: ${reason}.` });
  if (!isPlainDuel) return leftOut("they have only games that two sides win or lose");
  const [side, other] = peopleIn(game.players);
  if (side === undefined || other !== undefined)
    return leftOut("they have only games of a person against a player");
  const [own, theirs] = [game.movers[side], game.movers[1 - side]];
  if (own.some((name) => name !== PERSON) || theirs.includes(PERSON))
    return leftOut("a side has changed hands");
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
