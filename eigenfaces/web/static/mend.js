// Changes to those who are enrolled. What cannot be undone asks first.

import { call, change } from "./api.js";
import { confirmed } from "./dialogs.js";
import { counted } from "./dom.js";
import { fileOf } from "./names.js";

const FOR_GOOD = "This cannot be undone. Your own files are not touched.";

export async function removePerson({ name, examples }, note) {
  const consequence = `The model will forget ${counted(examples.length, "photo")}. ${FOR_GOOD}`;
  if (!(await confirmed(`Remove ${name}?`, consequence, "Remove"))) return false;
  return change(note, `Removing ${name}…`, "Not removed", async () => {
    await call("DELETE", "people", { name });
    return `Removed ${name}.`;
  });
}

export async function removePhoto(name, example, note) {
  const photo = `${fileOf(example)} from ${name}`;
  if (!(await confirmed(`Remove ${photo}?`, `The model will forget this photo. ${FOR_GOOD}`, "Remove"))) return false;
  return change(note, "Removing the photo…", "Not removed", async () => {
    await call("DELETE", "photo", { name, example });
    return `Removed ${photo}.`;
  });
}

export function movePhoto(name, example, to, note) {
  return change(note, "Moving the photo…", "Not moved", async () => {
    await call("POST", "move", { name, example, to });
    return `Moved ${fileOf(example)} from ${name} to ${to}.`;
  });
}

/** `onRenamed` is called with the new name, before the views hear of the change. */
export function rename(name, to, note, onRenamed) {
  return change(note, "Renaming…", "Not renamed", async () => {
    const result = await call("POST", "rename", { name, to }).catch(async (error) => {
      if (error.status !== 409) throw error;
      const consequence = "They become one person, with the photos of both. This cannot be undone.";
      return (await confirmed(`Merge ${name} into ${to}?`, consequence, "Merge")) && call("POST", "merge", { name, to });
    });
    if (!result) return "";
    onRenamed(result.name);
    return `${name} is now ${result.name}.`;
  });
}
