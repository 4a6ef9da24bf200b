// A bot over its WebAssembly. A position is only words, which each call copies into the bot.

/** The mover while dice roll. */
export const CHANCE = -2;
/** The mover with which `setUp` begins a turn that all sides take at once. */
export const EVERYONE = -3;

const CODES = [
  "ILLEGAL_MOVE",
  "BAD_POSITION",
  "BAD_ARGUMENT",
  "NO_MOVE",
  "RULES_FAILED",
  "OUT_OF_MEMORY",
];
const ALL_SEEING = -1;
const DECODER = new TextDecoder("utf-8", { ignoreBOM: true });
const MAX_SEED = 2n ** 63n - 1n;

export class BotError extends Error {
  name = "BotError";

  constructor(code, message, options) {
    super(message, options);
    this.code = code;
  }
}

/** The bytes of WebAssembly that was deflated, and written in base 64. */
export async function unpack(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).arrayBuffer();
}

/** A bot with a memory of its own. */
export async function open(module) {
  const host = { now: () => performance.now() };
  const { exports } = await WebAssembly.instantiate(module, { host });
  return new Bot(new Kernels(exports, module));
}

class Kernels {
  #held = null; // the words that the bot's position has, if they are known

  constructor(exports, module) {
    this.exports = exports;
    this.section = (name) => decode(WebAssembly.Module.customSections(module, name)[0]);
    this.facts = JSON.parse(this.section("facts"));
    this.#check(exports.open());
  }

  /** An entry's result in the position with those words. */
  call(entry, words, ...numbers) {
    const isHeld = words === this.#held;
    this.#held = null;
    if (!isHeld) this.#position().fill(0n).set(words);
    let result;
    try {
      result = this.exports[entry](...numbers.map(BigInt));
    } catch (cause) {
      throw new BotError("RULES_FAILED", `The bot failed: ${cause.message}`, { cause });
    }
    this.#check(this.exports.error());
    this.#held = words;
    return Number(result);
  }

  /** The position that an entry makes. The zeros at its end are not kept. */
  make(entry, words, ...numbers) {
    this.call(entry, words, ...numbers);
    const made = this.#position();
    const halves = new Int32Array(made.buffer, made.byteOffset, 2 * made.length); // no BigInts
    let end = halves.length;
    while (end && !halves[end - 1]) end--;
    this.#held = made.slice(0, Math.ceil(end / 2));
    return new Position(this, this.#held);
  }

  words(count) {
    return new BigInt64Array(this.exports.memory.buffer, this.exports.words(), count);
  }

  numbers(count) {
    return [...new Float64Array(this.exports.memory.buffer, this.exports.numbers(), count)];
  }

  text(length) {
    return new Uint8Array(this.exports.memory.buffer, this.exports.text(), length);
  }

  #position() {
    const { memory, position } = this.exports;
    return new BigInt64Array(memory.buffer, position(), this.facts.position_words);
  }

  #check(code) {
    if (!code) return;
    const rest = new Uint8Array(this.exports.memory.buffer, this.exports.message());
    throw new BotError(CODES[code - 1], decode(rest.subarray(0, rest.indexOf(0))));
  }
}

let wordsOf; // of a position, which are no caller's to change

class Position {
  #kernels;
  #words;
  #names = null;

