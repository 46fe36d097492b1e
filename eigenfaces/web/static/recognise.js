// The first view: who is in these photos, or in front of the camera?

import { showAnswers, titleOf } from "./answers.js";
import { call, model, onModelChange } from "./api.js";
import { Camera } from "./camera.js";
import { byId, make, say, setText } from "./dom.js";
import { onChoose } from "./files.js";

const FRAMES_UNDER_WAY = 2; // the next is sent while the server works on the last
const [picture, video, note, rate] = ["picture", "live", "recognise-note", "frame-rate"].map(byId);
const camera = new Camera(video, byId("watch"), onCameraSwitch, complain);

let shown = null; // the photo on the stage, or the present run of the camera
let queue = Promise.resolve();

export const leave = () => camera.stop();

export function complain(text) {
  say(note, text, "bad");
}

export function take(files) {
  if (!files.length) return complain("There are no photos in that.");
  camera.stop();
  say(note);
  const photos = files.map((file) => {
    const tile = make("button", { className: "tile", title: file.name }, make("div"), make("bdi", {}, "…"));
    const photo = { file, tile };
    tile.onclick = () => show(photo);
    return photo;
  });
  byId("history").prepend(...photos.map((photo) => photo.tile));
  show(photos[0]);
  byId("unread").replaceChildren();
  for (const photo of photos.slice(1)) queue = queue.then(() => examineAside(photo));
}

/** A photo that is not on the stage still tells why it could not be read. */
async function examineAside(photo) {
  await examine(photo);
  const [{ error }] = photo.faces;
  if (error) byId("unread").append(make("li", {}, make("bdi", {}, photo.file.name), `: ${error}`));
}

/** Identify a photo, unless that was done with the model as it is now. */
function examine(photo) {
  if (!photo.work || photo.revision !== model?.revision) {
    photo.revision = model?.revision;
    photo.work = ask(photo);
  }
  return photo.work;
}

async function ask(photo) {
  const { file, tile } = photo;
  try {
    photo.faces = await call("POST", `identify?${new URLSearchParams({ label: file.name })}`, file);
    if (photo.faces[0].verdict !== "unreadable") photo.preview ??= await call("POST", "preview", file);
  } catch (error) {
    photo.faces = [{ verdict: "unreadable", image: file.name, error: error.message }];
    photo.work = null; // the fault may pass
  }
  const titles = photo.faces.map(titleOf).join(", ");
  if (photo.preview) tile.firstChild.replaceWith(make("img", { src: photo.preview.picture, alt: "" }));
  tile.className = `tile ${photo.faces[0].verdict}`;
  tile.lastChild.textContent = photo.faces[0].verdict === "unreadable" ? file.name : titles;
  tile.ariaLabel = `${file.name}: ${titles}`;
}

async function show(photo) {
  camera.stop();
  select(photo);
  await examine(photo);
  if (shown === photo && photo.preview) {
    Object.assign(picture, { src: photo.preview.picture, alt: photo.file.name });
    await picture.decode().catch(() => {}); // fails when another photo has taken its place
  }
  if (shown !== photo) return;
  stage(photo.preview && picture, photo.preview?.size);
  showAnswers(photo.faces, picture, photo.preview?.size);
}

function select(next) {
  if (shown?.tile) shown.tile.ariaCurrent = null;
  if (next?.tile) next.tile.ariaCurrent = "true";
  shown = next;
}

function stage(element, size) {
  byId("invitation").hidden = Boolean(element);
  byId("frame").hidden = !element;
  picture.hidden = element !== picture;
  video.hidden = element !== video;
  if (element) byId("frame").style.setProperty("--shape", size[0] / size[1]);
}

function onCameraSwitch() {
  say(note);
  setText(rate, "");
  showAnswers([]);
  select(camera.running ? {} : null);
  stage(camera.running && video, [video.videoWidth, video.videoHeight]);
  if (camera.running) watch(shown);
}

/** Send frames for as long as `run` is on show. Those that come while the server is busy are dropped. */
function watch(run) {
  let [sent, drawn, underWay, answered] = [0, 0, 0, 0];
  let since = { time: performance.now(), answered };

  async function onFrame() {
    if (shown !== run) return;
    video.requestVideoFrameCallback(onFrame);
    if (underWay >= FRAMES_UNDER_WAY) return;
    const number = ++sent;
    const size = [video.videoWidth, video.videoHeight];
    underWay++;
    const faces = await call("POST", "identify?label=camera", camera.grab()).catch((error) => {
      if (shown !== run) return;
      camera.stop();
      complain(`The camera was stopped: ${error.message}`);
    });
    underWay--;
    if (shown !== run) return;
    count();
    if (number < drawn) return;
    drawn = number;
    showAnswers(faces, video, size);
  }

  function count() {
    rate.dataset.frames = ++answered;
    const seconds = (performance.now() - since.time) / 1000;
    if (seconds < 1) return;
    setText(rate, `${Math.round((answered - since.answered) / seconds)} frames a second`);
    since = { time: performance.now(), answered };
  }

  rate.dataset.frames = 0;
  video.requestVideoFrameCallback(onFrame);
}

onChoose(byId("choose"), byId("queries"), take);
onModelChange(() => {
  byId("nobody").hidden = model.photos > 0;
  // Earlier answers may name someone who has been removed. A click on a photo asks again.
  for (const tile of byId("history").querySelectorAll(".match, .unknown")) {
    Object.assign(tile, { className: "tile", ariaLabel: tile.title }).lastChild.textContent = tile.title;
  }
  if (shown?.file) show(shown);
});
