// What the browser keeps over a reload. Nothing here throws when its storage is full or forbidden.

const PREFIX = "plybreed.";
const [TAB, BROWSER] = ["sessionStorage", "localStorage"];

function attempt(action, otherwise = null) {
  try {
    return action();
  } catch {
    return otherwise;
  }
}

const read = (store, key) => attempt(() => JSON.parse(window[store].getItem(PREFIX + key)));
const erase = (store, key) => attempt(() => window[store].removeItem(PREFIX + key));

/** Returns whether there was room. */
function write(store, key, value) {
  return attempt(() => (window[store].setItem(PREFIX + key, JSON.stringify(value)), true), false);
}

const unwritten = new Map();

/** A tab has its own, and a new tab starts from the latest of any. */
export function recall(key, otherwise) {
  return unwritten.get(key) ?? read(TAB, key) ?? read(BROWSER, key) ?? otherwise;
}

export function remember(key, value) {
  if (!write(BROWSER, key, value)) erase(BROWSER, key);
  if (write(TAB, key, value)) return unwritten.delete(key);
  erase(TAB, key);
  unwritten.set(key, value);
}

/** Resolves to the result of a request to IndexedDB, once `event` comes, or to null if it fails. */
function outcomeOf(request, target, event) {
  return new Promise((resolve) => {
    target.addEventListener(event, () => resolve(request.result ?? null));
    for (const fault of ["error", "abort"]) target.addEventListener(fault, () => resolve(null));
  });
}

const database = await attempt(() => {
  const opening = indexedDB.open("plybreed");
  opening.onupgradeneeded = () => opening.result.createObjectStore("spilt", { keyPath: "key" });
  return outcomeOf(opening, opening, "success");
});

async function inDatabase(action) {
  return attempt(() => {
    const transaction = database.transaction("spilt", "readwrite");
    return outcomeOf(action(transaction.objectStore("spilt")), transaction, "complete");
  });
}

/** Entries for which localStorage had no room. IndexedDB has far more, but is written later. */
const spilt = new Map((await inDatabase((it) => it.getAll()))?.map((it) => [it.key, it]));
const unsaved = new Set(); // the keys of those that only this page holds
const watchers = [];
const tellWatchers = () => watchers.forEach((watcher) => watcher());
let latestTime = 0;

addEventListener("storage", tellWatchers);
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

/** Whether something would be lost with this page, as the browser has no room for it anywhere. */
export const isOutOfRoom = () => unsaved.size > 0;

/** `watcher` is called when another tab changes a list, or a write has waited for the database. */
export const watchStorage = (watcher) => watchers.push(watcher);

/** Resolves to whether the entry will outlast the page. */
async function save(entry) {
  const { key } = entry;
  if (write(BROWSER, key, entry)) return (unspill(key), true);
  spilt.set(key, entry);
  const isSaved = Boolean(await inDatabase((it) => it.put(entry)));
  if (isSaved) unsaved.delete(key);
  else if (spilt.has(key)) unsaved.add(key);
  tellWatchers();
  return isSaved;
}

function unspill(key) {
  unsaved.delete(key);
  if (spilt.delete(key)) inDatabase((it) => it.delete(key));
}

/**
 * A list that all tabs share, of items with an `id`. Only the latest `most` stay.
 * Each item has a key of its own, so that two tabs that write at once lose nothing.
 */
export class SharedList {
  #parsed = new Map(); // by key: the stored text, and its entry

  constructor(name, most = Infinity) {
    Object.assign(this, { name, most });
    const whole = read(BROWSER, name); // as an earlier release kept it
    erase(BROWSER, name);
    if (Array.isArray(whole)) for (const item of whole) this.add(item);
  }

  /** The oldest first. */
  get items() {
    const start = this.#keyOf("");
    const stored = attempt(() => Object.keys(localStorage), []).map((it) => it.replace(PREFIX, ""));
    const keys = new Set([...stored, ...spilt.keys()].filter((it) => it.startsWith(start)));
    const entries = [...keys].map((key) => this.#entry(key)).filter((it) => it?.item);
    return entries.sort((a, b) => a.time - b.time).map((it) => it.item);
  }

  find(id) {
    return this.#entry(this.#keyOf(id))?.item;
  }

  /** The ids in `outdated` are removed, though never a saved item for one that cannot be saved. */
  async add(item, outdated = []) {
    latestTime = Math.max(Date.now(), latestTime + 1);
    const saving = save({ key: this.#keyOf(item.id), time: latestTime, item });
    const isSaved = !spilt.has(this.#keyOf(item.id)) || (await saving);
    const oldest = this.most < Infinity ? this.items.slice(0, -this.most) : [];
    for (const id of [...outdated, ...oldest.map((it) => it.id)]) {
      if (isSaved || unsaved.has(this.#keyOf(id))) this.remove(id);
    }
  }

  remove(id) {
    const key = this.#keyOf(id);
    erase(BROWSER, key);
    unspill(key);
    this.#parsed.delete(key);
    for (const other of [...unsaved]) {
      if (write(BROWSER, other, spilt.get(other))) unspill(other);
    }
  }

  #keyOf(id) {
    return `${this.name}.${id}`;
  }

  #entry(key) {
    if (spilt.has(key)) return spilt.get(key);
    const text = attempt(() => localStorage.getItem(PREFIX + key));
    if (!text) return null;
    if (this.#parsed.get(key)?.text !== text)
      this.#parsed.set(key, { text, entry: attempt(() => JSON.parse(text)) });
    return this.#parsed.get(key).entry;
  }
}
