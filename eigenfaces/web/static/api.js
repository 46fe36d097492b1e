// Calls to the server, and what it last said about the model.

import { byId, capitalised, clearNotes, say } from "./dom.js";

export let model = null;
const listeners = [];
let unanswered = false; // a request has failed for want of the server
let outdated = false; // a view has failed to follow the model
let refreshing = Promise.resolve();

// Not a cookie, which would go to every port of this machine. Storage belongs to one port.
const token = () => new URLSearchParams(location.search).get("token") ?? localStorage.getItem("token") ?? "";

/** Move a token that has proved right out of the address. Other tabs then use it too. */
function keepToken() {
  if (!location.search) return;
  try {
    localStorage.setItem("token", token());
    history.replaceState(null, "", `/${location.hash}`);
  } catch {
    // Storage is switched off, so it stays in the address, where a reload finds it.
  }
}

/** An error has the answer's `status`, or none if there was no answer. */
export async function call(method, path, parameters = {}, body = undefined, options = {}) {
  if (model && body?.size > model.max_upload_bytes) {
    throw failure(413, `past the upload limit of ${model.max_upload_bytes / 2 ** 20} MiB`);
  }
  const request = { ...options, method, body, headers: { Authorization: `Bearer ${token()}` } };
  let response, answer;
  try {
    response = await fetch(`/api/${path}?${new URLSearchParams(parameters)}`, request);
    answer = await response.json();
  } catch {
    for (const file of body instanceof FormData ? body.getAll("photo") : [body]) await checkReadable(file);
    unanswered = true;
    throw new Error("the server does not answer; is eigenfaces serve still running?");
  }
  if (response.ok) return answer;
  if (response.status !== 401) throw failure(response.status, answer.error);
  unanswered = true;
  throw new Error("this page's token is missing or out of date; open the address that eigenfaces serve printed");
}

export const failure = (status, message) => Object.assign(new Error(message), { status });

async function checkReadable(file) {
  if (!(file instanceof File)) return;
  await file.slice(0, 1).arrayBuffer().catch(() => {
    throw failure(400, `${file.name} has been moved or changed; choose it again`);
  });
}

export function photoUrl(name, example) {
  // A label may come back with another face, and a page keeps pictures by their address.
  return `/api/photo?${new URLSearchParams({ name, example, revision: model.revision, token: token() })}`;
}

/** Make `image` show a photo of the gallery. It is fetched again only if it changed or failed. */
export function showPhoto(image, name, example) {
  const src = photoUrl(name, example);
  if (image.getAttribute("src") === src) return;
  image.fetchPriority = image.src ? "low" : "high"; // an empty place comes before a renewal
  Object.assign(image, { src, title: example, onerror: () => image.removeAttribute("src") });
}

export const photosOf = (name) => (name && Object.hasOwn(model.people, name) ? model.people[name] : 0);

/** Whether the model came from OpenCV, and so holds no photos and cannot be changed. */
export const isImported = () => model.photos > 0 && !model.has_crops;

/** `listener` is also called when the server is back, and again after it has failed. */
export function onModelChange(listener) {
  listeners.push(listener);
}

export function retryLater() {
  outdated = true;
}

/** Ask whether the model has changed, here or on the command line, and tell the views if so. */
export function refresh() {
  return (refreshing = refreshing.then(catchUp)); // in turn, so that an old answer never comes last
}

async function catchUp() {
  try {
    const latest = await call("GET", "model");
    keepToken();
    const changed = unanswered || latest.revision !== model?.revision;
    if (changed) clearNotes(document);
    if (changed || outdated) {
      [model, unanswered, outdated] = [latest, false, false];
      await Promise.all(listeners.map((listener) => listener()));
    }
    say(byId("trouble"));
  } catch (error) {
    retryLater();
    say(byId("trouble"), error.status === 500 ? `Cannot read the model: ${error.message}` : capitalised(error.message), "bad");
  }
}
