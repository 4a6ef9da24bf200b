// The plies of some random games, and their processor seconds: node stepping.mjs MODULE
import { pathToFileURL } from "node:url";

const bot = await (await import(pathToFileURL(process.argv[2]))).load();
let seed = 1;

function play(seconds) {
  const before = process.cpuUsage();
  for (let plies = 0; ; ) {
    for (let position = bot.start(0); !position.over; plies++) {
      const moves = position.legalMoves();
      seed = (seed * 48271) % 2147483647;
      position = position.play(moves[seed % moves.length]);
    }
    const { user, system } = process.cpuUsage(before);
    if (user + system > seconds * 1e6) return [plies, (user + system) / 1e6];
  }
}

play(0.5); // while Node's compiler warms up
console.log(JSON.stringify(play(0.2)));
