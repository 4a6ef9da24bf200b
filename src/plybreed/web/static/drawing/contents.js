// What a place holds: a piece, a number, seeds, or a stack of one side's pieces.
import { svg } from "../dom.js";
import { figure } from "./figures.js";
import { shown } from "./readings.js";
import { colourOf, inkOn } from "./scene.js";
import { CELL } from "./shapes.js";

const UNSEEN = { figure: "disc", label: "?", colour: "grey", side: null };
const MOST_SEEDS = 48;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

export function pieceOn(look, { shows = "number", holds }) {
  if (shows !== "piece" || holds === undefined || holds === 0) return null;
  return look.pieces[holds - 1] ?? UNSEEN;
}

export function isTaken({ holds }) {
  return holds !== undefined && holds !== 0 && holds !== "";
}

/** In words, for a screen reader. */
export function describeContents(look, place) {
  const piece = pieceOn(look, place);
  const owner = look.sides[piece ? piece.side : place.side]?.name ?? "";
  if (!isTaken(place)) return place.isThin ? "" : "empty";
  const kind = piece && (piece.label || (piece.figure === "disc" ? "piece" : piece.figure));
  return `${owner} ${kind ?? shown(place.holds)}`.trim();
}

export function drawContents(look, place) {
  const { shows = "number", holds, x, y, width, height } = place;
  const ink = inkOn(colourOf(look, place.colour) ?? colourOf(look, look.background));
  const piece = pieceOn(look, place);
  if (piece) return pieceAt(look, place, piece, [x, y], Math.min(width, height));
  if (shows === "piece" || holds === undefined || holds === "") return null;
  if (shows === "stack" && typeof holds === "number") return stack(look, place);
  if (shows === "seeds" && typeof holds === "number") return seeds(place, ink);
  const size = (Math.min(44, 135 / shown(holds).length) * Math.min(width, height)) / CELL;
  return svg("text", { class: "count", x, y, fill: ink, "font-size": size }, shown(holds));
}

/** Where a piece that is put on the place would lie. */
export function restingPoint(place) {
  if (place.shows !== "stack" || !place.way) return [place.x, place.y];
  return stackPoint(place, Math.min(Number(place.holds) || 0, roomOn(place) - 1));
}

/** Of a stack on a spike, the spot of its top piece. Any other place is its own. */
export function topOf(place) {
  if (place.shows !== "stack" || !place.way) return place;
  const [x, y] = restingPoint({ ...place, holds: Math.max(0, place.holds - 1) });
  return { ...place, x, y, height: place.width, shape: "circle", way: 0 };
}

function pieceAt(look, place, piece, [x, y], size, isOnTop = true) {
  const drawn = figure(piece, colourOf(look, piece.colour) ?? look.palette.grey);
  const scaled = svg("g", { transform: `scale(${size / CELL})` }, drawn);
  const marks = {
    class: `piece side-${piece.side} ${piece.figure ?? "disc"}`,
    "data-piece": isOnTop && place.id,
  };
  return svg("g", { ...marks, transform: `translate(${x} ${y})` }, scaled);
}

const roomOn = ({ width, height }) => Math.max(1, Math.floor(height / (0.94 * width)));

/** On a spike they lie from its base, and elsewhere about the middle. */
function stackPoint(place, at, count = 1) {
  const { x, y, way, width, height } = place;
  const step = 0.94 * Math.min(width, height);
  return [x, way ? y + way * ((at + 0.5) * step - height / 2) : y + (at - (count - 1) / 2) * step];
}

function stack(look, place) {
  const { holds, side = 0 } = place;
  const count = Math.max(0, Math.min(holds, roomOn(place)));
  return Array.from({ length: count }, (_, at) => {
    const isOnTop = at === count - 1;
    const piece = { side, colour: side, label: isOnTop && holds > count ? String(holds) : "" };
    const size = 1.1 * Math.min(place.width, place.height);
    return pieceAt(look, place, piece, stackPoint(place, at, count), size, isOnTop);
  });
}

/** They lie as in a sunflower, under their number. */
function seeds({ holds, x, y, width, height }, ink) {
  const count = Math.max(0, Math.min(holds, MOST_SEEDS));
  const unit = Math.min(width, height) / CELL;
  const spread = 1 / Math.sqrt(Math.max(count, 8));
  const [across, down] = [width / 2 - 16 * unit, height / 2 - 30 * unit];
  const drawn = Array.from({ length: count }, (_, at) => {
    const [reach, angle] = [spread * Math.sqrt(at + 0.4), at * GOLDEN_ANGLE];
    const [cx, cy] = [
      x + across * reach * Math.cos(angle),
      y + 14 * unit + down * reach * Math.sin(angle),
    ];
    return svg("circle", { class: `seed shade-${at % 4}`, cx, cy, r: 9.5 * unit });
  });
  const spot = { x, y: y - height / 2 + 24 * unit, "font-size": 32 * unit };
  return [drawn, svg("text", { class: "count", fill: ink, ...spot }, holds)];
}
