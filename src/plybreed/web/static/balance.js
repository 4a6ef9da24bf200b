// A game's balance report. Every figure is the server's.
import { html, note, table } from "./dom.js";

/** A study that was stopped may have two: the variants that were done, and the one that was not. */
export function balanceReports({ reports }) {
  return [reports.map(balanceReport), note("In brackets are 95% intervals.")];
}

function balanceReport({ title, conclusions, tables }) {
  return [
    html("h2", {}, title),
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
  ];
}
