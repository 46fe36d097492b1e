// Changes to those who are enrolled. What removes or merges asks first.

import { call, photosOf } from "./api.js";
import { change } from "./changes.js";
import { askName, confirmed } from "./dialogs.js";
import { counted } from "./dom.js";
import { fileOf } from "./names.js";

const UNTIL_YOU_LEAVE = "You can undo this until you leave the page.";
const REASSURANCE = `${UNTIL_YOU_LEAVE} Your own files are not touched.`;

const ifGone = (name) => (photosOf(name) ? "" : ` That was the last photo, so ${name} is no longer enrolled.`);

export async function removePerson({ name, examples: { length: photos } }) {
  if (!(await confirmed(`Remove ${name}?`, `The model will forget ${counted(photos, "photo")}. ${REASSURANCE}`, "Remove"))) return false;
  return change({ doing: `Removing ${name}`, refusal: `${name} was not removed` }, async (send) => {
    await send("DELETE", "people", { name, photos });
    return `Removed ${name}, with ${counted(photos, "photo")}.`;
  });
}

export async function removePhoto(name, example) {
  const photo = `${fileOf(example)} from ${name}`;
  const loss = photosOf(name) === 1 ? `It is the last photo, so the model will forget ${name} too.` : "The model will forget this photo.";
  if (!(await confirmed(`Remove ${photo}?`, `${loss} ${REASSURANCE}`, "Remove"))) return false;
  const about = { doing: `Removing ${photo}`, refusal: `${fileOf(example)} was not removed`, subject: `remove ${name} ${example}` };
  return change(about, async (send) => {
    await send("DELETE", "photo", { name, example });
    return `Removed ${photo}.${ifGone(name)}`;
  });
}

/** Without `to`, the user is asked. */
export async function movePhoto(name, example, to) {
  const file = fileOf(example);
  to ??= await askName(`Who is in ${file}?`, "Move this photo");
  if (!to) return false;
  return change({ doing: `Moving ${file} to ${to}`, refusal: `${file} was not moved`, subject: `move ${name} ${example} ${to}` }, async (send) => {
    const result = await send("POST", "move", { name, example, to });
    return result.name === name ? `${file} is under ${name} already.` : `Moved ${file} from ${name} to ${result.name}.${ifGone(name)}`;
  });
}

export function confirmPhoto(name, example) {
  const file = fileOf(example);
  return change({ doing: `Marking ${file} as right`, refusal: `${file} was not marked`, subject: `confirm ${name} ${example}` }, async (send) => {
    await send("POST", "confirm", { name, example });
    return `${file} is marked as rightly under ${name}.`;
  });
}

export function confirmPerson(name) {
  return change({ doing: `Marking the photos of ${name} as right`, refusal: `The photos of ${name} were not marked` }, async (send) => {
    await send("POST", "confirm", { name });
    return `The photos of ${name} are marked as right.`;
  });
}

/** Gives the new name as the model spells it, or something false. An enrolled name merges the two. */
export async function rename(name, to) {
  // Asked now, since a question that came with the change's turn would come out of the blue.
  const { name: other } = await call("GET", "name", { name: to }).catch(() => ({}));
  if (!other || other === name) return giveName("rename", name, to);
  const consequence = `They become one person, with the photos of both. ${UNTIL_YOU_LEAVE}`;
  return (await confirmed(`Merge ${name} into ${other}?`, consequence, "Merge")) && giveName("merge", name, other);
}

async function giveName(route, name, to) {
  let result;
  await change({ doing: `Renaming ${name} to ${to}`, refusal: `${name} was not renamed` }, async (send) => {
    result = await send("POST", route, { name, to }).catch((error) => {
      throw error.status === 409 ? new Error(`${to} has been enrolled meanwhile; rename again to merge the two`) : error;
    });
    return route === "merge" ? `Merged ${name} into ${result.name}.` : `${name} is now ${result.name}.`;
  });
  return result?.name;
}
