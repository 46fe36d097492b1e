// The form that enrols a person. Each photo first shows the face that would be learned from it.

import { call, model, onModelChange, refresh } from "./api.js";
import { Camera } from "./camera.js";
import { byId, counted, make, say } from "./dom.js";
import { onChoose } from "./files.js";

const SHOTS = 5;
const SHOT_GAP_MS = 700;
const MOST_IN_A_REQUEST = 500;
const FORM_BYTES_A_PHOTO = 2048;

const [name, note, skipped, shoot, save] = ["name", "enrol-note", "skipped", "shoot", "save"].map(byId);
const camera = new Camera(byId("posing"), byId("pose"), onCameraSwitch, complain);
const staged = new Map(); // file → its tile
let checking = Promise.resolve();
let shotsTaken = 0;
let shooting = false;
let saving = false;

export const leave = () => camera.stop();

export function complain(text) {
  say(note, text, "bad");
}

export function take(files) {
  if (byId("enrol-fields").disabled) return;
  if (!files.length) return complain("There are no photos in that.");
  const folders = new Set(files.map((file) => file.folder).filter(Boolean));
  if (folders.size > 1) {
    return complain("These folders may hold several people. Drop one at a time, or use the command eigenfaces add.");
  }
  name.value ||= [...folders][0]?.split("/").at(-1) ?? "";
  say(note);
  skipped.replaceChildren();
  files.forEach(stage);
}

function stage(file) {
  checking = checking.then(async () => {
    try {
      const crops = await call("POST", "crops", file);
      if (!crops[0].box) throw new Error("no face was found");
      staged.set(file, byId("staged").appendChild(makeTile(file, crops)));
      labelButton();
    } catch (error) {
      skip(file.name, error.message);
    }
  });
}

function makeTile(file, crops) {
  const drop = make("button", { type: "button", ariaLabel: `Leave out ${file.name}` }, "×");
  drop.onclick = () => {
    unstage(file);
    byId("choose-portraits").focus();
  };
  const caption = crops.length > 1 ? `1 of ${crops.length} faces` : file.name;
  const face = make("img", { src: crops[0].picture, alt: "" });
  return make("li", { className: "tile", title: file.name }, face, make("bdi", {}, caption), drop);
}

function unstage(file) {
  staged.get(file)?.remove();
  staged.delete(file);
  labelButton();
}

function labelButton() {
  save.textContent = staged.size ? `Enrol with ${counted(staged.size, "photo")}` : "Enrol";
}

function skip(file, reason) {
  skipped.append(make("li", {}, "Skipped ", make("bdi", {}, file), `: ${reason}`));
}

function onCameraSwitch() {
  byId("posing").hidden = shoot.hidden = !camera.running;
  if (camera.running) say(note);
}

shoot.onclick = async () => {
  if (shooting) return;
  shooting = true;
  skipped.replaceChildren();
  for (let shot = 1; shot <= SHOTS && camera.running; shot++) {
    say(note, `Photo ${shot} of ${SHOTS}. Turn your head a little between them.`);
    stage(new File([camera.grab()], `camera ${++shotsTaken}`));
    await new Promise((resolve) => setTimeout(resolve, SHOT_GAP_MS));
  }
  if (note.textContent.startsWith("Photo ")) say(note);
  shooting = false;
};

/** The files in as few lots as the upload limit allows: each lot fits the model anew. */
function* inLots(files) {
  let [lot, bytes] = [[], 0];
  for (const file of files) {
    const size = file.size + FORM_BYTES_A_PHOTO;
    if (lot.length === MOST_IN_A_REQUEST || (lot.length && bytes + size > model.max_upload_bytes)) {
      yield lot;
      [lot, bytes] = [[], 0];
    }
    lot.push(file);
    bytes += size;
  }
  yield lot;
}

async function enrol(person) {
  say(note, "Learning…");
  await checking;
  if (!staged.size) return complain("Add at least one photo of a face first.");
  let learned = 0;
  for (const lot of inLots([...staged.keys()])) {
    const form = new FormData();
    form.append("name", person);
    lot.forEach((file) => form.append("photo", file));
    const result = await call("POST", "people", form);
    result.skipped.forEach(({ file, reason }) => skip(file, reason));
    lot.forEach(unstage);
    learned += result.learned;
  }
  name.value = "";
  await refresh();
  if (learned) say(note, `Learned ${counted(learned, "photo")} of ${person}.`, "good");
  else say(note, `Nothing new: the model already has these photos of ${person}.`);
}

byId("enrol").onsubmit = async (event) => {
  event.preventDefault();
  if (saving) return;
  saving = save.ariaDisabled = true; // unlike `disabled`, this keeps the keyboard's place
  camera.stop();
  await enrol(name.value.trim()).catch((error) => complain(`Not enrolled: ${error.message}`));
  saving = save.ariaDisabled = false;
};

onChoose(byId("choose-portraits"), byId("portraits"), take);
onModelChange(() => {
  const imported = model.photos > 0 && !model.has_crops;
  byId("enrol-fields").disabled = imported;
  byId("imported").hidden = !imported;
  byId("names").replaceChildren(...Object.keys(model.people).map((value) => make("option", { value })));
});
