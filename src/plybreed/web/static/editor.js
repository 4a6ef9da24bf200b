// Editing a player's scripts or weights, and matching the edit against the original.
import { post } from "./api.js";
import { button, card, field, fill, html, note, row } from "./dom.js";
import { links } from "./shared.js";

const MATCH_GAMES = 200;

export function brainEditor(subject, onEdit) {
  let owner = null;
  let original = {};
  let edits = {};
  const fields = html("div", { class: "weights" });
  const said = note("");
  const actions = [
    button("Match it against the original", match, { class: "primary" }),
    button("Save", save),
    button("Reset", reset),
  ];
  const element = card("Edit it", fields, row(actions), said);
  const edited = () => ({ ...subject().player, edits });

  /** Edits last for as long as `name` stays the same. */
  function show(name, editable) {
    if (name !== owner) edits = {};
    [owner, original] = [name, editable];
    element.hidden = !Object.keys(editable).length;
    fill(
      fields,
      Object.entries({ ...editable, ...edits }).map(([key, value]) =>
        field(key.replaceAll("_", " "), control(key, value)),
      ),
    );
    showState();
  }

  function control(key, value) {
    const isText = typeof value === "string";
    const input = isText
      ? html("textarea", { rows: 3, spellcheck: "false" }, value)
      : html("input", { type: "number", step: "any", value: Number(value.toPrecision(4)) });
    input.addEventListener("change", () => {
      edits[key] = isText ? input.value : input.valueAsNumber;
      if (edits[key] === original[key] || Number.isNaN(edits[key])) delete edits[key];
      showState();
      return onEdit();
    });
    return input;
  }

  function showState() {
    const changed = Object.keys(edits);
    for (const action of actions) action.disabled = !changed.length;
    said.textContent = changed.length
      ? `Changed: ${changed.join(", ")}.`
      : "Change a value, and the board follows.";
  }

  function reset() {
    edits = {};
    show(owner, original);
    return onEdit();
  }

  async function match() {
    const { game, player } = subject();
    await links.open(
      "arena",
      await post("events", { game, players: [edited(), player], games: MATCH_GAMES }),
    );
  }

  async function save() {
    const { source } = await post("save-edit", { game: subject().game, player: edited() });
    said.textContent = `Saved as ${source}.`;
  }

  return { element, show, edits: () => edits };
}
