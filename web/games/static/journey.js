// One barrel's way across the board: solid as far as it has come, dotted for what is ahead.
import { svg } from "../board.js";

export function drawTrail(board, journey, step) {
  board.node.querySelector(".trail")?.remove();
  board.node.classList.toggle("following", Boolean(journey));
  for (const [cell, barrel] of board.barrels) barrel.classList.toggle("followed", cell === journey?.cells[step]);
  if (!journey) return;
  const trail = svg("g", { class: `trail seat-${journey.seat}` });
  for (const [cells, look] of [[journey.cells.slice(step), "ahead"], [journey.cells.slice(0, step + 1), "behind"]]) {
    const stops = cells.filter((cell, at) => cell && cell !== cells[at - 1]).map((cell) => board.centre(cell));
    const d = `M${stops.join("L")}`;
    if (stops.length > 1) trail.append(svg("path", { class: `halo ${look}`, d }), svg("path", { class: look, d }));
    if (look === "behind") trail.append(...stops.map(([cx, cy], at) => svg("circle", { cx, cy, r: at ? 9 : 16 })));
  }
  board.layers.barrels.before(trail);
}

/** The cell that a tap on the board was meant for, if any. */
export function cellAt(board, { clientX, clientY }) {
  const tap = new DOMPoint(clientX, clientY).matrixTransform(board.node.getScreenCTM().inverse());
  return [...board.letters.keys()].find((cell) => {
    const [x, y] = board.centre(cell);
    return Math.max(Math.abs(x - tap.x), Math.abs(y - tap.y)) <= 50;
  });
}
