// The Play view: a person or a player on each side.
import { Refusal, latestOnly, post } from "./api.js";
import { evaluationBar } from "./bar.js";
import { button, card, checkbox, fill, form, html, note, row, stepper } from "./dom.js";
import { gameFiles } from "./game-files.js";
import {
  freshGame,
  hasPersonsMove,
  noMovers,
  noteHelp,
  peopleIn,
  putBy,
  restoredGame,
  shelf,
  standingOf,
  today,
  withMover,
} from "./games.js";
import { MovePicker } from "./move-picker.js";
import { clamp } from "./numbers.js";
import { GamePicker, PERSON, PlayerPicker, nameOf } from "./pickers.js";
import { profilePanel } from "./profile.js";
import { reviewPanel } from "./review.js";
import { ALL_SIDES, CHANCE, newLine, sleep, study } from "./shared.js";
import { describeRolls, describeScores, describeTurn, scoreSheet } from "./sheet.js";
import { recall, remember } from "./storage.js";

const LEAST_THOUGHT = 250; // milliseconds, so that a reply can be seen to happen
const ADVISER_NODES = { bar: 20_000, hint: 200_000 };
const PEOPLE = ALL_SIDES.map(() => ({ source: PERSON }));
const GOING_ON = { resigned: null, score: null, returns: null, names: null, review: null };

