// Picking a game and a recipe that suits it, changing its settings, and starting a run.
import { command, explaining, get, latestOnly } from "./api.js";
import { ask, button, card, field, fill, form, html, note, once, setOptions } from "./dom.js";
import { GamePicker } from "./pickers.js";
import { recall, remember } from "./storage.js";

const LIMITS = ["minutes", "generations"];

export function recipeForm(catalogue, onStart) {
  let recipes = null;
  let inputs = [];
  const startTask = latestOnly();
  const games = new GamePicker(catalogue, () => offer({}));
  const recipe = html("select", { onchange: () => show({}) });
  const name = html("input", { maxlength: 60, autocomplete: "off" });
  const [summary, usual, further, changed] = [note(""), html("div"), html("div"), html("small")];
  const chosen = () => recipes.find((it) => it.name === recipe.value);
  const asSettings = (some) => Object.fromEntries(some.map(({ key, input }) => [key, input.value]));
  const isChanged = ({ input, value }) => input.value !== value;
  const isFurther = ({ key }) => key.includes(".");

  /** The best comes first. `typed` may have a recipe, and settings that differ from its own. */
  async function offer(typed) {
    choices.disabled = true;
    const asking = startTask()(get("recipes", { game: games.value }));
    const answer = await asking.catch(explaining((reason) => ({ recipes: [], reason })));
    recipes = answer.recipes;
    const options = recipes.map(({ name }, at) => [name, at ? name : `${name} (recommended)`]);
    setOptions(recipe, options, typed.recipe ?? null);
    choices.hidden = choices.disabled = !recipes.length;
    noRecipe.textContent = recipes.length ? "" : (answer.reason ?? "No recipe suits this game.");
    if (recipes.length) show(recipe.value === typed.recipe ? typed : {});
  }

  function show(typed) {
    const { settings, home, ...about } = chosen();
    const goHome = () => ((games.value = home), offer({ recipe: recipe.value }));
    const link = button("Use that game", goHome, { class: "link" });
    const isAway = home && home !== games.value;
    fill(summary, `${about.summary}.`, isAway ? [` It was made for ${home}. `, link] : null);
    name.placeholder = about.folder;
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
    remember("recipe", { recipe: recipe.value, game: games.value, name: name.value, settings });
  }

  async function start() {
    const settings = asSettings(inputs.filter((it) => LIMITS.includes(it.key) || isChanged(it)));
    const other = games.value === chosen().home ? null : games.value;
    const wanted = { recipe: recipe.value, game: other, name: name.value, settings };
    const { taken, free, run } = await command("runs", {
      ...wanted,
      asks: name.value.trim() !== "",
    });
    if (run) return onStart({ run });
    const question = `There is a run called ${taken} already, and it will be kept.`;
    if (!(await ask(question, `Start this one as ${free}`))) return false;
    await onStart(await command("runs", wanted));
  }

  async function load() {
    if (recipes) return;
    const saved = recall("recipe", {});
    const isOffered = catalogue.offers(saved.game);
    if (isOffered) games.value = saved.game;
    name.value = saved.name ?? "";
    await offer(isOffered ? saved : {});
  }

  const more = html("details", {}, html("summary", {}, "More settings", changed), further);
  const noRecipe = html("p", { class: "error" });
  const choices = html(
    "fieldset",
    { class: "stack recipe" },
    field("Recipe", recipe),
    summary,
    field("Name", name),
    usual,
    more,
    html("button", { class: "primary" }, "Start"),
  );
  const fields = form(once(start), games.element, noRecipe, choices);
  choices.addEventListener("input", (event) => event.target === recipe || save());
  return { element: card("A new run", fields), load };
}
