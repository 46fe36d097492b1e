// The view of face space. It follows the model in place, so that what the user chose stays chosen.

import { call, failure, model, onModelChange, photoUrl, retryLater } from "./api.js";
import { byId, make, percent, say } from "./dom.js";
import { onChoose } from "./files.js";
import { GalleryMap } from "./map.js";
import { Mixer } from "./mixer.js";
import { rebuild, stopPlaying } from "./rebuild.js";
import { Subspace } from "./subspace.js";

const EIGENFACES_SHOWN = 11;
const [note, rebuildNote, panels] = ["space-note", "rebuild-note", "space-panels"].map(byId);
const map = new GalleryMap(pick);
const mixer = new Mixer((weights) => map.markMix(weights));

let loaded = null; // the revision of the model that is drawn, or on its way
let space, gallery;
let subject = null; // what is rebuilt: a `file`, or the `name` and `example` of a photo in the gallery
let pending = null; // the latest choice, until it is shown or refused

export const leave = stopPlaying;

export function complain(text) {
  say(rebuildNote, text, "bad");
}

export async function enter() {
  if (!model) return;
  if (!model.photos) {
    [loaded, space, panels.hidden] = [null, null, true];
    return say(note, "Face space is made from the enrolled photos. Enrol someone under People first.", "lasting");
  }
  if (loaded === model.revision) return pending && choose(pending);
  const revision = (loaded = model.revision);
  if (panels.hidden && !note.matches(".bad")) say(note, "Finding the eigenfaces…", "busy");
  try {
    const answer = await call("GET", "space");
    if (loaded === revision) draw(answer);
  } catch (error) {
    if (loaded !== revision) return;
    loaded = null;
    retryLater();
    say(note, `Face space cannot be shown: ${error.message}. Trying again…`, "bad");
  }
}

export function take(files) {
  const file = files.find((each) => !each.skipped) ?? files[0];
  if (!file) return complain("There are no photos in that.");
  if (model?.photos === 0 || space?.eigenfaces.length === 0) return complain(`${file.name} cannot be rebuilt until there are eigenfaces.`);
  choose({ file });
}

function draw(answer) {
  const isFirst = panels.hidden;
  [gallery, space] = [answer, new Subspace(answer)];
  const count = space.eigenfaces.length;
  say(note, count ? "" : "One picture has a mean face and no eigenfaces. Enrol another photo to see them.", "lasting");
  panels.hidden = false;
  panels.classList.toggle("only-mean", !count);
  byId("other-space").hidden = model.method !== "robust";
  byId("another").hidden = !model.has_crops;
  byId("map-use").textContent = model.has_crops
    ? "Pick one by name, click or arrow keys to rebuild it."
    : "A model from OpenCV holds no photos, so a pick only names a point.";
  byId("eigenfaces").replaceChildren(
    makeFigure(space.mean, "The mean face", "Mean"),
    ...space.shares.slice(0, EIGENFACES_SHOWN).map((share, index) =>
      makeFigure(space.picture(index), `Eigenface ${index + 1}`, `${index + 1} · ${percent(share)}`),
    ),
  );
  map.load(answer);
  mixer.load(space);
  if (isFirst || !model.has_crops) rebuild(space, space.mean, "The mean face");
  const choice = pending ?? subject;
  if (choice?.file) choose(choice);
  else pick(Math.max(rowOf(choice), 0));
}

function makeFigure(pixels, ariaLabel, caption) {
  return make("figure", {}, space.paint(make("canvas", { role: "img", ariaLabel }), pixels), make("figcaption", {}, caption));
}

function rowOf(photo) {
  return gallery.names.findIndex((name, row) => name === photo?.name && gallery.examples[row] === photo.example);
}

function pick(row) {
  map.pick(row);
  if (model.has_crops) choose({ name: gallery.names[row], example: gallery.examples[row] });
}

/** Rebuild a face, unless a later choice or another space overtakes this one. */
async function choose(choice) {
  const [attempt, within] = [(pending = { ...choice }), space];
  if (!within) return; // `draw` comes back to it
  const caption = choice.file?.name ?? choice.name;
  try {
    const pixels = await within.read(choice.file ? await cropOf(choice.file) : photoUrl(choice.name, choice.example));
    if (pending !== attempt) return;
    if (choice.file) map.pick(-1);
    byId("uncropped").hidden = !choice.file || model.detect;
    if (choice.file && choice.file !== subject?.file) byId("rebuild").scrollIntoView({ block: "nearest" });
    [subject, pending] = [choice, null];
    say(rebuildNote);
    rebuild(within, pixels, caption);
  } catch (error) {
    if (pending !== attempt) return;
    if (error.status < 500) pending = null; // the file's own fault, which will not pass
    else retryLater();
    complain(`${caption}: ${error.name === "EncodingError" ? "the photo could not be fetched" : error.message}`);
  }
}

async function cropOf(file) {
  const [crop] = await call("POST", "crops", {}, file);
  if (!crop.box) throw failure(400, "no face was found");
  return crop.picture;
}

byId("another").onclick = () => pick(Math.floor(Math.random() * gallery.names.length));
onChoose(byId("choose-subject"), byId("subject"), take);
onModelChange(() => {
  if (!byId("space-view").hidden) enter();
});
