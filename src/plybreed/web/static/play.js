// The Play view: a person or a player on each side.
import { Refusal, latestOnly, post } from "./api.js";
import { evaluationBar } from "./bar.js";
import { Curtain } from "./curtain.js";
import { ask, button, card, checkbox, fill, form, html, note, row, stepper } from "./dom.js";
import { Table } from "./drawing/table.js";
import { gameFiles } from "./game-files.js";
import {
  freshGame,
  hasPersonsMove,
  namesIn,
  noMovers,
  peopleIn,
  replayOf,
  restoredGame,
  standingOf,
  today,
  wasEnded,
  withMover,
  withMoves,
} from "./games.js";
import { helpWith, noteHelp } from "./help.js";
import { clamp } from "./numbers.js";
import { GamePicker, PERSON } from "./pickers.js";
import { profilePanel } from "./profile.js";
import { faultAt, markedMove, reviewPanel } from "./review.js";
import { Seats, dealtFor, oneEach, reseated } from "./seats.js";
import { CHANCE, newLine, sleep, study } from "./shared.js";
import { scoreSheet } from "./sheet.js";
import { keep, shelfPanel, successorOf } from "./shelf.js";
import { statusLine } from "./status.js";
import { recall, remember, watchStorage } from "./storage.js";

const LEAST_THOUGHT = 250; // milliseconds, so that a reply can be seen to happen
const ADVISERS = { bar: { nodes: 20_000, time: 1 }, hint: { nodes: 200_000, time: 3 } };
const TAKEN_BACK = "a move was taken back";

