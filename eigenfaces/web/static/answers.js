// Draws the records of one image: a box on each face, and a card that shows why.

import { model, photoUrl } from "./api.js";
import { byId, make, percent, setText, syncChildren } from "./dom.js";

const VERDICTS = { unknown: "Unknown", no_face: "No face found", unreadable: "Could not be read" };

export const titleOf = (face) => face.name ?? VERDICTS[face.verdict];

/** `picture` is the <img> or <video> on show, and `size` that of the image which the boxes fit. */
export function showAnswers(faces, picture, size) {
  const mirrored = picture?.classList.contains("mirror");
  syncChildren(byId("boxes"), faces.filter((face) => face.box), makeBox, (box, face) => {
    const [x, y, width, height] = face.box.map((value, axis) => value / size[axis % 2]);
    const left = mirrored ? 1 - x - width : x;
    [box.style.left, box.style.top, box.style.width, box.style.height] = [left, y, width, height].map(percent);
    // Near an edge of the picture, the name moves inwards.
    box.style.setProperty("--anchor", left < 0.1 ? "0%" : left + width > 0.9 ? "100%" : "50%");
    box.className = `box ${face.verdict} ${y + height > 0.9 ? "low" : ""}`;
    setText(box.firstChild, titleOf(face));
  });
  syncChildren(byId("answers"), faces, makeCard, (card, face) => {
    card.className = `card answer ${face.verdict}`;
    setText(card.querySelector("h2"), titleOf(face));
    setText(card.querySelector("p"), reasonFor(face));
    const portrait = card.querySelector("canvas");
    portrait.hidden = !face.box;
    portrait.classList.toggle("mirror", Boolean(mirrored));
    if (face.box) drawPortrait(portrait, picture, face.box, size);
    drawDistances(card.querySelector(".distances"), face);
  });
  byId("guide").hidden = faces.length > 0;
  setText(byId("spoken"), faces.map(titleOf).join(", "));
}

function reasonFor({ verdict, image, error, distance, threshold }) {
  if (verdict === "unreadable") return `${image}: ${error}`;
  if (verdict === "no_face") return "A face needs to be upright, and turned mostly to the camera.";
  if (distance === null) return "There is nobody to compare this face with.";
  if (verdict === "match") {
    return threshold === null
      ? "The nearest person. This model has no threshold, so it names strangers too."
      : "Nearer than the threshold.";
  }
  if (threshold === 0) return "Too unlike the enrolled faces for any name.";
  return threshold === null || distance < threshold
    ? "Two people are equally near."
    : "Nobody is nearer than the threshold.";
}

function makeBox() {
  return make("div", {}, make("span"));
}

function makeCard() {
  const words = make("div", {}, make("h2"), make("p", { className: "quiet" }));
  return make(
    "article", {},
    make("header", {}, make("canvas", { width: 112, height: 112 }), words),
    make("div", { className: "distances" }, make("ol", { ariaLabel: "Nearest people" }), make("p", { className: "limit" }, make("span"))),
  );
}

function makeCandidate() {
  return make(
    "li", {},
    make("img", { alt: "" }), make("bdi"), make("data"), make("div", { className: "track" }, make("i")),
  );
}

function drawPortrait(canvas, picture, [x, y, width, height], size) {
  const scale = (picture.naturalWidth ?? picture.videoWidth) / size[0];
  const side = Math.min(width, height);
  const square = [x + (width - side) / 2, y + (height - side) / 2, side, side];
  const context = canvas.getContext("2d");
  context.clearRect(0, 0, canvas.width, canvas.height);
  context.drawImage(picture, ...square.map((value) => value * scale), 0, 0, canvas.width, canvas.height);
}

function drawDistances(chart, { box, candidates, threshold, verdict }) {
  chart.hidden = !box || !candidates.length;
  if (chart.hidden) return;
  // Tied to the threshold where that fits, so that the scale holds still from frame to frame.
  const scale = Math.max(1.6 * threshold, 1.05 * candidates.at(-1).distance) || 1;
  chart.classList.toggle("unlimited", threshold === null);
  chart.classList.toggle("faceless", !model.has_crops);
  chart.style.setProperty("--threshold", percent(threshold / scale));
  setText(chart.querySelector(".limit span"), `threshold ${digits(threshold ?? 0)}`);
  syncChildren(chart.firstChild, candidates, makeCandidate, (row, candidate, index) => {
    const [photo, name, distance, track] = row.children;
    const url = photoUrl(candidate.name, candidate.example);
    if (model.has_crops && photo.getAttribute("src") !== url) Object.assign(photo, { src: url, title: candidate.example });
    setText(name, candidate.name);
    setText(distance, digits(candidate.distance));
    track.firstChild.style.width = percent(candidate.distance / scale);
    row.className = index === 0 && verdict === "match" ? "named" : "";
  });
}

function digits(value) {
  return value.toFixed(value >= 1000 ? 0 : value >= 100 ? 1 : value >= 10 ? 2 : 3);
}
