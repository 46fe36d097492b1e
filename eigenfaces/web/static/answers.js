// Draws the records of one image: a box on each face, and a card that shows why and can correct it.

import { isImported, model, showPhoto } from "./api.js";
import { drawBoxes } from "./boxes.js";
import { askName } from "./dialogs.js";
import { byId, make, percent, setText, syncChildren } from "./dom.js";
import { learnFace } from "./learn.js";

const VERDICTS = { unknown: "Unknown", no_face: "No face found", unreadable: "Could not be read" };
const [boxes, cards] = ["boxes", "answers"].map(byId);

export const titleOf = (face) => face.name ?? VERDICTS[face.verdict];

/**
 * Each face is a record, with the `file` that it was found in, a `key` that ties it to its card,
 * and `away` if it has just left the camera's view. `picture` is the <img> or <video> on show,
 * and `size` that of the image which the boxes fit.
 */
export function showAnswers(faces, picture, size) {
  const mirrored = Boolean(picture?.classList.contains("mirror"));
  const numberOf = (index) => (faces.length > 1 ? `${index + 1}` : "");
  syncChildren(cards, faces, makeCard, (card, face, index) => {
    card.className = `card answer ${face.verdict} ${face.away ? "away" : ""}`;
    card.dataset.key = face.key;
    card.querySelector("h2").dataset.number = numberOf(index);
    setText(card.querySelector("h2"), titleOf(face));
    setText(card.querySelector("p"), reasonFor(face));
    const portrait = card.querySelector("canvas");
    portrait.hidden = !face.box;
    portrait.classList.toggle("mirror", mirrored);
    if (face.box && !face.away) drawPortrait(portrait, picture, face.box, size);
    drawDistances(card.querySelector(".distances"), face);
    offerNames(card, face);
  });
  const marks = faces.map((face, index) => ({
    key: face.key,
    box: !face.away && face.box,
    label: titleOf(face),
    number: numberOf(index),
    strong: face.verdict === "match",
    onPick: () => turnTo(cards.children[index]),
  }));
  drawBoxes(boxes, marks.filter((mark) => mark.box), size, mirrored);
  byId("guide").hidden = faces.length > 0;
  setText(byId("spoken"), faces.map(titleOf).join(", "));
}

function turnTo(card) {
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

/** Light up the box and the card of the face that is pointed at, or else of the one with the focus. */
function link(pointed) {
  const key = (pointed?.closest("[data-key]") ?? document.activeElement.closest("[data-key]"))?.dataset.key;
  for (const each of [...boxes.children, ...cards.children]) each.toggleAttribute("data-linked", each.dataset.key === key);
}

function offerNames(card, face) {
  const [same, other] = card.querySelectorAll("footer button");
  const nearest = face.candidates?.[0]?.name;
  const learn = (name) => name && learnFace(name, face, card.querySelector(".note"));
  card.querySelector("footer").hidden = !face.box || isImported();
  same.hidden = !nearest;
  setText(same, `This is ${nearest}`);
  setText(other, nearest ? "Someone else…" : "This is…");
  same.onclick = () => learn(nearest);
  other.onclick = async () => learn(await askName());
}

function reasonFor({ verdict, image, error, distance, threshold, visit }) {
  if (verdict === "unreadable") return `${image}: ${error}`;
  if (verdict === "no_face") return "A face needs to be turned mostly to the camera.";
  if (distance === null) return "There is nobody to compare this face with.";
  if (verdict === "match") {
    return threshold === null
      ? "The nearest person. This model has no threshold, so it names strangers too."
      : "Nearer than the threshold.";
  }
  if (threshold === 0) return "Too unlike the enrolled faces for any name.";
  if (threshold !== null && distance >= threshold) return "Nobody is nearer than the threshold.";
  return visit ? "Too few frames agree on a name." : "Two people are equally near.";
}

function makeCard() {
  const words = make("div", {}, make("h2"), make("p", { className: "quiet" }));
  return make(
    "article", { tabIndex: -1 },
    make("header", {}, make("canvas", { width: 112, height: 112 }), words),
    make("div", { className: "distances" }, make("ol", { ariaLabel: "Nearest people" }), make("p", { className: "limit" }, make("span"))),
    make("footer", { className: "row" }, make("button"), make("button")),
    make("p", { className: "note", role: "status" }),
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
    if (model.has_crops) showPhoto(photo, candidate.name, candidate.example);
    setText(name, candidate.name);
    setText(distance, digits(candidate.distance));
    track.firstChild.style.width = percent(candidate.distance / scale);
    row.className = index === 0 && verdict === "match" ? "named" : "";
  });
}

function digits(value) {
  return value.toFixed(value >= 1000 ? 0 : value >= 100 ? 1 : value >= 10 ? 2 : 3);
}

for (const part of [boxes, cards]) {
  for (const type of ["pointermove", "focusin"]) part.addEventListener(type, (event) => link(event.target));
  for (const type of ["pointerleave", "focusout"]) part.addEventListener(type, () => link(null));
}
