// The line above the Play board: whose turn it is, or how the game ended.
import { fill, html } from "./dom.js";
import { nameOf } from "./pickers.js";
import { CHANCE } from "./shared.js";
import { describeRolls, describeScores, describeTurn } from "./sheet.js";

export function statusLine() {
  const element = html("p", { class: "status", role: "status" });

  /** `state` is over, thinking, vacant or waiting. A `remark` is a hint, or a review's comment. */
  function show(game, view, state, remark) {
    const small = (text) => text && html("small", {}, text);
    fill(
      element,
      state === "over" && !view.outcome ? describeEnding(game, view) : describeTurn(view),
      state === "thinking" && (view.mover === CHANCE ? ", rolling…" : ", thinking…"),
      remark && html("span", { class: "remark" }, remark),
      state === "vacant" && html("span", { class: "error" }, describeVacancy(game, view)),
      describeRolls(view),
      describeScores(view, view.outcome?.returns ?? (state === "over" && game.returns)),
      game.names?.some((it) => it !== "?") && small(game.names.join(" – ")),
      game.ply ? null : view.notes.map(small),
    );
    element.dataset.state = state;
  }

  return { element, show };
}

function describeEnding({ resigned, score }, { sides, plain }) {
  if (resigned !== null) return `${sides[resigned]} ${plain ? "resigns" : "gives up"}`;
  if (!plain) return "It ended here";
  return score === 0.5 ? "A draw" : `${sides[1 - score]} wins`;
}

function describeVacancy({ players }, { mover, sides }) {
  return `${nameOf(players[mover])} has been deleted. Choose another player for ${sides[mover]}.`;
}
