// Turns a mouse, pen or finger on the board into picked squares.

const SLIP = 10; // pixels that a tap may wander

/**
 * A piece that can move is picked as it is pressed, and may be dragged. Any other square is picked
 * only by a whole tap, since a press may be the start of a scroll or a pinch.
 */
export function listenToPointers(drawing, { onPick, onDrag, onDrop }) {
  let press = null;
  const on = (kind, handler) => drawing.addEventListener(kind, handler);
  const isOwn = (event) => event.pointerId === press?.id;

  function cellUnder({ clientX, clientY }) {
    const cell = document.elementFromPoint(clientX, clientY);
    return drawing.contains(cell) && cell.dataset.at ? cell : null;
  }

  function end() {
    if (press?.drags) onDrop();
    press = null;
  }

  on("mousedown", (event) => event.preventDefault()); // focus would take the arrow keys from the moves
  on("pointerdown", (event) => {
    end();
    const cell = event.isPrimary && event.button === 0 && cellUnder(event);
    if (!cell) return;
    document.activeElement?.blur();
    const [x, y, drags] = [event.clientX, event.clientY, cell.classList.contains("grip")];
    press = { id: event.pointerId, at: cell.dataset.at, x, y, drags };
    drawing.setPointerCapture(event.pointerId);
    if (drags) onPick(squareOf(press.at));
  });
  on("pointermove", (event) => {
    if (!isOwn(event)) return;
    const slipped = Math.hypot(event.clientX - press.x, event.clientY - press.y) > SLIP;
    if (press.drags) onDrag(press.at, event);
    else if (slipped && event.pointerType !== "mouse") end();
  });
  on("pointerup", (event) => {
    if (!isOwn(event)) return;
    const [{ at, drags }, there] = [press, cellUnder(event)?.dataset.at];
    end();
    if (there && (there === at) !== drags) onPick(squareOf(there));
  });
  on("pointercancel", end);
  addEventListener("pointerdown", (event) => event.isPrimary || end());
}

const squareOf = (text) => text.split(",").map(Number);
