// Editing a player's scripts or weights, and matching the edit against the original.
import { Refusal, command, explaining, post } from "./api.js";
import { button, card, field, fill, form, html, note, once, row, table } from "./dom.js";
import { brief, count, readNumber } from "./numbers.js";
import { links } from "./shared.js";
import { SharedList } from "./storage.js";

const MATCH_GAMES = 200;
const MOST_WEIGHT = 1e6;
const TYPING_PAUSE = 400; // milliseconds

/**
 * By game and player: the id of the brain that was its `base`, and its `changes`. Each has its `text`
 * and its last good `value`, and either `isUnread` or may have a `fault`.
 */
const drafts = new SharedList("drafts", 30);

export function brainEditor({ onEdit, onSave }) {
  let [id, subject] = [null, null];
  let brain = { editable: {} };
  let controls = new Map();
  let timer;
  const fields = html("div", { class: "weights" });
  const [said, legend] = [html("p", { class: "note", role: "status" }), html("div")];
  const name = html("input", { maxlength: 60, autocomplete: "off", placeholder: "optional" });
  const matching = button("Match it against the original", once(match), { class: "primary" });
  const saving = html("button", {}, "Save");
  const undoing = button("Reset", reset);
  const actions = html(
    "div",
    { class: "stack tight", hidden: true },
    row(matching, undoing),
    form(save, row(field("Save it as", name), saving)),
  );
  const element = card("Edit it", fields, actions, said, legend);

  const changes = () =>
    Object.entries(drafts.find(id)?.changes ?? {}).filter(([key]) => key in brain.editable);
  const changeOf = (key) => drafts.find(id)?.changes[key];
  const edits = () =>
    Object.fromEntries(
      changes().flatMap(([key, { value }]) => (value === undefined ? [] : [[key, value]])),
    );
  const edited = () => ({ ...subject.player, edits: edits() });
  const isWorth = (key) => key in (brain.worths ?? {});
  const isInherited = () => changes().length > 0 && (drafts.find(id).base ?? brain.id) !== brain.id;
  const shownWeight = (key) => (isWorth(key) ? brain.worths : brain.editable)[key];
  const originalText = (key) => brain.readable?.[key] ?? brief(shownWeight(key), 4);
  const labelOf = (key) => brain.labels[key].replaceAll("_", " ");

  /** `wanted` has the game and the player. */
  function show(wanted, explained) {
    [id, subject, brain] = [`${wanted.game} ${wanted.player.source}`, wanted, explained];
    const keys = Object.keys(brain.editable).filter((key) => !brain.worths || isWorth(key));
    if (isInherited()) for (const [key, it] of changes()) keep(key, { ...it, isUnread: true });
    controls = new Map(keys.map((key) => [key, control(key)]));
    fill(
      fields,
      [...controls.values()].map((it) => it.element),
    );
    const sensors = Object.entries(brain.sensors ?? {}).map(([call, it]) => [
      html("code", {}, call),
      it,
    ]);
    const summary = html("summary", {}, "What a script can use");
    fill(
      legend,
      sensors.length > 0 && html("details", {}, summary, table(["Name", "Meaning"], sensors)),
    );
    actions.hidden = !keys.length;
    showState();
    readLater();
  }

  /** What is typed is kept at once, and read after a pause or before it is used. */
  function control(key) {
    const [text, isScript] = [changeOf(key)?.text ?? originalText(key), Boolean(brain.readable)];
    const input = isScript
      ? html(
          "textarea",
          { rows: Math.min(text.split("\n").length + 1, 12), spellcheck: "false" },
          text,
        )
      : html("input", { inputmode: "decimal", value: text, title: brain.meanings[key] });
    const fault = html("div", { class: "error", role: "status" });
    input.addEventListener("input", () => {
      keep(key, { value: changeOf(key)?.value, text: input.value, isUnread: true });
      readLater();
    });
    showFault(input, fault, changeOf(key)?.fault);
    const element = html("div", { class: isScript && "script" }, field(labelOf(key), input), fault);
    return { element, input, fault };
  }

  function readLater() {
    clearTimeout(timer);
    timer = setTimeout(readAll, TYPING_PAUSE);
  }

  async function readAll() {
    clearTimeout(timer);
    for (let unread; (unread = changes().find(([, it]) => it.isUnread));) await read(...unread);
  }

  async function read(key, { text, value }) {
    const owner = id;
    const reading = await (brain.readable ? readScript(text) : readWeight(key, text)).catch(
      explaining((message) => ({ fault: { message } })),
    );
    if (owner !== id || changeOf(key)?.text !== text) return;
    const before = JSON.stringify(edits());
    keep(key, text === originalText(key) ? null : { value, text, ...reading });
    const shown = controls.get(key);
    if (shown) showFault(shown.input, shown.fault, reading.fault);
    if (JSON.stringify(edits()) !== before) onEdit();
  }

  async function readScript(text) {
    const { script, fault } = await post("read-script", { game: subject.game, text });
    return fault ? { fault } : { value: script };
  }

  /** A piece's worth lies partly in tables, so an edit moves its own weight by the difference. */
  async function readWeight(key, text) {
    const value = brain.editable[key] + readNumber(text, "a weight") - shownWeight(key);
    if (Math.abs(value) > MOST_WEIGHT)
      throw new Refusal(`A weight must be within ${count(MOST_WEIGHT)} of 0.`);
    return { value };
  }

  function keep(key, change) {
    const all = { ...Object.fromEntries(changes()), [key]: change };
    const base = changes().length ? drafts.find(id).base : brain.id;
    if (!change) delete all[key];
    drafts.add({ id, base, changes: all });
    showState();
  }

  function showState() {
    const changed = changes().map(([key]) => labelOf(key));
    const faulty = changes().some(([, it]) => it.fault);
    matching.disabled = saving.disabled = !changed.length || faulty;
    undoing.disabled = !changed.length;
    const whose = isInherited() ? " You made these changes to an earlier player of this name." : "";
    const phase = brain.worths ? " These are the worths in mid-game." : "";
    if (actions.hidden) said.textContent = "This player has no scripts or named weights to edit.";
    else if (faulty)
      said.textContent = "Until that is mended, the board shows the last edit that could be read.";
    else if (changed.length) said.textContent = `Changed: ${changed.join(", ")}.${whose}`;
    else said.textContent = `Change a value, and the board follows.${phase}`;
  }

  function reset() {
    drafts.remove(id);
    show(subject, brain);
    return onEdit();
  }

  /** Whether there is an edit with no fault, once all that was typed has been read. */
  async function isReady() {
    await readAll();
    return !saving.disabled;
  }

  async function match() {
    if (!(await isReady())) return false;
    const players = [edited(), subject.player];
    const event = await command("events", { game: subject.game, players, games: MATCH_GAMES });
    await links.open("arena", event);
  }

  async function save() {
    if (!(await isReady())) return;
    const wanted = { game: subject.game, player: edited(), name: name.value };
    const typed = JSON.stringify(changes());
    const { source } = await post("save-edit", wanted);
    await onSave();
    if (JSON.stringify(changes()) === typed)
      said.textContent = `Saved as ${source}, which is now in the lists of players.`;
  }

  return { element, show, edits };
}

/** With the row that holds it, and a mark at its place. */
function showFault(input, element, fault) {
  input.ariaInvalid = fault ? "true" : null;
  if (fault?.offset === undefined) return fill(element, fault?.message);
  const characters = [...input.value];
  const before = characters.slice(0, fault.offset).join("").split("\n").at(-1);
  const [, place, after] = characters
    .slice(fault.offset)
    .join("")
    .match(/^(\w+|.?)(.*)/u);
  fill(element, fault.message, html("code", {}, before, html("mark", {}, place || " "), after));
}
