// Times a module's choices on a line of moves: node speed.mjs MODULE < {moves, plies, nodes, rounds}
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const bot = await (await import(pathToFileURL(process.argv[2]))).load();
const { moves, plies, nodes, rounds } = JSON.parse(readFileSync(0, "utf8"));
const line = [bot.start(0)];
for (const move of moves) line.push(line.at(-1).play(move));

function round() {
  const before = process.cpuUsage();
  for (const ply of plies) bot.choose(line[ply], { nodes, seed: 1 });
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

console.log(Math.min(...Array.from({ length: rounds }, round)));
