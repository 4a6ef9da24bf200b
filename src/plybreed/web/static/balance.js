// A game's balance report. Every figure is the server's.
import { html, note, table } from "./dom.js";

export function balanceReport({ conclusions, tables }) {
  return [
    html(
      "ul",
      { class: "conclusions" },
      conclusions.map((it) => html("li", {}, it)),
    ),
    ...tables.map(({ headings, rows, labels }) =>
      table(
        headings.map((it, at) => (at < labels ? it : `${it} `)),
        rows,
      ),
    ),
    note("In brackets are 95% intervals."),
  ];
}
