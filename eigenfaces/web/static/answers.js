// Draws the records of one image: a box on each face, and a card that shows why and can correct it.

import { isImported, model, photosOf, showPhoto } from "./api.js";
import { drawBoxes } from "./boxes.js";
import { askName } from "./dialogs.js";
import { byId, capitalised, make, percent, setText, syncChildren } from "./dom.js";
import { hasFewPhotos } from "./learn.js";
import { pathOf } from "./names.js";
import { drawFromFrame, drawPortrait } from "./portraits.js";

const VERDICTS = { unknown: "Unknown", no_face: "No face found", unreadable: "Could not be read" };
const [boxes, cards] = ["boxes", "answers"].map(byId);

export const titleOf = (face) => face.name ?? VERDICTS[face.verdict];
const numberOf = (index, faces) => (faces.length > 1 ? `${index + 1}` : "");
const isMirrored = (picture) => Boolean(picture?.classList.contains("mirror"));

/**
 * Each face is a record, with a `key` that ties it to its card, the name to `offer`, and `away` if it has left
 * the camera's view. Its `capture` gives a function that learns the face, as it is now, under a name.
 * `picture` is the <img> or <video> on show, and `size` that of the image which the boxes fit.
 */
export function showCards(faces, picture, size) {
  syncChildren(cards, faces, makeCard, (card, face, index) => {
    card.className = `card answer ${face.verdict} ${face.visit ? "live" : ""} ${face.away ? "away" : ""}`;
    card.dataset.key = face.key;
    card.querySelector("h2").dataset.number = numberOf(index, faces);
    setText(card.querySelector("h2"), titleOf(face));
    setText(card.querySelector("p"), face.verdict === "unreadable" ? `${pathOf(face.file)}: ${face.reason}` : capitalised(face.reason));
    const portrait = card.querySelector("canvas");
    portrait.hidden = !face.box || !size;
    portrait.classList.toggle("mirror", isMirrored(picture));
    if (face.frame) drawFromFrame(portrait, face.frame, face.box);
    else if (!portrait.hidden) drawPortrait(portrait, picture, face.box, size);
    drawDistances(card.querySelector(".distances"), face);
    offerNames(card, face);
  });
  byId("guide").hidden = faces.length > 0;
  setText(byId("spoken"), faces.map(titleOf).join(", "));
}

export function showBoxes(faces, picture, size) {
  const marks = faces.map((face, index) => ({
    key: face.key,
    box: size && !face.away && face.box,
    label: titleOf(face),
    number: numberOf(index, faces),
    strong: face.verdict === "match",
    onPick: () => turnTo(cards.children[index]),
  }));
  drawBoxes(boxes, marks.filter((mark) => mark.box), size, isMirrored(picture));
}

/** The keys of the cards that must not move or change their buttons: the one in use, and those above it. */
export function heldCards() {
  const all = [...cards.children];
  const last = all.findLastIndex((card) => card.matches(":hover, :focus-visible, :has(:focus-visible)"));
  return all.slice(0, last + 1).map((card) => card.dataset.key);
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

function offerNames(card, { box, offer, verdict, visit, capture }) {
  const [same, other] = card.querySelectorAll("footer button");
  card.querySelector("footer").hidden = !box || isImported();
  same.hidden = !offer;
  setText(same, `This is ${offer}`);
  setText(other, offer ? "Someone else…" : "This is…");
  // On a live card it stays whatever the verdict, or the cards below would jump.
  const needsAdvice = box && (visit || verdict === "unknown") && hasFewPhotos(offer);
  setText(card.querySelector(".advice"), needsAdvice ? `If this is ${offer}, more photos will help: the model has only ${photosOf(offer)}.` : "");
  same.onclick = () => capture()(offer);
  other.onclick = async () => {
    const teach = capture();
    const name = await askName("Who is this?", "Learn this face");
    if (name) teach(name);
  };
}

function makeCard() {
  const words = make("div", {}, make("h2"), make("p", { className: "quiet" }));
  return make(
    "article", { tabIndex: -1 },
    make("header", {}, make("canvas", { width: 112, height: 112 }), words),
    make("footer", { className: "row" }, make("button"), make("button", { className: "last" })),
    make("p", { className: "advice" }),
    make("div", { className: "distances" }, make("ol", { ariaLabel: "Nearest people" }), make("p", { className: "limit" }, make("span"))),
  );
}

function makeCandidate() {
  return make(
    "li", {},
    make("img", { alt: "" }), make("bdi"), make("data"), make("div", { className: "track" }, make("i")),
  );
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
