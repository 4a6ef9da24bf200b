// Pieces, counters and dice. A figure is drawn about 0, 0, to fill a cell of 100 by 100.
import { svg } from "../dom.js";
import { inkOn, isLight } from "./scene.js";

const FOOT = "M-27 39v-5q0-6 7-6h40q7 0 7 6v5z";
const ball = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

// Each chessman's parts from the back to the front, and then the lines that are drawn on it.
const CHESSMEN = {
  pawn: [
    ["M-17 29q11-14 11-32h12q0 18 11 32z", "M-14-1q0-6 6-7h16q6 1 6 7z", ball(0, -19, 12.5)],
    "",
  ],
  rook: [
    ["M-18 29l4-43h28l4 43z", "M-14-13l-8-7v-16h10v7h7v-7h10v7h7v-7h10v16l-8 7z"],
    "M-13-13h26",
  ],
  knight: [
    [
      "M-18 29c0-15 16-19 17-33-5 5-11 5-15 9-3 4-6 7-10 4-5-1-9-5-7-11 6-9 8-17 15-23l-1-11 9 7 5-9 4 10c22 3 27 27 25 57z",
    ],
    "M-16-16l2-2M-27 1l1-1M7-19c9 7 11 22 11 38",
  ],
  bishop: [
    [
      "M-17 29q9-7 9-17h16q0 10 9 17z",
      "M0-31c-12 9-19 18-19 27 0 7 4 11 9 14h20c5-3 9-7 9-14 0-9-7-18-19-27z",
      "M-15 16v-2q0-5 5-5h20q5 0 5 5v2z",
      ball(0, -35, 5),
    ],
    "M8-17-2-4",
  ],
  queen: [
    [
      "M-19 29l-3-14-11-36 15 22 1-31 11 28 6-31 6 31 11-28 1 31 15-22-11 36-3 14z",
      ball(-33, -24, 4.5),
      ball(-17, -33, 4.5),
      ball(0, -36, 4.5),
      ball(17, -33, 4.5),
      ball(33, -24, 4.5),
    ],
    "M-19 17q19-6 38 0",
  ],
  king: [
    [
      "M-3-43h6v6h6v6h-6v12h-6v-12h-6v-6h6z",
      "M0-23c-10 0-11 12 0 30 11-18 10-30 0-30z",
      "M-19 29l-2-13c-20-14-13-31 1-31 10 0 17 9 20 19 3-10 10-19 20-19 14 0 21 17 1 31l-2 13z",
    ],
    "M-19 17q19-6 38 0M0 5v8",
  ],
};
const CROWN = "M-22 14-27-13-12-1 0-20 12-1 27-13 22 14z";
const STROKES = { cross: "M-27-27 27 27M27-27-27 27", ring: ball(0, 0, 29) };
// By face: the places of its pips, in three rows of three.
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export function figure({ figure: kind, label = "" }, colour) {
  const [ink, edge] = [inkOn(colour), isLight(colour) ? "#3a3126" : "#0b0a09"];
  const body = { fill: colour, stroke: edge, "stroke-width": 3, "stroke-linejoin": "round" };
  const line = (d, stroke, width) =>
    svg("path", { d, fill: "none", stroke, "stroke-width": width, "stroke-linecap": "round" });
  const size = Math.min(50, 115 / [...label].length);
  const text = label && svg("text", { fill: ink, "font-size": size }, label);
  if (Object.hasOwn(STROKES, kind))
    return [line(STROKES[kind], edge, 17), line(STROKES[kind], colour, 12)];
  if (Object.hasOwn(CHESSMEN, kind)) {
    const [parts, lines] = CHESSMEN[kind];
    return [[...parts, FOOT].map((d) => svg("path", { d, ...body })), line(lines, ink, 2.6)];
  }
  if (kind === "cube")
    return [svg("rect", { x: -36, y: -36, width: 72, height: 72, rx: 13, ...body }), text];
  const crown = kind === "crowned" && svg("path", { d: CROWN, fill: ink });
  return [svg("circle", { r: 42, ...body }), crown || text];
}

/** A face above 6 is written out, and so is one that is hidden. */
export function die(face) {
  const pip = (at) => svg("circle", { cx: 8 * (at % 3) + 8, cy: 8 * Math.floor(at / 3) + 8, r: 3 });
  const label = face === null ? "A hidden die" : `A die that shows ${face}`;
  return svg(
    "svg",
    { class: "die", viewBox: "0 0 32 32", role: "img", "aria-label": label },
    svg("rect", { x: 1, y: 1, width: 30, height: 30, rx: 6 }),
    PIPS[face]?.map(pip) ?? svg("text", { x: 16, y: 17 }, String(face ?? "?")),
  );
}
