// Which games a person had help with, and so are not rated. A line's deal stands for its game.
import { SharedList } from "./storage.js";

const helped = new SharedList("helped"); // shared, so that no other tab can rate such a game

/** The first reason stays. A line that was never on the Play board has no deal. */
export function noteHelp({ deal }, reason) {
  if (deal && reason && !helped.find(deal)) helped.add({ id: deal, reason });
}

export const helpWith = ({ deal }) => helped.find(deal)?.reason;
export const forgetHelp = ({ deal }) => helped.remove(deal);
