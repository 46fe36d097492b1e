// The form that enrols one person, from files or from the camera.

import { change, isImported, onModelChange } from "./api.js";
import { Booth } from "./booth.js";
import { confirmed } from "./dialogs.js";
import { byId, counted, make, say } from "./dom.js";
import { onChoose } from "./files.js";
import { inLots, learn } from "./learn.js";
import { Tray } from "./tray.js";

const [name, note, skipped, save, clear] = ["name", "enrol-note", "skipped", "save", "clear"].map(byId);
const tray = new Tray(showState, skip, complain);
const booth = new Booth(takeShot, complain);
let suggested = ""; // the name that a folder gave, which goes when its photos go
let imported = false;
let saving = false;

export function leave() {
  booth.camera.stop();
  if (!tray.photos.size) skipped.replaceChildren();
}

export function complain(text) {
  say(note, text, "bad");
}

export function take(files) {
  if (imported) return complain("This model cannot be changed.");
  if (saving) return files.forEach((file) => skip(file.name, "it came during learning; add it again"));
  if (!files.length) return complain("There are no photos in that.");
  const [folder, another] = new Set(files.map((file) => file.folder).filter(Boolean));
  if (another) return complain("These folders may hold several people. Drop one at a time, or use the command eigenfaces add.");
  if (folder && tray.photos.size) {
    return complain("That folder was not added: it may be another person's. Enrol or clear these photos first.");
  }
  if (folder && !name.value) name.value = suggested = folder.split("/").at(-1);
  say(note);
  skipped.replaceChildren();
  files.forEach((file) => tray.add(file));
}

function takeShot(frame, box) {
  say(note);
  tray.add(Object.assign(frame, { isShot: true }), box);
}

function skip(file, reason) {
  skipped.append(make("li", {}, "Skipped ", make("bdi", {}, file), `: ${reason}`));
}

function showState() {
  const { size } = tray.photos;
  if (!size && name.value === suggested) name.value = suggested = "";
  save.textContent = size ? `Enrol with ${counted(size, "photo")}` : "Enrol";
  save.ariaDisabled = saving; // unlike `disabled`, this keeps the keyboard's place
  save.disabled = imported;
  clear.hidden = !size || saving;
  byId("enrol-fields").disabled = imported || saving;
  byId("imported").hidden = !imported;
}

async function enrol(person) {
  await tray.checked;
  if (!tray.photos.size) throw new Error("add at least one photo of a face first");
  let learned = 0;
  // Single faces go first: they show the model whom to look for among several.
  for (const lot of inLots([...tray.photos].sort((a, b) => !a.face - !b.face))) {
    const result = await learn(person, lot).catch((error) => {
      throw learned ? new Error(`what is left, after ${counted(learned, "photo")}: ${error.message}`) : error;
    });
    result.skipped.forEach(({ file, reason }) => skip(file, reason));
    const undecided = ({ file, face }) => !face && result.skipped.some((each) => each.file === file.name);
    lot.filter((photo) => !undecided(photo)).forEach((photo) => tray.remove(photo));
    [person, learned] = [result.name, learned + result.learned];
  }
  if (!tray.photos.size) name.value = "";
  const outcome = learned ? `Learned ${counted(learned, "photo")} of ${person}.` : `Nothing new of ${person}.`;
  return tray.photos.size ? `${outcome} Choose the face in what is left, or clear it.` : outcome;
}

byId("enrol").onsubmit = async (event) => {
  event.preventDefault();
  if (saving) return;
  saving = true;
  booth.camera.stop();
  skipped.replaceChildren();
  save.focus();
  showState();
  const person = name.value.trim();
  await change(note, "Learning…", "Not enrolled", () => enrol(person));
  saving = false;
  showState();
};

const holdsShots = () => [...tray.photos].some(({ file }) => file.isShot);

clear.onclick = async () => {
  if (holdsShots() && !(await confirmed("Clear these photos?", "The camera's photos are kept nowhere else.", "Clear"))) return;
  tray.photos.forEach((photo) => tray.remove(photo));
  skipped.replaceChildren();
  say(note);
  name.value = "";
  name.focus();
};

name.oninput = () => say(note);
addEventListener("beforeunload", (event) => tray.photos.size && event.preventDefault());
onChoose(byId("choose-portraits"), byId("portraits"), take);
onModelChange(() => {
  imported = isImported();
  showState();
});
