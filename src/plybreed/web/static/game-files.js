// Pasted positions, and loading and downloading game files.
import { Refusal, post } from "./api.js";
import { button, field, form, html, row, setOptions } from "./dom.js";
import { newLine } from "./shared.js";

const MAX_BYTES = 1_000_000;

export function gameFiles({ game, begin, review, finished }) {
  let loaded = [];
  const position = html("textarea", { rows: 2, spellcheck: "false", required: true });
  const file = html("input", { type: "file", accept: ".pgn,.pdn,.psq", onchange: load });
  const list = html("select", { onchange: open });
  const listField = field("Its games", list);
  listField.hidden = true;

  async function load() {
    const [chosen] = file.files;
    if (!chosen) return;
    if (chosen.size > MAX_BYTES) throw new Refusal("The page takes game files of up to 1 MB.");
    const text = await chosen.text();
    file.value = "";
    loaded = (await post("read-games", { name: chosen.name, text, game: game() })).games;
    setOptions(
      list,
      loaded.map((it, at) => [at, `${at + 1}. ${it.names.join(" – ")} ${it.result}`]),
      0,
    );
    listField.hidden = loaded.length < 2;
    await open();
  }

  async function open() {
    const { line, names, error } = loaded[list.value];
    if (line) await review(line, names);
    if (error) throw new Refusal(error);
  }

  async function download() {
    const { name, text } = await post("write-game", finished());
    const href = URL.createObjectURL(new Blob([text]));
    html("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
  }

  const element = html(
    "details",
    { class: "card" },
    html("summary", {}, "Positions and game files"),
    form(
      () => begin(newLine(game(), position.value.trim())),
      field("A position, such as a FEN", position),
      row(html("button", {}, "Start from it"), button("Download this game", download)),
    ),
    field("Load a PGN, PDN or PSQ file", file),
    listField,
  );
  return { element };
}