export function playView(catalogue, onDrawn) {
  let game = null;
  let view = null; // what the server shows of it
  let about = null; // the facts of its rules
  let [paused, isAway] = [false, false];
  let [loading, arriving] = [0, 0]; // requests for a position, and those for another game
  let moving = null; // settles once the last move that was made is on the board
  let sought = null; // the ply of a step that is on its way
  const startTask = latestOnly();

  /** An act waits for a move that is on its way, since it would otherwise cancel that move. */
  const inTurn =
    (act) =>
    async (...values) => {
      while (moving) await moving;
      return act(...values);
    };
  const open = inTurn((wanted) => {
    paused = false;
    curtain.release();
    return attempt(reseated(wanted));
  });
  const begin = (line, players = null) => open(freshGame(line, { players }));
  const replay = (recorded) => open(replayOf(recorded));
  const update = inTurn((change) => attempt({ ...game, ...change() }));
  const step = (to) =>
    curtain.isDrawn || update(() => ({ ply: (sought = clamp(to(), moves().length)) }));
  const goTo = (ply) => step(() => ply);

  const games = new GamePicker(catalogue, (name) => begin(newLine(name)));
  const seats = new Seats(catalogue, changeSeats, (home) => begin(newLine(home)));
  const curtain = new Curtain((viewer) =>
    update(() => ({ line: { ...game.line, viewer }, review: null })),
  );
  const table = new Table(play);
  const [bar, status, sheet] = [evaluationBar(), statusLine(), scoreSheet(goTo)];
  const steps = stepper((change) => step(() => (sought ?? game.ply) + change));
  const profile = profilePanel(replay, catalogue.levels);
  const shelf = shelfPanel(open, personsName);
  const review = reviewPanel(askForReview, goTo);
  const files = gameFiles({ game: () => game.line.game, begin, replay, finished });
  const typed = html("input", {
    "aria-label": "Type a move",
    placeholder: "Type a move",
    autocomplete: "off",
  });
  const showBar = checkbox("Evaluation bar", recall("bar", false), () => update(() => ({})));
  const newGame = () => begin(newLine(game.line.game), game.players);
  const pause = button("Pause", () => update(() => ((paused = !paused), {})));
  const [resignation, swap] = [button("Resign", resign), button("Swap sides", swapSides)];
  const [hinting, flipping] = [button("Hint", inTurn(hint)), button("Flip", flip)];
  const [standing, stage] = [note(""), html("div", { class: "stage" })];
  const staged = html("div", { class: "beside-bar" }, bar.element, table.element);
  const controls = row(button("Undo", inTurn(undo)), hinting, flipping, review.button);

  const boardColumn = html(
    "div",
    { class: "board-column" },
    status.element,
    shelf.warning,
    stage,
    curtain.element,
    html("div", { class: "board-controls" }, steps.element, controls),
  );
  const acts = row(button("New game", newGame, { class: "primary" }), swap, resignation, pause);
  const typing = form(inTurn(playTyped), row(typed, showBar.element));
  // If the server refuses the first game, all that can be done is to choose another.
  const needingGame = [boardColumn, review.element, seats.element, acts, typing, files.element];
  for (const it of needingGame) it.inert = true;

  const element = html(
    "div",
    { class: "with-board play-view" },
    boardColumn,
    html(
      "div",
      { class: "panel" },
      review.element,
      card(null, games.element, seats.element, acts, standing, shelf.links),
      card(null, sheet.element, shelf.lines, typing),
      shelf.element,
      files.element,
      profile.element,
    ),
  );

  watchStorage(() => game && drawStanding()); // another tab may have given help

  const moves = () => game.line.moves;
  const people = () => peopleIn(game.players);
  const shownLine = () => ({ ...game.line, moves: moves().slice(0, game.ply) });
  const isAtEnd = () => game.ply === moves().length;
  const hasEnded = () => view.ended || wasEnded(game);
  const isOver = () => Boolean(view.outcome) || (isAtEnd() && hasEnded());
  const isPersons = () => !isOver() && people().includes(view.mover);
  const seesMover = () => !curtain.isDrawn && (game.line.viewer ?? view.mover) === view.mover;
  const mayMove = () => isPersons() && seesMover();
  const mayAdvise = () => !view.outcome && view.mover !== CHANCE && seesMover();
  const standingNow = () => standingOf(game, seats.strongest, about.plain);
  const advice = (purpose) =>
    post("move", {
      ...shownLine(),
      seed: 1,
      player: { source: seats.strongest, ...ADVISERS[purpose] },
    });

  function state() {
    if (isOver()) return "over";
    if (!isAtEnd() || isPersons()) return "waiting";
    return seats.isVacant(view.mover) ? "vacant" : paused ? "waiting" : "thinking";
  }

  function personsName() {
    return profile.name() || "Human";
  }

  function finished() {
    const { line, resigned, score, returns, date } = game;
    return { ...line, names: namesIn(game, personsName()), resigned, score, returns, date };
  }

  /** If the server refuses `wanted`, the game that is shown goes on. */
  function attempt(wanted, parent) {
    return show(wanted, parent).catch((error) => {
      if (error instanceof Refusal && game) show(reseated(game));
      throw error;
    });
  }

  /** `wanted` becomes the game once the server has accepted it. It may go on from a `parent`. */
  async function show(wanted, parent = null) {
    const guard = startTask();
    const another = Number(wanted.line.game !== game?.line.game);
    countLoads(1, another);
    let next;
    [next, view, about] = await load(wanted, guard).finally(() => countLoads(-1, -another));
    const line = { ...next.line, moves: view.sheet.map((it) => it.move) };
    const hasRolls = view.sheet.some((it) => it.side === CHANCE);
    settle({ ...next, line, hasRolls, players: seats.players(about) }, parent);
    if (isAway) return;
    weigh(guard);
    if (state() === "thinking") reply(guard);
  }

  async function load(wanted, guard) {
    const rules = await guard(catalogue.describe(wanted.line.game));
    const seated = { ...wanted, players: oneEach(wanted.players, rules.sides) };
    const next = rules.hides ? dealtFor(seated, seats.players(rules)) : seated;
    const { line, ply, players } = next;
    const shown = await guard(post("position", { ...line, ply }));
    await guard(seats.load(line.game, rules, players));
    const isNew = line.deal !== game?.line.deal;
    if (isNew || players !== game.players || line.viewer !== game.line.viewer) {
      const [person, other] = peopleIn(seats.players(rules));
      table.face(line.viewer ?? (other === undefined ? person : null) ?? null, shown.look);
    }
    return [next, shown, rules];
  }

  /** Settings wait for another game, since a change to one would bring back the game shown. */
  function countLoads(change, ofOtherGames) {
    [loading, arriving] = [loading + change, arriving + ofOtherGames];
    element.ariaBusy = loading > 0;
    seats.disabled = showBar.input.disabled = arriving > 0;
  }

  /** Files `next` if it has just ended, keeps it and draws it. None of that needs the server. */
  function settle(next, parent) {
    const isChanged =
      next.id !== game?.id || JSON.stringify(next.players) !== JSON.stringify(game.players);
    if (!game) for (const it of needingGame) it.inert = false;
    [game, sought] = [next, null];
    if (showBar.input.checked && about.plain) noteHelp(game.line, "the bar was shown");
    if (hasEnded() && !game.filed) file();
    if (isChanged) keep(game, view, parent);
    remember("game", { game });
    remember("bar", showBar.input.checked);
    const waiting = hasEnded() ? people() : isAtEnd() && isPersons() ? [view.mover] : [];
    curtain.show(game.line, view, waiting);
    if (!isAway) study.follow(curtain.isDrawn ? newLine(game.line.game) : shownLine());
    draw();
  }

  function file() {
    const { side, rated } = standingNow();
    game = { ...game, filed: true, date: today() };
    noteHelp(game.line, "it has ended once already");
    if (side === undefined || (!wasEnded(game) && !moves().length)) return;
    const opponent = game.players[1 - side];
    profile.add({ ...finished(), id: game.id, side, opponent, helped: !rated });
  }

  function draw() {
    games.value = game.line.game;
    seats.show(view.sides);
    files.offer(seats.fileType);
    drawTable();
    drawButtons();
    drawStanding();
    shelf.show(game, about);
    onDrawn();
  }

  /** Behind the curtain, a person's secrets are not in the document at all. */
  function drawTable() {
    const { isDrawn } = curtain;
    const fault = isDrawn ? undefined : faultAt(game);
    if (isDrawn === stage.hasChildNodes()) fill(stage, !isDrawn && staged);
    status.show(game, view, state(), fault && `${markedMove(fault, view)} ${fault.comment}`);
    sheet.show(isDrawn ? { ...view, sheet: [] } : view, game.ply, game.review?.moves);
    sheet.element.hidden = isDrawn;
    review.show(game, view, !isDrawn && (hasEnded() || game.names !== null));
    if (isDrawn) return void (typed.value = "");
    table.show(view.look, view.position, mayMove());
    if (fault) table.point(fault.best);
    turnBar();
  }

  function drawButtons() {
    const { length } = view.sides;
    swap.hidden = length === 1;
    swap.textContent = length === 2 ? "Swap sides" : "Rotate seats";
    resignation.hidden = !people().length;
    resignation.textContent = about.plain ? "Resign" : "Give up";
    resignation.disabled = hasEnded();
    pause.hidden = people().length > 0 && !paused;
    pause.textContent = paused ? "Go on" : "Pause";
    hinting.disabled = !mayAdvise();
    for (const control of [flipping, ...steps.element.children]) control.disabled = curtain.isDrawn;
    typed.disabled = isOver() || curtain.isDrawn;
    showBar.element.hidden = !about.plain;
  }

  function drawStanding() {
    const [{ side, isStandard, text }, { strongest }] = [standingNow(), seats];
    const standard = { source: strongest, level: game.players[1 - side]?.level ?? 3 };
    const rate = () => begin(newLine(game.line.game), game.players.with(1 - side, standard));
    const offer = isStandard === false && button(`Play ${strongest}`, rate, { class: "link" });
    fill(standing, hasEnded() ? null : [text, " ", offer]);
  }

  function flip() {
    if (curtain.isDrawn) return;
    table.flip();
    turnBar();
  }

  function turnBar() {
    const own = game.line.viewer ?? (people().length === 1 ? people()[0] : 0);
    bar.turn((view.look.bottom ?? own) ^ table.flipped);
  }

  /** No advice is asked for a side whose hand the viewer may not see, since it would tell of it. */
  async function weigh(guard) {
    bar.element.hidden = !(showBar.input.checked && about.plain);
    if (bar.element.hidden) return;
    if (game.line.shared) bar.show({ text: "", share: 0.5 }, view);
    if (view.outcome) bar.show({ text: "", share: 1 - (view.outcome.winner ?? 0.5) }, view);
    else if (mayAdvise()) bar.show((await guard(advice("bar"))).evaluation, view);
  }

  async function reply(guard) {
    const due = Promise.all([dueMoves(), sleep(LEAST_THOUGHT)]);
    try {
      await advance(...(await guard(due))[0]);
    } catch (error) {
      if (error instanceof Refusal) update(() => ((paused = true), reseated(game)));
      throw error;
    }
  }

  async function dueMoves() {
    if (view.mover === CHANCE) return (await post("roll", game.line)).moves;
    return [(await post("move", { ...game.line, player: game.players[view.mover] })).move];
  }

  function advance(...added) {
    if (!isAtEnd()) noteHelp(game.line, TAKEN_BACK);
    const movers = view.mover === CHANCE ? game.movers : withMover(game, view.mover);
    const next = withMoves(ownLine(), [...shownLine().moves, ...added], { movers });
    return showMoves(next, isAtEnd() && game);
  }

  function showMoves(next, parent) {
    const showing = attempt(next, parent);
    moving = Promise.allSettled([showing]).then(() => (moving = null));
    return showing;
  }

  /** Another tab may have played on. Before the first move, this one can be a game of its own. */
  function ownLine() {
    if (!successorOf(game)) return game;
    if (hasPersonsMove(game) || about.hides) {
      noteHelp(game.line, "it was played on in another tab");
      return game;
    }
    const line = { ...game.line, deal: crypto.randomUUID() };
    noteHelp(line, helpWith(game.line));
    return { ...game, line };
  }

  /** Among people alone, the move that the line has next is only a step along it. */
  async function play(move) {
    const asked = view;
    while (moving) await moving;
    if (view !== asked) return null;
    if (move !== moves()[game.ply] || people().length < view.sides.length) return advance(move);
    const turn = view.sheet.findIndex((it, ply) => ply > game.ply && it.side !== CHANCE);
    return goTo(turn < 0 ? Infinity : turn);
  }

  async function playTyped() {
    if (!mayMove()) throw new Refusal("It is not your turn, so that move was not played.");
    const move = typed.value.trim();
    typed.value = "";
    if (!move) return;
    await play(move).catch((error) => {
      typed.value ||= error instanceof Refusal ? move : "";
      throw error;
    });
  }

  /** The line that it leaves stays on the shelf. A resignation is taken back by itself. */
  function undo() {
    const isOwn = ({ side }) => (people().length ? people().includes(side) : side !== CHANCE);
    const isResigned = isAtEnd() && game.resigned !== null;
    const ply = isResigned ? game.ply : view.sheet.slice(0, game.ply).findLastIndex(isOwn);
    if (ply < 0) return null;
    paused = !people().length;
    noteHelp(game.line, TAKEN_BACK);
    return showMoves(withMoves(game, moves().slice(0, ply)));
  }

  async function resign() {
    const [{ deal }, waiting] = [game.line, view.sheet.at(-1)?.side ?? 1];
    const mover = isAtEnd() && view.mover !== CHANCE ? view.mover : Number(waiting === 0);
    const side = [game.line.viewer, mover].filter((it) => people().includes(it));
    const resigned = (curtain.isDrawn ? side.at(-1) : side[0]) ?? people()[0];
    const [verb, name] = [resignation.textContent, view.sides[resigned]];
    if (!(await ask(`${verb} for ${name}, and end the game?`, `Yes, ${verb.toLowerCase()}`)))
      return;
    while (moving) await moving;
    if (game.line.deal !== deal || hasEnded()) return;
    const wasAtEnd = isAtEnd();
    startTask();
    settle(withMoves(game, moves(), { resigned }), game);
    if (!wasAtEnd) await attempt(game);
  }

  async function hint() {
    if (!mayAdvise()) return;
    const asked = view;
    noteHelp(game.line, "a hint was taken");
    drawStanding();
    const { move, label } = await advice("hint");
    if (asked !== view || moving) return;
    table.point(move);
    status.show(game, view, state(), `Try ${label}.`);
  }

  async function askForReview() {
    const { id, line } = game;
    const found = await post("review", finished());
    const isShown = () => game.id === id && game.line.viewer === line.viewer && !arriving;
    if (isShown()) await update(() => (isShown() ? { review: found } : {}));
  }

  /** Until a person has moved, or every side has, the players are still being chosen. */
  function moversSoFar() {
    const settled = hasPersonsMove(game) || about.sides.every((_, at) => game.movers[at].length);
    return settled ? game.movers : noMovers();
  }

  function changeSeats() {
    const players = seats.players(about);
    return update(() => ((paused = false), { players, movers: moversSoFar() }));
  }

  /** A game that is over, or in which each would see the other's hand, starts again. */
  async function swapSides() {
    const rotated = () => [game.players.at(-1), ...game.players.slice(0, -1)];
    const start = game.open ? null : game.line.start;
    if (about.hides || hasEnded()) return begin(newLine(game.line.game, start), rotated());
    const counts = hasPersonsMove(game) && standingNow().side !== undefined;
    const question = "Swap sides? The game goes on, but it will not count for your profile.";
    if (counts && !(await ask(question, "Yes, swap"))) return;
    await update(() => ({ players: rotated(), movers: moversSoFar() }));
  }

  async function enter(errand) {
    isAway = false;
    profile.load();
    if (errand?.opponent) return begin(newLine(errand.game), [{ source: PERSON }, errand.opponent]);
    if (errand) return open({ ...replayOf(errand), ply: 0 });
    while (moving) await moving;
    const saved = game ?? recall("game")?.game;
    const last = saved && restoredGame(successorOf(saved) ?? saved);
    const ply = last?.line.shared ? last.line.moves.length : last?.ply;
    const showing = last && show({ ...reseated(last), ply });
    const [{ reason }] = await Promise.allSettled([showing]);
    if (game || (reason && !(reason instanceof Refusal))) return showing;
    await begin(newLine(catalogue.games[0]), [{ source: PERSON }, null]); // that one is not offered
  }

  /** A move that is on its way still arrives, but nothing more is started. */
  function leave() {
    isAway = true;
    if (!moving) startTask();
  }

  return { element, enter, leave, isEmpty: () => !game, keys: { ...steps.keys, f: flip } };
}
