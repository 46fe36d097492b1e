// One person, opened: all their photos under their files' names, each removable, and their name.

import { showPhoto } from "./api.js";
import { byId, counted, make, say, setText, syncChildren } from "./dom.js";
import { removePhoto, rename } from "./mend.js";
import { fileOf, inOrder } from "./names.js";

const [dialog, title, newName, note] = ["person", "person-name", "new-name", "person-note"].map(byId);
let opened = null; // the name
let renaming = false;

export function openPerson(person) {
  opened = newName.value = person.name;
  say(note);
  draw(person);
  dialog.showModal();
}

/** Follow a change of the model. */
export function updatePerson(people) {
  if (!dialog.open) return;
  const person = people.find(({ name }) => name === opened);
  if (person) draw(person);
  else if (!renaming) dialog.close();
}

function draw({ name, examples }) {
  setText(title, `${name} · ${counted(examples.length, "photo")}`);
  const photos = examples.toSorted(inOrder).map((key) => ({ key }));
  syncChildren(byId("person-photos"), photos, makeTile, ({ children: [image, , button] }, { key: example }) => {
    showPhoto(image, name, example);
    button.onclick = async () => (await removePhoto(name, example, note)) && title.focus();
  });
}

function makeTile({ key: example }) {
  const button = make("button", { className: "drop", ariaLabel: `Remove ${fileOf(example)}` }, "×");
  return make("li", { className: "tile" }, make("img", { loading: "lazy", alt: "" }), make("bdi", {}, fileOf(example)), button);
}

byId("rename").onsubmit = async (event) => {
  event.preventDefault();
  if (renaming || newName.value.trim() === opened) return;
  renaming = newName.readOnly = true;
  await rename(opened, newName.value.trim(), note, (name) => (opened = newName.value = name));
  renaming = newName.readOnly = false;
};
