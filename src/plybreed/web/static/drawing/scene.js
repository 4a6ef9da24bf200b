// A look's things as they are in one position.
import { readerOf } from "./readings.js";

export function isOnBoard({ kind }) {
  return ["place", "line", "label"].includes(kind);
}

/** Each thing has an `id` that is the same in every position. */
export function sceneOf(look, position) {
  const read = readerOf(look, position);
  const things = look.things
    .map((thing, id) => ({ ...thing, id }))
    .filter((thing) => !("when" in thing) || read(thing.when))
    .map((thing) => Object.fromEntries(Object.entries(thing).map(([key, it]) => [key, read(it)])));
  const board = things.filter(isOnBoard);
  const beside = things.filter((it) => !isOnBoard(it));
  for (const row of beside.filter((it) => it.kind === "cards")) {
    const isMovers = row.side === position.mover;
    row.cards = row.cards
      .map((name, at) => ({
        id: `${row.id}.${at}`,
        name: name === null ? null : `${name}`,
        isMovers,
      }))
      .filter((it) => it.name !== "");
  }
  return {
    look,
    board,
    beside,
    places: board.filter((it) => it.kind === "place"),
    cards: beside.flatMap((it) => it.cards ?? []),
    scores: read(look.scores) ?? position.scores ?? [],
  };
}

/** Always `#rrggbb`, or null for none. */
export function colourOf(look, colour) {
  if (typeof colour === "number") return look.sides[colour]?.colour ?? null;
  if (Object.hasOwn(look.palette, colour)) return look.palette[colour];
  return /^#[0-9a-f]{6}$/i.test(colour) ? colour : null;
}

export function isLight(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 0.299 * red + 0.587 * green + 0.114 * blue > 135;
}

/** What shows well on that colour. */
export function inkOn(colour) {
  return isLight(colour) ? "#26231f" : "#fbf3df";
}
