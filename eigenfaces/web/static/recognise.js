// The first view: who is in these photos, or in front of the camera?

import { showAnswers, titleOf } from "./answers.js";
import { call, model, onModelChange } from "./api.js";
import { shapeFrame } from "./boxes.js";
import { Camera } from "./camera.js";
import { byId, make, say, setText, syncChildren } from "./dom.js";
import { onChoose } from "./files.js";
import { track } from "./live.js";

const LINGER_MS = 1500; // a card outlasts its face for as long as the tracker waits for it
const [picture, video, note, rate] = ["picture", "live", "recognise-note", "frame-rate"].map(byId);
const camera = new Camera(video, byId("watch"), onCameraSwitch, complain);

const photos = []; // the latest first
let lastTaken = [];
let shown = null; // the photo on the stage
let examining = false;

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
  say(note);
  lastTaken = files.map((file) => {
    const tile = make("button", { className: "tile", title: file.name }, make("div"), make("bdi", {}, "…"));
    const photo = { file, tile, id: crypto.randomUUID() };
    tile.onclick = () => show(photo);
    return photo;
  });
  photos.unshift(...lastTaken);
  byId("history").prepend(...lastTaken.map((photo) => photo.tile));
  byId("history").scrollLeft = 0;
  show(lastTaken[0]);
  examineAll();
}

const isCurrent = (photo) => photo.work && photo.revision === model?.revision;

/** One at a time, and only while they can be seen. */
async function examineAll() {
  if (examining) return;
  examining = true;
  for (let photo; !byId("recognise-view").hidden && (photo = photos.find((each) => !isCurrent(each))); ) {
    await examine(photo);
  }
  examining = false;
}

/** Identify a photo, unless that was done with the model as it is now. */
function examine(photo) {
  if (!isCurrent(photo)) {
    Object.assign(photo, { revision: model?.revision, failed: false });
    photo.work = Promise.resolve(photo.work).then(() => ask(photo)); // so that the older answer never comes last
  }
  return photo.work;
}

async function ask(photo) {
  const { file, tile } = photo;
  try {
    photo.faces = await call("POST", "identify", { label: file.name }, file);
    if (photo.faces[0].verdict !== "unreadable") photo.preview ??= await call("POST", "preview", {}, file);
  } catch (error) {
    photo.faces = [{ verdict: "unreadable", image: file.name, error: error.message }];
    photo.failed = true;
  }
  const titles = photo.faces.map(titleOf).join(", ");
  if (photo.preview) tile.firstChild.replaceWith(make("img", { src: photo.preview.picture, alt: "" }));
  tile.className = `tile ${photo.faces[0].verdict}`;
  tile.lastChild.textContent = photo.faces[0].verdict === "unreadable" ? file.name : titles;
  tile.ariaLabel = `${file.name}: ${titles}`;
  listUnread();
}

/** A photo that is not on the stage still tells why it could not be read. */
function listUnread() {
  const unread = lastTaken.filter((photo) => photo !== shown && photo.faces?.[0].error);
  syncChildren(byId("unread"), unread, () => make("li", {}, make("bdi"), make("span")), (line, { file, faces }) => {
    setText(line.firstChild, file.name);
    setText(line.lastChild, `: ${faces[0].error}`);
  });
}

async function show(photo) {
  camera.stop();
  select(photo);
  if (photo.failed) photo.work = null; // the fault may have passed
  await examine(photo);
  if (shown === photo && photo.preview) {
    Object.assign(picture, { src: photo.preview.picture, alt: photo.file.name });
    await picture.decode().catch(() => {}); // fails when another photo has taken its place
  }
  if (shown !== photo) return;
  stage(photo.preview && picture, photo.preview?.size);
  const faces = photo.faces.map((face, index) => ({ ...face, file: photo.file, key: `${photo.id}/${index}` }));
  showAnswers(faces, picture, photo.preview?.size);
}

function select(next) {
  if (shown) shown.tile.ariaCurrent = null;
  if (next) next.tile.ariaCurrent = "true";
  shown = next;
  listUnread();
}

function stage(element, size) {
  byId("invitation").hidden = Boolean(element);
  byId("frame").hidden = !element;
  picture.hidden = element !== picture;
  video.hidden = element !== video;
  if (element) shapeFrame(byId("frame"), size);
}

function onCameraSwitch() {
  say(note);
  setText(rate, "");
  showAnswers([]);
  lastTaken = [];
  select(null);
  stage(camera.running && video, camera.size);
  if (camera.running) watch();
}

/** Each visit keeps its card, and the cards keep the order in which the visits began. */
function watch() {
  const visits = new Map();
  const countFrame = startCounting();
  track(camera, (faces) => {
    const now = performance.now();
    for (const face of faces) visits.set(face.key, { ...face, seen: now });
    for (const [key, { seen }] of visits) if (now - seen > LINGER_MS) visits.delete(key);
    const present = [...visits.values()].map((face) => ({ ...face, away: face.seen < now }));
    showAnswers(present.length ? present : [{ verdict: "no_face" }], video, camera.size);
    countFrame(now);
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
onModelChange(() => {
  byId("nobody").hidden = model.photos > 0;
  for (const photo of photos) {
    if (photo.failed) photo.work = null;
    if (!isCurrent(photo)) photo.tile.classList.add("outdated");
  }
  if (!byId("recognise-view").hidden) enter();
});
