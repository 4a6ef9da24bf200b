// The module's own exports. PACKED is its WebAssembly.
import { BotError, CHANCE, EVERYONE, open, unpack } from "./bot.js";

let compiled = null;

async function load() {
  compiled ??= unpack(PACKED).then((bytes) => WebAssembly.compile(bytes));
  return open(await compiled);
}

export { BotError, CHANCE, EVERYONE, load };
