// Pasted positions and games, and loading and downloading game files.
import { Refusal, post } from "./api.js";
import { button, field, form, html, row, saveFile, setOptions } from "./dom.js";
import { newLine } from "./shared.js";

const MAX_BYTES = 1_000_000;
const PSQ = ".psq"; // which holds neither a result nor a date

export function gameFiles({ game, begin, replay, finished }) {
  let loaded = [];
  const position = html("textarea", { rows: 2, spellcheck: "false" });
  const file = html("input", { type: "file", accept: ".pgn,.pdn,.psq", onchange: load });
  const list = html("select", { onchange: open });
  const listField = field("Its games", list);
  const asPsq = button("As .psq", () => download(PSQ), { hidden: true });
  listField.hidden = true;

  async function paste() {
    if (!position.value.trim()) throw new Refusal("Paste a position or a game first.");
    checkSize(position.value.length);
    const { start, games } = await post("read-pasted", { text: position.value, game: game() });
    await (games ? offerGames(games) : begin(newLine(game(), start)));
  }

  async function load() {
    const [chosen] = file.files;
    if (!chosen) return;
    checkSize(chosen.size);
    const text = await chosen.text();
    file.value = "";
    await offerGames((await post("read-games", { name: chosen.name, text, game: game() })).games);
  }

  function offerGames(games) {
    loaded = games;
    const titles = games.map((it, at) => [at, `${at + 1}. ${it.names.join(" – ")} ${it.result}`]);
    setOptions(list, titles, 0);
    listField.hidden = games.length < 2;
    return open();
  }

  async function open() {
    const chosen = loaded[list.value];
    if (chosen.line) await replay(chosen);
    if (chosen.error) throw new Refusal(chosen.error);
  }

  async function download(suffix) {
    saveFile(await post("write-game", { ...finished(), suffix }));
  }

  const element = html(
    "details",
    { class: "card" },
    html("summary", {}, "Positions and game files"),
    form(
      paste,
      field("A position such as a FEN, or a game such as a PGN", position),
      row(
        html("button", {}, "Start from it"),
        button("Download this game", () => download(asPsq.hidden ? null : ".pgn")),
        asPsq,
      ),
    ),
    field("Load a PGN, PDN or PSQ file", file),
    listField,
  );
  return { element, offer: (fileType) => (asPsq.hidden = fileType !== PSQ) };
}

function checkSize(size) {
  if (size > MAX_BYTES) throw new Refusal("The page takes game files of up to 1 MB.");
}
