// Lets fingers, a mouse and a keyboard work on a Board.

import { svg } from "./board.js";

const SLIP_PX = 8;
const KEYS = { ArrowLeft: [-100, 0], ArrowRight: [100, 0], ArrowUp: [0, -100], ArrowDown: [0, 100] };

/** Calls tap(cell) and drag(from, to). `describe(cell, letter)` is what a screen reader says. */
export function touchable(board, { tap, drag, mayDrag = () => Boolean(drag), describe = (cell) => cell }) {
  const { node, layers } = board;
  let grip = null;

  const pointOf = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(node.getScreenCTM().inverse());
    return [x, y];
  };
  const cellAt = (point) => [...board.letters.keys()].find((cell) => board.centre(cell).every((at, axis) => Math.abs(at - point[axis]) <= 50));

  node.setAttribute("role", "group");
  board.onDraw = () => {
    if (board.changed("cells", board.drawn.layout)) {
      const squares = [...board.letters.keys()].map((cell, at) => {
        const [x, y] = board.centre(cell);
        return svg("rect", { class: "cell", role: "button", tabindex: at ? -1 : 0, "data-cell": cell, x: x - 50, y: y - 50, width: 100, height: 100, rx: 20 });
      });
      layers.cells.replaceChildren(...squares);
    }
    for (const square of layers.cells.children) {
      square.setAttribute("aria-label", describe(square.dataset.cell, board.letters.get(square.dataset.cell)));
    }
    node.classList.toggle("draggable", mayDrag());
  };
  if (board.letters) board.onDraw();

  node.addEventListener("pointerdown", (event) => {
    const cell = event.target.dataset.cell;
    if (!cell || event.button || !event.isPrimary) return;
    grip = { cell, x: event.clientX, y: event.clientY, barrel: mayDrag() && board.barrels.get(cell) };
    if (grip.barrel) node.setPointerCapture(event.pointerId);
  });
  node.addEventListener("pointermove", (event) => {
    if (!grip?.barrel || !event.isPrimary) return;
    if (!grip.moved && Math.hypot(event.clientX - grip.x, event.clientY - grip.y) > SLIP_PX) {
      grip.moved = true;
      layers.barrels.appendChild(grip.barrel).classList.add("held");
    }
    if (grip.moved) board.place(grip.barrel, pointOf(event));
  });
  const letGo = async (event) => {
    if (!grip || !event.isPrimary) return;
    const { cell, barrel, moved } = grip;
    grip = null;
    const end = event.type === "pointerup" && cellAt(pointOf(event));
    if (end === cell) tap(cell);
    else if (end && moved) await drag(cell, end);
    if (!moved) return;
    barrel.classList.remove("held");
    board.place(barrel, board.centre(barrel.dataset.cell));
  };
  node.addEventListener("pointerup", letGo);
  node.addEventListener("pointercancel", letGo);

  node.addEventListener("keydown", (event) => {
    const cell = event.target.dataset.cell;
    if (event.key === "Enter" || event.key === " ") tap(cell);
    else if (KEYS[event.key]) {
      const next = cellAt(board.centre(cell).map((at, axis) => at + KEYS[event.key][axis])) ?? cell;
      const square = layers.cells.querySelector(`[data-cell="${next}"]`);
      event.target.setAttribute("tabindex", -1);
      square.setAttribute("tabindex", 0);
      square.focus();
    } else return;
    event.preventDefault();
  });
}
