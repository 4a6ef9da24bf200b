// Turns a mouse, pen or finger on the board into picked places.

const SLIP = 10; // pixels that a tap may wander
const SWIPE = 30;

/**
 * A piece that can move is picked as it is pressed, and may be dragged. Any other place is picked
 * only by a whole tap, since a press may be the start of a scroll or a pinch.
 */
export function listenToPointers(drawing, board) {
  let press = null;
  const on = (kind, handler) => drawing.addEventListener(kind, handler);
  const isOwn = (event) => event.pointerId === press?.id;

  function end() {
    if (press?.drags) board.drop();
    press = null;
  }

  on("mousedown", (event) => event.preventDefault()); // focus would take the arrow keys from the moves
  on("pointerdown", (event) => {
    end();
    if (!event.isPrimary || event.button !== 0) return;
    document.activeElement?.blur();
    const [place, x, y] = [board.placeUnder(event), event.clientX, event.clientY];
    press = { id: event.pointerId, place, x, y, drags: board.isGrip(place) };
    drawing.setPointerCapture(event.pointerId);
    if (press.drags) board.pick(place, event);
  });
  on("pointermove", (event) => {
    if (!press && event.pointerType === "mouse") board.hover(board.placeUnder(event));
    if (!isOwn(event)) return;
    const [dx, dy] = [event.clientX - press.x, event.clientY - press.y];
    if (press.drags) board.drag(press.place, event);
    else if (Math.hypot(dx, dy) > SWIPE && board.swipe(directionOf(dx, dy))) end();
    else if (Math.hypot(dx, dy) > SLIP && event.pointerType !== "mouse") press.place = undefined;
  });
  on("pointerup", (event) => {
    if (!isOwn(event)) return;
    const [{ place, drags }, there] = [press, board.placeUnder(event)];
    end();
    if (there && (there.id === place?.id) !== drags) board.pick(there, event);
  });
  on("pointerleave", () => board.hover());
  on("pointercancel", end);
  addEventListener("pointerdown", (event) => event.isPrimary || end());
}

function directionOf(dx, dy) {
  if (Math.abs(dx) > Math.abs(dy)) return dx > 0 ? "right" : "left";
  return dy > 0 ? "down" : "up";
}
