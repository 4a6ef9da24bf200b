// Where a tree's nodes stand, by Reingold and Tilford's method: subtrees packed by their outlines.

const ROOM = { closed: 0.5, open: 1.45 }; // columns on either hand. An open node has labels beside it

/** Maps each node that is reached to its column. `childrenOf` lists those that are on show. */
export function layOut(root, childrenOf) {
  const columns = new Map();
  const place = ({ node, below }, column) => {
    columns.set(node, column);
    for (const child of below) place(child, column + child.shift);
  };
  place(shapeOf(root, childrenOf), 0);
  return columns;
}

/** A subtree's leftmost and rightmost reach at each level, from its own root. */
function shapeOf(node, childrenOf) {
  const below = childrenOf(node).map((child) => shapeOf(child, childrenOf));
  const [left, right] = [[], []];
  for (const child of below) {
    const gaps = right.slice(0, child.left.length).map((edge, level) => edge - child.left[level]);
    child.shift = Math.max(0, ...gaps);
    child.left.forEach((edge, level) => (left[level] ??= edge + child.shift));
    child.right.forEach((edge, level) => (right[level] = edge + child.shift));
  }
  const middle = (below.at(-1)?.shift ?? 0) / 2;
  for (const child of below) child.shift -= middle;
  const room = below.length ? ROOM.open : ROOM.closed;
  const centred = (edges) => edges.map((edge) => edge - middle);
  return { node, below, left: [-room, ...centred(left)], right: [room, ...centred(right)] };
}
