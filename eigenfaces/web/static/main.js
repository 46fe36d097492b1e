// Switches between the views, hands them files, and keeps up with the model.

import { model, onModelChange, refresh } from "./api.js";
import { byId, clearNotes, counted, make } from "./dom.js";
import "./doubts.js";
import * as enrol from "./enrol.js";
import { onDropOrPaste } from "./files.js";
import * as recognise from "./recognise.js";
import "./roster.js";
import * as space from "./space.js";

const VIEWS = new Map([["#recognise", recognise], ["#people", enrol], ["#space", space]]);
const POLL_MS = 2000;
let view;

function navigate() {
  const hash = VIEWS.has(location.hash) ? location.hash : "#recognise";
  view?.leave();
  document.querySelectorAll("main > section:not([hidden])").forEach(clearNotes);
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  view = VIEWS.get(hash);
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === hash ? "page" : null;
    byId(`${link.hash.slice(1)}-view`).hidden = link.hash !== hash;
  }
  view.enter?.();
}

async function poll() {
  if (!document.hidden) await refresh();
  setTimeout(poll, POLL_MS);
}

onModelChange(() => {
  const people = counted(Object.keys(model.people).length, "person", "people");
  const facts = ` · ${people} · ${counted(model.photos, "photo")} · ${model.method}`;
  byId("summary").replaceChildren(make("bdi", {}, model.file), facts);
  byId("names").replaceChildren(...Object.keys(model.people).map((value) => make("option", { value })));
  document.title = `${model.file} – Eigenfaces`;
});
onDropOrPaste((files) => view.take(files), (error) => view.complain(`The folder could not be read: ${error.message}`));

/** A double click's second half would land on whatever the first put under the pointer. Face space loses nothing by it. */
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button") || event.target.closest("#space-view")) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("click", ignoreSecondClick, { capture: true });
addEventListener("hashchange", navigate);
await refresh();
navigate();
setTimeout(poll, POLL_MS);
