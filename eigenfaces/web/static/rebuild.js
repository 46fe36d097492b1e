// A face beside its reconstruction from the first k eigenfaces.

import { byId, counted } from "./dom.js";

const PLAY_STEP_MS = 180;
const k = byId("k");
let wanted = 10; // the user's k, which a smaller model limits but does not change
let subject; // the face being rebuilt: its space, its pixels and its weights there
let player = null;

export function rebuild(space, pixels, caption) {
  subject = { space, pixels, weights: space.project(pixels) };
  space.paint(byId("original"), pixels);
  byId("original-name").textContent = caption;
  k.max = space.eigenfaces.length;
  setK(wanted);
}

function setK(count) {
  k.value = wanted = count;
  const { space, pixels, weights } = subject;
  const rebuilt = space.combine(weights.slice(0, k.valueAsNumber));
  const squares = rebuilt.reduce((sum, grey, at) => sum + (grey - pixels[at]) ** 2, 0);
  const error = Math.sqrt(squares / rebuilt.length).toFixed(1);
  space.paint(byId("rebuilt"), rebuilt);
  byId("k-value").textContent = k.value;
  byId("rebuilt-error").textContent = `${counted(k.valueAsNumber, "eigenface")}\nRMS error ${error}`;
}

function play() {
  setK(0);
  byId("play").textContent = "Stop";
  player = setInterval(() => {
    setK(Math.min(Math.floor(wanted * 1.1) + 1, k.max)); // the later eigenfaces add little each
    if (k.value === k.max) stopPlaying();
  }, PLAY_STEP_MS);
}

export function stopPlaying() {
  clearInterval(player);
  player = null;
  byId("play").textContent = "Play";
}

k.oninput = () => {
  stopPlaying();
  setK(k.valueAsNumber);
};
byId("play").onclick = () => (player ? stopPlaying() : play());
