// Calls to the server, and what it last said about the model.

import { byId, say } from "./dom.js";

export let model = null;
const listeners = [];

export async function call(method, path, body) {
  if (model && body?.size > model.max_upload_bytes) {
    throw new Error(`past the upload limit of ${model.max_upload_bytes / 2 ** 20} MiB`);
  }
  const response = await fetch(`/api/${path}`, { method, body }).catch(async () => {
    if (body instanceof File) await body.slice(0, 1).arrayBuffer(); // says so if the file has gone
    throw new Error("the server does not answer; is eigenfaces serve still running?");
  });
  if (response.ok) return response.json();
  const failure = await response.json().catch(() => ({ error: "the server failed; its terminal says why" }));
  throw new Error(failure.error);
}

export function photoUrl(name, example) {
  // A label may come back with another face, and a page keeps pictures by their address.
  return `/api/photo?${new URLSearchParams({ name, example, revision: model.revision })}`;
}

export function onModelChange(listener) {
  listeners.push(listener);
}

/** Ask whether the model has changed, here or on the command line, and tell the views if so. */
export async function refresh() {
  try {
    const latest = await call("GET", "model");
    say(byId("trouble"));
    if (latest.revision === model?.revision) return;
    model = latest;
    await Promise.all(listeners.map((listener) => listener()));
  } catch (error) {
    say(byId("trouble"), `Cannot read the model: ${error.message}`, "bad");
  }
}
