// One person, opened: their name, and all their photos under their files' names, each to move or remove.

import { showPhoto } from "./api.js";
import { byId, counted, make, rescueFocus, setText, syncChildren } from "./dom.js";
import { movePhoto, removePhoto, rename } from "./mend.js";
import { fileOf, inOrder } from "./names.js";

const [dialog, title, newName] = ["person", "person-name", "new-name"].map(byId);
const renaming = new Set(); // the old names, whose dialog must not close when they go
let opened = null; // the name
let everyone = [];

export function openPerson({ name }) {
  opened = newName.value = name;
  dialog.showModal();
  draw();
}

/** Follow a change of the model. */
export function updatePerson(people) {
  everyone = people;
  draw();
}

function draw() {
  if (!dialog.open) return;
  newName.readOnly = renaming.has(opened);
  const { name, examples } = everyone.find((person) => person.name === opened) ?? {};
  if (!name) return renaming.has(opened) || dialog.close();
  setText(title, `${name} · ${counted(examples.length, "photo")}`);
  const photos = examples.toSorted(inOrder).map((key) => ({ key }));
  syncChildren(byId("person-photos"), photos, makeTile, ({ children: [image, , move, remove] }, { key: example }) => {
    showPhoto(image, name, example);
    move.onclick = () => movePhoto(name, example).then(() => rescueFocus(title));
    remove.onclick = () => removePhoto(name, example).then(() => rescueFocus(title));
  });
}

function makeTile({ key: example }) {
  const [file, caption] = [fileOf(example), make("bdi")];
  setText(caption, file);
  return make(
    "li", { className: "tile" },
    make("img", { loading: "lazy", alt: "" }),
    caption,
    make("button", { className: "move", ariaLabel: `Move ${file} to someone else` }, "Move…"),
    make("button", { className: "drop", ariaLabel: `Remove ${file}` }, "×"),
  );
}

byId("rename").onsubmit = async (event) => {
  event.preventDefault();
  const [old, typed] = [opened, newName.value.trim()];
  if (renaming.has(old) || typed === old) return;
  renaming.add(old);
  draw();
  const name = await rename(old, typed);
  renaming.delete(old);
  if (name && opened === old) opened = newName.value = name;
  draw();
};
