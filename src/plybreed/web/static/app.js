// Shows the view that the address names. A view is built once, and keeps its state while hidden.
import { get, showProblem } from "./api.js";
import { arenaView } from "./arena.js";
import { breedView } from "./breed.js";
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
if (!catalogue.offers(study.line?.game)) study.line = null;

function show(name, errand) {
  current?.leave?.();
  current = views[name] ??= BUILDERS[name](catalogue);
  document.querySelector("main").replaceChildren(current.element);
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  }
  return current.enter(errand);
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
    event.target.closest("dialog, input:not([type=checkbox]), select, textarea");
  const action = current.keys?.[event.key];
  if (action && !taken && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    action();
  }
});
follow();
