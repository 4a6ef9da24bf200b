// Picking a recipe, changing its settings, and starting a run.
import { command, get } from "./api.js";
import { ask, card, field, fill, form, html, note, setOptions } from "./dom.js";
import { recall, remember } from "./storage.js";

const FIRST_RECIPE = "gomoku-scripts";
const LIMITS = ["minutes", "generations"];

export function recipeForm(catalogue, onStart) {
  let recipes = null;
  let inputs = [];
  const recipe = html("select", { onchange: () => show({}) });
  const game = html("select");
  const name = html("input", { maxlength: 60, autocomplete: "off" });
  const [summary, usual, further, changed] = [note(""), html("div"), html("div"), html("small")];
  const chosen = () => recipes.find((it) => it.name === recipe.value);
  const asSettings = (some) => Object.fromEntries(some.map(({ key, input }) => [key, input.value]));
  const isChanged = ({ input, value }) => input.value !== value;
  const isFurther = ({ key }) => key.includes(".");

  /** `typed` has any game and settings that differ from the recipe's own. */
  function show(typed) {
    const { settings, ...about } = chosen();
    summary.textContent = `${about.summary}.`;
    name.placeholder = about.name;
    setOptions(game, [...new Set([about.game, ...catalogue.games])], typed.game ?? about.game);
    inputs = settings.map(({ key, value, meaning }) => {
      const input = html("input", {
        value: typed.settings?.[key] ?? value,
        name: key,
        spellcheck: "false",
        autocomplete: "off",
        placeholder: LIMITS.includes(key) && "no limit",
      });
      const label = html("span", {}, html("code", {}, key), html("small", {}, meaning));
      return { key, value, input, element: html("label", { class: "setting" }, label, input) };
    });
    fill(
      usual,
      inputs.filter((it) => !isFurther(it)).map((it) => it.element),
    );
    fill(
      further,
      inputs.filter(isFurther).map((it) => it.element),
    );
    save();
  }

  function save() {
    const hidden = inputs.filter(isFurther).filter(isChanged);
    changed.textContent = hidden.length ? ` ${hidden.length} changed` : "";
    const settings = asSettings(inputs.filter(isChanged));
    remember("recipe", { recipe: recipe.value, game: game.value, name: name.value, settings });
  }

  async function start() {
    const settings = asSettings(inputs.filter((it) => LIMITS.includes(it.key) || isChanged(it)));
    const other = game.value === chosen().game ? null : game.value;
    const wanted = { recipe: recipe.value, game: other, name: name.value, settings };
    const { taken, free, run } = await command("runs", {
      ...wanted,
      asks: name.value.trim() !== "",
    });
    if (run) return onStart({ run });
    if (
      await ask(
        `There is a run called ${taken} already, and it will be kept.`,
        `Start this one as ${free}`,
      )
    )
      await onStart(await command("runs", wanted));
  }

  async function load() {
    const listed = recipes ?? (await get("recipes")).recipes;
    if (recipes) return;
    recipes = listed;
    const names = recipes.map((it) => it.name);
    const saved = recall("recipe", {});
    const isKnown = names.includes(saved.recipe);
    setOptions(recipe, names, isKnown ? saved.recipe : FIRST_RECIPE);
    name.value = saved.name ?? "";
    show(isKnown ? saved : {});
  }

  const more = html("details", {}, html("summary", {}, "More settings", changed), further);
  const fields = form(
    start,
    field("Recipe", recipe),
    summary,
    field("Game", game),
    field("Name", name),
    usual,
    more,
    html("button", { class: "primary" }, "Start"),
  );
  fields.addEventListener("input", (event) => event.target === recipe || save());
  return { element: card("A new run", fields), load };
}
