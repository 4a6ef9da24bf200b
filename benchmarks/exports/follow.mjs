// Follows games in an exported module, and says what it finds: node follow.mjs MODULE < LINES
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const bot = await (await import(pathToFileURL(process.argv[2]))).load();

function follow({ seed, moves, asks }) {
  let position = bot.start(seed);
  return asks.map((asked, ply) => {
    if (ply) position = position.play(moves[ply - 1]);
    const { mover, returns } = position;
    const choices = asked.map((options) => bot.choose(position, options));
    return { mover, returns, moves: position.legalMoves(), chances: position.chances(), choices };
  });
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(follow)));
