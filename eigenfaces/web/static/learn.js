// Teaching the model faces, and telling what came of it.

import { call, model, photosOf } from "./api.js";
import { change } from "./changes.js";
import { counted } from "./dom.js";
import { pathOf } from "./names.js";

const ENOUGH_PHOTOS = 5;
const MOST_IN_A_LOT = 500;
const MOST_LOT_BYTES = 100 * 2 ** 20; // the server holds a lot in its memory
const FORM_BYTES_A_PHOTO = 2048;
const LEAST_OVERLAP = 0.4; // of two boxes on one face; those of neighbours share far less

/**
 * Queue the learning of photos as one change. Each has a `file`, a `name`, and the number of its `face` or
 * its `box`, unless the server is to choose. With `move`, a face that is under another name leaves it.
 * `onLot` is called with the photos that the server has dealt with. `remarks` begin the report.
 */
export function learn(photos, { move = false, subject = photos, onLot = () => {}, remarks = [] } = {}) {
  const whom = peopleIn(photos);
  return change({ doing: `Learning ${counted(photos.length, "photo")} of ${whom}`, refusal: `Not learned as ${whom}`, subject }, async (send, remark) => {
    const outcomes = [];
    remarks.forEach((line) => remark(line));
    for (const lot of inLots(await numbered(photos))) {
      const answer = await send("POST", "photos", { move: Number(move) }, formOf(lot)).catch((error) => {
        throw outcomes.length ? new Error(`what is left, after ${counted(outcomes.length, "photo")}: ${error.message}`) : error;
      });
      answer.photos.forEach(({ name, skipped, resembles }, index) => {
        if (skipped) remark(`Skipped ${pathOf(lot[index].file)}: ${skipped}`);
        else if (resembles) remark(`${pathOf(lot[index].file)} was learned as ${name}, but looks like ${resembles}.`);
      });
      outcomes.push(...answer.photos);
      onLot(lot);
    }
    return summaryOf(outcomes);
  });
}

export const hasFewPhotos = (name) => model.has_crops && photosOf(name) > 0 && photosOf(name) < ENOUGH_PHOTOS;

function peopleIn(photos, key = "name") {
  const names = new Set(photos.map((photo) => photo[key]));
  return names.size === 1 ? [...names][0] : counted(names.size, "person", "people");
}

function summaryOf(outcomes) {
  const moved = outcomes.filter((each) => each.moved_from);
  const learned = outcomes.filter((each) => !each.moved_from && !each.skipped);
  const few = [...new Set(outcomes.map(({ name }) => name))].filter(hasFewPhotos);
  const sentences = [
    learned.length && `Learned ${counted(learned.length, "photo")} of ${peopleIn(learned)}.`,
    moved.length && `Moved ${counted(moved.length, "photo")} from ${peopleIn(moved, "moved_from")} to ${peopleIn(moved)}.`,
    ...[...new Set(moved.map((each) => each.moved_from))].map((name) => !photosOf(name) && `${name} is no longer enrolled.`),
    !learned.length && !moved.length && `Nothing new of ${peopleIn(outcomes)}.`,
    few.length === 1 && `${few[0]} has only ${counted(photosOf(few[0]), "photo")}; more will help.`,
    few.length > 1 && `${few.length} people have fewer than ${ENOUGH_PHOTOS} photos; more will help.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** Give each camera frame the number of its face. One in which that cannot be found again is left out. */
async function numbered(photos) {
  for (const photo of photos) {
    if (photo.box) photo.face ??= numberAt(photo.box, await call("POST", "crops", {}, photo.file));
  }
  const found = photos.filter(({ box, face }) => !box || face);
  if (!found.length) throw new Error("the face was not clear enough; face the camera, and try again");
  return found;
}

/** The photos in as few lots as the limits allow: each lot fits the model anew. */
function* inLots(photos) {
  const mostBytes = Math.min(MOST_LOT_BYTES, model.max_upload_bytes);
  let [lot, bytes] = [[], 0];
  for (const photo of photos) {
    const size = photo.file.size + FORM_BYTES_A_PHOTO;
    if (lot.length === MOST_IN_A_LOT || (lot.length && bytes + size > mostBytes)) {
      yield lot;
      [lot, bytes] = [[], 0];
    }
    lot.push(photo);
    bytes += size;
  }
  yield lot;
}

function formOf(photos) {
  const form = new FormData();
  for (const { file, name, face } of photos) {
    form.append("photo", file, file.name);
    form.append("name", name);
    form.append("face", face ?? "");
  }
  return form;
}

/** Which of the crops, from 1, is the face in `box`, or null. The tracker's boxes differ a little from theirs. */
export function numberAt(box, crops) {
  const overlaps = crops.map((crop) => (crop.box ? intersectionOverUnion(box, crop.box) : 0));
  const most = Math.max(...overlaps);
  return most < LEAST_OVERLAP ? null : overlaps.indexOf(most) + 1;
}

function intersectionOverUnion(a, b) {
  const shared = (axis) => Math.max(Math.min(a[axis] + a[axis + 2], b[axis] + b[axis + 2]) - Math.max(a[axis], b[axis]), 0);
  const both = shared(0) * shared(1);
  return both / (a[2] * a[3] + b[2] * b[3] - both);
}
