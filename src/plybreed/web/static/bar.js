// The evaluation bar. A side's share lies at its own end of the board.
import { html } from "./dom.js";

export function evaluationBar() {
  const [filling, figure] = [html("div"), html("span")];
  const attributes = { class: "bar", role: "img", "aria-label": "Evaluation", hidden: true };
  const element = html("div", attributes, filling, figure);

  function show({ text, share }, { board, sides }) {
    element.classList.toggle("reversed", board.bottom !== 0); // the first side is the dark one
    filling.style.height = `${100 * share}%`;
    figure.textContent = text;
    element.ariaLabel = `Evaluation for ${sides[0]}: ${text}`;
  }

  const turn = (bottomSide) => element.classList.toggle("turned", bottomSide === 1);
  return { element, show, turn };
}
