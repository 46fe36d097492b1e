// The form that enrols one person, from files or from the camera.

import { isImported, onModelChange } from "./api.js";
import { Booth } from "./booth.js";
import { confirmed } from "./dialogs.js";
import { byId, counted, make, say } from "./dom.js";
import { isInFolder, onChoose } from "./files.js";
import { offerFolder } from "./folder.js";
import { learn } from "./learn.js";
import { pathOf } from "./names.js";
import { Tray } from "./tray.js";

const [name, note, skipped, save, clear] = ["name", "enrol-note", "skipped", "save", "clear"].map(byId);
const tray = new Tray(showState, skip, complain);
const booth = new Booth(() => say(note), takeShot, complain);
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

export async function take(files) {
  if (imported) return complain("This model cannot be changed.");
  if (!files.length) return complain("There are no photos in that.");
  if (!files.some(isInFolder)) return stage(files);
  await offerFolder(files, (person) => stageFolder(files, person)).catch((error) => complain(`The folder was not added: ${error.message}`));
}

/** A folder says whose it is. A name that was in the form may be the last person's. */
function stageFolder(files, person) {
  if (tray.photos.size) return complain("That folder was not added: it may be another person's. Enrol or clear these photos first.");
  const typed = name.value.trim();
  stage(files);
  name.value = suggested = person;
  tray.proposeFor(person);
  if (typed && typed !== person) say(note, `This folder is not taken for ${typed}'s. Check the name before you enrol.`, "warn");
  if (!person) name.focus();
}

function stage(files) {
  if (saving) return files.forEach((file) => skip(pathOf(file), "it came during learning; add it again"));
  say(note);
  skipped.replaceChildren();
  files.forEach((file) => (file.skipped ? skip(pathOf(file), file.skipped) : tray.add(file)));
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
  const ready = await tray.readyFor(person);
  if (!tray.photos.size) return complain("Add at least one photo of a face first.");
  const photos = ready.map((photo) => ({ file: photo.file, face: photo.face, name: person, photo }));
  if (photos.length && !(await learn(photos, { onLot: (lot) => lot.forEach(({ photo }) => tray.remove(photo)) }))) return;
  if (!tray.photos.size) name.value = "";
  else say(note, "These photos have several faces. Check or choose the face in each and enrol again, or clear them.", "warn");
}

byId("enrol").onsubmit = async (event) => {
  event.preventDefault();
  if (saving) return;
  saving = true;
  booth.camera.stop();
  skipped.replaceChildren();
  say(note);
  save.focus();
  showState();
  await enrol(name.value.trim());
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

name.oninput = () => {
  say(note);
  tray.proposeFor(name.value.trim());
};
addEventListener("beforeunload", (event) => tray.photos.size && event.preventDefault());
onChoose(byId("choose-portraits"), byId("portraits"), take);
onChoose(byId("choose-folder"), byId("portrait-folder"), take);
onModelChange(() => {
  tray.proposeFor(name.value.trim());
  imported = isImported();
  showState();
});
