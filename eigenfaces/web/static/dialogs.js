// Questions to the user. Each gives the answer, or something false if the user cancels.

import { drawBoxes, shapeFrame } from "./boxes.js";
import { byId } from "./dom.js";

function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => dialog.open || resolve(dialog.returnValue)));
}

export function confirmed(question, consequence, action) {
  byId("confirm-title").textContent = question;
  byId("confirm-text").textContent = consequence;
  byId("confirm-action").textContent = action;
  return ask(byId("confirm"));
}

export function askName() {
  const [dialog, name] = ["who", "who-name"].map(byId);
  name.value = "";
  byId("who-cancel").onclick = () => dialog.close();
  byId("who-form").onsubmit = (event) => {
    event.preventDefault();
    dialog.close(name.value.trim());
  };
  return ask(dialog);
}

/** The number, from 1, of one of the `crops` of a photo. */
export async function askFace(preview, crops, present) {
  const dialog = byId("which");
  byId("which-photo").src = preview.picture;
  shapeFrame(byId("which-frame"), preview.size);
  const answer = ask(dialog);
  const marks = crops.map(({ box }, index) => ({
    box,
    label: `Face ${index + 1}`,
    strong: index + 1 === present,
    onPick: () => dialog.close(`${index + 1}`),
  }));
  drawBoxes(byId("which-boxes"), marks, preview.size);
  return Number(await answer);
}