  static {
    wordsOf = (position) => {
      if (Object(position) === position && #words in position) return position.#words;
      throw new BotError("BAD_POSITION", "That is no position. Begin with bot.start().");
    };
  }

  constructor(kernels, words) {
    this.#kernels = kernels;
    this.#words = words;
    this.mover = this.#call("mover");
    this.plies = this.#call("plies");
    this.over = this.#call("over") !== 0;
    this.returns = this.over ? Object.freeze(kernels.numbers(this.#call("returns"))) : null;
    const winner = this.#call("winner");
    this.winner = winner < 0 ? null : winner;
    Object.freeze(this);
  }

  get board() {
    return this.#board(ALL_SEEING);
  }

  get extra() {
    return this.#read("extra", ALL_SEEING);
  }

  get picture() {
    return this.#text("describe", ALL_SEEING);
  }

  get scores() {
    return this.#kernels.numbers(this.#call("scores"));
  }

  legalMoves() {
    this.#names ??= Array.from({ length: this.#call("move_count") }, (_, index) =>
      this.#text("move_name", index),
    );
    return [...this.#names];
  }

  play(move) {
    return this.#kernels.make("play", this.#words, this.#indexOf(move));
  }

  chances() {
    const [names, shares] = [this.legalMoves(), new Map()];
    for (const [index, share] of this.#kernels.numbers(this.#call("chances")).entries())
      shares.set(names[index], share + (shares.get(names[index]) ?? 0));
    return Object.fromEntries(shares);
  }

  roll(seed = Math.floor(Math.random() * 2 ** 53)) {
    return this.#text("move_name", this.#call("roll", checkedSeed(seed)));
  }

  seenBy(side) {
    return {
      board: this.#board(this.#viewer(side)),
      extra: this.#read("extra", side),
      picture: this.#text("describe", side),
    };
  }

  isSecret(move, side) {
    return this.#call("is_secret", this.#indexOf(move), this.#viewer(side)) !== 0;
  }

  state(side = null) {
    const viewer = side === null ? ALL_SEEING : this.#viewer(side);
    return this.#kernels.words(this.#call("state", viewer)).slice();
  }

  toJSON() {
    return this.#words.join(" ");
  }

  #call(entry, ...numbers) {
    return this.#kernels.call(entry, this.#words, ...numbers);
  }

  #text(entry, number) {
    return decode(this.#kernels.text(this.#call(entry, number)));
  }

  #read(entry, viewer) {
    const hidden = BigInt(this.#kernels.facts.hidden);
    return Array.from(this.#kernels.words(this.#call(entry, viewer)), (word) =>
      word === hidden ? null : Number.isSafeInteger(Number(word)) ? Number(word) : word,
    );
  }

  #board(viewer) {
    const [cells, { width, height }] = [this.#read("board", viewer), this.#kernels.facts];
    return Array.from({ length: width }, (_, x) => cells.slice(x * height, (x + 1) * height));
  }

  #viewer(side) {
    return checkedCount("A side", side, 0, this.#kernels.facts.sides.length - 1);
  }

  #indexOf(move) {
    const names = this.legalMoves();
    if (names.includes(move)) return names.indexOf(move);
    const why = this.over ? "the game is over" : `the moves are ${names.join(" ")}`;
    const named = typeof move === "string" ? `'${move}'` : `A ${typeof move}`;
    throw new BotError("ILLEGAL_MOVE", `${named} cannot be played: ${why}.`);
  }
}

class Bot {
  #kernels;

  constructor(kernels) {
    const { facts } = (this.#kernels = kernels);
    const { game, player, sides, teams, width, height, pieces, levels } = facts;
    Object.assign(this, { game, player, sides, teams, width, height, pieces, levels });
    this.styles = Object.freeze(facts.styles.map((it) => Object.freeze(it)));
    this.hidesInformation = facts.hides_information;
    this.licences = kernels.section("licences");
    Object.freeze(this);
  }

  start(seed = 0) {
    return this.#kernels.make("start", [], checkedSeed(seed));
  }

  setUp(parts) {
    const { mover = 0, board = [], extra = [] } = parts ?? {};
    const { width, height, extra: extras } = this.#kernels.facts;
    const holds = (list, length) => Array.isArray(list) && list.length === length;
    if (!(holds(extra, extras) && holds(board, width) && board.every((it) => holds(it, height))))
      throw new BotError(
        "BAD_POSITION",
        `A position has ${width} columns of ${height} cells, and ${extras} extra numbers.`,
      );
    const words = [mover, ...extra, ...board.flat()];
    if (words.length !== 1 + extras + width * height || !words.every(isWord))
      throw new BotError("BAD_POSITION", "A position holds only whole numbers.");
    this.#kernels.words(words.length).set(words.map(BigInt));
    return this.#kernels.make("set_up", [], words.length);
  }

  restore(text) {
    const words = typeof text === "string" ? text.split(" ") : [""];
    const fits = words.length <= this.#kernels.facts.position_words;
    if (!fits || !words.every((it) => /^-?\d{1,19}$/.test(it)))
      throw new BotError("BAD_POSITION", "That is not the text of a position's toJSON().");
    return new Position(this.#kernels, BigInt64Array.from(words, BigInt));
  }

  choose(position, options = {}) {
    if (Object(options) !== options)
      throw new BotError("BAD_ARGUMENT", "The limits are an object, such as { level: 3 }.");
    const { level, nodes, depth, seconds, style, seed = 1, ...others } = options;
    for (const name of Object.keys(others))
      throw new BotError(
        "BAD_ARGUMENT",
        `'${name}' is no option. They are level, nodes, depth, seconds, style and seed.`,
      );
    if (seconds !== undefined && !(typeof seconds === "number" && seconds > 0 && seconds <= 1e9))
      throw new BotError("BAD_ARGUMENT", "seconds is a number above 0.");
    const limit = (name, it, most) => (it === undefined ? 0 : checkedCount(name, it, 1, most));
    const limits = [
      limit("level", level, 10),
      limit("nodes", nodes, 1e15),
      limit("depth", depth, 64),
    ];
    const microseconds = Math.ceil((seconds ?? 0) * 1e6);
    const words = wordsOf(position);
    this.#kernels.call("set_style", words, this.#numberOf(style));
    const index = this.#kernels.call("choose", words, ...limits, microseconds, checkedSeed(seed));
    return decode(this.#kernels.text(this.#kernels.call("move_name", words, index)));
  }

  #numberOf(style) {
    const names = this.styles.map((it) => it.name);
    if (style === undefined || names.includes(style)) return names.indexOf(style) + 1;
    const known = names.length ? `one of: ${names.join(", ")}` : "only for a bot that has a cast";
    throw new BotError("BAD_ARGUMENT", `style is ${known}.`);
  }
}

function decode(bytes) {
  return DECODER.decode(bytes);
}

function isWord(number) {
  return typeof number === "bigint"
    ? BigInt.asIntN(64, number) === number
    : Number.isSafeInteger(number);
}

function checkedSeed(seed) {
  return checkedCount("A seed", seed, 0, MAX_SEED);
}

function checkedCount(name, count, least, most) {
  if (isWord(count) && least <= count && count <= most) return count;
  throw new BotError("BAD_ARGUMENT", `${name} is a whole number from ${least} to ${most}.`);
}
