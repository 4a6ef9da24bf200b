// Building elements. Strings become text, and never markup.

const DOUBLE_PRESS = 400; // milliseconds

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** Replaces an element's children. Lists are flattened, and false and null are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((it) => it !== false && it != null));
  return element;
}

export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(label, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, label);
}

/** A handler that the second half of a double click does not reach. */
export function singly(action) {
  return (event) => (event.detail === 2 ? event.preventDefault() : action());
}

/**
 * A handler that starts or ends something. However it is set off, that happens again only a moment
 * after it is done, or at once if it failed or resolved to false.
 */
export function once(action) {
  let isBusy = false;
  return async (event) => {
    if (isBusy || event?.detail > 1) return;
    isBusy = true;
    try {
      if ((await action()) !== false) await new Promise((wake) => setTimeout(wake, DOUBLE_PRESS));
    } finally {
      isBusy = false;
    }
  };
}

export function form(action, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    return action();
  };
  const onclick = (event) => event.target.type === "submit" && singly(() => {})(event);
  return html("form", { onsubmit, onclick }, children);
}

/** Resolves to whether the person chose `yes`. */
export function ask(question, yes) {
  const answers = [
    button("Cancel", () => dialog.close(), { autofocus: true }),
    button(yes, () => dialog.close(yes), { class: "primary" }),
  ];
  const dialog = html("dialog", { "aria-label": yes }, html("p", {}, question), row(answers));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => (dialog.remove(), resolve(dialog.returnValue === yes))),
  );
}

/** Has the browser download it. */
export function saveFile({ name, text }) {
  const href = URL.createObjectURL(new Blob([text]));
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function field(label, control) {
  return html("label", { class: "field" }, html("span", {}, label), control);
}

export function checkbox(label, checked, onchange) {
  const input = html("input", { type: "checkbox", checked, onchange });
  return { input, element: html("label", { class: "check" }, input, label) };
}

/** `options` are values, or pairs of a value and its label. The choice is kept if it is still there. */
export function setOptions(select, options, wanted = select.value) {
  const pairs = options.map((it) => (Array.isArray(it) ? it : [it, it]));
  fill(
    select,
    pairs.map(([value, label]) => html("option", { value }, label)),
  );
  if (pairs.some(([value]) => String(value) === String(wanted))) select.value = wanted;
  return select;
}

export function row(...children) {
  return html("div", { class: "row" }, children);
}

export function card(title, ...children) {
  return html("section", { class: "card" }, title && html("h2", {}, title), children);
}

export function note(text) {
  return html("p", { class: "note" }, text);
}

/** A heading that ends in a space marks a column of numbers. */
export function table(headings, rows) {
  const cell = (tag) => (contents, column) =>
    html(tag, { class: headings[column].endsWith(" ") && "number" }, contents);
  return html(
    "div",
    { class: "scroll", tabindex: 0 },
    html(
      "table",
      {},
      html("thead", {}, html("tr", {}, headings.map(cell("th")))),
      html(
        "tbody",
        {},
        rows.map((cells) => html("tr", {}, cells.map(cell("td")))),
      ),
    ),
  );
}

/** The four buttons that step through something. `go` takes a change, which may be infinite. */
export function stepper(go) {
  const steps = [
    ["To the start", "M5 4v12M15 4l-7 6 7 6z", -Infinity, "Home"],
    ["Back", "M13 4l-7 6 7 6z", -1, "ArrowLeft"],
    ["Forward", "M7 4l7 6-7 6z", 1, "ArrowRight"],
    ["To the end", "M15 4v12M5 4l7 6-7 6z", Infinity, "End"],
  ];
  const buttons = steps.map(([title, d, change]) => {
    const icon = svg("svg", { viewBox: "0 0 20 20", class: "icon" }, svg("path", { d }));
    return button(icon, () => go(change), { title, "aria-label": title });
  });
  const keys = Object.fromEntries(steps.map(([, , change, key]) => [key, () => go(change)]));
  return { element: html("div", { class: "stepper" }, buttons), keys };
}
