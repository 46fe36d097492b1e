// The gallery as points on its first two components.

import { byId, setText } from "./dom.js";

// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#8c8c8c"];
const MOST_LABELS = 12;
const MARGIN = 26;
const LINE = 13; // the height of a label
const REACH = 20; // how near the pointer must come to a point
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

export class GalleryMap {
  #canvas = byId("map");
  #photos = [];
  #people = [];
  #bounds = [[-1, 1], [-1, 1]];
  #picked = -1;
  #pointed = -1;
  #mix = [0, 0];

  /** `onPick` is called with a photo's row in the gallery. */
  constructor(onPick) {
    const canvas = this.#canvas;
    canvas.onpointermove = (event) => this.#point(this.#nearest(event));
    canvas.onpointerleave = () => this.#point(-1);
    canvas.onclick = (event) => this.#nearest(event) >= 0 && onPick(this.#nearest(event));
    canvas.onkeydown = (event) => {
      if (!(event.key in STEPS)) return;
      event.preventDefault();
      this.#pointed = -1;
      onPick((this.#picked + STEPS[event.key] + this.#photos.length) % this.#photos.length);
    };
    new ResizeObserver(() => this.#draw()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#draw());
  }

  load({ points, names, examples }) {
    const people = new Map();
    this.#photos = points.map(([x = 0, y = 0], row) => {
      const name = names[row];
      if (!people.has(name)) people.set(name, { name, colour: COLOURS[people.size % COLOURS.length], points: [] });
      people.get(name).points.push([x, y]);
      return { point: [x, y], person: people.get(name), example: examples[row] };
    });
    this.#people = [...people.values()];
    this.#bounds = [0, 1].map((axis) =>
      this.#photos.reduce(([low, high], { point }) => [Math.min(low, point[axis]), Math.max(high, point[axis])], [-1, 1]),
    );
    this.#picked = this.#pointed = -1;
    this.#draw();
  }

  /** Ring a photo, or none with −1. */
  pick(row) {
    this.#picked = row;
    this.#draw();
  }

  markMix([x = 0, y = 0]) {
    this.#mix = [x, y];
    this.#draw();
  }

  #point(row) {
    if (row === this.#pointed) return;
    this.#pointed = row;
    this.#canvas.style.cursor = row < 0 ? "" : "pointer";
    this.#draw();
  }

  /** From face space to the canvas, with one scale for both axes so that distances are true. */
  #placing() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const [[left, right], [bottom, top]] = this.#bounds;
    const scale = Math.min((width - 2 * MARGIN) / (right - left), (height - 2 * MARGIN) / (top - bottom));
    return ([x, y]) => [width / 2 + scale * (x - (left + right) / 2), height / 2 - scale * (y - (bottom + top) / 2)];
  }

  #nearest({ offsetX, offsetY }) {
    const place = this.#placing();
    let [nearest, least] = [-1, REACH];
    this.#photos.forEach(({ point }, row) => {
      const [x, y] = place(point);
      const distance = Math.hypot(x - offsetX, y - offsetY);
      if (distance < least) [nearest, least] = [row, distance];
    });
    return nearest;
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    if (!width) return;
    Object.assign(this.#canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = this.#canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const { color: ink, backgroundColor: paper, fontFamily } = getComputedStyle(this.#canvas);
    const place = this.#placing();
    const focus = this.#photos[this.#pointed] ?? this.#photos[this.#picked];
    const radius = this.#photos.length > 2000 ? 1.5 : this.#photos.length > 100 ? 3.5 : 5;
    pen.font = `12px ${fontFamily}`;
    pen.fillStyle = pen.strokeStyle = ink;

    const [x0, y0] = place([0, 0]);
    pen.globalAlpha = 0.15;
    pen.stroke(new Path2D(`M0 ${y0}H${width}M${x0} 0V${height}`));
    pen.globalAlpha = 0.7;
    pen.fillText("2", x0 + 6, 16);
    pen.fillText("1", width - 14, y0 - 6);

    pen.globalAlpha = focus && this.#people.length > COLOURS.length ? 0.5 : 0.8;
    for (const { colour, points } of this.#people) {
      pen.fillStyle = colour;
      pen.fill(discs(points.map(place), radius));
    }
    pen.globalAlpha = 1;
    pen.lineWidth = 1.5;
    if (focus) {
      pen.fillStyle = focus.person.colour;
      pen.fill(discs(focus.person.points.map(place), radius + 1.5));
      pen.stroke(discs([place(focus.point)], radius + 5));
    }
    const [x, y] = place(this.#mix);
    pen.stroke(new Path2D(`M${x - 5} ${y - 5}l10 10m0 -10l-10 10`));

    Object.assign(pen, { fillStyle: ink, strokeStyle: paper, lineWidth: 3, lineJoin: "round", textAlign: "center" });
    const labelled = this.#people.length <= MOST_LABELS ? this.#people : [];
    const written = [];
    // A name that would run into another is left out, but never that of the person in focus.
    for (const { name, points } of focus ? [focus.person, ...labelled] : labelled) {
      const [x, y] = place(points.reduce((top, point) => (point[1] > top[1] ? point : top)));
      const half = Math.min(pen.measureText(name).width, width - 8) / 2;
      const where = [Math.min(Math.max(x, half + 4), width - half - 4), y - radius - 8, 2 * half];
      if (written.some((other) => overlap(where, other))) continue;
      written.push(where);
      pen.strokeText(name, ...where);
      pen.fillText(name, ...where);
    }
    setText(byId("map-name"), focus ? `${focus.person.name} · ${focus.example}` : "");
  }
}

/** Of two labels, each given as its middle, its baseline and its width. */
function overlap([x, y, width], [otherX, otherY, otherWidth]) {
  return Math.abs(x - otherX) < (width + otherWidth) / 2 + 4 && Math.abs(y - otherY) < LINE;
}

function discs(centres, radius) {
  const path = new Path2D();
  for (const [x, y] of centres) {
    path.moveTo(x + radius, y);
    path.arc(x, y, radius, 0, 2 * Math.PI);
  }
  return path;
}
