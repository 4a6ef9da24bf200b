// Works out a look's readings for one position, as games/looks/readings.py does. Hidden is null.

const MOST_BITS = 64n;

const floorDivide = (a, b) => a / b - BigInt(a % b !== 0n && a < 0n !== b < 0n);
const isShift = (count) => count >= 0n && count <= MOST_BITS;

const COMPARISONS = {
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => typeof a === typeof b && a < b,
  "<=": (a, b) => typeof a === typeof b && a <= b,
};
const ARITHMETIC = {
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "//": (a, b) => (b ? floorDivide(a, b) : null),
  "%": (a, b) => (b ? a - b * floorDivide(a, b) : null),
  "**": (a, b) => (isShift(b) ? a ** b : null),
  "<<": (a, b) => (isShift(b) ? a << b : null),
  ">>": (a, b) => (b >= 0n ? a >> b : null),
  bit: (a, b) => (b >= 0n ? (a >> b) & 1n : null),
  count: (a) => BigInt(BigInt.asUintN(64, a).toString(2).replaceAll("0", "").length),
  total: (...terms) => terms.reduce((sum, it) => sum + it, 0n),
};

/** A function that gives a reading's value: a number, a text, null, or a list of those. */
export function readerOf({ layout }, { words, mover, rolls = [] }) {
  const word = (index) => {
    const found = words[index];
    return found === undefined || String(found) === layout.unseen ? null : BigInt(found);
  };
  const within = (index, count) => index >= 0 && index < count;
  const sources = {
    word,
    mover: () => BigInt(mover),
    rolled: () => BigInt(/^\d+$/.test(rolls.at(-1)) ? rolls.at(-1) : 0),
    extra: (index) => (within(index, layout.extras) ? word(layout.extra + index) : null),
    cell: (x, y) =>
      within(x, layout.width) && within(y, layout.height)
        ? word(layout.cells + x * layout.height + y)
        : null,
  };

  function exactly(data) {
    if (typeof data !== "object") return typeof data === "number" ? BigInt(data) : data;
    const [[operation, parts]] = Object.entries(data);
    if (operation === "when") return exactly(parts[exactly(parts[0]) ? 1 : 2]);
    if (operation === "pick") {
      const index = exactly(parts[0]);
      const isListed = typeof index === "bigint" && within(index, parts.length - 1);
      return index === null ? null : isListed ? exactly(parts[Number(index) + 1]) : "";
    }
    const values = parts.map(exactly);
    if (operation === "text")
      return values.length === 1 && values[0] === null ? null : values.map(shown).join("");
    if (Object.hasOwn(COMPARISONS, operation))
      return BigInt(!values.includes(null) && COMPARISONS[operation](...values));
    if (operation === "large") return BigInt(values[0]);
    if (values.some((it) => typeof it !== "bigint")) return null;
    if (Object.hasOwn(ARITHMETIC, operation)) return ARITHMETIC[operation](...values);
    return sources[operation](...values.map(Number));
  }

  return function read(data) {
    if (Array.isArray(data)) return data.map(read);
    if (data === null || typeof data !== "object") return data;
    const value = exactly(data);
    if (typeof value !== "bigint") return value;
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  };
}

export function shown(value) {
  return String(value ?? "?");
}
