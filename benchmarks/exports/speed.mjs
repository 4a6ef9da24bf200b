// The processor seconds of a choice after each line: node speed.mjs MODULE < {lines, nodes}
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const bot = await (await import(pathToFileURL(process.argv[2]))).load();
const { lines, nodes } = JSON.parse(readFileSync(0, "utf8"));

function timed(moves) {
  const position = moves.reduce((it, move) => it.play(move), bot.start(0));
  const before = process.cpuUsage();
  bot.choose(position, { nodes, seed: 1 });
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

console.log(JSON.stringify(lines.map(timed)));
