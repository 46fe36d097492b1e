// Teaching the model faces: the photos of one person, or the one face of a card.

import { call, change, model } from "./api.js";

const MOST_IN_A_LOT = 500;
const MOST_LOT_BYTES = 100 * 2 ** 20; // the server holds a lot in its memory
const FORM_BYTES_A_PHOTO = 2048;
const LEAST_OVERLAP = 0.4; // of two boxes on one face; those of neighbours share far less

/** The photos in as few lots as the limits allow: each lot fits the model anew. */
export function* inLots(photos) {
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

/** Each photo has a `file`, and the number of its `face` unless the server is to choose. */
export function learn(name, photos) {
  const form = new FormData();
  form.append("name", name);
  for (const { file, face } of photos) {
    form.append("photo", file);
    form.append("face", face ?? "");
  }
  return call("POST", "people", {}, form);
}

export function learnFace(name, { file, box }, note) {
  change(note, "Learning…", "Not learned", async () => {
    const face = numberAt(box, await call("POST", "crops", {}, file));
    const result = await learn(name, [{ file, face }]);
    return result.learned ? `Learned this face as ${result.name}.` : `The model already has this face of ${result.name}.`;
  });
}

/** Which of the crops, from 1, is the face in `box`. The tracker's boxes differ a little from theirs. */
export function numberAt(box, crops) {
  const overlaps = crops.map((crop) => (crop.box ? intersectionOverUnion(box, crop.box) : 0));
  const most = Math.max(...overlaps);
  if (most < LEAST_OVERLAP) throw new Error("the face is not clear enough in this frame");
  return overlaps.indexOf(most) + 1;
}

function intersectionOverUnion(a, b) {
  const shared = (axis) => Math.max(Math.min(a[axis] + a[axis + 2], b[axis] + b[axis + 2]) - Math.max(a[axis], b[axis]), 0);
  const both = shared(0) * shared(1);
  return both / (a[2] * a[3] + b[2] * b[3] - both);
}
