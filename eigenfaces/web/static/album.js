// The photos that the user has given to be recognised, each identified by the model as it is now.

import { call, model, onModelChange } from "./api.js";
import { byId } from "./dom.js";

const THUMBNAIL_SIDE = 320;
const listeners = [];
let examining = false;

/** The latest first. Each has a `file` and an `id`, and once it is examined `faces` and a `thumbnail`. */
export let photos = [];

export const onAlbumChange = (listener) => listeners.push(listener);
const announce = () => listeners.forEach((listener) => listener());

export function addPhotos(files) {
  const added = files.map((file) => ({ file, id: crypto.randomUUID() }));
  photos = [...added, ...photos];
  announce();
  examineAll();
  return added;
}

export function clearPhotos() {
  photos = [];
  announce();
}

/** Whether its `faces` are what the model would say now. */
export const isAnswered = (photo) => Boolean(photo.faces) && photo.answered === model?.revision;
const isAsked = (photo) => photo.work && photo.asked === model?.revision;

/** One at a time, and only while they can be seen. Near misses go first, since a change often settles them. */
export async function examineAll() {
  if (examining) return;
  examining = true;
  while (!byId("recognise-view").hidden) {
    const waiting = photos.filter((photo) => !isAsked(photo));
    if (!waiting.length) break;
    await examine(waiting.find(({ faces }) => faces?.some((face) => face.near_miss)) ?? waiting[0]);
  }
  examining = false;
}

/** Identify a photo, unless that was done with the model as it is now. */
export function examine(photo) {
  if (!isAsked(photo)) {
    const revision = model?.revision;
    Object.assign(photo, { asked: revision, failed: false });
    photo.work = Promise.resolve(photo.work).then(() => ask(photo, revision)); // so that the older answer never comes last
  }
  return photo.work;
}

/** Have a photo whose request failed asked about again: the fault may have passed. */
export function forgive(photo) {
  if (photo.failed) photo.work = null;
}

async function ask(photo, revision) {
  const { file } = photo;
  let faces = [{ verdict: "unreadable", reason: file.skipped }];
  try {
    if (!file.skipped) faces = await call("POST", "identify", { explain: 1 }, file);
    if (faces[0].verdict !== "unreadable") photo.thumbnail ??= (await call("POST", "preview", { side: THUMBNAIL_SIDE }, file)).picture;
  } catch (error) {
    faces = [{ verdict: "unreadable", reason: error.message }];
    photo.failed = true;
  }
  photo.faces = faces.map((face, index) => ({ ...face, file, face: index + 1, key: `${photo.id}/${index}` }));
  photo.answered = revision;
  announce();
}

onModelChange(() => {
  photos.forEach(forgive);
  announce();
  examineAll();
});
