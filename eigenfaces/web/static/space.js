// The view of face space: the eigenfaces, a face rebuilt from them, the map and the sliders.

import { call, model, onModelChange, photoUrl } from "./api.js";
import { byId, counted, make, percent, say } from "./dom.js";
import { onChoose } from "./files.js";
import { GalleryMap } from "./map.js";
import { Subspace } from "./subspace.js";

const EIGENFACES_SHOWN = 11;
const SLIDERS = 12;
const PLAY_STEP_MS = 180;
const [note, k] = ["space-note", "k"].map(byId);
const map = new GalleryMap(pick);

let loaded = null; // the revision of the model that is drawn
let space, gallery;
let subject; // the face being rebuilt: its pixels and its weights
let picks = 0;
let player = null;

export const leave = stopPlaying;

export function complain(text) {
  say(note, text, "bad");
}

export async function enter() {
  if (!model || loaded === model.revision) return;
  const revision = (loaded = model.revision);
  stopPlaying();
  space = null;
  byId("space-panels").hidden = true;
  if (!model.photos) return say(note, "Face space is made from the enrolled photos. Enrol someone under People first.");
  say(note, "Finding the eigenfaces…");
  try {
    const answer = await call("GET", "space");
    if (loaded === revision) await draw(answer);
  } catch (error) {
    loaded = null;
    complain(`Face space cannot be shown: ${error.message}`);
  }
}

export async function take([file]) {
  if (!space || !file) return;
  try {
    const [crop] = await call("POST", "crops", file);
    if (!crop.box) throw new Error("no face was found");
    map.pick(-1);
    await rebuild(crop.picture, file.name);
  } catch (error) {
    complain(`${file.name}: ${error.message}`);
  }
}

async function draw(answer) {
  gallery = answer;
  space = new Subspace(answer);
  const count = space.eigenfaces.length;
  say(note, count ? "" : "One picture has a mean face and no eigenfaces. Enrol another photo to see them.");
  byId("space-panels").hidden = false;
  byId("space-panels").classList.toggle("only-mean", !count);
  byId("other-space").hidden = model.method !== "robust";
  byId("another").hidden = !model.has_crops;
  byId("eigenfaces").replaceChildren(
    makeFigure(space.mean, "The mean face", "Mean"),
    ...space.shares.slice(0, EIGENFACES_SHOWN).map((share, index) =>
      makeFigure(space.picture(index), `Eigenface ${index + 1}`, `${index + 1} · ${percent(share)}`),
    ),
  );
  byId("sliders").replaceChildren(...space.shares.slice(0, SLIDERS).map((_, index) => makeSlider(index)));
  k.max = count;
  k.value = Math.min(10, count);
  map.load(answer);
  mix();
  setSubject(space.mean, "The mean face");
  if (count) await pick(0);
}

function makeFigure(pixels, ariaLabel, caption) {
  return make("figure", {}, space.paint(make("canvas", { role: "img", ariaLabel }), pixels), make("figcaption", {}, caption));
}

function makeSlider(index) {
  const input = make("input", { type: "range", min: -3, max: 3, step: 0.1, value: 0, oninput: mix });
  input.ariaLabel = `Eigenface ${index + 1}`;
  return make("label", { className: "slider" }, space.paint(make("canvas"), space.picture(index)), make("b", {}, `${index + 1}`), input, make("span"));
}

const sliders = () => [...byId("sliders").querySelectorAll("input")];

function mix() {
  const weights = sliders().map((slider, index) => {
    const value = slider.valueAsNumber;
    slider.nextSibling.textContent = `${value > 0 ? "+" : value < 0 ? "−" : ""}${Math.abs(value).toFixed(1)}`;
    return value * space.deviations[index];
  });
  space.paint(byId("mixed"), space.combine(weights));
  map.markMix(weights);
}

function setSliders(value) {
  for (const slider of sliders()) slider.value = value();
  mix();
}

/** A standard normal number, by Box and Muller's method. */
function normal() {
  return Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());
}

async function pick(row) {
  map.pick(row);
  if (!model.has_crops) return;
  const name = gallery.names[row];
  await rebuild(photoUrl(name, gallery.examples[row]), name).catch(() => complain("That photo could not be fetched."));
}

async function rebuild(url, caption) {
  const turn = ++picks;
  const pixels = await space.read(url);
  if (turn !== picks || !space) return;
  say(note);
  setSubject(pixels, caption);
}

function setSubject(pixels, caption) {
  subject = { pixels, weights: space.project(pixels) };
  space.paint(byId("original"), pixels);
  byId("original-name").textContent = caption;
  drawRebuilt();
}

function drawRebuilt() {
  const rebuilt = space.combine(subject.weights.slice(0, k.valueAsNumber));
  const squares = rebuilt.reduce((sum, grey, at) => sum + (grey - subject.pixels[at]) ** 2, 0);
  const error = Math.sqrt(squares / rebuilt.length).toFixed(1);
  space.paint(byId("rebuilt"), rebuilt);
  byId("k-value").textContent = k.value;
  byId("rebuilt-error").textContent = `${counted(k.valueAsNumber, "eigenface")}\nRMS error ${error}`;
}

function play() {
  k.value = 0;
  drawRebuilt();
  byId("play").textContent = "Stop";
  player = setInterval(() => {
    k.value = Math.floor(k.valueAsNumber * 1.1) + 1; // the later eigenfaces add little each
    drawRebuilt();
    if (k.value === k.max) stopPlaying();
  }, PLAY_STEP_MS);
}

function stopPlaying() {
  clearInterval(player);
  player = null;
  byId("play").textContent = "Play";
}

k.oninput = () => {
  stopPlaying();
  drawRebuilt();
};
byId("play").onclick = () => (player ? stopPlaying() : play());
byId("another").onclick = () => pick(Math.floor(Math.random() * gallery.names.length));
byId("shuffle").onclick = () => setSliders(normal);
byId("reset").onclick = () => setSliders(() => 0);
onChoose(byId("choose-subject"), byId("subject"), take);
onModelChange(() => {
  if (!byId("space-view").hidden) enter();
});
