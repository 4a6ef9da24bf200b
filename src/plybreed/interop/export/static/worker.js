// The page's bot thinks here. The first message is its WebAssembly, and each later one a question.
import { open } from "./bot.js";

let opening = null;

self.onmessage = async ({ data }) => {
  if (!opening) {
    opening = WebAssembly.compile(data).then(open);
    return;
  }
  try {
    const bot = await opening;
    self.postMessage({ move: bot.choose(bot.restore(data.position), data.options) });
  } catch (error) {
    self.postMessage({ error: error.message });
  }
};
