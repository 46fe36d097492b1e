// The gallery as points on its first two components.

import { byId, setText } from "./dom.js";
import { bestMatch } from "./names.js";
import { Viewport } from "./viewport.js";

// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#8c8c8c"];
const MOST_LABELS = 20;
const LINE = 13; // the height of a label
const REACH = 20; // how near the pointer must come to a point
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const ZOOMS = { "+": 2, "=": 2, "-": 0.5, 0: 0 };

export class GalleryMap {
  #canvas = byId("map");
  #find = byId("map-find");
  #view = new Viewport(this.#canvas, () => this.#draw());
  #photos = [];
  #people = [];
  #picked = -1;
  #pointed = -1;
  #mix = [0, 0];

  /** `onPick` is called with a photo's row in the gallery. */
  constructor(onPick) {
    const canvas = this.#canvas;
    canvas.onpointermove = (event) => this.#point(this.#nearest(event));
    canvas.onpointerleave = () => this.#point(-1);
    canvas.onclick = (event) => !this.#view.dragged && this.#nearest(event) >= 0 && onPick(this.#nearest(event));
    canvas.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key in ZOOMS) return this.#zoom(ZOOMS[event.key]);
      if (!(event.key in STEPS)) return;
      event.preventDefault();
      this.#pointed = -1;
      onPick((this.#picked + STEPS[event.key] + this.#photos.length) % this.#photos.length);
    };
    this.#find.oninput = () => {
      const found = this.#sought();
      if (found) onPick(found.firstRow);
      else this.#draw();
    };
    byId("zoom-in").onclick = () => this.#zoom(ZOOMS["+"]);
    byId("zoom-out").onclick = () => this.#zoom(ZOOMS["-"]);
    byId("zoom-all").onclick = () => this.#zoom(ZOOMS[0]);
    new ResizeObserver(() => this.#draw()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#draw());
  }

  load({ points, names, examples }) {
    const people = new Map();
    this.#photos = points.map(([x = 0, y = 0], row) => {
      const name = names[row];
      if (!people.has(name)) people.set(name, { name, firstRow: row, colour: COLOURS[people.size % COLOURS.length], points: [] });
      people.get(name).points.push([x, y]);
      return { point: [x, y], person: people.get(name), example: examples[row] };
    });
    this.#people = [...people.values()];
    this.#view.fit(this.#photos.map(({ point }) => point));
    this.#picked = this.#pointed = -1;
    this.#draw();
  }

  /** Ring a photo, or none with −1. */
  pick(row) {
    this.#picked = row;
    if (row >= 0) {
      if (this.#sought() !== this.#photos[row].person) this.#find.value = "";
      this.#view.reveal(this.#photos[row].point);
    }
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

  #sought() {
    return bestMatch(this.#people, this.#find.value);
  }

  #zoom(factor) {
    this.#view.zoom(factor, this.#photos[this.#picked]?.point);
  }

  #nearest({ offsetX, offsetY }) {
    const place = this.#view.placing();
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
    const place = this.#view.placing();
    const focus = this.#photos[this.#pointed] ?? this.#photos[this.#picked];
    const inSight = (point) => this.#view.shows(place(point));
    const people = this.#people.map((person) => ({ ...person, points: person.points.filter(inSight) })).filter(({ points }) => points.length);
    const count = people.reduce((sum, { points }) => sum + points.length, 0);
    const radius = count > 2000 ? 1.5 : count > 100 ? 3.5 : 5;
    pen.font = `12px ${fontFamily}`;
    pen.fillStyle = pen.strokeStyle = ink;

    const [x0, y0] = place([0, 0]);
    pen.globalAlpha = 0.15;
    pen.stroke(new Path2D(`M0 ${y0}H${width}M${x0} 0V${height}`));
    pen.globalAlpha = 0.7;
    pen.fillText("2", x0 + 6, 16);
    pen.fillText("1", width - 14, y0 - 6);

    pen.globalAlpha = focus && people.length > COLOURS.length ? 0.5 : 0.8;
    for (const { colour, points } of people) {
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
    const inFocus = people.filter(({ name }) => name === focus?.person.name);
    const written = [];
    // A name that would run into another is left out, but never that of the person in focus.
    for (const { name, points } of people.length <= MOST_LABELS ? [...inFocus, ...people] : inFocus) {
      const [x, y] = place(points.reduce((top, point) => (point[1] > top[1] ? point : top)));
      const half = Math.min(pen.measureText(name).width, width - 8) / 2;
      const where = [Math.min(Math.max(x, half + 4), width - half - 4), Math.max(y - radius - 8, LINE), 2 * half];
      if (written.some((other) => overlap(where, other))) continue;
      written.push(where);
      pen.strokeText(name, ...where);
      pen.fillText(name, ...where);
    }
    const caption = focus ? `${focus.person.name} · ${focus.example}` : "";
    setText(byId("map-name"), this.#find.value.trim() && !this.#sought() ? "Nobody has such a name." : caption);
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
