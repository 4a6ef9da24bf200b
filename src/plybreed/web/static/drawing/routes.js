// The places that a person touches to make a move. A route is a list of their ids.
import { readerOf } from "./readings.js";

export const DIRECTIONS = ["left", "up", "down", "right"];
const MOST_CHANGES = 3; // nobody could guess a longer route
const MOST_LEGS = 4; // whose every order is tried

/** A function that gives a move's routes in this scene, the usual one first. There may be none. */
export function routerOf(scene, position) {
  const { look, places, cards } = scene;
  const cells = places.filter((it) => it.square);
  const named = [...cards.filter((it) => it.isMovers), ...places].filter((it) => it.name);
  const ids = new Map(named.toReversed().map((it) => [String(it.name), it.id]));
  const mention = mentionOf(places.filter((it) => it.name).map((it) => String(it.name)));
  const idsOf = (names) => (names.every((it) => ids.has(it)) ? names.map((it) => ids.get(it)) : []);
  const mentioned = (text) => idsOf((mention && text.match(mention)) ?? []);

  function usualRoute({ name, after }) {
    if (Object.hasOwn(look.touches, name)) return idsOf(look.touches[name]);
    if (ids.has(name)) return [ids.get(name)];
    if (DIRECTIONS.includes(name)) return [];
    const route = mentioned(name);
    if (route.length > 1 || !after || !look.readsChanges) return route;
    const changed = changesOf(after);
    const fits = route.length ? changed.includes(route[0]) : changed.length > 0;
    return fits && changed.length <= MOST_CHANGES ? changed : route;
  }

  /** The cells that are emptied, and then those that are filled. Of counts, those that fall. */
  function changesOf(after) {
    const words = Object.assign(Array.from(position.words), after);
    const [before, now] = [position, { ...position, words }].map((it) => readerOf(look, it));
    const changes = cells
      .map(({ id, square, shows }) => {
        const [from, to] = [before, now].map((read) => read({ cell: square }));
        return { id, from, to, isCount: shows !== "piece" };
      })
      .filter(({ from, to }) => from !== to);
    const where = (test) => changes.filter(test).map((it) => it.id);
    if (changes.some((it) => it.isCount)) {
      const fallen = where((it) => it.to < it.from);
      return fallen.length ? fallen : where(() => true);
    }
    const [emptied, filled] = [where((it) => !it.to), where((it) => !it.from)];
    const taken = where((it) => it.from && it.to);
    return [...emptied, ...(filled.length || taken.length > 1 ? filled : taken)];
  }

  /** Where pieces drop, any cell of the column will do. */
  function restOfColumn([id]) {
    const [x] = cells.find((it) => it.id === id)?.square ?? [];
    return cells.filter((it) => it.square[0] === x && it.id !== id).map((it) => [it.id]);
  }

  function routesOf(move) {
    if (move.ways) return move.ways.map(idsOf);
    const legs = look.legs ? move.name.split(look.legs) : [];
    if (legs.length > 1 && legs.length <= MOST_LEGS)
      return orders(legs).map((order) => order.flatMap(mentioned));
    const route = usualRoute(move);
    return look.drops && route.length === 1 ? [route, ...restOfColumn(route)] : [route];
  }

  return (move) => routesOf(move).filter((it) => it.length);
}

/** Finds these names in a move's, so that `a1` is not found in `a12`, nor `2` in `12`. */
function mentionOf(names) {
  const escaped = names
    .toSorted((a, b) => b.length - a.length)
    .map((it) => it.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"))
    .map((it) => (/^\d/.test(it) ? "(?<!\\d)" : "") + it + (/\d$/.test(it) ? "(?!\\d)" : ""));
  return escaped.length ? new RegExp(escaped.join("|"), "g") : null;
}

function orders(items) {
  if (items.length < 2) return [items];
  return [...new Set(items)].flatMap((first) =>
    orders(items.toSpliced(items.indexOf(first), 1)).map((rest) => [first, ...rest]),
  );
}
