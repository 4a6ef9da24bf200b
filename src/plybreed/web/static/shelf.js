// Every game that has had a move on the Play board, until a person deletes it.
//
// A line's moves never change. A move makes a new line, which replaces the old one only if it goes
// on from it. So neither a step back nor a second tab can write over a move.
import { ask, button, fill, html, note, table } from "./dom.js";
import { hasPersonsMove, namesIn, restoredGame, wasEnded } from "./games.js";
import { forgetHelp } from "./help.js";
import { count } from "./numbers.js";
import { CHANCE, numbering } from "./shared.js";
import { SharedList, isOutOfRoom, recall, watchStorage } from "./storage.js";

const [LINKS, PAGE] = [3, 20]; // the games that have a link of their own, and those listed at once
const NO_ROOM =
  "This browser has no room to save your games. Download or delete some before you close the page.";

const shelf = new SharedList("shelf");
const onBoard = recall("game")?.game; // an earlier release shelved it only once it was left
if (onBoard?.line.moves.length && !("began" in onBoard)) shelf.add(onBoard);

const plies = ({ line: { moves } }) =>
  `${count(moves.length)} ${moves.length === 1 ? "ply" : "plies"}`;

/** The other lines of the same game, the latest first. */
function linesBeside({ id, line }) {
  return shelf.items.filter((it) => it.line.deal === line.deal && it.id !== id).reverse();
}

/** Whether `line` has nothing that `other` lacks. */
function isPartOf(line, other) {
  const [moves, others] = [line.line.moves, other.line.moves];
  const isLess = moves.length < others.length || wasEnded(other);
  return isLess && !wasEnded(line) && moves.every((move, ply) => move === others[ply]);
}

/** `view` is the server's of `game`. `parent` is the line that it goes on from, if any. */
export function keep(game, { sheet, sides, ended }, parent) {
  const others = linesBeside(game);
  if (!others.length && sheet.every((it) => it.side === CHANCE)) return;
  const isOutdated = (it) =>
    (it.id === parent?.id && !wasEnded(it)) || [game, ...others].some((to) => isPartOf(it, to));
  const last = sheet.at(-1);
  const summary = {
    finished: ended || wasEnded(game),
    lastMove: last && `${numbering(last.number, last.side, sides)} ${last.label}`,
  };
  const outdated = others.filter(isOutdated).map((it) => it.id);
  shelf.add({ ...game, review: null, ...summary }, outdated);
}

/** The line that has taken this one's place, if another tab has played on. */
export function successorOf(game) {
  return shelf.find(game.id) ? undefined : linesBeside(game)[0];
}

/** `open` is given a kept game, and `person` gives the name of whoever is at the screen. */
export function shelfPanel(open, person) {
  let [current, hides] = [null, false];
  let [listed, drawn] = [PAGE, null];
  const [links, lines] = [html("div", { class: "shelf" }), html("div", { class: "shelf" })];
  const warning = html("p", { class: "error", role: "status" });
  const [body, total] = [html("div", { class: "stack tight" }), html("small")];
  const summary = html("summary", {}, "Your games", total);
  const element = html("details", { class: "card games", ontoggle: draw }, summary, body);
  const link = (label, game) =>
    button(label, () => open({ ...restoredGame(game), ply: game.line.moves.length }), {
      class: "link",
    });
  watchStorage(draw);

  function show(game, rules) {
    [current, hides] = [game, rules.hides];
    draw();
  }

  /** Only what has changed is drawn anew, so that a player's move takes no button from a finger. */
  function draw() {
    if (!current) return;
    warning.textContent = isOutOfRoom() ? NO_ROOM : "";
    const byDeal = Map.groupBy(shelf.items.reverse(), (it) => it.line.deal);
    const branches = linesBeside(current).filter((it) => !isPartOf(it, current));
    byDeal.delete(current.line.deal);
    const games = [...byDeal.values()];
    const ids = [...games.flat(), ...branches].map((it) => it.id);
    const state = JSON.stringify([ids, branches.length, element.open, listed]);
    if (state === drawn) return;
    drawn = state;
    const unfinished = games.map(([it]) => it).filter((it) => !it.finished && hasPersonsMove(it));
    fill(links, unfinished.slice(0, LINKS).map(linkToGame));
    fill(lines, branches.map(linkToLine));
    total.textContent = games.length ? ` ${count(games.length)} put by` : "";
    fill(body, element.open && list(games));
  }

  function linkToGame(game) {
    return link(`Back to your game of ${game.line.game}, at ply ${game.line.moves.length}`, game);
  }

  /** Where something is hidden, a move's name may be another person's secret. */
  function linkToLine(game) {
    const end = game.lastMove && !hides ? `, up to ${game.lastMove}` : "";
    return link(
      `Back to the ${game.finished ? "finished " : ""}line of ${plies(game)}${end}`,
      game,
    );
  }

  function list(games) {
    if (!games.length)
      return note("Each game that you leave is kept here, in this browser, until you delete it.");
    const more = () => ((listed += PAGE), draw());
    const all = `all ${count(games.length)} games that are put by`;
    return [
      table(["Game", "Date", ""], games.slice(0, listed).map(describe)),
      html(
        "div",
        { class: "row" },
        games.length > listed && button("Show more", more),
        games.length > 1 && button("Delete them all", () => remove(games.flat(), all)),
      ),
    ];
  }

  function describe([game, ...others]) {
    const title = `${game.line.game}, ${plies(game)}`;
    const names = namesIn(game, person());
    const facts = [
      names.some((it) => it !== "?") && names.join(" – "),
      game.finished ? "finished" : "unfinished",
      others.length > 0 && `${others.length + 1} lines`,
    ];
    const deletion = () => remove([game, ...others], `this game of ${title}`);
    return [
      [link(title, game), html("small", {}, facts.filter(Boolean).join(" · "))],
      html("time", {}, game.date ?? game.began),
      button("Delete", deletion, { class: "link", "aria-label": `Delete ${title}` }),
    ];
  }

  async function remove(games, what) {
    if (!(await ask(`Delete ${what}? This cannot be undone.`, "Yes, delete"))) return;
    for (const { id, line } of games) {
      shelf.remove(id);
      forgetHelp(line);
    }
    draw();
  }

  return { element, links, lines, warning, show };
}
