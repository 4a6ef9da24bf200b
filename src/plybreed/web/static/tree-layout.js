// Where a tree's nodes stand, by Reingold and Tilford's method: subtrees packed by their outlines.

/**
 * Maps each node that is reached to its x. `childrenOf` lists those that are on show, and `roomOf`
 * gives how far a node reaches to its left and to its right.
 */
export function layOut(root, childrenOf, roomOf) {
  const places = new Map();
  const place = ({ node, below }, x) => {
    places.set(node, x);
    for (const child of below) place(child, x + child.shift);
  };
  place(shapeOf(root, childrenOf, roomOf), 0);
  return places;
}

/** A subtree's leftmost and rightmost reach at each level, from its own root. */
function shapeOf(node, childrenOf, roomOf) {
  const below = childrenOf(node).map((child) => shapeOf(child, childrenOf, roomOf));
  const [left, right] = [[], []];
  for (const child of below) {
    const gaps = right.slice(0, child.left.length).map((edge, level) => edge - child.left[level]);
    child.shift = Math.max(0, ...gaps);
    child.left.forEach((edge, level) => (left[level] ??= edge + child.shift));
    child.right.forEach((edge, level) => (right[level] = edge + child.shift));
  }
  const middle = (below.at(-1)?.shift ?? 0) / 2;
  for (const child of below) child.shift -= middle;
  const [before, after] = roomOf(node);
  const centred = (edges) => edges.map((edge) => edge - middle);
  return { node, below, left: [-before, ...centred(left)], right: [after, ...centred(right)] };
}
