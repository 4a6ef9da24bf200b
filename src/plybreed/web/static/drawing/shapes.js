// Where things lie in the drawing, whose unit is a hundredth of a cell, and the shapes of places.
import { svg } from "../dom.js";

export const CELL = 100;
const POINT_RADIUS = 11;
const THIN = 35; // a finger easily misses a place that is narrower

/** A look's y runs upwards, and a drawing's downwards. */
export function locator({ extent: [left, bottom, right, top] }, flipped) {
  return ([x, y]) =>
    flipped ? [CELL * (right - x), CELL * (y - bottom)] : [CELL * (x - left), CELL * (top - y)];
}

/** The place with its centre, width and height in the drawing, and which way a spike points. */
export function located(place, locate, flipped) {
  const [[x, y], [width, height]] = [
    locate(place.at),
    (place.size ?? [1, 1]).map((it) => it * CELL),
  ];
  const way = ({ "spike-up": -1, "spike-down": 1 }[place.shape] ?? 0) * (flipped ? -1 : 1);
  return { ...place, x, y, width, height, way, isThin: Math.min(width, height) < THIN };
}

/** Its outline, moved `inset` in from its sides. */
export function outline(place, inset, attributes) {
  const { x, y, shape, way } = place;
  const [rx, ry] = [place.width, place.height].map((it) => it / 2 - (place.isThin ? 0 : inset));
  if (shape === "circle" || shape === "point")
    return svg("ellipse", { cx: x, cy: y, rx, ry, ...attributes });
  if (shape === "hexagon" || way) {
    const corners = way
      ? [
          [-rx, -way * ry],
          [rx, -way * ry],
          [0, way * ry],
        ]
      : [0, 1, 2, 3, 4, 5].map((it) => hexagonCorner(it, rx, ry));
    const points = corners.map(([dx, dy]) => [x + dx, y + dy].map((it) => it.toFixed(1))).join(" ");
    return svg("polygon", { points, ...attributes });
  }
  const radius = shape === "rounded" ? Math.min(rx, ry, rx === ry ? 10 : 45) : 0;
  const box = { x: x - rx, y: y - ry, width: 2 * rx, height: 2 * ry, rx: radius };
  return svg("rect", { ...box, ...attributes });
}

/** How it is painted, where that is less than all that can be touched. Otherwise it is null. */
export function paintedPart(place, fill) {
  if (place.shape === "point")
    return svg("circle", { cx: place.x, cy: place.y, r: POINT_RADIUS, fill });
  return place.way ? outline(place, 0, { fill }) : null;
}

/** The place that a touch at this point means. Of several, it is a wanted one, and the nearest. */
export function placeAt(places, [x, y], isWanted) {
  const ranked = places
    .map((place) => {
      const [dx, dy] = [Math.abs(x - place.x), Math.abs(y - place.y)];
      const outside = Math.max(0, dx - place.width / 2, dy - place.height / 2);
      const wanted = isWanted(place.id);
      const isNear = outside <= (wanted && place.isThin ? THIN / 2 : CELL / 8);
      const yields = place.isThin ? !wanted : !wanted && outside > 0;
      const beyond = !wanted || place.isThin ? outside : outside - 1;
      return { place, isNear, rank: yields * 1e6 + beyond * 1e3 + Math.hypot(dx, dy) };
    })
    .filter((it) => it.isNear);
  return ranked.sort((a, b) => a.rank - b.rank)[0]?.place;
}

/** The next place from this one, in a direction such as [1, 0]. */
export function neighbour(places, from, [dx, dy]) {
  const ranked = places
    .map((place) => {
      const [x, y] = [place.x - from.x, place.y - from.y];
      const [ahead, aside] = [x * dx + y * dy, Math.abs(x * dy - y * dx)];
      return { place, ahead, rank: ahead + 6 * aside };
    })
    .filter((it) => it.ahead > 1);
  return ranked.sort((a, b) => a.rank - b.rank)[0]?.place ?? from;
}

function hexagonCorner(corner, rx, ry) {
  const angle = ((2 * corner + 1) * Math.PI) / 6;
  return [rx * Math.cos(angle), ry * Math.sin(angle)].map((it) => it / Math.cos(Math.PI / 6));
}
