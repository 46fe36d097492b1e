// Boxes over the faces of a picture, as buttons, with labels that keep clear of each other.

import { make, percent, setText, syncChildren } from "./dom.js";

const GAP = 3;
const resizing = new ResizeObserver((entries) => entries.forEach(({ target }) => placeLabels(target)));

/** Give the frame around a picture that picture's proportions. */
export function shapeFrame(frame, [width, height]) {
  frame.style.setProperty("--shape", width / height);
}

/** Each mark has a `box` in an image of `size`, a `label` and `onPick`; perhaps a `number`, a `key`, `strong`. */
export function drawBoxes(layer, marks, size, mirrored = false) {
  syncChildren(layer, marks, () => make("button", { type: "button" }, make("span")), (button, mark) => {
    const [x, y, width, height] = mark.box.map((value, axis) => value / size[axis % 2]);
    const { style } = button;
    [style.left, style.top, style.width, style.height] = [mirrored ? 1 - x - width : x, y, width, height].map(percent);
    Object.assign(button, { className: `box ${mark.strong ? "strong" : ""}`, ariaLabel: mark.label, onclick: mark.onPick });
    button.dataset.key = mark.key;
    button.firstChild.dataset.number = mark.number ?? "";
    setText(button.firstChild, mark.label);
  });
  placeLabels(layer);
  resizing.observe(layer);
}

/** A label with no room shrinks to its number, and then to nothing, until its face is pointed at. */
function placeLabels(layer) {
  const frame = layer.getBoundingClientRect();
  const buttons = [...layer.querySelectorAll(".strong"), ...layer.querySelectorAll(".box:not(.strong)")];
  const boxes = buttons.map((button) => button.getBoundingClientRect());
  const taken = new Set(boxes);
  buttons.forEach(({ firstChild: label, clientLeft: border }, index) => {
    const box = boxes[index];
    const isFree = (spot) => ![...taken].some((other) => other !== box && overlap(spot, other));
    for (const form of label.dataset.number ? ["whole", "brief", "absent"] : ["whole", "absent"]) {
      label.className = form;
      const spot = spotsFor(label, box, frame).find((each) => form === "absent" || isFree(each));
      if (!spot) continue;
      label.style.translate = `${spot.x - box.x - border}px ${spot.y - box.y - border}px`;
      if (form !== "absent") taken.add(spot);
      break;
    }
  });
}

/** Below the box and above it, moved inwards where the frame ends. */
function spotsFor({ offsetWidth: width, offsetHeight: height }, box, frame) {
  const x = Math.max(Math.min(box.x + (box.width - width) / 2, frame.right - width), frame.left);
  const [below, above] = [Math.min(box.bottom + GAP, frame.bottom - height), Math.max(box.top - GAP - height, frame.top)];
  return [below, above].map((y) => new DOMRect(x, y, width, height));
}

function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}
