// The part of a plane that a canvas shows. Dragging moves it; a pinch, or Ctrl and the wheel, zooms.

const MARGIN = 26;
const MOST_ZOOM = 256;
const SLIP = 4; // pixels that the pointer may move during a click
const WHEEL_TO_DOUBLE = 100;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class Viewport {
  dragged = false; // whether the last press of the pointer was a drag, and so no click
  #bounds = [[-1, 1], [-1, 1]];
  #centre = [0, 0];
  #zoom = 1;

  constructor(canvas, onChange) {
    Object.assign(this, { canvas, onChange });
    let grip; // where the press began: in the plane, and on the canvas
    canvas.addEventListener("pointerdown", (event) => {
      [grip, this.dragged] = [[this.#under(event), event.offsetX, event.offsetY], false];
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!canvas.hasPointerCapture(event.pointerId)) return;
      const [held, x, y] = grip;
      this.dragged ||= Math.hypot(event.offsetX - x, event.offsetY - y) > SLIP;
      if (this.dragged) this.#moveTo(this.#under(event).map((value, axis) => this.#centre[axis] + held[axis] - value));
    });
    canvas.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return; // the plain wheel scrolls the page
      event.preventDefault();
      this.zoom(2 ** (-event.deltaY / WHEEL_TO_DOUBLE), this.#under(event));
    }, { passive: false });
  }

  /** Make room for these points, at the present zoom. */
  fit(points) {
    this.#bounds = [0, 1].map((axis) =>
      points.reduce(([low, high], point) => [Math.min(low, point[axis]), Math.max(high, point[axis])], [-1, 1]),
    );
    this.#moveTo(this.#centre);
  }

  /** Magnify by `factor`, while the point `fixed` keeps its place. 0 shows everything. */
  zoom(factor, fixed = this.#centre) {
    const before = this.#zoom;
    this.#zoom = clamp(before * factor, 1, MOST_ZOOM);
    this.canvas.classList.toggle("zoomed", this.#zoom > 1);
    this.#moveTo(fixed.map((value, axis) => value + ((this.#centre[axis] - value) * before) / this.#zoom));
  }

  reveal(point) {
    if (!this.shows(this.placing()(point), MARGIN)) this.#moveTo(point);
  }

  shows([x, y], margin = 0) {
    return Math.min(x, y, this.canvas.clientWidth - x, this.canvas.clientHeight - y) >= margin;
  }

  /** From the plane to the canvas, with one scale for both axes so that distances are true. */
  placing() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const [scale, [across, up]] = [this.#scale(), this.#centre];
    return ([x, y]) => [width / 2 + scale * (x - across), height / 2 - scale * (y - up)];
  }

  #scale() {
    const room = [this.canvas.clientWidth, this.canvas.clientHeight];
    return this.#zoom * Math.min(...this.#bounds.map(([low, high], axis) => (room[axis] - 2 * MARGIN) / (high - low)));
  }

  #under({ offsetX, offsetY }) {
    const [x, y] = this.placing()([0, 0]);
    return [(offsetX - x) / this.#scale(), (y - offsetY) / this.#scale()];
  }

  /** As near to `centre` as keeps the view on the points. */
  #moveTo(centre) {
    this.#centre = this.#bounds.map(([low, high], axis) => {
      const half = (high - low) / 2 / this.#zoom;
      return clamp(centre[axis], low + half, high - half);
    });
    this.onChange();
  }
}
