// The evaluation bar. A side's share lies at its own end of the board.
import { html } from "./dom.js";
import { isLight } from "./drawing/scene.js";

export function evaluationBar() {
  const [filling, figure] = [html("div"), html("span")];
  const attributes = { class: "bar", role: "img", "aria-label": "Evaluation", hidden: true };
  const element = html("div", attributes, filling, figure);

  function show({ text, share }, { look, sides }) {
    element.classList.toggle("reversed", !isLight(look.sides[0].colour));
    filling.style.height = `${100 * share}%`;
    figure.textContent = text;
    element.ariaLabel = `Evaluation for ${sides[0]}: ${text}`;
  }

  const turn = (bottomSide) => element.classList.toggle("turned", bottomSide === 1);
  return { element, show, turn };
}