export function playView(catalogue, onDrawn) {
  let game = null;
  let view = null;
  let about = null; // the facts of the game's rules
  let paused = false;
  let arriving = 0; // requests for another game than the one shown
  const startTask = latestOnly();

  const games = new GamePicker(catalogue, (name) => begin(newLine(name)));
  const seats = ALL_SIDES.map(
    (side) =>
      new PlayerPicker(`Side ${side + 1}`, catalogue, changeSeats, {
        person: true,
        onHome: (home) => begin(newLine(home)),
      }),
  );
  const picker = new MovePicker(play);
  const bar = evaluationBar();
  const sheet = scoreSheet(goTo);
  const steps = stepper((change) => goTo(game.ply + change));
  const profile = profilePanel(replay);
  const review = reviewPanel(askForReview, goTo);
  const files = gameFiles({ game: () => game.line.game, begin, replay, finished });
  const status = html("p", { class: "status", role: "status" });
  const [standing, putAside] = [note(""), html("div", { class: "shelf" })];
  const typed = html("input", {
    "aria-label": "Type a move",
    placeholder: "Type a move",
    autocomplete: "off",
  });
  const showBar = checkbox("Evaluation bar", recall("bar", false), () => refresh());
  const pause = button("Pause", () => ((paused = !paused), refresh()));
  const resignation = button("Resign", resign);
  const swap = button("Swap sides", swapSides);
  const seating = html("div", { class: "seats" });
  const handOver = button("", () =>
    refresh({ ...game, line: { ...game.line, viewer: view.mover } }),
  );

  const element = html(
    "div",
    { class: "with-board" },
    html(
      "div",
      { class: "board-column" },
      status,
      handOver,
      html("div", { class: "beside-bar" }, bar.element, picker.board.element),
      picker.choices,
    ),
    html(
      "div",
      { class: "panel" },
      card(
        null,
        games.element,
        seating,
        row(
          button("New game", () => begin(newLine(game.line.game)), { class: "primary" }),
          swap,
          resignation,
          pause,
        ),
        standing,
        putAside,
      ),
      card(
        null,
        sheet.element,
        steps.element,
        row(button("Undo", undo), button("Hint", hint), button("Flip", flip), showBar.element),
        form(playTyped, typed),
      ),
      review.element,
      files.element,
      profile.element,
    ),
  );
  review.element.hidden = handOver.hidden = true;

  const seated = ({ sides } = about) =>
    sides.map((_, at) => (seats[at].isLoaded ? seats[at].value : null));
  const people = () => peopleIn(game.players);
  const shownLine = () => ({ ...game.line, moves: game.line.moves.slice(0, game.ply) });
  const isAtEnd = () => game.ply === game.line.moves.length;
  const hasEnded = () =>
    view.ended || [game.resigned, game.score, game.returns].some((it) => it !== null);
  const isOver = () => Boolean(view.outcome) || (isAtEnd() && hasEnded());
  const isPersons = () => !isOver() && people().includes(view.mover);
  const mayMove = () => isPersons() && [undefined, null, view.mover].includes(game.line.viewer);
  const advice = (purpose) =>
    post("move", {
      ...shownLine(),
      seed: 1,
      player: { source: seats[0].strongest, nodes: ADVISER_NODES[purpose] },
    });

  function finished() {
    const { line, players, resigned, score, returns, date } = game;
    const names = players.map((it) => nameOf(it) || profile.name() || "Human");
    return { ...line, names: game.names ?? names, resigned, score, returns, date };
  }

  /**
   * With hidden information the server deals for one viewer, or for people who share the screen.
   * Any other audience needs a new game.
   */
  function dealtFor(next, rules) {
    if (!rules.hides) return next;
    const [{ line, players }, persons] = [next, peopleIn(next.players ?? seated(rules))];
    const shared = persons.length > 1 && !next.open;
    const isKept = shared && line.shared && persons.includes(line.viewer);
    const viewer = isKept ? line.viewer : shared || persons.length === 1 ? persons[0] : null;
    const isSame = shared ? line.shared : !line.shared && line.viewer === viewer;
    return isSame || line.start !== null || next.open
      ? { ...next, line: { ...line, viewer, shared } }
      : freshGame({ ...newLine(line.game), viewer, shared }, { players });
  }

  /** Shows `wanted`, which becomes the game only once the server has accepted it. */
  async function refresh(wanted = game) {
    const guard = startTask();
    const another = Number(wanted.line.game !== game?.line.game);
    countArriving(another);
    let next;
    [next, view, about] = await load(wanted, guard).finally(() => countArriving(-another));
    if (game && game.id !== next.id) putBy(game);
    shelf.remove(next.id);
    const line = { ...next.line, moves: view.sheet.map((it) => it.move) };
    game = { ...next, line, players: seated() };
    if (showBar.input.checked && about.plain && !game.kept) noteHelp(game, "the bar was shown");
    const thinking = isAtEnd() && !isOver() && !paused && !isPersons();
    await Promise.all([settle(thinking), weigh(guard), thinking && reply(guard)]);
  }

  async function load(wanted, guard) {
    const rules = await guard(catalogue.describe(wanted.line.game));
    const next = dealtFor({ ...wanted, players: oneEach(wanted.players, rules.sides) }, rules);
    const { line, ply, players } = next;
    const shown = await guard(post("position", { ...line, ply }));
    if (next.id !== game?.id || players !== game.players) {
      const loading = rules.sides.map((_, side) => seats[side].load(line.game, players?.[side]));
      await guard(Promise.all(loading));
      files.offer(seats[0].fileType);
      const [{ bottom }, [person, other]] = [shown.board, peopleIn(seated(rules))];
      picker.board.flipped = bottom !== null && other === undefined && bottom === 1 - person;
    }
    return [next, shown, rules];
  }

  /** Settings wait for another game, since a change to one would bring back the game shown. */
  function countArriving(change) {
    arriving += change;
    for (const setting of [...seats, showBar.input]) setting.disabled = arriving > 0;
  }

  /** Files a game that has just ended, saves it and draws it. None of that needs the server. */
  function settle(thinking) {
    const filing = hasEnded() && !game.kept && file();
    remember("game", { game });
    remember("bar", showBar.input.checked);
    study.follow(shownLine());
    draw(thinking);
    return filing;
  }

  function file() {
    const { side, rated } = standingOf(game, seats[0].strongest, about.plain);
    game = { ...game, kept: true, date: today() };
    if (side === undefined) return null;
    const opponent = game.players[1 - side];
    return profile.add({ ...finished(), id: game.id, side, opponent, helped: !rated });
  }

  function draw(thinking) {
    games.value = game.line.game;
    drawSeats();
    picker.show(view, mayMove());
    const fault = game.review?.moves.find((it) => it.ply === game.ply && it.judgement);
    if (fault) picker.point(fault.best);
    turnBar();
    sheet.show(view, game.ply, game.review?.moves);
    review.show(game, view, hasEnded() || game.names !== null);
    fill(
      status,
      isOver() && !view.outcome ? describeEnding() : describeTurn(view),
      thinking && (view.mover === CHANCE ? ", rolling…" : ", thinking…"),
      describeRolls(view),
      describeScores(view, view.outcome?.returns ?? (isOver() && game.returns)),
      game.names?.some((it) => it !== "?") && html("small", {}, game.names.join(" – ")),
      ...(game.ply ? [] : view.notes).map((text) => html("small", {}, text)),
    );
    status.dataset.state = isOver() ? "over" : thinking ? "thinking" : "waiting";
    typed.disabled = isOver();
    resignation.hidden = !people().length;
    resignation.textContent = about.plain ? "Resign" : "Give up";
    showBar.element.hidden = !about.plain;
    resignation.disabled = hasEnded();
    pause.hidden = people().length > 0 && !paused;
    pause.textContent = paused ? "Go on" : "Pause";
    drawStanding();
    onDrawn();
  }

  /** Where people share the screen, a curtain hides one's secrets until the next asks for theirs. */
  function drawSeats() {
    const { sides } = view;
    sides.forEach((name, side) => (seats[side].label = name));
    const elements = sides.map((_, side) => seats[side].element);
    if (seating.children.length !== sides.length) fill(seating, elements);
    seating.classList.toggle("many", sides.length > 2);
    swap.hidden = sides.length === 1;
    swap.textContent = sides.length === 2 ? "Swap sides" : "Rotate seats";
    handOver.hidden = !(isAtEnd() && isPersons() && !mayMove());
    handOver.textContent = `Show what ${sides[view.mover]} sees`;
    element.classList.toggle("curtained", !handOver.hidden);
  }

  function describeEnding() {
    if (!about.plain)
      return game.resigned === null ? "It ended here" : `${view.sides[game.resigned]} gives up`;
    if (game.resigned !== null) return `${view.sides[game.resigned]} resigns`;
    return game.score === 0.5 ? "A draw" : `${view.sides[1 - game.score]} wins`;
  }

  function drawStanding() {
    const { strongest } = seats[0];
    const { side, isStandard, text } = standingOf(game, strongest, about.plain);
    const standard = { source: strongest, level: game.players[1 - side]?.level ?? 3 };
    const rate = () => begin(newLine(game.line.game), game.players.with(1 - side, standard));
    const offer = isStandard === false && button(`Play ${strongest}`, rate, { class: "link" });
    fill(standing, game.kept ? null : [text, " ", offer]);
    const others = shelf.items.toReversed().map((it) => {
      const label = `Back to your game of ${it.line.game}, at ply ${it.line.moves.length}`;
      return button(label, () => refresh(it), { class: "link" });
    });
    fill(putAside, others);
  }

  function flip() {
    picker.board.flip();
    turnBar();
  }

  function turnBar() {
    const own = people().length === 1 ? people()[0] : 0;
    bar.turn((view.board.bottom ?? own) ^ picker.board.flipped);
  }

  async function reply(guard) {
    const due = Promise.all([dueMoves(), sleep(LEAST_THOUGHT)]);
    const [moves] = await guard(due).catch((error) => {
      if (error instanceof Refusal) draw(!(paused = true));
      throw error;
    });
    advance(...moves); // not awaited, so that a long game builds no chain of promises
  }

  async function dueMoves() {
    if (view.mover === CHANCE) return (await post("roll", game.line)).moves;
    return [(await post("move", { ...game.line, player: game.players[view.mover] })).move];
  }

  async function weigh(guard) {
    bar.element.hidden = !(showBar.input.checked && about.plain);
    if (bar.element.hidden || (view.mover === CHANCE && !view.outcome)) return;
    const ending = view.outcome && { text: "", share: 1 - (view.outcome.winner ?? 0.5) };
    const evaluation = ending || (await guard(advice("bar"))).evaluation;
    if (evaluation) bar.show(evaluation, view); // there is none that would tell a hidden hand
  }

  function advance(...moves) {
    if (!isAtEnd()) noteHelp(game, "a move was taken back");
    const line = { ...game.line, moves: [...shownLine().moves, ...moves] };
    const movers = view.mover === CHANCE ? game.movers : withMover(game, view.mover);
    return refresh({ ...game, ...GOING_ON, line, ply: line.moves.length, movers });
  }

  function play(move) {
    return advance(move).catch((error) => {
      if (error instanceof Refusal) refresh();
      throw error;
    });
  }

  async function playTyped() {
    if (!mayMove()) throw new Refusal("It is not your turn, so that move was not played.");
    const move = typed.value;
    typed.value = "";
    await play(move).catch((error) => {
      typed.value ||= error instanceof Refusal ? move : "";
      throw error;
    });
  }

  function resign() {
    startTask();
    const waiting = view.sheet.at(-1)?.side ?? 1;
    const mover = isAtEnd() && view.mover !== CHANCE ? view.mover : Number(waiting === 0);
    const resigned = people().length > 1 && people().includes(mover) ? mover : people()[0];
    const wasAtEnd = isAtEnd();
    game = { ...game, resigned, ply: game.line.moves.length };
    return Promise.all([settle(false), wasAtEnd || refresh()]);
  }

  function goTo(ply) {
    return refresh({ ...game, ply: clamp(ply, game.line.moves.length) });
  }

  function undo() {
    const own = view.sheet
      .slice(0, game.ply)
      .findLastIndex(({ side }) => people().includes(side) || !people().length);
    if (own < 0) return;
    paused = !people().length;
    noteHelp(game, "a move was taken back");
    const line = { ...game.line, moves: game.line.moves.slice(0, own) };
    return refresh({ ...game, ...GOING_ON, line, ply: own });
  }

  async function hint() {
    if (view.mover === CHANCE && !view.outcome) return;
    const asked = view;
    noteHelp(game, "a hint was taken");
    drawStanding();
    const { path, label } = await advice("hint");
    if (asked !== view || !path) return;
    picker.point(path);
    fill(status, `${describeTurn(view)}. Try ${label}.`, describeRolls(view));
  }

  async function askForReview() {
    const { id, line } = game;
    const found = await post("review", finished());
    if (!game.kept) noteHelp(game, "it was reviewed");
    const unchanged = game.id === id && String(game.line.moves) === String(line.moves);
    if (unchanged) await refresh({ ...game, review: found });
  }

  /** Until a person has moved, or every side has, the players are still being chosen. */
  function moversSoFar() {
    const settled = hasPersonsMove(game) || about.sides.every((_, at) => game.movers[at].length);
    return settled ? game.movers : noMovers();
  }

  function changeSeats() {
    paused = false;
    return refresh({ ...game, players: seated(), movers: moversSoFar() });
  }

  /** The game as it stood is put by, under its own id. */
  function swapSides() {
    if (hasPersonsMove(game) && !about.hides) noteHelp(game, "the sides were swapped");
    const [id, players] = [crypto.randomUUID(), [game.players.at(-1), ...game.players.slice(0, -1)]];
    return refresh({ ...game, id, players, movers: moversSoFar() });
  }

  function begin(line, players = null) {
    paused = false;
    return refresh(freshGame(line, { players }));
  }

  function replay(recorded, more = {}) {
    const { line, names = null, score = null, returns = null, resigned = null } = recorded;
    const ending = { score, returns, resigned, date: recorded.date ?? null };
    const facts = { names, ...ending, kept: true, open: true, players: PEOPLE };
    return refresh(freshGame(line, { ...facts, ...more }));
  }

  async function enter(errand) {
    profile.load();
    const saved = !game && recall("game");
    const current = game ?? (saved ? restoredGame(saved) : null);
    if (errand && saved) putBy(current);
    if (errand?.opponent) return begin(newLine(errand.game), [{ source: PERSON }, errand.opponent]);
    if (errand) return replay(errand, { ply: 0 });
    const showing = current && refresh({ ...current, players: [...current.players] });
    const [{ reason }] = await Promise.allSettled([showing]);
    if (game || (reason && !(reason instanceof Refusal))) return showing;
    if (current) putBy(current); // its game is one that this server does not offer
    await begin(newLine(catalogue.games[0]), [{ source: PERSON }, null]);
  }

  return { element, enter, leave: startTask, keys: { ...steps.keys, f: flip } };
}

/** The last of them takes any further sides, and a game for one has only the last that is named. */
function oneEach(players, sides) {
  if (!players || players.length === sides.length) return players;
  if (sides.length === 1) return [players.findLast(Boolean)];
  return sides.map((_, side) => players[Math.min(side, players.length - 1)]);
}
