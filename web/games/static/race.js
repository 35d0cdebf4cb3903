// The chart of how far each player still had to go.
import { svg } from "../board.js";

export class Race {
  /** `race` has each seat's distance at every step, or null once they are out. Dragging calls `choose` with a step. */
  constructor(host, race, moments, choose) {
    Object.assign(this, { host, race, moments, step: 0 });
    const lines = Object.values(race);
    this.last = Math.max(lines[0].length - 1, 1);
    this.top = Math.max(10, ...lines.flat());
    host.onclick = (event) => choose(Math.round(((event.clientX - host.getBoundingClientRect().left - this.x(0)) / (this.x(1) - this.x(0)))));
    host.onpointermove = (event) => event.buttons && host.onclick(event);
    this.draw();
    addEventListener("resize", () => this.draw());
  }

  x(step) {
    return 28 + (step / this.last) * (this.width - 34);
  }

  y(distance) {
    return 6 + (1 - distance / this.top) * (this.height - 12);
  }

  dot(seat, step, attributes) {
    const distance = this.race[seat]?.[step] ?? null;
    if (distance === null) return [];
    return svg("g", { class: `seat-${seat}` }, svg("circle", { cx: this.x(step), cy: this.y(distance), ...attributes }));
  }

  draw() {
    [this.width, this.height] = [this.host.clientWidth, this.host.clientHeight];
    const parts = [];
    for (let distance = 0; distance <= this.top; distance += this.top > 20 ? 10 * Math.ceil(this.top / 40) : 5) {
      const y = this.y(distance);
      parts.push(svg("path", { class: distance ? "rule" : "finish", d: `M${this.x(0)} ${y}H${this.width}` }), svg("text", { x: 20, y }, distance));
    }
    // In the legend's order, which sets each line's dashes.
    for (const [number, seat] of [..."SWNE"].filter((each) => each in this.race).entries()) {
      const points = this.race[seat].flatMap((distance, step) => (distance === null ? [] : `${this.x(step)},${this.y(distance)}`));
      parts.push(svg("g", { class: `seat-${seat}` }, svg("polyline", { class: `line line-${number}`, points: points.join(" ") })));
    }
    parts.push(...this.moments.flatMap(({ seat, step }) => this.dot(seat, step, { r: 3 })));
    this.cursor = svg("g");
    this.host.replaceChildren(svg("svg", { "aria-hidden": "true" }, ...parts, this.cursor));
    this.show(this.step);
  }

  show(step) {
    this.step = step;
    this.cursor.replaceChildren(
      svg("path", { class: "cursor", d: `M${this.x(step)} 0V${this.height}` }),
      ...Object.keys(this.race).flatMap((seat) => this.dot(seat, step, { class: "runner", r: 6 })),
    );
  }
}
