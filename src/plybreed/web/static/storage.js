// What the browser keeps over a reload.

function read(store, key) {
  try {
    return JSON.parse(store.getItem(`plybreed.${key}`));
  } catch {
    return null;
  }
}

function write(store, key, value) {
  store.setItem(`plybreed.${key}`, JSON.stringify(value));
}

/** A tab has its own, and a new tab starts from the latest of any. */
export function recall(key, otherwise) {
  return read(sessionStorage, key) ?? read(localStorage, key) ?? otherwise;
}

export function remember(key, value) {
  for (const store of [sessionStorage, localStorage]) write(store, key, value);
}

/** A list that all tabs share, of items with an `id`. Only the latest `most` stay. */
export class SharedList {
  constructor(key, most) {
    Object.assign(this, { key, most });
  }

  get items() {
    return read(localStorage, this.key) ?? [];
  }

  find(id) {
    return this.items.find((it) => it.id === id);
  }

  add(item) {
    const others = this.items.filter((it) => it.id !== item.id);
    write(localStorage, this.key, [...others, item].slice(-this.most));
  }

  remove(id) {
    const others = this.items.filter((it) => it.id !== id);
    write(localStorage, this.key, others);
  }
}
