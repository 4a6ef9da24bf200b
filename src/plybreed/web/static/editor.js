// Editing a player's scripts or weights, and matching the edit against the original.
import { command, explaining, latestOnly, post } from "./api.js";
import { button, card, field, fill, html, note, row, table } from "./dom.js";
import { brief, readNumber } from "./numbers.js";
import { links } from "./shared.js";
import { SharedList } from "./storage.js";

const MATCH_GAMES = 200;
const TYPING_PAUSE = 400; // milliseconds

/** By game and player: for each thing changed, its `text`, and its last good `value` or its `fault`. */
const drafts = new SharedList("drafts", 30);

export function brainEditor(subject, onEdit) {
  let id = null;
  let brain = { editable: {} };
  const fields = html("div", { class: "weights" });
  const [said, legend] = [note(""), html("div")];
  const usable = [
    button("Match it against the original", match, { class: "primary" }),
    button("Save", save),
  ];
  const undoing = button("Reset", reset);
  const actions = row(usable, undoing);
  const element = card("Edit it", fields, actions, said, legend);

  const changes = () =>
    Object.entries(drafts.find(id)?.changes ?? {}).filter(([key]) => key in brain.editable);
  const edits = () =>
    Object.fromEntries(
      changes().flatMap(([key, { value }]) => (value === undefined ? [] : [[key, value]])),
    );
  const edited = () => ({ ...subject().player, edits: edits() });
  const isWorth = (key) => key in (brain.worths ?? {});
  const shownWeight = (key) => (isWorth(key) ? brain.worths : brain.editable)[key];
  const originalText = (key) => brain.readable?.[key] ?? brief(shownWeight(key), 4);

  function show(name, explained) {
    [id, brain] = [name, explained];
    const keys = Object.keys(brain.editable).filter((key) => !brain.worths || isWorth(key));
    fill(fields, keys.map(control));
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
  }

  function control(key) {
    const draft = Object.fromEntries(changes())[key];
    const [text, isScript] = [draft?.text ?? originalText(key), Boolean(brain.readable)];
    const input = isScript
      ? html(
          "textarea",
          { rows: Math.min(text.split("\n").length + 1, 12), spellcheck: "false" },
          text,
        )
      : html("input", { inputmode: "decimal", value: text, title: brain.meanings[key] });
    const fault = html("div", { class: "error", role: "status" });
    const [owner, startTask] = [id, latestOnly()];
    let timer;

    async function check() {
      clearTimeout(timer);
      const typed = input.value;
      const reading = await startTask()(isScript ? readScript(typed) : readWeight(key, typed));
      if (owner !== id) return;
      const before = JSON.stringify(edits());
      keep(
        key,
        typed === originalText(key) ? null : { value: edits()[key], text: typed, ...reading },
      );
      showFault(input, fault, reading.fault);
      if (JSON.stringify(edits()) !== before) await onEdit();
    }

    input.addEventListener("change", check);
    input.addEventListener("input", () => {
      clearTimeout(timer);
      timer = setTimeout(check, TYPING_PAUSE);
    });
    showFault(input, fault, draft?.fault);
    const label = brain.pieces?.[key] ?? key.replaceAll("_", " ");
    return html("div", { class: isScript && "script" }, field(label, input), fault);
  }

  async function readScript(text) {
    const { script, fault } = await post("read-script", { game: subject().game, text });
    return fault ? { fault } : { value: script };
  }

  /** A piece's worth lies partly in tables, so an edit moves its own weight by the difference. */
  async function readWeight(key, text) {
    try {
      return { value: brain.editable[key] + readNumber(text, "a weight") - shownWeight(key) };
    } catch (error) {
      return explaining((message) => ({ fault: { message } }))(error);
    }
  }

  function keep(key, change) {
    const others = changes().filter(([name]) => name !== key);
    drafts.add({ id, changes: Object.fromEntries(change ? [...others, [key, change]] : others) });
    showState();
  }

  function showState() {
    const changed = changes().map(([key]) => key);
    const faulty = changes().some(([, it]) => it.fault);
    for (const action of usable) action.disabled = !changed.length || faulty;
    undoing.disabled = !changed.length;
    if (actions.hidden) said.textContent = "This player has no scripts or named weights to edit.";
    else if (faulty)
      said.textContent = "Until that is mended, the board shows the last edit that could be read.";
    else if (changed.length) said.textContent = `Changed: ${changed.join(", ")}.`;
    else said.textContent = "Change a value, and the board follows.";
  }

  function reset() {
    drafts.remove(id);
    show(id, brain);
    return onEdit();
  }

  async function match() {
    const { game, player } = subject();
    const event = await command("events", {
      game,
      players: [edited(), player],
      games: MATCH_GAMES,
    });
    await links.open("arena", event);
  }

  async function save() {
    const { source } = await post("save-edit", { game: subject().game, player: edited() });
    said.textContent = `Saved as ${source}.`;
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
