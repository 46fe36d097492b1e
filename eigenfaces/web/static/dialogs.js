// Questions to the user. Each gives the answer, or something false if the user cancels.

import { drawBoxes, shapeFrame } from "./boxes.js";
import { byId, setText } from "./dom.js";

function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => dialog.open || resolve(dialog.returnValue)));
}

export function confirmed(question, consequence, action) {
  if (byId("confirm").open) return ""; // the question must not change under the user's hand
  setText(byId("confirm-title"), question);
  setText(byId("confirm-text"), consequence);
  setText(byId("confirm-action"), action);
  return ask(byId("confirm"));
}

export function askName(question, action) {
  const [dialog, name] = ["who", "who-name"].map(byId);
  name.value = "";
  setText(byId("who-title"), question);
  setText(byId("who-action"), action);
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
  if (dialog.open) return 0;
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
