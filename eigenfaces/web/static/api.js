// Calls to the server, and what it last said about the model.

import { byId, say } from "./dom.js";

export let model = null;
const listeners = [];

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

export async function call(method, path, body) {
  if (model && body?.size > model.max_upload_bytes) {
    throw new Error(`past the upload limit of ${model.max_upload_bytes / 2 ** 20} MiB`);
  }
  const headers = { Authorization: `Bearer ${token()}` };
  const response = await fetch(`/api/${path}`, { method, body, headers }).catch(async () => {
    if (body instanceof File) await body.slice(0, 1).arrayBuffer(); // says so if the file has gone
    throw new Error("the server does not answer; is eigenfaces serve still running?");
  });
  if (response.ok) return response.json();
  if (response.status === 401) throw new Error("open the address that eigenfaces serve printed, with its token");
  throw new Error((await response.json()).error);
}

export function photoUrl(name, example) {
  // A label may come back with another face, and a page keeps pictures by their address.
  return `/api/photo?${new URLSearchParams({ name, example, revision: model.revision, token: token() })}`;
}

export function onModelChange(listener) {
  listeners.push(listener);
}

/** Ask whether the model has changed, here or on the command line, and tell the views if so. */
export async function refresh() {
  try {
    const latest = await call("GET", "model");
    keepToken();
    say(byId("trouble"));
    if (latest.revision === model?.revision) return;
    model = latest;
    await Promise.all(listeners.map((listener) => listener()));
  } catch (error) {
    say(byId("trouble"), `Cannot read the model: ${error.message}`, "bad");
  }
}
