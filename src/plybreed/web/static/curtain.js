// Handing the screen from one person to the next, in a game with secrets.
import { button, fill, html, singly } from "./dom.js";

export class Curtain {
  element = html("div", { class: "curtain", hidden: true });
  /** Whether the view holds secrets of someone who may not be the one at the screen. */
  isDrawn = false;
  #holder = null; // the deal and side of the person who last asked for the screen

  constructor(onHandOver) {
    this.onHandOver = onHandOver;
  }

  /** Nobody is known to be at the screen. */
  release() {
    this.#holder = null;
  }

  /** `waiting` are the people who may ask for the screen: the mover, or at the end all of them. */
  show({ deal, viewer, shared }, view, waiting) {
    if (waiting.length && !waiting.includes(viewer)) this.release();
    this.isDrawn = Boolean(shared) && view.private && this.#holder !== `${deal} ${viewer}`;
    const takers = shared ? waiting.filter((side) => this.isDrawn || side !== viewer) : [];
    const offer = (side) => {
      const take = () => {
        this.#holder = `${deal} ${side}`;
        return this.onHandOver(side);
      };
      return button(`Show what ${view.sides[side]} sees`, singly(take), { class: "primary" });
    };
    fill(
      this.element,
      html("p", {}, invitation(takers.map((side) => view.sides[side]))),
      takers.map(offer),
    );
    this.element.hidden = !(this.isDrawn || takers.length);
    this.element.classList.toggle("drawn", this.isDrawn);
  }
}

function invitation(names) {
  if (!names.length) return "The table is covered until it is a person's turn.";
  if (names.length > 1) return "Each person may look back over the game as they saw it.";
  return `Hand the screen to ${names[0]}. Everyone else should look away.`;
}
