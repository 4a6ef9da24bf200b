// The Play view: a person against a player, two people, or two players to watch.
import { latestOnly, post } from "./api.js";
import { button, card, checkbox, clamp, fill, form, html, row, stepper } from "./dom.js";
import { gameFiles } from "./game-files.js";
import { MovePicker } from "./move-picker.js";
import { GamePicker, PERSON, PlayerPicker, nameOf } from "./pickers.js";
import { profilePanel } from "./profile.js";
import { CHANCE, newLine, recall, remember, study } from "./shared.js";
import { describeRolls, describeTurn, scoreSheet } from "./sheet.js";

const LEAST_THOUGHT = 250; // milliseconds, so that a reply can be seen to happen
const ADVISER_NODES = { bar: 20_000, hint: 200_000 };

const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

function freshGame(line, more = {}) {
  return {
    line: { ...line, deal: line.deal || crypto.randomUUID() },
    ply: line.moves.length,
    helped: false,
    resigned: null,
    kept: false,
    names: null,
    ...more,
  };
}

export function playView(catalogue) {
  let game = null;
  let view = null;
  let paused = false;
  let arriving = 0; // requests for another game than the one shown
  const startTask = latestOnly();

  const games = new GamePicker(catalogue, (name) => begin(newLine(name)));
  const seats = [0, 1].map(
    (side) => new PlayerPicker(`Side ${side + 1}`, catalogue, changeSeats, { person: true }),
  );
  const picker = new MovePicker(play);
  const sheet = scoreSheet(goTo);
  const steps = stepper((change) => goTo(game.ply + change));
  const profile = profilePanel((line) => review(line));
  const files = gameFiles({ game: () => game.line.game, begin, review, finished });
  const status = html("p", { class: "status", role: "status" });
  const typed = html("input", {
    "aria-label": "Type a move",
    placeholder: "Type a move",
    autocomplete: "off",
  });
  const bar = html("div", { class: "bar", role: "img", hidden: true }, html("div"), html("span"));
  const showBar = checkbox("Evaluation bar", false, () => refresh());
  const pause = button("Pause", () => ((paused = !paused), refresh()));
  const resign = button("Resign", () =>
    refresh({ ...game, ply: game.line.moves.length, resigned: people()[0] }),
  );

  const element = html(
    "div",
    { class: "with-board" },
    html(
      "div",
      { class: "board-column" },
      status,
      html("div", { class: "beside-bar" }, bar, picker.board.element),
      picker.choices,
    ),
    html(
      "div",
      { class: "panel" },
      card(
        null,
        games.element,
        seats.map((seat) => seat.element),
        row(
          button("New game", () => begin(newLine(game.line.game)), { class: "primary" }),
          button("Swap sides", swapSides),
          resign,
          pause,
        ),
      ),
      card(
        null,
        sheet.element,
        steps.element,
        row(
          button("Undo", undo),
          button("Hint", hint),
          button("Flip", () => picker.board.flip()),
          showBar.element,
        ),
        form(() => play(typed.value).then(() => (typed.value = "")), typed),
      ),
      files.element,
      profile.element,
    ),
  );

  const people = () => [0, 1].filter((side) => seats[side].value.source === PERSON);
  const movesMade = () => view.sheet.filter(({ side }) => side !== CHANCE).length;
  const shownLine = () => ({ ...game.line, moves: game.line.moves.slice(0, game.ply) });
  const advice = (purpose) =>
    post("move", {
      ...shownLine(),
      seed: 1,
      player: { source: seats[0].strongest, nodes: ADVISER_NODES[purpose] },
    });

  function finished() {
    const names = seats.map(({ value }) =>
      value.source === PERSON ? profile.name() || "Human" : nameOf(value),
    );
    return { ...game.line, names: game.names ?? names, resigned: game.resigned };
  }

  /** With hidden information the server deals for one viewer, so another needs a new game. */
  function dealtFor(next, players) {
    const { line } = next;
    if (!catalogue.hiding.includes(line.game)) return next;
    const persons = [0, 1].filter((side) => players[side]?.source === PERSON);
    const viewer = persons.length === 1 ? persons[0] : null;
    if (line.start !== null) return { ...next, line: { ...line, viewer } };
    return line.viewer === viewer ? next : freshGame({ ...newLine(line.game), viewer });
  }

  /** Shows `next`, which becomes the game only once the server has accepted it. */
  async function refresh(next = game, players = null) {
    const guard = startTask();
    next = dealtFor(next, players ?? seats.map((seat) => seat.value));
    const another = Number(next.line.game !== game?.line.game);
    countArriving(another);
    const shown = await load(next, players, guard).finally(() => countArriving(-another));
    game = { ...next, line: { ...next.line, moves: shown.sheet.map((it) => it.move) } };
    view = shown;
    const atEnd = game.ply === game.line.moves.length;
    const over = Boolean(view.outcome) || (atEnd && game.resigned !== null);
    const thinking = atEnd && !over && !paused && !people().includes(view.mover);
    game.helped ||= showBar.input.checked && !game.kept;
    draw(over, thinking);
    const chores = [weigh(guard), atEnd && over && keep(), thinking && reply(guard)];
    remember("game", { game, players: seats.map((seat) => seat.value) });
    await Promise.all(chores);
  }

  async function load({ line, ply }, players, guard) {
    const shown = await guard(post("position", { ...line, ply }));
    if (players || line.game !== game?.line.game) {
      await guard(Promise.all(seats.map((seat, side) => seat.load(line.game, players?.[side]))));
      const { bottom } = shown.board;
      picker.board.flipped = bottom !== null && bottom !== (people()[0] ?? bottom);
    }
    return shown;
  }

  /** Settings wait for another game, since a change to one would bring back the game shown. */
  function countArriving(change) {
    arriving += change;
    for (const setting of [...seats, showBar.input]) setting.disabled = arriving > 0;
  }

  function draw(over, thinking) {
    study.line = shownLine();
    games.value = game.line.game;
    seats.forEach((seat, side) => (seat.label = view.sides[side]));
    picker.show(view, !over && people().includes(view.mover));
    sheet.show(view.sheet, game.ply);
    const turn =
      over && !view.outcome ? `${view.sides[game.resigned]} resigns` : describeTurn(view);
    fill(
      status,
      turn,
      thinking && (view.mover === CHANCE ? ", rolling…" : ", thinking…"),
      describeRolls(view),
      game.names && html("small", {}, game.names.join(" – ")),
      ...(game.ply ? [] : view.notes).map((text) => html("small", {}, text)),
    );
    status.dataset.state = over ? "over" : thinking ? "thinking" : "waiting";
    typed.disabled = over;
    resign.hidden = people().length !== 1;
    resign.disabled = over || game.kept;
    pause.hidden = people().length > 0;
    pause.textContent = paused ? "Go on" : "Pause";
  }

  async function reply(guard) {
    const [moves] = await guard(Promise.all([dueMoves(), sleep(LEAST_THOUGHT)]));
    advance(...moves); // not awaited, so that a long game builds no chain of promises
  }

  async function dueMoves() {
    if (view.mover === CHANCE) return (await post("roll", game.line)).moves;
    return [(await post("move", { ...game.line, player: seats[view.mover].value })).move];
  }

  async function weigh(guard) {
    bar.hidden = !showBar.input.checked;
    if (bar.hidden || (view.mover === CHANCE && !view.outcome)) return;
    const ending = view.outcome && { text: "", share: 1 - (view.outcome.winner ?? 0.5) };
    const evaluation = ending || (await guard(advice("bar"))).evaluation;
    if (!evaluation) return; // it would tell what the other side holds
    const { text, share } = evaluation;
    const firstIsLight = view.board.bottom === 0;
    bar.classList.toggle("reversed", !firstIsLight);
    bar.firstChild.style.height = `${100 * share}%`;
    bar.lastChild.textContent = text;
    bar.setAttribute("aria-label", `Evaluation for ${view.sides[0]}: ${text}`);
  }

  async function keep() {
    const [side, ...others] = people();
    if (game.kept || side === undefined || others.length) return;
    game.kept = true;
    await profile.add({
      ...finished(),
      side,
      opponent: seats[1 - side].value,
      helped: game.helped,
    });
  }

  function advance(...moves) {
    const line = { ...game.line, moves: [...shownLine().moves, ...moves] };
    const helped = game.helped || game.ply < game.line.moves.length;
    return refresh({ ...game, line, ply: line.moves.length, resigned: null, helped, names: null });
  }

  function play(move) {
    game.helped ||= !people().includes(view.mover);
    return advance(move).catch((error) => {
      picker.show(view, people().includes(view.mover));
      refresh();
      throw error;
    });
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
    const line = { ...game.line, moves: game.line.moves.slice(0, own) };
    return refresh({ ...game, line, ply: own, resigned: null, helped: true });
  }

  async function hint() {
    if (view.mover === CHANCE && !view.outcome) return;
    const asked = view;
    game.helped = true;
    const { path, label } = await advice("hint");
    if (asked !== view || !path) return;
    picker.point(path);
    fill(status, `${describeTurn(view)}. Try ${label}.`, describeRolls(view));
  }

  function changeSeats() {
    game.helped ||= movesMade() > 1;
    return refresh();
  }

  function swapSides() {
    const helped = game.helped || movesMade() > 0;
    return refresh({ ...game, helped }, [seats[1].value, seats[0].value]);
  }

  function begin(line, players = null) {
    paused = false;
    return refresh(freshGame(line), players);
  }

  function review(line, names = null) {
    return refresh(freshGame(line, { kept: true, names }), [
      { source: PERSON },
      { source: PERSON },
    ]);
  }

  async function enter(errand) {
    profile.load();
    if (errand?.opponent) return begin(newLine(errand.game), [{ source: PERSON }, errand.opponent]);
    if (errand) return review(errand.line, errand.names).then(() => goTo(0));
    const players = seats.map((seat) => seat.value);
    if (game) return refresh(game, players);
    const saved = recall("game");
    const restoring = saved && refresh(saved.game, saved.players);
    await Promise.allSettled([restoring]); // its game may be one that this server does not offer
    await (game ? restoring : begin(newLine(catalogue.games[0]), [{ source: PERSON }, null]));
  }

  return {
    element,
    enter,
    leave: startTask,
    keys: { ...steps.keys, f: () => picker.board.flip() },
  };
}
