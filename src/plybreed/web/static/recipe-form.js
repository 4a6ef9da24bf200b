// Picking a recipe, changing its settings, and starting a run.
import { get, post } from "./api.js";
import { card, field, fill, form, html, note, setOptions } from "./dom.js";

const FIRST_RECIPE = "gomoku-scripts";
const LIMITS = ["minutes", "generations"];

export function recipeForm(catalogue, onStart) {
  let recipes = null;
  let inputs = [];
  const recipe = html("select", { onchange: show });
  const game = html("select");
  const name = html("input", {
    maxlength: 60,
    pattern: "\\w[\\w .\\-]*",
    title: "Letters, digits, spaces, dots and dashes",
  });
  const [summary, usual, further] = [note(""), html("div"), html("div")];
  const chosen = () => recipes.find((it) => it.name === recipe.value);

  function show() {
    const { settings, ...about } = chosen();
    summary.textContent = `${about.summary}.`;
    name.placeholder = about.name;
    setOptions(game, [...new Set([about.game, ...catalogue.games])], about.game);
    inputs = settings.map(({ key, value, meaning }) => {
      const input = html("input", {
        value,
        name: key,
        spellcheck: "false",
        placeholder: LIMITS.includes(key) && "no limit",
      });
      const element = html(
        "label",
        { class: "setting" },
        html("span", {}, html("code", {}, key), html("small", {}, meaning)),
        input,
      );
      return { key, value, input, element };
    });
    fill(
      usual,
      inputs.filter((it) => !it.key.includes(".")).map((it) => it.element),
    );
    fill(
      further,
      inputs.filter((it) => it.key.includes(".")).map((it) => it.element),
    );
  }

  async function start() {
    const wanted = inputs.filter(({ key, value, input }) =>
      LIMITS.includes(key) ? input.value.trim() : input.value !== value,
    );
    const settings = Object.fromEntries(wanted.map(({ key, input }) => [key, input.value]));
    const other = game.value === chosen().game ? null : game.value;
    await onStart(
      await post("runs", { recipe: recipe.value, game: other, name: name.value, settings }),
    );
  }

  async function load() {
    if (recipes) return;
    ({ recipes } = await get("recipes"));
    setOptions(
      recipe,
      recipes.map((it) => it.name),
      FIRST_RECIPE,
    );
    show();
  }

  const more = html("details", {}, html("summary", {}, "More settings"), further);
  const element = card(
    "A new run",
    form(
      start,
      field("Recipe", recipe),
      summary,
      field("Game", game),
      field("Name", name),
      usual,
      more,
      html("button", { class: "primary" }, "Start"),
    ),
  );
  return { element, load };
}
