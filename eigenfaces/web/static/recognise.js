// The first view: who is in these photos, or in front of the camera?

import { addPhotos, examine, examineAll, forgive, onAlbumChange, photos } from "./album.js";
import { heldCards, showBoxes, showCards } from "./answers.js";
import { call, model, onModelChange } from "./api.js";
import { shapeFrame } from "./boxes.js";
import { Camera } from "./camera.js";
import { byId, make, say, setText, syncChildren } from "./dom.js";
import { onChoose } from "./files.js";
import { Grid } from "./grid.js";
import { learn } from "./learn.js";
import { track } from "./live.js";
import { pathOf } from "./names.js";
import { Visits } from "./visits.js";

const CARDS_EVERY_MS = 500; // figures that changed with every frame could not be read
const [view, picture, video, note, rate] = ["recognise-view", "picture", "live", "recognise-note", "frame-rate"].map(byId);
const camera = new Camera(video, byId("watch"), onCameraSwitch, complain);
const grid = new Grid(show);

let lastTaken = [];
let shown = null; // the photo on the stage
let preview = null; // its picture and size, once they are loaded
let turns = 0; // counts choices, so that one can tell that it was overtaken

export const leave = () => camera.stop();

export function enter() {
  if (shown) show(shown);
  examineAll();
}

export function complain(text) {
  say(note, text, "bad");
}

export function take(files) {
  if (!files.length) return complain("There are no photos in that.");
  camera.stop();
  say(note);
  lastTaken = addPhotos(files);
  grid.showAll();
  show(lastTaken.find(({ file }) => !file.skipped) ?? lastTaken[0]);
}

/** A photo that is not on the stage still tells why it could not be read. */
function listUnread() {
  const unread = lastTaken.filter((photo) => photo !== shown && photo.faces?.[0].verdict === "unreadable");
  syncChildren(byId("unread"), unread, () => make("li"), (line, { file, faces }) => setText(line, `${pathOf(file)}: ${faces[0].reason}`));
}

async function show(photo) {
  camera.stop();
  const turn = select(photo);
  forgive(photo);
  await examine(photo);
  if (turn !== turns) return;
  const loaded = photo.thumbnail && (preview ?? (await fetchPreview(photo)));
  if (turn !== turns) return;
  if (loaded && loaded !== preview) {
    Object.assign(picture, { src: loaded.picture, alt: pathOf(photo.file) });
    await picture.decode().catch(() => {}); // fails when another photo has taken its place
    if (turn !== turns) return;
  }
  preview = loaded;
  stage(preview && picture, preview?.size);
  showFaces(photo.faces.map(withButtons), picture, preview?.size);
}

function fetchPreview({ file }) {
  return call("POST", "preview", {}, file).catch((error) => complain(`${pathOf(file)}: ${error.message}`));
}

function withButtons(record) {
  const { file, face, key, candidates } = record;
  const teach = (name) => learn([{ file, face, name }], { move: true, subject: `${key} ${name}` });
  return { ...record, offer: candidates?.[0]?.name, capture: () => teach };
}

function showFaces(faces, element, size) {
  showCards(faces, element, size);
  showBoxes(faces, element, size);
}

function select(next) {
  if (next !== shown) preview = null;
  shown = next;
  grid.mark(next);
  listUnread();
  arrange();
  return ++turns;
}

/** With several photos, the album takes the room and the stage moves aside. */
function arrange() {
  byId("album").hidden = photos.length < 2 || camera.running;
  view.classList.toggle("browsing", !byId("album").hidden);
}

function stage(element, size) {
  byId("invitation").hidden = Boolean(element);
  byId("frame").hidden = !element;
  picture.hidden = element !== picture;
  video.hidden = element !== video;
  if (element) shapeFrame(byId("frame"), size);
}

function onCameraSwitch() {
  setText(rate, "");
  say(note);
  clearStage();
  if (camera.running) watch();
}

function clearStage() {
  showFaces([]);
  lastTaken = [];
  select(null);
  stage(camera.running && video, camera.size);
}

function watch() {
  const [visits, countFrame] = [new Visits(), startCounting()];
  let drawn = { time: -Infinity };
  track(camera, (inView) => {
    const time = performance.now();
    const present = visits.see(inView, time, heldCards());
    const faces = present.length ? present : [{ verdict: "no_face", reason: "turn to the camera" }];
    const words = JSON.stringify(faces.map(({ key, name, offer }) => [key, name, offer]));
    if (words !== drawn.words || time - drawn.time >= CARDS_EVERY_MS) {
      drawn = { words, time };
      showCards(faces, video, camera.size);
    }
    showBoxes(faces, video, camera.size);
    countFrame(time);
  });
}

function startCounting() {
  let since = { time: performance.now(), frames: 0 };
  let frames = (rate.dataset.frames = 0);
  return (time) => {
    rate.dataset.frames = ++frames;
    const seconds = (time - since.time) / 1000;
    if (seconds < 1) return;
    setText(rate, `${Math.round((frames - since.frames) / seconds)} frames a second`);
    since = { time, frames };
  };
}

onChoose(byId("choose"), byId("queries"), take);
onChoose(byId("choose-album"), byId("query-folder"), take);
onAlbumChange(() => (photos.length || camera.running ? listUnread() : clearStage()));
onModelChange(() => {
  byId("nobody").hidden = model.photos > 0;
  if (!view.hidden) enter();
});
