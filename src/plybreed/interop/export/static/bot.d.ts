/** A new bot, with a memory of its own. Its positions serve any other bot of this module. */
export function load(): Promise<Bot>;

/** The mover while dice roll. */
export const CHANCE: -2;
/** The mover with which `setUp` begins a turn that all sides take at once. */
export const EVERYONE: -3;

/** A whole number. It is a bigint only where a number could not hold it exactly. */
export type Word = number | bigint;

export interface Bot {
  readonly game: string;
  readonly player: string;
  /** Their names. A side is its index here, and 0 starts the game. */
  readonly sides: readonly string[];
  /** Each side's. Without partners it is the side's own number. */
  readonly teams: readonly number[];
  /** Both are 0 in a game without a board. */
  readonly width: number;
  readonly height: number;
  /** A cell that holds n has `pieces[n - 1]`, unless the game's cells hold counts. */
  readonly pieces: readonly string[];
  /** How many it has: 10, or 0 if it plays without searching and so needs no limits. */
  readonly levels: number;
  /** Its cast, if it was exported from a run of `train styles`. Otherwise there are none. */
  readonly styles: readonly { readonly name: string; readonly description: string }[];
  readonly hidesInformation: boolean;
  /** The notices that go with this module. */
  readonly licences: string;

  /** A new game. The seed settles any deal, and is 0 unless given. */
  start(seed?: Word): Position;
  /** Any position of a game that was written with the kit. It has no past. */
  setUp(parts: { mover?: number; board?: Word[][]; extra?: Word[] }): Position;
  /** A position from its `toJSON()`, as it was saved, or sent to a worker. */
  restore(text: string): Position;
  /** The name of its move. It looks only at what the mover may see, and blocks until it is done. */
  choose(position: Position, options?: Options): string;
}

/** It stops at the first limit that it meets. With none, it plays as it was exported. */
export interface Options {
  /** From 1 to 10. */
  level?: number;
  nodes?: number;
  depth?: number;
  seconds?: number;
  /** The name of one of its `styles`. Without it, the run's champion plays. */
  style?: string;
  /** It settles ties, guesses and mixed strategies, and is 1 unless given. Vary it in play. */
  seed?: Word;
}

/** What is hidden is null. */
export interface View {
  /** `board[x][y]`, from the bottom left. An empty cell is 0. */
  readonly board: (Word | null)[][];
  readonly extra: (Word | null)[];
  /** The text of the game's `describe`, or "". */
  readonly picture: string;
}

/** It never changes, and it holds all of its past that the rules and the bot need. */
export interface Position extends View {
  /** These three show all that is hidden too. Show a person `seenBy`. */
  readonly board: Word[][];
  readonly extra: Word[];
  readonly picture: string;

  /** A side, or CHANCE. Sides that choose at once are asked in turn, and see no other's choice. */
  readonly mover: number;
  readonly plies: number;
  readonly over: boolean;
  /** Once it is over, each side's score, or 1, 0 and -1 for a win, a draw and a loss of two. */
  readonly returns: readonly number[] | null;
  /** Once it is over, a side that is alone ahead, with any partners. */
  readonly winner: number | null;
  /** Each side's points so far. It is empty if there are none, or if they could tell a secret. */
  readonly scores: number[];

  /** Their names. They are the outcomes where CHANCE is to move, and none once it is over. */
  legalMoves(): string[];
  play(move: string): Position;
  /** Each outcome's probability, by its name. It is empty unless CHANCE is to move. */
  chances(): Record<string, number>;
  /** An outcome to play, drawn by its probability. Without a seed it is a fresh one each time. */
  roll(seed?: Word): string;
  seenBy(side: number): View;
  /** Whether a side may not be told of this move, as with a card that is passed face down. */
  isSecret(move: string, side: number): boolean;
  /** The rules' own words, as `position.state()` has them in Python, or those that a side sees. */
  state(side?: number | null): BigInt64Array;
  toJSON(): string;
}

/** The bot and its positions stay usable after one. */
export class BotError extends Error {
  readonly code:
    | "ILLEGAL_MOVE"
    | "BAD_POSITION"
    | "BAD_ARGUMENT"
    | "NO_MOVE"
    | "RULES_FAILED"
    | "OUT_OF_MEMORY";
}
