// Shows the view that the address names. A view is built once, and keeps its state while hidden.
import { Refusal, get, showProblem } from "./api.js";
import { arenaView } from "./arena.js";
import { breedView } from "./breed.js";
import { html } from "./dom.js";
import { insideView } from "./inside.js";
import { playView } from "./play.js";
import { links, study } from "./shared.js";
import { treeView } from "./tree.js";

const BUILDERS = {
  play: playView,
  breed: breedView,
  inside: insideView,
  tree: treeView,
  arena: arenaView,
};
const views = {};
let current = null;

addEventListener("unhandledrejection", showProblem);
const catalogue = await get("games");
const baseName = (title) => title?.split(",")[0];
catalogue.offers = (title) => catalogue.games.some((it) => baseName(it) === baseName(title));
const described = new Map();
/** A game's `sides` and `teams`, whether it `hides` anything, and whether it is a `plain` duel. */
catalogue.describe = async (game) => {
  if (!described.has(game)) described.set(game, await get("game", { game }));
  return described.get(game);
};
if (!catalogue.offers(study.line?.game)) study.line = null;

/** Its controls are disabled until it has something for them to act on. */
function build(name) {
  const frame = html("fieldset", { class: "view", disabled: true });
  const enable = () => (frame.disabled = false);
  const view = BUILDERS[name](catalogue, enable);
  frame.append(view.element);
  return { ...view, frame, enable };
}

async function show(name, errand) {
  current?.leave?.();
  const view = (current = views[name] ??= build(name));
  document.querySelector("main").replaceChildren(view.frame);
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  }
  try {
    await view.enter(errand);
    view.enable();
  } catch (error) {
    if (error instanceof Refusal) view.enable(); // so that another choice can be made
    throw error;
  }
}

function follow() {
  const name = location.hash.slice(1);
  show(Object.hasOwn(BUILDERS, name) ? name : "play");
}

links.open = (name, errand) => {
  history.pushState(null, "", `#${name}`);
  return show(name, errand);
};
addEventListener("hashchange", follow);
addEventListener("keydown", (event) => {
  const taken =
    event.defaultPrevented ||
    current.frame.disabled ||
    current.isEmpty?.() ||
    event.target.closest("dialog, input:not([type=checkbox]), select, textarea");
  const action = current.keys?.[event.key];
  if (action && !taken && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    action();
  }
});
follow();
